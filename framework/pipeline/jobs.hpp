// Decides what to do with each input.
#pragma once

#include "pipeline/runner.hpp"

namespace stallscope::host {

/// For a pipeline that the user named. `inputs` are those on the command line that no param took.
std::vector<Job> jobs_of_plan(Plan plan, const std::vector<std::string>& inputs, ScratchFolder& copies);

/// For `analyze` and `diff`: each input gets the pipeline that its reader names.
std::vector<Job> jobs_by_content(const std::vector<std::string>& inputs,
                                 const std::function<Arguments(const Pipeline&)>& arguments_for, Run& run);

} // namespace stallscope::host
