// Each kernel's PTX as the table `code`, with what the per-line statistics say of an average execution.
#pragma once

#include "kernel_model.hpp"

#include <map>

namespace stallscope::gpgpusim {

/// The statistics add up all launches of a kernel, so only the proportions of these hold for one launch.
struct KernelCode {
    std::int64_t code = 0;
    double instructions = 0; ///< of warps, like the other counts
    double loads = 0;
    double stores = 0;
    double atomics = 0;
    double local_accesses = 0;
    double shared_accesses = 0;
    double fp64 = 0;
    double special = 0;
    double transactions = 0; ///< of loads and stores to global memory
    double needed_transactions = 0;
    double load_transactions = 0;
    double atomic_transactions = 0;
    double local_transactions = 0;
    double passes = 0;
    double needed_passes = 0;
};

/// The file and line to change. A line of the toolkit's own headers, such as atomicAdd's, stands for its caller.
std::pair<std::string_view, std::optional<std::int64_t>> place_of(const Table& ptx_lines, std::size_t row);

/// Appends `code`. Lines whose kernel is not known are left out.
std::map<std::string, KernelCode> add_code(Context& context, const Machine& machine);

} // namespace stallscope::gpgpusim
