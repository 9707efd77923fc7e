// Follows the whole run and each kernel through runs in order.
#pragma once

#include "gate.hpp"
#include "series.hpp"

namespace stallscope::diff {

/// One figure of a kernel, or of the whole run, in each run that has it.
struct Track {
    std::string figure;
    std::string unit;
    bool is_time = true;
    std::vector<std::size_t> runs{};
    Series series{};
    std::vector<double> errors{}; ///< of each comparison with the run before, where launches measured it
    Course course{};

    void add(std::size_t run, double value);
    /// Adds the last value times a ratio. The first call starts the track with the run before.
    void extend(std::size_t from, std::size_t to, const Measure& measure);
    /// Sets `course`.
    void find_shifts(double risk);
};

/// A kernel under whatever names it had, or the whole run.
struct Lineage {
    std::map<std::size_t, const Kernel*> kernels{}; ///< by run; empty for the whole run
    std::vector<Track> tracks{};
    double share = 0; ///< the most that it took of any run

    std::optional<std::string> name() const;
    bool matters() const { return kernels.empty() || share >= least_share; }
};

struct History {
    Lineage whole_run;
    std::vector<Lineage> kernels;
    std::vector<std::pair<std::size_t, std::string>> left_out; ///< runs, and why
    std::vector<std::pair<std::size_t, double>> removals;      ///< runs from which that share of the work is gone
    std::vector<std::pair<std::size_t, std::string>>
        other_widths; ///< runs in which a loop's iterations widen or narrow
};

/// The result points into the runs. Its tracks have no `course` yet.
History trace_history(const std::vector<Run>& runs, const TimeNames& names, const std::vector<std::string>& renames);

} // namespace stallscope::diff
