// Finds dependency chains in llvm-mca's timeline, which needs no second run and serves in-order CPUs too.
//
// The timeline says when each instruction's operands were ready. Its producer is the last writer of one of its
// registers that finished just then, or that was still running and forwarded its result.
#pragma once

#include <string_view>
#include <vector>

namespace stallscope::mca {

struct Code {
    std::string_view text;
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

Chains find_chains(const std::vector<Code>& code, const std::vector<Entry>& timeline, std::string_view arch);

} // namespace stallscope::mca
