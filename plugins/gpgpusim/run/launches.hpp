#pragma once

#include <stallscope/context.hpp>

#include <cxxabi.h>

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
    if (!context.option("demangle").flag() || !symbol.starts_with("_Z")) {
        return symbol;
    }
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    return name ? name.get() : symbol;
}

/// Whether the host gives a column of that name a meaning, so that a file's own figure cannot have it.
inline bool is_key_column(std::string_view name) { return name == "launch" || name == "input" || name == "kernel"; }

} // namespace stallscope::gpgpusim
