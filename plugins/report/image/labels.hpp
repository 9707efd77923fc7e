#pragma once

#include "canvas.hpp"

namespace stallscope::image {

struct Labelled {
    Point at;
    std::string text;
};

/// Writes labels where there is room, and leaves out the others.
class LabelPlacer {
public:
    LabelPlacer(Canvas& canvas, const Box& area) : canvas_(canvas), area_(area) {}

    bool try_at(Point at, const std::string& text, const TextStyle& style) {
        const double width = canvas_.text_width(text, style);
        const Box box{at.x - (style.align * width) - 2, at.y - 6, width + 4, 12};
        const bool taken =
            std::any_of(taken_.begin(), taken_.end(), [&](const Box& other) { return box.overlaps(other); });
        if (taken || box.x < area_.x || box.right() > area_.right() + 2) {
            return false;
        }
        taken_.push_back(box);
        canvas_.text(at, text, style);
        return true;
    }

    void beside(Point point, const std::string& text) {
        constexpr TextStyle label_style{.size = 10, .max_width = 220};
        TextStyle before = label_style;
        before.align = 1;
        for (const double shift : {0, 12, -12}) {
            if (try_at({point.x + 8, point.y + shift}, text, label_style) ||
                try_at({point.x - 8, point.y + shift}, text, before)) {
                return;
            }
        }
    }

    void avoid(Point point) { taken_.push_back({point.x - 4, point.y - 4, 8, 8}); }

private:
    Canvas& canvas_;
    Box area_;
    std::vector<Box> taken_;
};

} // namespace stallscope::image
