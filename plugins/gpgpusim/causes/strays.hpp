// Without the PTX, the per-line statistics of a run of several kernels do not say whose each line is.
#pragma once

#include "code.hpp"

namespace stallscope::gpgpusim {

/// Appends `blame` for the kernels that have no `code`. A wasteful line is a kernel's if no other kernel's counters
/// have room for its waste.
void blame_stray_lines(Context& context, const std::vector<KernelModel>& models,
                       const std::map<std::string, KernelCode>& codes, const Machine& machine);

} // namespace stallscope::gpgpusim
