#include "cells.hpp"

namespace stallscope::ncu {
namespace {

/// The figure of "12 (8; 4)", "12 {2}" or "(!) 12".
std::string_view without_instances(std::string_view cell) {
    cell.remove_prefix(cell.starts_with('(') && cell.starts_with("(!)") ? 3 : 0);
    return trim({cell.begin(), std::find_if(cell.begin(), cell.end(), [](char c) { return c == '(' || c == '{'; })});
}

/// Without `--print-units`, a raw page prints its fractions as C's "%f" does, beside figures in the user's locale.
bool ignores_locale(std::string_view figure) {
    constexpr std::size_t decimals = 6;
    if (figure.size() <= decimals + 1) {
        return false;
    }
    const auto* const mark = figure.end() - decimals - 1;
    return *mark == '.' && std::all_of(mark + 1, figure.end(), is_digit) &&
           std::all_of(figure.begin(), mark, [](char c) { return is_digit(c) || c == '-'; });
}

bool begins_as_metric(std::string_view heading) {
    const auto* const end = std::find_if(heading.begin(), heading.end(), [](char c) { return c == '_' || c == ' '; });
    return heading.end() - end > 2 && end[0] == '_' && end[1] == '_';
}

/// The names in ` "domain:name:none:none:none:none:none:none"  "…" `, after `leading` fields of each.
void add_ranges(std::vector<std::string>& names, std::string_view cell, std::size_t leading) {
    constexpr std::size_t attributes = 6;
    const auto pieces = split(cell, '"');
    for (std::size_t quoted = 1; quoted < pieces.size(); quoted += 2) {
        auto fields = split(pieces[quoted], ':');
        if (fields.size() <= leading + attributes) {
            continue;
        }
        // The message, which comes last, repeats the name, and so its colons.
        const auto rest = std::span(fields).subspan(leading);
        const std::size_t half = (rest.size() - attributes + 1) / 2;
        const bool repeats = half != 0 && join(rest.first(half), ":") == join(rest.last(half), ":");
        names.push_back(join(rest.first(repeats ? half : rest.size() - attributes), ":"));
    }
}

} // namespace

void NumberStyle::observe(std::string_view cell, int power) {
    const std::string_view figure = without_instances(cell.substr(0, cell.find(';')));
    if (ignores_locale(figure)) {
        return;
    }
    guess_.observe(figure);
    // The profiler never prints three decimals, so the mark in "1.234" groups digits. In a scaled unit it would
    // have printed two, so "1.234" microseconds have been through a spreadsheet.
    has_scaled_point_ = has_scaled_point_ || (power != 0 && contains(figure, "."));
    const bool point_groups = contains(guess_.ambiguous(), ".") && !has_scaled_point_;
    decimal_ = guess_.decided().value_or(point_groups ? Decimal::comma : Decimal::point);
}

double NumberStyle::unusual_figure(std::string_view cell, int power) const {
    const std::string_view total = without_instances(cell);
    if (total.empty() || (total.front() >= 'A' && total.front() <= 'z')) {
        return absent_number;
    }
    if (!contains(total, ";")) {
        return parse_number(total, ignores_locale(total) ? Decimal::point : decimal_, power).value_or(absent_number);
    }
    double sum = 0; // old releases print the instances in place of their total
    for (const std::string_view instance : split(total, ';')) {
        sum += figure(trim(instance), power);
    }
    return sum;
}

std::vector<std::pair<std::string, double>> NumberStyle::named_instances(std::string_view cell) const {
    std::vector<std::pair<std::string, double>> instances;
    if (const std::size_t open = cell.find('('); open != std::string_view::npos && cell.ends_with(')')) {
        for (const std::string_view instance : split(cell.substr(open + 1, cell.size() - open - 2), ';')) {
            const auto parts = split(instance, ':');
            if (parts.size() == 2) {
                instances.emplace_back(trim(parts[0]), figure(trim(parts[1])));
            }
        }
    }
    return instances;
}

bool is_garbled(std::string_view cell) {
    const std::string_view figure = without_instances(cell);
    return !means_absent(figure) && !figure.ends_with("inf");
}

bool is_damaged(std::string_view cell, std::string_view metric, bool has_unit) {
    constexpr std::array rollups{".sum", ".avg", ".min", ".max", ".ratio", ".pct"};
    return is_garbled(cell) &&
           (has_unit || cell.starts_with('#') || cell.starts_with("Err:") ||
            std::ranges::any_of(rollups, [&](const char* rollup) { return contains(metric, rollup); }));
}

bool tells_of_failure(std::string_view metric, std::string_view cell) {
    if (!cell.starts_with("(!)") && !metric.starts_with("gpu__time_duration") && metric != "gpc__cycles_elapsed.max") {
        return false;
    }
    const std::string_view figure = without_instances(cell);
    return equal_ignoring_case(figure, "nan") || equal_ignoring_case(figure, "-nan");
}

Unit printed_unit(std::string_view text) {
    const bool in_capitals = text != "SM" && std::ranges::none_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
    return in_capitals ? parse_unit(to_lower(text)) : parse_unit(text);
}

std::vector<std::int64_t> integers_in(std::string_view text) {
    std::vector<std::int64_t> integers;
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); (at = std::find_if(at, end, is_digit)) != end;) {
        at = std::from_chars(at, end, integers.emplace_back()).ptr;
    }
    return integers;
}

