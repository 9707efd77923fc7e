// All that the charts need of Cairo and Pango. Lengths are points, from the top left.
#pragma once

#include "colors.hpp"

#include <memory>
#include <string>
#include <vector>

namespace stallscope::image {

struct Format {
    bool png = false;
    double scale = 1; ///< a PNG's pixels per point
};

struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    static Box between(Point a, Point b) {
        return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
    }
    double right() const { return x + width; }
    double bottom() const { return y + height; }
    Point centre() const { return {x + (width / 2), y + (height / 2)}; }
    bool overlaps(const Box& other) const {
        return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
    }
};

struct Tile {
    Box box;
    Color color;
};

struct TextStyle {
    double size = 11;
    Color color = ink;
    double align = 0;     ///< the part of the text that lies before the point: 0, 0.5 or 1
    double angle = 0;     ///< clockwise, in radians
    double max_width = 0; ///< longer text loses its middle
    bool bold = false;
};

class Canvas {
public:
    explicit Canvas(Format format);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    Canvas(Canvas&&) = delete;
    Canvas& operator=(Canvas&&) = delete;
    ~Canvas();

    /// Works before `begin` too.
    double text_width(std::string_view text, const TextStyle& style = {});

    void begin(double width, double height);
    void fill(const std::vector<Box>& boxes, const Color& color);
    void dots(const std::vector<Point>& centres, double radius, const Color& color);
    void stroke(const std::vector<Point>& path, const Color& color, double width = 1, bool dashed = false);
    /// Tiles that touch. Thousands of them become one bitmap, which keeps an SVG small.
    void mosaic(const Box& area, const std::vector<Tile>& tiles);
    /// One line, centred on the point's height.
    void text(Point at, std::string_view text, const TextStyle& style = {});
    /// The file's bytes.
    std::string finish(std::string_view title);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stallscope::image
