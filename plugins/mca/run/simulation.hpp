// Runs llvm-mca once: on one file, for one CPU, with one set of options.
#pragma once

#include "command.hpp"
#include "report.hpp"

namespace stallscope::mca {

struct Job {
    std::string cpu; ///< empty for the default
    Arguments arguments;
};

/// Every CPU of the option `cpu` with every set of the option `args`.
std::vector<Job> jobs_of(const Context& context);

bool is_c_source(std::string_view path);

/// `text` is the file's, decoded.
Report simulate(Context& context, const std::string& path, std::string_view text, const Job& job);

} // namespace stallscope::mca
