#pragma once

#include "page.hpp"

#include <stallscope/context.hpp>

namespace stallscope::text {

/// Chooses and orders what a text report shows: any doubts, the answer, the costliest kernels, then the notes.
/// A report that is kept, rather than read on a terminal, gives its findings and trees whole and lists warnings too.
void write_report(Context& context, Page& page, bool kept);

} // namespace stallscope::text
