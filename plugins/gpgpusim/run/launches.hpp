#pragma once

#include <stallscope/context.hpp>
#include <stallscope/symbols.hpp>

namespace stallscope::gpgpusim {

struct Launch {
    std::string symbol; ///< as the simulator prints it
    std::string kernel; ///< as reports show it
};

/// A launch's number is its position.
using Launches = std::vector<Launch>;

/// The one launch of an input that names no kernel.
inline constexpr std::string_view whole_run = "(whole run)";

/// The symbol, or with the option `demangle` its C++ name.
inline std::string shown_name(const Context& context, const std::string& symbol) {
    return context.option("demangle").flag() ? demangled(symbol).value_or(symbol) : symbol;
}

/// Whether the host gives a column of that name a meaning, so that a file's own figure cannot have it.
inline bool is_key_column(std::string_view name) { return name == "launch" || name == "input" || name == "kernel"; }

} // namespace stallscope::gpgpusim
