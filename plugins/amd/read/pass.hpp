// A pass is one run of the program under the profiler: its dispatches, and the few counters that fit in one run.
#pragma once

#include <stallscope/rows.hpp>

#include <array>
#include <map>
#include <tuple>
#include <unordered_set>

namespace stallscope::amd {

/// Holds all 64 bits of a whole timestamp, which a double stops doing after 104 days of uptime.
using Timestamp = long double;

/// What the profiler records of every dispatch. Expressions use these like counters.
inline constexpr std::array<std::string_view, 7> shape_names{
    "Grid_Size", "Workgroup_Size", "LDS_Per_Workgroup", "Scratch_Per_Workitem", "Arch_VGPR", "Accum_VGPR", "SGPR"};
using Shape = std::array<double, shape_names.size()>;

/// Kernel names run to thousands of characters, so each is kept once.
class KernelNames {
public:
    std::string_view keep(std::string_view name) {
        const auto found = names_.find(name);
        return found != names_.end() ? *found : *names_.emplace(name).first;
    }

private:
    std::unordered_set<std::string, TextHash, std::equal_to<>> names_;
};

struct Dispatch {
    std::string_view kernel;
    std::optional<std::int64_t> id;
    std::optional<std::int64_t> gpu;
    double grid = absent_number;
    Timestamp start = absent_number;
    double duration = absent_number;
};

struct Pass {
    std::vector<Dispatch> dispatches;
    /// A row per dispatch. The first column is filled when the rows go to the host.
    Rows counters{"counters", {{"launch", Type::int64}}};

    std::vector<double>& counter(std::string_view name);
    std::vector<std::string> counter_names();
    /// Adds the dispatches of another process after these.
    void append(Pass& other);
};

/// What makes dispatches of two passes the same one, besides their kernel and their order.
enum class JoinKey : std::uint8_t { grid, kernel };

inline constexpr std::size_t unmatched = std::string_view::npos;

/// For each dispatch of `wanted`, its position in `other`, or `unmatched`.
std::vector<std::size_t> match_dispatches(const std::vector<Dispatch>& wanted, const std::vector<Dispatch>& other,
                                          JoinKey key);

/// The dispatches that every pass has, with each counter from the first pass that has it, and mean times.
Pass join_passes(std::vector<Pass>& passes, JoinKey key);

/// Replaces the labels of the GPUs by their ranks.
void number_gpus(std::vector<Dispatch>& dispatches);

/// Turns rows of one counter each into a row per dispatch.
class Pivot {
public:
    /// What a counter that comes twice for one dispatch means: another pass, or another instance.
    enum class Repeats : std::uint8_t { last_wins, averaged };

    explicit Pivot(Repeats repeats) : repeats_(repeats) {}

    /// Says which dispatch the following values belong to.
    void select(const Dispatch& dispatch, const Shape& shape);
    void add(std::string_view counter, double value);
    /// In the order of the dispatches' ids. A duration is the median over the dispatch's rows.
    Pass finish();

private:
    struct Timing {
        double duration;
        std::size_t rows;
    };
    struct Group {
        Dispatch dispatch;
        Shape shape;
        std::vector<Timing> timings{};
        std::vector<double> values{};
        std::map<std::size_t, int> repeats{};
    };
    using Key =
        std::tuple<std::optional<std::int64_t>, std::optional<std::int64_t>, std::string_view, double, double, double>;

    static double median_duration(const Group& group);

    Repeats repeats_;
    std::map<Key, Group> groups_;
    Group* selected_ = nullptr;
    std::size_t values_ = 0;
    TextMap<std::size_t> positions_;
    std::vector<std::string> names_;
};

} // namespace stallscope::amd
