// A user's pipeline need not list the analyzers that feed its steps: they come from its reader's own pipeline.
#pragma once

#include "pipeline/plan.hpp"

namespace stallscope::host {

/// It weighs whatever evidence there is, so it gets all the steps that come before it in the reader's pipeline.
inline constexpr std::string_view diagnosis_plugin = "diagnose";

/// Those that `analyze` runs after this reader, when no flag is given.
std::vector<Step> own_analyzers(const PluginInfo& reader, Run& run);

/// The first of the steps that makes a needed table, or null.
const Step* maker_of(std::string_view need, const std::vector<Step>& steps);

/// The plan with what it must borrow when this reader reads the input.
Plan with_borrowed_steps(Plan plan, const Step& reader, Run& run);

} // namespace stallscope::host
