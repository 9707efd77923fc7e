// Turns rows of one counter each into a row per dispatch.
#pragma once

#include "pass.hpp"

#include <stallscope/statistics.hpp>

#include <map>
#include <tuple>

namespace stallscope::amd {

class Pivot {
public:
    /// What a counter that comes twice for one dispatch means: another pass, or another instance of the hardware.
    enum class Repeats : std::uint8_t { last_wins, averaged };

    explicit Pivot(Repeats repeats) : repeats_(repeats) {}

    /// Says which dispatch the following values belong to. The shape's first two figures are taken from it.
    void select(const Dispatch& dispatch, const Shape& shape);
    void add(std::string_view counter, double value);
    /// Whether there is a dispatch of the same kernel and grid so far; their values of a counter.
    bool has_like(const Dispatch& dispatch) const;
    std::vector<double> values_like(const Dispatch& dispatch, std::string_view counter) const;
    /// By process, then by the dispatches' ids. A duration is the median over the dispatch's rows.
    Pass finish();

private:
    struct Group {
        Dispatch dispatch;
        Shape shape;
        std::vector<Weighted> durations{}; ///< each weighs as many rows as have it
        std::vector<double> values{};
        std::map<std::size_t, int> repeats{};
    };
    using Id = std::optional<std::int64_t>;
    using Key = std::tuple<std::size_t, Id, Id, std::string_view, double, double, double, double>;

    void enter(bool is_other_run);

    Repeats repeats_;
    std::map<Key, Group> groups_;
    std::map<std::string_view, std::size_t> processes_;
    Dispatch dispatch_;
    Shape shape_{};
    Group* selected_ = nullptr;
    std::size_t values_ = 0;
    TextMap<std::size_t> positions_;
    std::vector<std::string> names_;
};

} // namespace stallscope::amd
