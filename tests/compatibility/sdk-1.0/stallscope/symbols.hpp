#pragma once

#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <optional>
#include <string>

namespace stallscope {

/// The C++ name of a mangled symbol, which may end in a code object's `.kd`. Nothing for any other name.
inline std::optional<std::string> demangled(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) {
        return std::nullopt;
    }
    const std::string bare(symbol.substr(0, symbol.find_first_of(" .")));
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    return name ? std::optional<std::string>(name.get()) : std::nullopt;
}

} // namespace stallscope
