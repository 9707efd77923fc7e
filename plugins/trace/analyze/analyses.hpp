// What the analyzers make of a timeline. Each function writes the tables and views of its name.
#pragma once

#include "replay.hpp"

namespace stallscope::trace {

inline Field time_field(std::string name) { return {std::move(name), Type::real, "ns", "derived"}; }
inline Field id_field(std::string name) { return {std::move(name), Type::int32, "id"}; }
inline Field text_field(std::string name) { return {std::move(name), Type::text}; }
inline std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// The time that a cause accounts for in the steady steps of all GPUs, and where it arises.
struct Tally {
    double time = 0;
    double count = 0;
    std::map<std::string_view, double> sites; ///< functions, ranges or operators
    std::map<std::string_view, double> names; ///< calls, copies or kernels

    void add(double duration, std::string_view site, std::string_view name);
};

struct Straggler {
    std::int32_t rank = none;
    std::size_t last = 0; ///< collectives that it came to last
    double waiting = 0;   ///< of all ranks, in the steady steps
    double transfer = 0;
    std::string_view site;
    std::string doing; ///< completes "Before the longest wait ..."
};

struct Blame {
    std::array<Tally, cause_names.size()> tallies;
    double launches = 0;

    Tally& operator[](Cause cause) { return tallies[static_cast<std::size_t>(cause)]; }
    const Tally& operator[](Cause cause) const { return tallies[static_cast<std::size_t>(cause)]; }
};

void write_activity(Context& context, const Timeline& timeline);
void write_steps(Context& context, const Timeline& timeline);
Straggler write_ranks(Context& context, const Timeline& timeline);
Blame write_gaps(Context& context, const Timeline& timeline);
void write_operators(Context& context, const Timeline& timeline);
void write_ranges(Context& context, const Timeline& timeline);
void write_commands(Context& context, const Timeline& timeline);
void write_suspects(Context& context, const Timeline& timeline, const Blame& blame, const Straggler& straggler);
/// For a summary of kernels, which has no timeline.
void write_summary_suspects(Context& context);
/// After the merge: what each fix, on the timeline or inside a profiled kernel, saves of each trace's step.
void write_fixes(Context& context);

/// After the merge, because only then is it known whether the rows need their inputs' names.
void show_overview(Context& context);

} // namespace stallscope::trace
