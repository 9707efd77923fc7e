// One side of a comparison, reduced to figures per kernel.
#pragma once

#include <stallscope/context.hpp>

#include <map>

namespace stallscope::diff {

/// A figure over a kernel's launches.
struct Figure {
    std::string name;
    std::string label;
    std::string table;
    std::string unit;
    bool explains = false; ///< a candidate for what moved most
    double median = absent_number;
    /// The range of launches of one shape, without outliers such as a cold first one.
    double low = absent_number;
    double high = absent_number;
    bool is_branch = false; ///< a child of the root of `tree`
};

struct Finding {
    std::string cause;
    double speedup = absent_number;
    std::string place;
};

struct Kernel {
    std::string name;
    std::size_t launches = 0;
    std::string slot{}; ///< where `launches` has that column: kernels that no name pairs are paired by it
    std::vector<Figure> figures{};
    std::vector<Finding> findings{}; ///< of its representative launch
    std::map<std::string, Figure> cost_by_shape{};
};

struct Side {
    std::string input;
    std::string iterations; ///< where totals are sums over repeats of the work
    std::string devices;
    std::size_t counters = 0;
    std::string cost;            ///< the name of the figure that stands for time
    std::vector<Kernel> kernels; ///< the costliest first
    Kernel whole_run;
};

/// From the tables whose names start with `prefix`.
Side read_side(const Context& context, const std::string& prefix);

} // namespace stallscope::diff
