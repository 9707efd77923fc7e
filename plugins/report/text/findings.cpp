// 1.42×  bank-conflicts  transpose.cu:95  likely 1.20× to 1.70×
//        │ tile[x][y] = in[i];
#include "shared/figures.hpp"
#include "views.hpp"

#include <stallscope/display.hpp>

namespace stallscope::text {
namespace {

std::string line_of(const Table& table, std::size_t row) {
    const std::string file(base_name(table["file"].text(row)));
    if (table["line"].has(row)) {
        return (file.empty() ? "line " : file + ":") + table["line"].string(row);
    }
    return table["address"].has(row) ? format_value(table["address"].number(row), "address") : file;
}

bool has_several_inputs(const Drawing& drawing) { return group_rows(drawing.rows, drawing.table["input"]).size() > 1; }

std::string place_of(const Table& table, std::size_t row, bool with_kernel, bool with_input) {
    constexpr std::size_t kernel_width = 48;
    std::vector<std::string> parts{with_input ? std::string(base_name(table["input"].text(row))) : "",
                                   table["process_rank"].has(row) ? "rank " + table["process_rank"].string(row) : "",
                                   with_kernel ? shortened(table["kernel"].text(row), kernel_width) : "",
                                   table["function"].string(row), line_of(table, row)};
    std::erase(parts, "");
    return join(parts, " · ");
}

} // namespace

void draw_findings(const Drawing& drawing, Page& page) {
    const Table& table = drawing.table;
    const bool with_kernel = drawing.view["scope"].text("run") == "run";
    const bool with_input = has_several_inputs(drawing);
    const std::size_t in_full = table["explanation"].has(drawing.rows.front()) ? SIZE_MAX : drawing.limit(1, 2);
    std::vector<Finding> findings;
    for (const std::size_t row : std::span(drawing.rows).first(std::min(drawing.limit(3, 5), drawing.rows.size()))) {
        const auto text = [&](const char* name) { return findings.size() < in_full ? table[name].string(row) : ""; };
        const double speedup = table["speedup"].number(row);
        const std::string code = table[trim(table["source"].text(row)).empty() ? "instruction" : "source"].string(row);
        findings.push_back(
            {.gain = std::isnan(speedup) ? "" : format_value(speedup, "x"),
             .range = report::range_text(table["speedup_low"].number(row), table["speedup_high"].number(row), "x"),
             .worthwhile = speedup >= report::least_worthwhile(drawing.view),
             .cause = table["cause"].string(row),
             .place = place_of(table, row, with_kernel, with_input),
             .code = findings.size() < in_full || drawing.depth != Depth::glance ? join(words(code), " ") : "",
             .evidence = text("evidence"),
             .advice = text("advice"),
             .explanation = text("explanation")});
    }
    page.findings(findings);
}

} // namespace stallscope::text
