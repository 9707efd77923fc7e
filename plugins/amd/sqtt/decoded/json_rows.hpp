// Streams the JSON files that are too large to hold: rows of whole numbers under a few keys.
#pragma once

#include <stallscope/context.hpp>

#include <functional>

namespace stallscope::sqtt {

struct JsonRows {
    /// A list of numbers that lies directly in the list of that key.
    std::function<void(std::string_view key, std::span<const std::int64_t> row)> on_row;
    /// A number that is the value of that key.
    std::function<void(std::string_view key, std::int64_t number)> on_number = [](std::string_view, std::int64_t) {};

    /// Returns what is wrong with the file, or nothing. What came before the fault has been delivered.
    std::optional<std::string> read(Context& context, const std::string& path) const;
};

} // namespace stallscope::sqtt