Heading::Heading(std::string_view cell) : name(cell) {
    const std::size_t open = cell.find(']') != std::string_view::npos ? cell.rfind(" [") : std::string_view::npos;
    if (const std::size_t close = cell.find(']', open); close != std::string_view::npos) {
        name = cell.substr(0, open);
        unit = cell.substr(open + 2, close - open - 2);
    }
}

LaunchColumns::LaunchColumns(const CsvRow& header) {
    std::vector<std::size_t> candidates; // among a thousand metrics
    for (std::size_t column = 0; column < header.size(); ++column) {
        if (const std::string_view cell = header.cells[column];
            !begins_as_metric(cell) || equal_ignoring_case(Heading(cell).name, device_name_metric)) {
            candidates.push_back(column);
        }
    }
    const auto first_where = [&](const auto& test) {
        const auto found = std::ranges::find_if(candidates, [&](std::size_t column) { return test(header[column]); });
        return found == candidates.end() ? CsvReader::missing : all_.emplace_back(*found);
    };
    const auto named = [&](std::initializer_list<std::string_view> names) {
        std::size_t column = CsvReader::missing;
        for (const std::string_view name : names) {
            column = column != CsvReader::missing ? column : first_where([&](std::string_view cell) {
                return equal_ignoring_case(cell.substr(0, name.size()), name) &&
                       (cell.size() == name.size() || cell.substr(name.size()).starts_with(" ["));
            });
        }
        return column;
    };
    id_ = named({"ID"});
    process_id_ = named({"Process ID"});
    process_ = named({"Process Name", "Process"});
    host_ = named({"Host Name"});
    gpu_ = named({"Device", "Device ID"});
    kernel_ = named({"Kernel Name", "Demangled Name", "Function Name", "Mangled Name"});
    device_ = named({device_name_metric, "Device Name", "Device"});
    capability_ = named({"CC"});
    grid_ = named({"Grid Size"});
    block_ = named({"Block Size"});
    stream_ = named({"Stream"});
    invocations_ = named({"Invocations"});
    pushed_ranges_ = first_where([](std::string_view cell) { return contains(cell, ":Push/Pop_Range:"); });
    started_ranges_ = first_where([](std::string_view cell) { return contains(cell, ":Start/Stop_Range:"); });
    summarised_ranges_ = first_where([](std::string_view cell) { return cell.starts_with("Range:"); });
}

bool LaunchColumns::includes(std::size_t column) const {
    return std::find(all_.begin(), all_.end(), column) != all_.end();
}

bool LaunchColumns::fits(const CsvRow& row) const {
    const auto is_whole = [&](std::size_t column) {
        return column == CsvReader::missing || parse_integer(row[column]);
    };
    return is_whole(id_) && is_whole(process_id_) && is_whole(invocations_) && !row[kernel_].empty();
}

std::string LaunchColumns::key(const CsvRow& row) const {
    if (id_ != CsvReader::missing) {
        return join(
            std::array{row[id_], row[process_id_], row[host_], row[gpu_], row[device_], row[capability_], row[kernel_]},
            "\n");
    }
    std::string key;
    for (const std::size_t column : all_) {
        key.append(row[column]) += '\n';
    }
    return key;
}

Launch LaunchColumns::read(const CsvRow& row) const {
    const auto shape = [&](std::size_t column) {
        auto sides = integers_in(row[column]);
        return sides.size() == 3 ? sides : std::vector<std::int64_t>();
    };
    Launch launch;
    launch.id = parse_integer(row[id_]);
    launch.kernel = row[kernel_];
    launch.device = parse_integer(row[device_]) || means_absent(row[device_]) ? "" : row[device_];
    launch.capability = integers_in(row[capability_].starts_with('#') ? "" : row[capability_]); // not "#DIV/0!"
    if (launch.capability.size() == 1) { // a spreadsheet saves 9.0 as 9
        launch.capability.push_back(0);
    }
    launch.grid = shape(grid_);
    launch.block = shape(block_);
    const std::string_view process = row[process_]; // the GUI writes "[1234] name"
    launch.process = trim(process.substr(process.starts_with('[') ? process.find(']') + 1 : 0));
    launch.process_id =
        parse_integer(process.starts_with('[') ? process.substr(1, process.find(']') - 1) : row[process_id_]);
    launch.gpu = parse_integer(row[gpu_]);
    launch.stream = parse_integer(row[stream_]);
    launch.invocations = parse_integer(row[invocations_]);
    add_ranges(launch.nvtx, row[started_ranges_], 2);
    add_ranges(launch.nvtx, row[pushed_ranges_], 1);
    add_ranges(launch.nvtx, row[summarised_ranges_], 0);
    return launch;
}

} // namespace stallscope::ncu
