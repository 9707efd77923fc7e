// Finds dependency chains in llvm-mca's timeline, which needs no second run and serves in-order CPUs too.
//
// The timeline says when each instruction's operands were ready. Its producer is the last writer of one of its
// registers that finished just then, or that was still running and forwarded its result. Failing those it is the
// writer that finished last, whose chain has slack now and may be the next limit.
#pragma once

#include <string_view>
#include <vector>

namespace stallscope::mca {

struct Code {
    std::string_view text;
    bool loads = false;
    bool stores = false;
};

/// Entry k of a timeline is instruction k % n of iteration k / n.
struct Entry {
    double dispatched;
    double ready;
    double issued;
    double executed;
};

struct Link {
    std::size_t instruction;
    double cycles; ///< that it adds: its latency, less what overlaps the link before
};

struct Chain {
    std::vector<Link> links; ///< in program order
    double cycles = 0;       ///< per iteration
};

struct Chains {
    Chain carried; ///< the slowest that runs from one iteration into the next
    Chain longest; ///< the longest of any kind
};

/// No carried chain is longer than `most_cycles`, the time that an iteration is known to take.
Chains find_chains(const std::vector<Code>& code, const std::vector<Entry>& timeline, std::string_view arch,
                   double most_cycles);

} // namespace stallscope::mca
