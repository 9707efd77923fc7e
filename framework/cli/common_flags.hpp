// The flags that every analysing command has, and what they ask of the engine.
#pragma once

#include "cli/flags.hpp"
#include "engine/request.hpp"
#include "io/limits.hpp"

namespace stallscope::host {

std::vector<Flag> common_flags();
/// The own flags of "diff" or "trend".
std::vector<Flag> comparison_flags(const Registry& registry, std::string_view command);

/// A pipeline's numeric flag may hide a common one. Values that are no numbers then go to the common one.
void pass_on_hidden_flags(CommandLine& line);

Limits limits_of(const CommandLine& line);

/// All but the inputs, the pipeline and the hooks.
Request request_of(const CommandLine& line);

} // namespace stallscope::host
