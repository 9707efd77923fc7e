// Constructed profiles of the example plugin's made-up vendor, for tests that concern no real one.
// At its 1000 MHz a cycle is a nanosecond.
#pragma once

#include "support/support.hpp"

namespace stallscope::test {

/// `rows` are lines of `kernel,cycles,waiting`.
inline std::string acme_profile(std::string_view rows) {
    return "ACME PROFILE\nkernel,cycles,waiting\n" + std::string(rows);
}

inline Arguments with_acme(Arguments arguments) {
    arguments.insert(arguments.end(), {"--plugin-path", build_path("tests/fixtures/acme")});
    return arguments;
}

inline Arguments with_fixtures(Arguments arguments) {
    arguments.insert(arguments.end(), {"--plugin-path", build_path("tests/fixtures/fixtures")});
    return with_acme(std::move(arguments));
}

/// Runs a line of shell in which "$0" "$@" is stallscope with these arguments.
inline Outcome run_in_shell(const std::string& line, Arguments arguments) {
    arguments.insert(arguments.begin(), {"bash", "-c", line, build_path("bin/stallscope")});
    return run_program(arguments);
}

} // namespace stallscope::test
