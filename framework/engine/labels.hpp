// A user's own words on a run, such as its commit, for grouping rows later.
#pragma once

#include "data/dataset.hpp"
#include "engine/request.hpp"

namespace stallscope::host {

void check_labels(const std::vector<Label>& labels);

/// Each becomes a column of the tables whose rows belong to an input, kernel or launch, and rows of `labels`.
void add_labels(Dataset& dataset, const std::vector<Label>& labels);

} // namespace stallscope::host
