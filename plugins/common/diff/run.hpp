// One of the runs that are compared, reduced to its kernels' times.
#pragma once

#include "sample.hpp"

#include <stallscope/text.hpp>

#include <map>

namespace stallscope {
class Context;
}

namespace stallscope::diff {

/// A run's tables, by their names without the prefix.
struct RunTables {
    std::string name; ///< as the user gave it
    bool has_errors = false;
    std::map<std::string, Table, std::less<>> tables{};

    Table operator[](std::string_view table) const {
        const auto found = tables.find(table);
        return found != tables.end() ? found->second : Table();
    }
};

struct Kernel {
    std::string name;
    std::map<std::string, Readings> shapes{}; ///< by grid and block
    std::string slot{};                       ///< kernels that no name pairs are paired by it
    double width = absent_number;             ///< elements that a loop's widest instruction handles
    std::size_t first_row = 0;                ///< in `launches`
    std::size_t representative = 0;

    double launches() const {
        double count = 0;
        for (const auto& [shape, readings] : shapes) {
            for (const Reading& reading : readings) {
                count += reading.count;
            }
        }
        return count;
    }
};

struct Run {
    std::string name;
    std::vector<Kernel> kernels{};     ///< the costliest first
    Readings steps{};                  ///< an application's steady steps
    Readings span{};                   ///< from its first work on a GPU to its last
    double repeats = 1;                ///< inputs times steps: what the run itself says of how long the capture was
    double iterations = absent_number; ///< of a simulated loop
    bool is_exact = false;             ///< simulated, so without noise
    bool are_alternatives = false;     ///< its kernels are no parts of one run, and do not add up
    bool is_unfinished = false;
    bool has_errors = false;
};

/// The runs that the host supplies under these prefixes, which end in a slash.
std::vector<RunTables> tables_of_runs(const Context& context, const std::vector<std::string>& prefixes);

/// The column of `launches` that stands for time: `duration_ns`, or `cycles` if a run has only those.
std::string cost_of(const std::vector<RunTables>& runs);

Run read_run(const RunTables& tables, const std::string& cost);

/// The key of a row of `launches` in `Kernel::shapes`.
std::string shape_name(const Column& grid, const Column& block, std::size_t row);

} // namespace stallscope::diff
