// Sets a kernel's first launch against its repeats.
#pragma once

#include <stallscope/table.hpp>

namespace stallscope::diagnose {

/// For each row of `quantities` that is the first launch of its kernel and shape on its process's GPU, the median of
/// `figure` over the later ones. Absent for other rows.
std::vector<double> median_of_repeats(const Table& launches, const Table& quantities, const Column& figure);

} // namespace stallscope::diagnose
