#pragma once

#include <stallscope/process.hpp>

namespace stallscope::host {

/// Empty if there is no such program.
std::string locate_program(const std::string& name);

ProcessResult run_child(const std::vector<std::string>& arguments, std::string_view input, double seconds);

} // namespace stallscope::host
