// `stallscope diff`.
#pragma once

#include "explanation.hpp"
#include "outcome.hpp"

namespace stallscope::diff {

/// What was found of one kernel, or of the whole run.
struct Subject {
    const KernelTiming* kernel = nullptr; ///< null for the whole run
    std::vector<FigureChange> figures{};
    std::vector<FindingChange> findings{};

    std::optional<std::string_view> name() const {
        return kernel != nullptr ? std::optional<std::string_view>(kernel->name()) : absent;
    }
};

struct Comparison {
    TimeNames names;
    Timing timing;
    std::vector<Subject> kernels{}; ///< those that made the most difference first
    Subject whole_run{};
};

void diff_runs(Context& context, const Options& options);

/// Whether its time, or that of one of its shapes, changed by more than chance.
bool has_changed(const KernelTiming& kernel);

/// `changes`, `kernel_changes` and `shape_changes`.
void add_changes(Context& context, const Comparison& comparison);
/// `movers`, `finding_changes` and `change_tree`.
void add_explanation(Context& context, const Comparison& comparison);
/// `verdict` and `gates`.
void add_verdict(Context& context, const Comparison& comparison, const Outcome& outcome);

} // namespace stallscope::diff
