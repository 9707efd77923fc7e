// A pass is one run of the program under the profiler: its dispatches, and the few counters that fit in one run.
#pragma once

#include <stallscope/rows.hpp>

#include <array>
#include <unordered_set>

namespace stallscope::amd {

/// Holds all 64 bits of a whole timestamp, which a double stops doing after 104 days of uptime.
using Timestamp = long double;

/// What the profiler records of every dispatch. Expressions use these like counters.
inline constexpr std::array<std::string_view, 7> shape_names{
    "Grid_Size", "Workgroup_Size", "LDS_Per_Workgroup", "Scratch_Per_Workitem", "Arch_VGPR", "Accum_VGPR", "SGPR"};
using Shape = std::array<double, shape_names.size()>;

/// Adds up whichever level counter comes before it in its pass. `LEVEL_ACCUM` says which.
inline constexpr std::string_view level_sum = "SQ_ACCUM_PREV_HIRES";

/// NaN does not order, so it cannot be part of a key.
inline double comparable(double number) { return std::isnan(number) ? -1 : number; }

/// Kernel names run to thousands of characters, so each is kept once, and equal names share their address.
class KernelNames {
public:
    std::string_view keep(std::string_view name) {
        const auto found = names_.find(name);
        return found != names_.end() ? *found : *names_.emplace(name).first;
    }

private:
    std::unordered_set<std::string, TextHash, std::equal_to<>> names_;
};

/// Work-items along each axis. Where a file has only their product, that is `x`.
struct Extent {
    double x = absent_number;
    double y = absent_number;
    double z = absent_number;

    double total() const { return std::isnan(y * z) ? x : x * y * z; }
};

struct Dispatch {
    std::string_view kernel{};
    std::string_view process{}; ///< its guid or id; each process numbers its own dispatches, and has its own clock
    std::optional<std::int64_t> id{};
    std::optional<std::int64_t> gpu{};
    std::optional<std::size_t> machine{}; ///< among those of the capture
    Extent grid{};
    Extent block{};
    Timestamp start = absent_number;
    double duration = absent_number;
    std::int32_t filled_in = 0; ///< how many of its counters come from its neighbours

    bool is_like(const Dispatch& other) const {
        return kernel == other.kernel && comparable(grid.total()) == comparable(other.grid.total());
    }
};

struct Pass {
    std::vector<Dispatch> dispatches;
    /// A row per dispatch. The first column is filled when the rows go to the host.
    Rows counters{"counters", {{"launch", Type::int64}}};
    /// rocprofv3 writes "GPU 0" for the first GPU, and "Agent 2" for a node.
    bool gpus_by_position = false;

    std::vector<double>& counter(std::string_view name);
    /// Those of the shape too.
    std::vector<std::string> column_names();
    std::vector<std::string> counter_names();
};

/// What makes dispatches of two passes the same one, besides their kernel and their order.
enum class JoinKey : std::uint8_t { grid, kernel };

struct Join {
    JoinKey key = JoinKey::grid;
    /// Whether a dispatch stays though some pass lacks it.
    bool keeps_all = false;
    /// A time is the mean over the passes; or, as for rocprof-compute's long form, the median over their counters.
    bool takes_median = false;
};

inline constexpr std::size_t unmatched = std::string_view::npos;

/// For each dispatch of `wanted`, its position in `other`, or `unmatched`.
std::vector<std::size_t> match_dispatches(const std::vector<Dispatch>& wanted, const std::vector<Dispatch>& other,
                                          JoinKey key);

/// Processes with the same counters follow one another in one pass, whichever files they came from.
std::vector<Pass> group_by_counters(std::vector<Pass> parts);

/// Each counter comes from the first pass that has it.
Pass join_passes(std::vector<Pass> passes, const Join& how);

/// Gives a multiplexed run's dispatches the counters that they lack, from the nearest one of the same kernel and
/// shape; or, with `JoinKey::kernel`, of any shape where there is none.
void fill_in(Pass& pass, JoinKey key);

/// Replaces the labels of the GPUs by their ranks.
void number_gpus(std::vector<Dispatch>& dispatches);

} // namespace stallscope::amd
