#include "canvas.hpp"

#include "scene.hpp"

#include <stallscope/display.hpp>

#include <cairo-svg.h>
#include <pango/pangocairo.h>

namespace stallscope::image {
namespace {

template <auto Release> struct Releaser {
    template <class Object> void operator()(Object* object) const { Release(object); }
};
template <class Object, auto Release> using Handle = std::unique_ptr<Object, Releaser<Release>>;
using Surface = Handle<cairo_surface_t, cairo_surface_destroy>;
using Pen = Handle<cairo_t, cairo_destroy>;

cairo_status_t append_bytes(void* bytes, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(bytes)->append(data, data + size);
    return CAIRO_STATUS_SUCCESS;
}

void check(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) {
        throw std::runtime_error(std::string("Cairo failed: ") + cairo_status_to_string(status));
    }
}

void set_color(cairo_t* pen, const Color& color) {
    cairo_set_source_rgba(pen, color.red, color.green, color.blue, color.alpha);
}

int pixels(double points, double scale) { return std::max(1, static_cast<int>(std::ceil(points * scale))); }

void fill_tiles(cairo_t* pen, const std::vector<Tile>& tiles, double overlap) {
    cairo_save(pen);
    cairo_set_antialias(pen, CAIRO_ANTIALIAS_NONE);
    for (const auto& [box, color] : tiles) {
        set_color(pen, color);
        cairo_rectangle(pen, box.x, box.y, box.width + overlap, box.height + overlap);
        cairo_fill(pen);
    }
    cairo_restore(pen);
}

/// Cairo names surfaces by a count over the whole process, so the names would depend on what was drawn before.
std::string renumbered(std::string svg) {
    for (const std::string kind : {"surface", "image", "source-"}) {
        const std::string mark = " id=\"" + kind;
        std::size_t count = 0;
        for (std::size_t at = svg.find(mark); at != std::string::npos; at = svg.find(mark, at + 1)) {
            const std::size_t start = at + mark.size() - kind.size();
            const std::string name = svg.substr(start, svg.find('"', start) + 1 - start);
            svg = replace_all(svg, name, "n" + std::to_string(count++) + kind + '"');
        }
    }
    return svg;
}

} // namespace

struct Canvas::State {
    Format format;
    std::string bytes;
    std::vector<std::string> texts;
    Handle<PangoContext, g_object_unref> fonts{pango_font_map_create_context(pango_cairo_font_map_get_default())};
    Handle<PangoLayout, g_object_unref> layout;
    Surface surface;
    Pen pen;

    PangoRectangle lay_out(std::string_view text, const TextStyle& style) const {
        constexpr std::size_t longest = 400;
        const Handle<PangoFontDescription, pango_font_description_free> font(pango_font_description_new());
        pango_font_description_set_family_static(font.get(), "DejaVu Sans,sans-serif");
        pango_font_description_set_absolute_size(font.get(), style.size * PANGO_SCALE);
        pango_font_description_set_weight(font.get(), style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
        pango_layout_set_font_description(layout.get(), font.get());
        pango_layout_set_width(layout.get(), style.max_width > 0 ? pango_units_from_double(style.max_width) : -1);
        pango_layout_set_text(layout.get(), printable(shortened(text, longest)).c_str(), -1);
        PangoRectangle extent{};
        pango_layout_get_extents(layout.get(), nullptr, &extent);
        return extent;
    }
};

Canvas::Canvas(Format format) : state_(std::make_unique<State>()) {
    state_->format = format;
    // Without hinting, text has the same width at every scale and in both formats.
    const Handle<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(state_->fonts.get(), options.get());
    pango_context_set_round_glyph_positions(state_->fonts.get(), FALSE);
    state_->layout.reset(pango_layout_new(state_->fonts.get()));
    pango_layout_set_ellipsize(state_->layout.get(), PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_single_paragraph_mode(state_->layout.get(), TRUE);
    pango_layout_set_auto_dir(state_->layout.get(), FALSE);
}

Canvas::~Canvas() = default;

double Canvas::text_width(std::string_view text, const TextStyle& style) {
    return pango_units_to_double(state_->lay_out(text, style).width);
}

void Canvas::begin(double width, double height) {
    constexpr double most_pixels = 6e7;
    constexpr double longest_side = 32000;
    const double scale = state_->format.png ? std::min({state_->format.scale, std::sqrt(most_pixels / (width * height)),
                                                        longest_side / std::max(width, height)})
                                            : 1;
    state_->surface.reset(
        state_->format.png
            ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels(width, scale), pixels(height, scale))
            : cairo_svg_surface_create_for_stream(append_bytes, &state_->bytes, std::ceil(width), std::ceil(height)));
    state_->pen.reset(cairo_create(state_->surface.get()));
    cairo_t* pen = state_->pen.get();
    cairo_scale(pen, scale, scale);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_BEVEL);
    set_color(pen, white);
    cairo_paint(pen);
}

