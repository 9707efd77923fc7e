// An instruction's source as AMD's tools write it: "path:line", with inlined frames joined by " -> ", innermost first.
#pragma once

#include <stallscope/numbers.hpp>
#include <stallscope/text.hpp>

namespace stallscope::amd {

struct SourceLine {
    std::string_view file;
    std::optional<std::int64_t> line;
};

/// The innermost frame that is not in a system header.
inline SourceLine own_source(std::string_view source) {
    constexpr std::string_view arrow = " -> ";
    const auto in_system_header = [](std::string_view frame) {
        return frame.starts_with("/opt/rocm") || frame.starts_with("/usr/include/") || frame.starts_with("/usr/lib/");
    };
    while (contains(source, arrow) && in_system_header(source)) {
        source.remove_prefix(source.find(arrow) + arrow.size());
    }
    const std::string_view frame = trim(source.substr(0, source.find(arrow)));
    const std::size_t colon = frame.rfind(':');
    const auto line = colon == std::string_view::npos ? std::nullopt : parse_integer(frame.substr(colon + 1));
    return {line ? frame.substr(0, colon) : frame, line};
}

} // namespace stallscope::amd
