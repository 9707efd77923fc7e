// Draws constructed results, and measures the pictures' pixels.
#include "plugins/report/image/colors.hpp"
#include "support/support.hpp"

#include <stallscope/text.hpp>

#include <cairo.h>
#include <fmt/core.h>

#include <cstring>

using namespace stallscope;
using namespace stallscope::test;
using boost::unit_test::tolerance;
using image::series_color;

namespace {

/// Where a colour is in a PNG.
struct Ink {
    double pixels = 0;
    int top = -1;
    int bottom = -1;

    Ink(const std::string& path, const image::Color& color) {
        cairo_surface_t* png = cairo_image_surface_create_from_png(path.c_str());
        BOOST_TEST(cairo_surface_status(png) == CAIRO_STATUS_SUCCESS);
        const unsigned char* data = cairo_image_surface_get_data(png);
        const int width = cairo_image_surface_get_width(png);
        const int height = cairo_image_surface_get_height(png);
        const auto near = [](std::uint32_t byte, double channel) {
            return std::abs((byte & 255U) - (255 * channel)) < 2;
        };
        for (int at = 0; at < width * height; ++at) {
            std::uint32_t pixel = 0;
            std::memcpy(&pixel, data + (sizeof pixel * at), sizeof pixel);
            if (near(pixel, color.blue) && near(pixel >> 8U, color.green) && near(pixel >> 16U, color.red)) {
                ++pixels;
                bottom = at / width;
                top = top < 0 ? bottom : top;
            }
        }
        cairo_surface_destroy(png);
    }
};

struct Fixture {
    Scratch scratch;

    /// Saved results with one table, `t`, whose columns are given as `name` or `name:unit`; text has the unit "text".
    std::string saved(const std::string& views, std::string_view columns, const std::vector<Json>& rows) const {
        Json declared = Json::list();
        std::vector<std::string_view> names;
        for (const std::string_view column : words(columns)) {
            const auto parts = split(column, ':');
            const bool text = parts.back() == "text";
            declared.push(Json::object()
                              .set("name", names.emplace_back(parts[0]))
                              .set("type", text ? "text" : "double")
                              .set("unit", text || parts.size() == 1 ? "" : parts[1]));
        }
        Json table = Json::list();
        for (const Json& row : rows) {
            const Document cells = parse_json(row.text());
            Json object = Json::object();
            for (std::size_t at = 0; at < names.size(); ++at) {
                object.set(names[at], cells.root().at(at).json());
            }
            table.push(object);
        }
        return scratch.write(
            "saved.json",
            fmt::format(R"({{"schema": 1, "columns": {{"t": {}}}, "views": [{}], "tables": {{"t": {}}}}})",
                        declared.text(), views, table.text()));
    }

    static std::string view(std::string_view kind, std::string_view keys) {
        return fmt::format(R"({{"name": "{0}", "kind": "{0}", "table": "t", "title": "Title of {0}"{1}{2}}})", kind,
                           keys.empty() ? "" : ", ", keys);
    }

    std::string draw(const std::string& input, std::string_view name, Arguments flags = {}) const {
        flags.insert(flags.begin(), {"analyze", input, "-o", scratch.path(name)});
        const Outcome outcome = run(flags);
        BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
        return scratch.path(name);
    }
    std::string svg(const std::string& input, Arguments flags = {}) const {
        return read_whole(draw(input, "out.svg", std::move(flags)));
    }

    /// Every kind of view over the same columns.
    std::string every_kind(const std::vector<Json>& rows) const {
        const std::vector<std::string> views{
            view("table", ""),
            view("bars", R"("label": "label", "values": ["value"], "series": "node", "split": "parent")"),
            view("stacked", R"("x": "x", "values": ["value"], "series": "label")"),
            view("lines", R"("x": "x", "values": ["value"], "marks": {"table": "t", "x": "x", "label": "label"})"),
            view("heatmap", R"("x": "x", "y": "label", "value": "value")"),
            view("scatter", R"("x": "x", "y": "value", "label": "label", "log_y": true)"),
            view("roofline", R"("x": "x", "y": "value", "label": "label", "ceilings": "t")"),
            view("timeline", R"("track": "label", "start": "x", "end": "value", "category": "node", "label": "label")"),
            view("flow", R"("from": "node", "to": "parent", "label": "label", "value": "value", "busy": "x")"),
            view("tree", "")};
        return saved(join(views, ","), "node:text parent:text label:text x value:ns kind:text", rows);
    }
};

std::vector<std::string_view> drawn_kinds() {
    return words("bars stacked lines heatmap scatter roofline timeline flow tree");
}

/// A legend's swatch is 10 points square, at 2 pixels a point.
constexpr double swatch_pixels = 400;

} // namespace

BOOST_FIXTURE_TEST_SUITE(pictures, Fixture)

