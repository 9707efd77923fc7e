// stallscope as a library. The command line and the Python module are its clients.
#pragma once

#include "engine/result.hpp"
#include "io/limits.hpp"

namespace stallscope::host {

struct FoundInputs {
    std::vector<std::string> paths;
    std::vector<std::string> remarks; ///< on what was passed over
};

/// Any number of threads may call one engine, and engines share no settings. A call that cannot start throws an
/// `InputError`; an input that fails costs only itself, and shows in the result's status and diagnostics.
class Engine {
public:
    /// `plugin_path` comes before STALLSCOPE_PLUGIN_PATH and the bundled plugins.
    explicit Engine(std::vector<std::string> plugin_path = {}, Limits limits = {});

    /// Recognises each input, and runs the pipeline that fits it.
    Result analyze(const Request& request) const;
    Result run(const Request& request) const;
    /// Compares two inputs, the base and the new.
    Result diff(const Request& request) const;
    /// Follows the inputs as runs, oldest first. A lone folder stands for the inputs in it.
    Result trend(const Request& request) const;
    /// The inputs that `analyze` would read: each folder is replaced by those in it.
    FoundInputs find_inputs(const Request& request) const;
    /// Validates `request.pipeline`, which may also be a rule file, and opens no input. Returns its plugins' doubts.
    std::vector<Diagnostic> check(const Request& request) const;

private:
    template <class Work> Result call(std::string_view command, const Request& request, const Work& work) const;

    std::vector<std::string> plugin_path_;
    Limits limits_;
};

} // namespace stallscope::host
