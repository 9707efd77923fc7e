// What one run of llvm-mca says. Any of its views may be switched off, so any figure may be absent.
#pragma once

#include "assembly.hpp"

#include <stallscope/context.hpp>

#include <map>

namespace stallscope::mca {

struct Instruction {
    std::string text;
    Place place{};
    double uops = absent_number;
    double latency = absent_number;
    double rthroughput = absent_number;
    std::optional<bool> may_load{};
    std::optional<bool> may_store{};
    std::optional<bool> side_effects{};
    std::map<std::size_t, double> pressure{}; ///< cycles per iteration, by resource
    bool critical = false;                    ///< in the bottleneck analysis's critical sequence
};

/// The cycles at which an instruction was dispatched, ready, issued, executed and retired.
using Stages = std::array<double, 5>;

struct Summary {
    double iterations = absent_number;
    double instructions = absent_number;
    double cycles = absent_number;
    double uops = absent_number;
    double dispatch_width = absent_number;
    double ipc = absent_number;
    double uops_per_cycle = absent_number;
    double block_rthroughput = absent_number;
};

struct Region {
    std::string name;
    Summary summary{};
    std::vector<Instruction> instructions{};
    std::vector<double> pressure{}; ///< by resource; empty without that view
    std::vector<Stages> timeline{};
    std::vector<std::pair<std::string, double>> dispatch_stalls{};
    std::vector<std::pair<std::string, double>> bottlenecks{}; ///< shares of all cycles
};

struct Report {
    std::string cpu;
    std::string arch;
    std::string parameters; ///< SimulationParameters, as text
    std::string options{};  ///< the user's
    std::vector<std::string> resources{};
    std::vector<Region> regions{};
};

/// From the output of `llvm-mca -json`. `file` names it in errors.
Report parse_report(std::string_view json, const std::string& file);

/// Adds what `llvm-mca -bottleneck-analysis` printed, which before LLVM 22 is not in the JSON.
void add_bottlenecks(Report& report, std::string_view text);

} // namespace stallscope::mca
