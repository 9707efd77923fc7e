// Runs llvm-mca once: on one file, for one CPU, with one set of options.
#pragma once

#include "command.hpp"
#include "report.hpp"

namespace stallscope::mca {

struct Job {
    std::string cpu; ///< empty for the default
    Arguments arguments;
    std::string compiler{}; ///< empty for the default
    std::string cflags{};
    std::string label{}; ///< its arguments, after whichever of the compiler and its flags differ between jobs
};

/// Every CPU of the option `cpu` with every set of the option `args`; if `compiled`, also with each compiler and
/// each set of its flags.
std::vector<Job> jobs_of(const Context& context, bool compiled);

bool is_c_source(std::string_view path);

/// `text` is the file's, decoded.
Report simulate(Context& context, const std::string& path, std::string_view text, const Job& job);

} // namespace stallscope::mca
