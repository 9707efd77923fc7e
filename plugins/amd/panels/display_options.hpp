// The options of rocprof-compute that say how its tables are printed and saved.
#pragma once

#include <stallscope/context.hpp>
#include <stallscope/output.hpp>
#include <stallscope/spec.hpp>

#include <fmt/core.h>

namespace stallscope::amd {

/// The lists of kernels and dispatches, and the machine, come after every panel.
inline constexpr int run_section_order = 100000;

class DisplayOptions {
public:
    /// Adds them to a plugin's own.
    static std::vector<Option> with(std::vector<Option> options) {
        options.push_back({"time_unit", "text", "The unit of times", "ns", {"s", "ms", "us", "ns"}});
        options.push_back({"decimal", "integer", "Decimals printed", 2});
        options.push_back({"save_dfs", "path", "A folder for a rounded CSV file of each table"});
        return options;
    }

    explicit DisplayOptions(Context& context) : context_(&context) {
        if (decimals() < 0 || decimals() > most_decimals) {
            throw InputError(fmt::format("--decimal: expected 0 to {}, not {}", most_decimals, decimals()));
        }
    }

    std::int64_t decimals() const { return context_->option("decimal").integer(); }
    std::string time_unit() const { return context_->option("time_unit").string(); }
    double in_time_unit(double nanoseconds) const {
        const std::string unit = time_unit();
        const double small_unit = unit == "us" ? 1e3 : 1;
        const double unit_below_seconds = unit == "ms" ? 1e6 : small_unit;
        return nanoseconds / (unit == "s" ? 1e9 : unit_below_seconds);
    }

    bool saves() const { return static_cast<bool>(context_->option("save_dfs")); }
    std::string rounded(double value) const {
        return std::isnan(value) ? "" : fmt::format("{:.{}f}", value, decimals());
    }

    /// Writes a file named like 7.1_Wavefront_Launch_Stats.csv. Of several inputs, each gets a numbered folder.
    void save(std::string_view id, std::string_view title, const std::vector<std::vector<std::string>>& rows) const {
        std::string name = fmt::format("{}_{}.csv", id, title);
        std::replace_if(name.begin(), name.end(), [](char c) { return is_space(c) || c == '/' || c == '\\'; }, '_');
        std::string folder = context_->option("save_dfs").string();
        if (context_->setting("input_count").integer(1) > 1) {
            folder += fmt::format("/{}", context_->setting("input_index").integer());
        }
        std::string text;
        for (std::vector<std::string> row : rows) {
            for (std::string& cell : row) {
                if (cell.find_first_of(",\"\r\n") != std::string::npos) {
                    cell = fmt::format("\"{}\"", replace_all(cell, "\"", "\"\""));
                }
            }
            text += join(row, ",") + "\n";
        }
        Output(*context_, folder + "/" + name).write(text);
    }

private:
    static constexpr int most_decimals = 17;

    Context* context_;
};

} // namespace stallscope::amd
