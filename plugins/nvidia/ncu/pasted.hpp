// Undoes what launchers, CI logs, web pages and chats do to the profiler's text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stallscope::ncu {

/// Without a CI log's time or a quotation's `>`, and with plain spaces where a web page keeps them from breaking.
/// The result may lie in `buffer`.
std::string_view as_printed(std::string_view line, std::string& buffer);

/// The rank that `srun -l` or `mpirun --tag-output` puts before each line.
std::string_view rank_tag(std::string_view line);

struct PlainRow {
    std::string label, unit, value;
    std::string least{}, greatest{}; ///< in a summary, whose value is the average
    std::size_t line = 0;
};

/// A table's row whose runs of spaces have each become one, such as "Elapsed Cycles cycle 300,000".
std::optional<PlainRow> collapsed_row(std::string_view text, bool is_summary);

} // namespace stallscope::ncu
