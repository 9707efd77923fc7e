#include "cli/messages.hpp"

#include "io/output_file.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <cstdio>

namespace stallscope::host {

void print(std::string_view text) { OutputFile("-").write(text); }

void print_message(std::string_view label, std::string_view place, std::string_view message) {
    constexpr std::size_t longest = 2000;
    const std::string line = fmt::format("stallscope: {}: {}{}{}", label, place, place.empty() ? "" : ": ", message);
    std::fputs((printable(shortened(line, longest)) + "\n").c_str(), stderr);
}

void print_diagnostics(const Diagnostics& diagnostics, bool quiet) {
    constexpr std::size_t most_warnings = 10;
    std::size_t warnings = 0;
    for (const auto& [severity, input, place, message] : diagnostics.all()) {
        if (severity == Severity::error || (severity == Severity::warning && !quiet && ++warnings <= most_warnings)) {
            const bool names_input = input.empty() || place.starts_with(input);
            print_message(name_of(severity), names_input ? place : input + (place.empty() ? "" : ": ") + place,
                          message);
        }
    }
    if (warnings > most_warnings) {
        print_message(
            "warning", {},
            fmt::format("{} more warnings; --tables diagnostics --format csv lists them", warnings - most_warnings));
    }
}

} // namespace stallscope::host
