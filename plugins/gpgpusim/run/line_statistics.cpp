#include "line_statistics.hpp"

#include "skipped_lines.hpp"

#include <stallscope/display.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/trust.hpp>

namespace stallscope::gpgpusim {
namespace {

/// The names after `kernel line :`.
std::vector<std::string> read_header(LineReader& lines) {
    constexpr std::size_t most_columns = 256;
    for (std::string_view line; lines.next(line);) {
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos || join(words(to_lower(line.substr(0, colon))), " ") != "kernel line") {
            continue;
        }
        std::vector<std::string> columns;
        for (const std::string_view word : words(line.substr(colon + 1))) {
            columns.push_back(to_lower(word));
            if (columns.size() > most_columns || std::count(columns.begin(), columns.end(), columns.back()) > 1) {
                throw InputError(lines.place(), "the header names a column twice, or has more than 256");
            }
        }
        if (columns.empty()) {
            throw InputError(lines.place(), "the header names no columns");
        }
        return columns;
    }
    throw InputError(lines.input().path(), "the header \"kernel line : count latency ...\" is missing");
}

/// Takes `FILE LINE : VALUES`, where the file's name may hold spaces and colons. Returns what is wrong, if anything.
std::string add_row(LineStatistics& statistics, std::string_view line) {
    const std::size_t colon = line.rfind(':');
    const std::string_view place = trim(line.substr(0, colon));
    const std::size_t space = place.find_last_of(" \t");
    const auto number = parse_integer(place.substr(space + 1));
    if (colon == std::string_view::npos || space == std::string_view::npos || !number || *number < 0) {
        return "expected \"FILE LINE : VALUES\"";
    }
    std::vector<double> values;
    for (const std::string_view word : words(line.substr(colon + 1))) {
        const auto value = parse_number(word);
        if (!value || !std::isfinite(*value)) {
            return "\"" + shortened(word, 40) + "\" is not a number";
        }
        values.push_back(*value);
    }
    if (values.size() != statistics.columns.size()) {
        return "it has " + std::to_string(values.size()) + " values, and the header names " +
               std::to_string(statistics.columns.size());
    }
    std::vector<double>& totals = statistics.modules[std::string(trim(place.substr(0, space)))].figures[*number];
    totals.resize(values.size());
    std::transform(totals.begin(), totals.end(), values.begin(), totals.begin(), std::plus());
    return {};
}

} // namespace

LineStatistics read_line_statistics(Context& context, const std::string& path) {
    LineReader lines(context, path);
    SkippedLines skipped(context, lines);
    LineStatistics statistics{read_header(lines), {}};
    for (std::string_view line; lines.next(line);) {
        if (lines.unterminated() && !line.empty() && is_digit(line.back())) { // the simulator ends each with a space
            distrust(context, lines.place(),
                     "the file is cut off in this line, which is left out; later lines are missing");
        } else if (const std::string fault = trim(line).empty() ? "" : add_row(statistics, line); !fault.empty()) {
            skipped.add(fault);
        }
    }
    skipped.finish();
    if (statistics.modules.empty()) {
        context.note(path, "no per-line statistics: the simulator writes them when it runs PTX, not traces");
    }
    return statistics;
}

} // namespace stallscope::gpgpusim
