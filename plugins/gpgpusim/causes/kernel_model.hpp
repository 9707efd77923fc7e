// A simulated launch's own figures, and what taking some work away would do to its time.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::gpgpusim {

inline constexpr double warp_threads = 32;
inline constexpr double sector_bytes = 32;
inline constexpr double cache_line_bytes = 128;
inline constexpr double word_bytes = 4;
inline constexpr double widest_access = 16;

/// From the simulator's options. Absent without its standard output.
struct Machine {
    explicit Machine(const Table& options);

    double cores = absent_number;
    double schedulers = absent_number; ///< per core
    double launch_latency = 0;
    double transaction_bytes = absent_number;
    double dram_request_bytes = absent_number;
    double warp_parts = 1; ///< a warp's accesses are made in so many parts
};

/// Every figure is absent where the run does not give it, or mixes it with another kernel's.
struct KernelModel {
    std::int64_t launch = 0;
    std::string kernel;
    double duration_ns = absent_number;
    double cycles = absent_number;
    double blocks = absent_number;

    double instructions = absent_number; ///< of warps
    double thread_share = absent_number;
    double slots = absent_number;            ///< of the warp schedulers
    double scoreboard_share = absent_number; ///< of the scheduler slots
    double transactions = absent_number;
    double memory_threads = absent_number; ///< global and local accesses, counted by thread
    double shared_threads = absent_number;
    double conflict_cycles = absent_number;
    double global_stall_cycles = absent_number;
    double stall_cycles = absent_number; ///< of the load-store units, for any reason
    double dram_share = absent_number;
    double dram_reads = absent_number;
    double dram_writes = absent_number;

    /// Cycles in which the load-store units work or stall, summed over cores.
    double load_store_cycles() const;
};

std::vector<KernelModel> kernel_models(const Context& context);

/// Work that a fix takes away, summed over cores.
struct Saving {
    double load_store_cycles = 0;
    double issue_slots = 0;
    double needed_bytes = absent_number; ///< the most that DRAM would have to move afterwards
};

/// The busiest core sheds its part of the saving, until it meets the issue, load-store or DRAM limit.
double speedup_of(const Saving& saving, const KernelModel& model, const Machine& machine);

} // namespace stallscope::gpgpusim
