// What a client asks of the engine.
#pragma once

#include "pipeline/arguments.hpp"
#include "pipeline/progress.hpp"

#include <stop_token>

namespace stallscope::host {

/// Which reports to write, and what they show. With no path and no format, the pipeline's own or the terminal's.
struct Reports {
    std::vector<std::string> paths{}; ///< each name picks its reporter; "-" is standard output
    std::string format{};             ///< for standard output, and for a name that picks no reporter
    std::vector<std::string> views{};
    std::vector<std::string> tables{};
    bool all = false;
    std::int64_t width = 100;
    bool color = false;
};

struct Label {
    std::string name;
    std::string value;
};

struct Request {
    std::vector<std::string> inputs{};
    std::vector<std::string> run_names{}; ///< for `diff` and `trend`: what to call each input, if not by its path
    std::vector<Setting> settings{};
    std::string pipeline{}; ///< a name or a file; for `run`, and optional for `diff` and `trend`
    std::string kernel{};   ///< a regular expression
    std::vector<std::int64_t> launches{};
    std::vector<Label> labels{};
    /// What `Result::write()` will write. It is checked before any work. Without it nothing is planned.
    std::optional<Reports> reports{};
    std::size_t jobs = 0; ///< 0 is one for each processor
    /// The call throws `Cancelled` soon after a stop is requested.
    std::stop_token stop{};
    ProgressHook on_progress{};
};

} // namespace stallscope::host
