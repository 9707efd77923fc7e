// The reporter `image`: one view as SVG or PNG. Graphviz lays out trees and flows, and Cairo draws the charts.
#include "chart.hpp"
#include "graphs.hpp"

#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/process.hpp>

#include <fmt/core.h>

namespace stallscope::image {
namespace {

std::string draw_graph(const Scene& scene, const Format& format) {
    constexpr double points_per_inch = 72;
    const std::string program = find_program("dot");
    if (program.empty()) {
        throw InputError("drawing this view needs Graphviz's \"dot\" on PATH; install graphviz, or write a .dot or "
                         ".html file");
    }
    std::vector<std::string> command{program, format.png ? "-Tpng" : "-Tsvg"};
    if (format.png) {
        command.push_back(fmt::format("-Gdpi={}", points_per_inch * format.scale));
    }
    ProcessResult drawn = run_process(command, graph_source(scene));
    if (!drawn.succeeded()) {
        throw InputError(program, drawn.timed_out ? "took too long" : "failed: " + std::string(trim(drawn.errors)));
    }
    return std::move(drawn.output);
}

bool wants_png(const Context& context, const std::string& path) {
    if (const Node format = context.option("format")) {
        return format.text() == "png";
    }
    const std::string name = to_lower(base_name(path));
    return name.ends_with(".png") || (!name.ends_with(".svg") && context.setting("format").text() == "png");
}

class Image : public Reporter {
public:
    static Spec spec() {
        return {.name = "image",
                .help = "Draws a tree or a chart as SVG or PNG",
                .options =
                    {{"view", "text", "the view to draw (default: --view, or else the tree or the first chart)"},
                     {"format", "text", "default: png for a name that ends in .png, or else svg", {}, {"svg", "png"}},
                     {"scale", "number", "a PNG's pixels per point", 2}},
                .suffixes = {".svg", ".png"}};
    }

    explicit Image(Context& context) : scale_(context.option("scale").number()) {
        if (scale_ < 0.25 || scale_ > 16) {
            throw InputError("scale must be between 0.25 and 16");
        }
    }

    void report(Context& context, const std::string& path) override {
        const Scene scene = choose_scene(
            context, {"tree", "bars", "stacked", "lines", "heatmap", "scatter", "roofline", "timeline", "flow"});
        const Format format{wants_png(context, path), scale_};
        const std::string bytes = is_graph(scene) ? draw_graph(scene, format) : draw_chart(scene, format);
        Output(context, path).write(bytes);
    }

private:
    double scale_;
};

} // namespace
} // namespace stallscope::image

STALLSCOPE_PLUGINS(stallscope::image::Image)