BOOST_AUTO_TEST_CASE(bars_and_stacks_are_to_scale, *tolerance(0.04)) {
    const std::vector<Json> rows{Json::list({"a", 1000, 3000}), Json::list({"b", 2000, 6000})};
    for (const std::string& chart : {view("bars", R"("label": "name", "values": ["p", "q"])"),
                                     view("stacked", R"("x": "name", "values": ["p", "q"])")}) {
        const std::string input = saved(chart, "name:text p:ns q:ns", rows);
        const std::string png = draw(input, "out.png");
        BOOST_TEST((Ink(png, series_color(1)).pixels - swatch_pixels) /
                       (Ink(png, series_color(0)).pixels - swatch_pixels) ==
                   3.0);
        BOOST_TEST(contains(svg(input), "\u00b5s"));
    }
}

BOOST_AUTO_TEST_CASE(many_series_each_get_a_colour_and_a_name) {
    std::vector<Json> rows;
    rows.reserve(25 * 25);
    for (int at = 0; at < 25 * 25; ++at) {
        rows.push_back(Json::list({fmt::format("port{}", at % 25), fmt::format("file{}", at / 25), 1 + (at % 7)}));
    }
    const std::string input = saved(view("bars", R"("label": "port", "series": "file", "values": ["load"])"),
                                    "port:text file:text load", rows);
    BOOST_TEST(Ink(draw(input, "out.png"), series_color(24)).pixels > 10 * swatch_pixels);
    const std::string text = svg(input);
    BOOST_TEST((contains(text, "file24") && contains(text, "port24")));
}

BOOST_AUTO_TEST_CASE(thinning_keeps_a_spike) {
    std::vector<Json> rows;
    rows.reserve(8000);
    for (int x = 0; x < 8000; ++x) {
        rows.push_back(Json::list({x, x == 4321 ? 100 : 1}));
    }
    const std::string input = saved(view("lines", R"("x": "x", "values": ["y"])"), "x y", rows);
    const Ink line(draw(input, "out.png"), series_color(0));
    BOOST_TEST(line.bottom - line.top > 500);
    const std::string text = svg(input);
    BOOST_TEST(contains(text, "Thinned"));
    BOOST_TEST(text.size() < 150000U);
}

BOOST_AUTO_TEST_CASE(a_thinned_heat_map_keeps_a_spike) {
    std::vector<Json> rows;
    rows.reserve(2000);
    for (int x = 0; x < 2000; ++x) {
        rows.push_back(Json::list({x, 0, x == 1234 ? 100 : 0}));
    }
    const std::string input = saved(view("heatmap", R"("x": "x", "y": "y", "value": "v")"), "x y v", rows);
    BOOST_TEST(Ink(draw(input, "out.png"), image::heat_color(1)).pixels > 200);
}

BOOST_AUTO_TEST_CASE(a_history_names_its_runs_by_what_differs_and_need_not_start_at_zero) {
    const std::string text =
        svg(saved(view("lines", R"("x": "x", "values": ["y"], "x_labels": "run", "from_zero": false)"), "x y run:text",
                  {Json::list({1, 950, "ci/monday/k.rep"}), Json::list({2, 1000, "ci/tuesday/k.rep"})}));
    BOOST_TEST((contains(text, "monday") && contains(text, "tuesday") && !contains(text, "k.rep")));
    BOOST_TEST((contains(text, "\n920\n") && !contains(text, "\n800\n")));
}

BOOST_AUTO_TEST_CASE(a_picture_says_that_its_capture_cannot_be_trusted) {
    const std::string input = scratch.write("doubt.json", R"({"schema": 1, "tables": {"t": [{"x": 1}], "diagnostics":
        [{"severity": "warning", "message": "Cannot be trusted: all 0"}]}, "views": [{"name": "v", "kind": "bars",
        "table": "t", "title": "Busy", "label": "x", "values": ["x"]}]})");
    BOOST_TEST(contains(svg(input), "Cannot be trusted: all 0"));
}

BOOST_AUTO_TEST_CASE(a_heat_map_leaves_absent_cells_blank, *tolerance(0.03)) {
    const std::string png =
        draw(saved(view("heatmap", R"("x": "x", "y": "y", "value": "v")"), "x y v",
                   {Json::list({0, 0, 8}), Json::list({1, 0, 8}), Json::list({0, 1, 0}), Json::list({1, 1, Json()})}),
             "out.png");
    const Ink hot(png, image::heat_color(1));
    const Ink cold(png, image::heat_color(0));
    BOOST_TEST(hot.pixels / cold.pixels == 2.0);
    BOOST_TEST(hot.bottom > cold.bottom);
}

