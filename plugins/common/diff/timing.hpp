// How the time of a run, of each kernel and of each shape changed.
#pragma once

#include "contrast.hpp"
#include "matching.hpp"

namespace stallscope::diff {

/// Of calling an unchanged run slower, and of calling any of its unchanged kernels slower.
constexpr double run_risk = 0.025;
constexpr double kernels_risk = 0.04;
constexpr double least_share = 0.01; ///< of the run, for a kernel to matter to it

/// Launches that are alike in both runs, or that only one has.
struct ShapeTiming {
    std::string name;
    Sample base;
    Sample next;
    bool is_reshaped = false; ///< the shapes of one run against the different ones that replace them
    Change mean{};
    Change median{};
    bool matters = false;

    bool is_compared() const { return base.is_timed() && next.is_timed(); }
};

struct KernelTiming : Pair {
    std::vector<ShapeTiming> shapes{};
    double scale = 1;  ///< the capture's; 1 for set-up work, which a longer capture does not repeat
    Estimate launch{}; ///< the mean launch of the shapes that both runs have, mixed as in the base
    Measure middle{};  ///< the median launch, likewise
    Estimate sum{};
    Change mean{};
    Change median{};
    Change total{}; ///< as measured; the new one over `scale`
    bool matters = false;
    bool differs_in_width = false; ///< loops whose iterations do different amounts of work

    bool has_several_shapes() const { return shapes.size() > 1; }
};

struct Timing {
    const Run* base = nullptr;
    const Run* next = nullptr;
    std::vector<KernelTiming> kernels{};
    double scale = 1;             ///< how many times as long the new capture was
    bool is_scale_stated = false; ///< by the number of inputs, steps or iterations, and not only by the launches'
    Estimate sum{};
    Estimate step_time{};
    Measure span_time{};
    Change total{}; ///< of all kernels
    Change step{};
    Change span{};
    double lost = 0;         ///< the share of the base's time whose launches are gone
    bool lacks_work = false; ///< so much is gone, with nothing in its place, that the run may have crashed

    /// An application's time on the clock: its step, else its span. Incomplete for a profile of kernels alone.
    const Change& wall() const { return step.is_complete() ? step : span; }
    /// Kernels that overlap may add up to more in a run that is faster.
    bool is_faster() const { return wall().is_real ? wall().fell() : total.fell(); }
};

/// The result points into the runs.
Timing compare_times(const Run& base, const Run& next, const std::vector<Pair>& pairs);

} // namespace stallscope::diff