void Canvas::fill(const std::vector<Box>& boxes, const Color& color) {
    cairo_t* pen = state_->pen.get();
    for (const Box& box : boxes) {
        cairo_rectangle(pen, box.x, box.y, box.width, box.height);
    }
    set_color(pen, color);
    cairo_fill(pen);
}

void Canvas::dots(const std::vector<Point>& centres, double radius, const Color& color) {
    cairo_t* pen = state_->pen.get();
    set_color(pen, color);
    cairo_save(pen);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND); // a line of no length is a tenth of a circle's bytes
    cairo_set_line_width(pen, 2 * radius);
    std::size_t pending = 0;
    for (const Point& centre : centres) {
        cairo_move_to(pen, centre.x, centre.y);
        cairo_line_to(pen, centre.x + 0.01, centre.y);
        if (++pending % 100 == 0) { // the time for one path grows faster than its length
            cairo_stroke(pen);
        }
    }
    cairo_stroke(pen);
    cairo_restore(pen);
}

void Canvas::stroke(const std::vector<Point>& path, const Color& color, double width, bool dashed) {
    constexpr std::array<double, 2> dashes{5, 3};
    cairo_t* pen = state_->pen.get();
    for (const Point& point : path) {
        cairo_line_to(pen, point.x, point.y);
    }
    set_color(pen, color);
    cairo_set_line_width(pen, width);
    cairo_set_dash(pen, dashes.data(), dashed ? static_cast<int>(dashes.size()) : 0, 0);
    cairo_stroke(pen);
    cairo_set_dash(pen, nullptr, 0, 0);
}

void Canvas::mosaic(const Box& area, const std::vector<Tile>& tiles) {
    constexpr std::size_t most_shapes = 3000;
    constexpr double bitmap_scale = 2;
    constexpr double seam_cover = 0.3;
    cairo_t* pen = state_->pen.get();
    if (state_->format.png || tiles.size() <= most_shapes) {
        fill_tiles(pen, tiles, state_->format.png ? 0 : seam_cover);
        return;
    }
    const Surface bitmap(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, pixels(area.width, bitmap_scale),
                                                    pixels(area.height, bitmap_scale)));
    const Pen bitmap_pen(cairo_create(bitmap.get()));
    cairo_scale(bitmap_pen.get(), bitmap_scale, bitmap_scale);
    cairo_translate(bitmap_pen.get(), -area.x, -area.y);
    fill_tiles(bitmap_pen.get(), tiles, 0);
    cairo_save(pen);
    cairo_translate(pen, area.x, area.y);
    cairo_scale(pen, 1 / bitmap_scale, 1 / bitmap_scale);
    cairo_set_source_surface(pen, bitmap.get(), 0, 0);
    cairo_paint(pen);
    cairo_restore(pen);
}

void Canvas::text(Point at, std::string_view text, const TextStyle& style) {
    if (text.empty()) {
        return;
    }
    const PangoRectangle extent = state_->lay_out(text, style);
    cairo_t* pen = state_->pen.get();
    cairo_save(pen);
    cairo_translate(pen, at.x, at.y);
    cairo_rotate(pen, style.angle);
    cairo_move_to(pen, -style.align * pango_units_to_double(extent.width), -pango_units_to_double(extent.height) / 2);
    set_color(pen, style.color);
    pango_cairo_show_layout(pen, state_->layout.get());
    cairo_new_path(pen);
    cairo_restore(pen);
    state_->texts.push_back(xml_escaped(text));
}

std::string Canvas::finish(std::string_view title) {
    check(cairo_status(state_->pen.get()));
    if (state_->format.png) {
        check(cairo_surface_write_to_png_stream(state_->surface.get(), append_bytes, &state_->bytes));
        return std::move(state_->bytes);
    }
    cairo_surface_finish(state_->surface.get());
    check(cairo_surface_status(state_->surface.get()));
    // Cairo writes letters as outlines. The words are added for search and for screen readers.
    std::string svg = renumbered(std::move(state_->bytes));
    return svg.insert(svg.find('>', svg.find("<svg")) + 1,
                      "\n<title>" + xml_escaped(title) + "</title>\n<desc>" + join(state_->texts, "\n") + "</desc>");
}

} // namespace stallscope::image
