// Names in a user's rule files that look like typing mistakes. An unknown name is merely absent, so these would
// otherwise change a result without a word.
#pragma once

#include "rules.hpp"

#include <stallscope/context.hpp>

namespace stallscope::diagnose {

/// `at_hand` are the figures that a rule can read of this input. `told` are those that have had their warning.
void warn_of_slips(Context& context, const RuleBook& book, std::vector<std::string> at_hand = {},
                   const std::vector<std::string>& told = {});

} // namespace stallscope::diagnose
