// From a profile to causes, each with the gain that removing it allows before the next limit.
#pragma once

#include "busy.hpp"

namespace stallscope::explain {

/// Rows of `suspects`, for `diagnose` to rank.
Rows suspect_rows();
void add_suspects(Rows& rows, std::int64_t launch, const Profile& profile, const Busy& busy, Node model);

} // namespace stallscope::explain
