#include "cli/messages.hpp"

#include "engine/result.hpp"
#include "io/output_file.hpp"

#include <stallscope/display.hpp>
#include <stallscope/trust.hpp>

#include <fmt/core.h>

#include <cstdio>

namespace stallscope::host {

void print(std::string_view text) { OutputFile("-").write(text); }

void print_message(std::string_view label, std::string_view place, std::string_view message) {
    constexpr std::size_t longest = 2000;
    const std::string line = fmt::format("stallscope: {}: {}{}{}", label, place, place.empty() ? "" : ": ", message);
    std::fputs((printable(shortened(line, longest)) + "\n").c_str(), stderr);
}

void print_diagnostics(std::vector<Diagnostic> diagnostics, bool quiet) {
    std::ranges::stable_partition(diagnostics, [](const Diagnostic& it) { return is_distrust(it.message); });
    constexpr std::size_t most_warnings = 10;
    std::size_t warnings = 0;
    for (const auto& diagnostic : diagnostics) {
        const Severity severity = diagnostic.severity;
        if (severity == Severity::error || (severity == Severity::warning && !quiet && ++warnings <= most_warnings)) {
            print_message(name_of(severity), full_place(diagnostic), diagnostic.message);
        }
    }
    if (warnings > most_warnings) {
        print_message(
            "warning", {},
            fmt::format("{} more warnings; --tables diagnostics --format csv lists them", warnings - most_warnings));
    }
}

} // namespace stallscope::host
