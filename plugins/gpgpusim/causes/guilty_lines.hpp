// Judges each PTX instruction's statistics against what that instruction would need at best.
#pragma once

#include "kernel_model.hpp"

#include <map>

namespace stallscope::gpgpusim {

/// A source line's part in one cause.
struct GuiltyLine {
    std::string cause;
    std::string file;
    std::int64_t line = 0;
    std::string inlined_at{};
    double events = 0; ///< warp accesses, or executions of a branch
    double made = 0;   ///< transactions, passes, splits or latency
    double needed = 0; ///< of those, at best
    bool exact = true; ///< false if `needed` assumes 4 bytes a thread, for want of the PTX

    double waste() const { return made - needed; }
};

/// The totals of all launches of one kernel.
struct KernelLines {
    std::vector<GuiltyLine> guilty; ///< the most waste first
    double transactions = 0;
    double transaction_bytes = sector_bytes;
    double latency = 0;

    double waste_of(std::string_view cause) const;
};

/// By kernel. Lines whose kernel is not known are under the empty name.
std::map<std::string, KernelLines> judge_lines(const Table& ptx_lines, const Machine& machine);

} // namespace stallscope::gpgpusim
