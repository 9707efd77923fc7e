// The simulated machine, and each launch's own figures.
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
    /// `run` counts the logs that were joined into one input.
    Machine(const Table& options, std::int64_t run);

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
    double block_threads = absent_number;
    std::int64_t run = 0;

    double instructions = absent_number;         ///< of warps
    double partial_instructions = absent_number; ///< with some threads idle
    double thread_share = absent_number;
    double scoreboard_slots = absent_number; ///< of the warp schedulers
    double idle_slots = absent_number;
    double transactions = absent_number;
    double memory_threads = absent_number; ///< global and local accesses, counted by thread
    double shared_threads = absent_number;
    double conflict_cycles = absent_number;
    double stall_cycles = absent_number; ///< of the load-store units, for any reason
    double dram_share = absent_number;
    double dram_reads = absent_number;
    double dram_writes = absent_number;

    /// Cycles in which the load-store units work or stall, summed over cores.
    double load_store_cycles() const;
};

std::vector<KernelModel> kernel_models(const Context& context);

} // namespace stallscope::gpgpusim
