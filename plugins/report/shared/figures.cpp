#include "figures.hpp"

#include <stallscope/display.hpp>

namespace stallscope::report {

double least_worthwhile(const Node& view) {
    constexpr double usual = 1.1;
    return view["worthwhile"].number(usual);
}

std::string range_text(double low, double high, std::string_view unit) {
    const std::string from = format_value(low, unit);
    const std::string to = format_value(high, unit);
    return std::isnan(low) || std::isnan(high) || from == to ? "" : from + " to " + to;
}

double axis_floor(const Node& view, double least, double greatest) {
    constexpr double least_part = 0.9;
    return view["from_zero"].flag(true) ? 0 : std::min(least, least_part * greatest);
}

std::string cell_text(const Node& view, const Table& table, const Column& column, std::size_t row) {
    if (column.is_text() || !column.has(row)) {
        return column.is_text() ? column.string(row) : "-";
    }
    std::string_view unit = column.unit();
    if (unit.empty()) {
        const bool is_label = column.name() == "launch" || column.name() == "line";
        unit = is_label ? "id" : table[view["unit"].text()].text(row);
    }
    if (unit == "id" && column.type() == Type::int64) { // a double has too few digits
        return column.string(row);
    }
    const double value = column.number(row);
    const bool is_fixed = view["decimals"] && column.type() == Type::real && std::isfinite(value) && unit != "id" &&
                          unit != "address" && column.unit() != "share";
    const bool is_assumed =
        column.basis() == "assumed" || (column.name() == "value" && table["basis"].text(row) == "assumed");
    std::string text = is_assumed ? "≈" : "";
    text += is_fixed ? format_fixed(value, static_cast<int>(view["decimals"].integer())) : format_value(value, unit);
    if (const Node ends = view["ranges"][column.name()]) {
        const auto end = [&](std::size_t at) { return table[ends.at(at).text()].number(row); };
        const std::string range = range_text(end(0), end(1), unit);
        text += range.empty() ? "" : " (" + range + ")";
    }
    return text;
}

} // namespace stallscope::report
