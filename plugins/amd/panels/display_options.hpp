// The options of rocprof-compute that say how its tables are printed.
#pragma once

#include <stallscope/context.hpp>
#include <stallscope/spec.hpp>

#include <fmt/core.h>

namespace stallscope::amd {

/// The lists of kernels and dispatches, and the machine, come after every panel.
inline constexpr int run_section_order = 100000;

/// The items of --block, however they were separated.
inline std::vector<std::string> blocks_of(const Context& context) {
    std::vector<std::string> blocks;
    for (const std::string& typed : context.option("blocks").strings()) {
        for (const std::string_view block : split(typed, ',')) {
            if (!trim(block).empty()) {
                blocks.emplace_back(trim(block));
            }
        }
    }
    return blocks;
}

/// Whether --block names a table of panel 0 or 1, such as "0.2", or its panel.
inline bool asks_for(const Context& context, std::string_view table) {
    return std::ranges::any_of(blocks_of(context),
                               [&](const std::string& block) { return block == table || block == table.substr(0, 1); });
}

class DisplayOptions {
public:
    /// Adds them to a plugin's own.
    static std::vector<Option> with(std::vector<Option> options) {
        options.push_back({"time_unit", "text", "The unit of times", "ns", {"s", "ms", "us", "ns"}});
        options.push_back({"decimal", "integer", "Decimals printed", 2});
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

private:
    static constexpr int most_decimals = 17;

    Context* context_;
};

} // namespace stallscope::amd
