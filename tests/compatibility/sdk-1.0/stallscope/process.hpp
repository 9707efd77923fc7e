// Running other programs: always with an argument list and a time limit, never through a shell.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope {

struct ProcessResult {
    int exit_status = 0;
    bool timed_out = false;
    std::string output;
    std::string errors;

    bool succeeded() const { return exit_status == 0 && !timed_out; }
};

/// The program's path, or empty if it is not on PATH. A name with a slash is taken as a path.
inline std::string find_program(std::string_view name) {
    return std::string(detail::from_c(detail::host->find_program(detail::to_c(name))));
}

/// Throws an `InputError` only if the program cannot be started.
inline ProcessResult run_process(const std::vector<std::string>& arguments, std::string_view input = {},
                                 double seconds = 60) {
    std::vector<ss_text> texts(arguments.size());
    std::transform(arguments.begin(), arguments.end(), texts.begin(), detail::to_c);
    const detail::Owned<const ss_process> done(detail::check(detail::host->run_process(
        texts.data(), static_cast<std::uint32_t>(texts.size()), detail::to_c(input), seconds)));
    return {done->exit_status, done->timed_out != 0, std::string(detail::from_c(done->output)),
            std::string(detail::from_c(done->errors))};
}

/// Writes a file for a program or library that wants a path. It is removed when the plugin is destroyed.
inline std::string scratch_file(Context& context, std::string_view name, std::string_view bytes) {
    ss_text path{};
    detail::check(detail::host->scratch_file(context.handle(), detail::to_c(name), detail::to_c(bytes), &path));
    return std::string(detail::from_c(path));
}

} // namespace stallscope
