// The table `code` from the text of instructions, which is all that a source page has.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::ncu {

/// For the launches that have rows in `sass` but no code yet.
void add_listed_code(Context& context);

} // namespace stallscope::ncu
