// The simulator's standard output: its options, and a block of figures after each kernel.
#pragma once

#include <stallscope/context.hpp>

#include <map>

namespace stallscope::gpgpusim {

/// A figure's name. One of a cache, bank or DRAM channel has that unit and its index.
struct FigureName {
    std::string name;
    std::string unit{};
    std::int64_t index = 0;

    std::string qualified() const { return unit.empty() ? name : unit + "." + name; }
};

struct Figure {
    std::size_t name; ///< its position in `StandardOutput::names`
    double value;
};

struct Shape {
    double blocks = absent_number;
    double block_threads = absent_number;
    double registers = absent_number;
    double shared_bytes = absent_number;
    double blocks_per_core = absent_number;
};

struct Block {
    std::string kernel;
    std::string place;
    std::size_t run = 0; ///< its position in `StandardOutput::runs`
    Shape shape{};
    std::vector<Figure> figures{};
    bool complete = false;
    bool unfinished = false; ///< its run stopped early, in this kernel or before the end of the next
};

/// One start of the simulator. Files that were joined hold several.
struct Simulation {
    std::string simulator = "GPGPU-Sim";
    std::map<std::string, std::string> options; ///< without their dash

    /// The first number of an option's value, or absent.
    double option(const std::string& name) const;
};

struct StandardOutput {
    std::vector<Simulation> runs = std::vector<Simulation>(1);
    std::vector<FigureName> names;
    std::vector<Block> blocks; ///< of the kernels that finished

    /// Absent if it was not printed.
    double figure(const Block& block, std::string_view name) const;
};

StandardOutput read_standard_output(Context& context, const std::string& path);

} // namespace stallscope::gpgpusim