BOOST_AUTO_TEST_CASE(a_thinned_timeline_keeps_the_shares_of_time, *tolerance(0.1)) {
    std::vector<Json> rows;
    for (int start = 0; start < 12000; start += 4) {
        rows.push_back(Json::list({"wave", start, start + 1, "run"}));
        rows.push_back(Json::list({"wave", start + 1, start + 4, "wait"}));
    }
    const std::string png = draw(saved(view("timeline", R"("track": "w", "start": "a", "end": "b", "category": "c")"),
                                       "w:text a b c:text", rows),
                                 "out.png");
    BOOST_TEST(Ink(png, series_color(1)).pixels / Ink(png, series_color(0)).pixels == 3.0);
}

BOOST_AUTO_TEST_CASE(users_text_stays_text, *needs_program("dot")) {
    const std::string name = "<b x=\"1\">&\\N\x1b";
    const std::string input = every_kind({Json::list({name, Json(), name, 1, 5, "compute"}),
                                          Json::list({"child\\", name, name + "2", 2, 9, "bandwidth"})});
    for (const std::string_view kind : drawn_kinds()) {
        BOOST_TEST_CONTEXT(kind) {
            const std::string text = svg(input, {"--view", std::string(kind)});
            BOOST_TEST(contains(text, "&lt;b x=&quot;1&quot;&gt;&amp;\\N\\x1b"));
            BOOST_TEST(!contains(text, "<b "));
            BOOST_TEST(!contains(text, "\x1b"));
        }
    }
}

BOOST_AUTO_TEST_CASE(odd_figures_still_give_a_picture, *needs_program("dot")) {
    const std::vector<std::vector<Json>> tables{
        {Json::list({Json(), Json(), Json(), Json(), Json(), Json()})},
        {Json::list({"a", "a", "", -1e308, 1e308, "compute"}), Json::list({"a", "b", " ", 1e-320, "inf", "bandwidth"}),
         Json::list({"b", "a", "b", 1e299, -1e299, "compute"}), Json::list({"c", "b", "c", 0, 1e-300, "bandwidth"})}};
    for (const std::vector<Json>& rows : tables) {
        const std::string input = every_kind(rows);
        for (const std::string_view kind : drawn_kinds()) {
            BOOST_TEST(contains(svg(input, {"--view", std::string(kind)}), "Title of " + std::string(kind)));
        }
    }
}

BOOST_AUTO_TEST_CASE(chooses_the_view, *needs_program("dot")) {
    const std::string input = every_kind({Json::list({"root", Json(), "Root", 1, 5, "compute"})});
    BOOST_TEST(contains(svg(input), "Title of tree"));
    BOOST_TEST(contains(read_whole(draw(input, "out.dot")), "\"root\" ["));
    BOOST_TEST(run({"analyze", input, "--format", "png"}).out.starts_with("\x89PNG"));
    const std::string out = scratch.path("refused.svg");
    check_refusal({"analyze", input, "--view", "heatmp", "-o", out}, {"did you mean \"heatmap\"", "roofline"});
    check_refusal({"analyze", input, "--view", "table", "-o", out}, {"cannot show", "roofline"});
    check_refusal({"analyze", saved(view("table", ""), "x", {Json::list({1})}), "-o", out}, {"nothing to draw"});
    check_refusal({"analyze", saved(view("bars", R"("values": ["x"])"), "x", {Json::list({1})}), "-o", out},
                  {"\"label\""});
}

BOOST_AUTO_TEST_CASE(draws_the_busiest_kernel, *needs_program("dot")) {
    const std::string input = scratch.write("raw.csv", "\"ID\",\"Kernel Name\",\"gpu__time_duration.sum\","
                                                       "\"sm__inst_executed.avg.per_cycle_active\"\n,,ns,\n"
                                                       "0,brief,10,1\n1,lengthy,900,2\n");
    BOOST_TEST(contains(svg(input), "50.00%"));
    BOOST_TEST(contains(svg(input, {"--kernel", "brief"}), "75.00%"));
    const Outcome without = run_program({"/usr/bin/env", "PATH=" + scratch.path(), build_path("bin/stallscope"),
                                         "analyze", input, "-o", scratch.path("no.svg")});
    BOOST_TEST(without.status == 2);
    BOOST_TEST(contains(without.err, "install graphviz"));
}

BOOST_AUTO_TEST_CASE(bytes_do_not_depend_on_what_else_is_drawn) {
    std::vector<Json> rows;
    rows.reserve(3600);
    for (int at = 0; at < 3600; ++at) {
        rows.push_back(Json::list({at % 60, at / 60, at % 11}));
    }
    const std::string input = saved(view("heatmap", R"("x": "x", "y": "y", "value": "v")"), "x y v", rows);
    const std::string alone = svg(input, {"--jobs", "1"});
    draw(input, "first.png", {"-o", scratch.path("second.svg"), "--jobs", "4"});
    BOOST_TEST((alone == read_whole(scratch.path("second.svg"))));
    BOOST_TEST(contains(alone, "<image"));
}

BOOST_AUTO_TEST_SUITE_END()
