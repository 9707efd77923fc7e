// Reductions, over all rows or by group. They skip absent values and keep infinities.
#include "expression/term.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace stallscope::host::expression {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Compilers may not reorder a sum of doubles, so the running totals are laid out for the vector unit by hand.
/// The order of additions is the same on every processor.
using Pair = double __attribute__((vector_size(2 * sizeof(double))));
using PairMask = decltype(Pair{} < Pair{});

/// Folds the present values into `total`, and returns how many there were. `combine` takes pairs.
template <class Combine>
std::size_t fold(std::span<const double> values, double neutral, double& total, const Combine& combine) {
    constexpr std::size_t width = 4;
    const Pair nothing{neutral, neutral};
    std::array<Pair, width> totals{Pair{total, neutral}, nothing, nothing, nothing};
    PairMask count{};
    const auto add = [&](Pair& into, Pair pair) {
        const PairMask present = pair == pair; // NOLINT(misc-redundant-expression): false for NaN
        into = combine(into, present ? pair : nothing);
        count -= present;
    };
    std::size_t at = 0;
    for (; at + (2 * width) <= values.size(); at += 2 * width) {
        for (std::size_t lane = 0; lane < width; ++lane) {
            add(totals[lane], Pair{values[at + (2 * lane)], values[at + (2 * lane) + 1]});
        }
    }
    for (; at < values.size(); ++at) {
        add(totals[0], Pair{values[at], absent_number});
    }
    const Pair both = combine(combine(totals[0], totals[1]), combine(totals[2], totals[3]));
    total = combine(both, Pair{both[1], both[0]})[0];
    return static_cast<std::size_t>(count[0] + count[1]);
}

class Reducer {
public:
    Reducer(Role role, double share) : role_(role), share_(role == Role::median ? 0.5 : share) {}

    void add(std::span<const double> values) {
        if (role_ == Role::least) {
            count_ += fold(values, infinity, least_, [](Pair a, Pair b) { return b < a ? b : a; });
        } else if (role_ == Role::greatest) {
            count_ += fold(values, -infinity, greatest_, [](Pair a, Pair b) { return b > a ? b : a; });
        } else {
            count_ += fold(values, 0, sum_, std::plus<>());
        }
        if (role_ == Role::median || role_ == Role::quantile || role_ == Role::deviation) {
            kept_.insert(kept_.end(), values.begin(), values.end());
        }
    }

    double result() {
        if (count_ == 0) {
            return role_ == Role::count ? 0 : absent_number;
        }
        if (kept_.size() > count_) {
            std::erase_if(kept_, [](double value) { return std::isnan(value); });
        }
        switch (role_) {
        case Role::sum: return sum_;
        case Role::count: return static_cast<double>(count_);
        case Role::mean: return mean();
        case Role::least: return least_;
        case Role::greatest: return greatest_;
        case Role::deviation: return deviation();
        default: return quantile();
        }
    }

private:
    double mean() const { return sum_ / static_cast<double>(count_); }

    double deviation() const {
        const double centre = mean();
        double squares = 0;
        for (const double value : kept_) {
            squares += (value - centre) * (value - centre);
        }
        return std::sqrt(squares / static_cast<double>(count_ - 1));
    }

    double quantile() {
        const double position = share_ * static_cast<double>(count_ - 1);
        const double part = position - std::floor(position);
        const auto below = kept_.begin() + static_cast<std::ptrdiff_t>(position);
        std::nth_element(kept_.begin(), below, kept_.end());
        const double a = *below;
        const double b = below + 1 == kept_.end() ? a : *std::min_element(below + 1, kept_.end());
        if (role_ == Role::median) {
            return part == 0 ? a : (a + b) / 2;
        }
        // NumPy's form, which decides whether an infinite neighbour gives an infinity or nothing.
        return part < 0.5 ? a + ((b - a) * part) : b - ((b - a) * (1 - part));
    }

    Role role_;
    double share_;
    std::size_t count_ = 0;
    double sum_ = 0;
    double least_ = infinity;
    double greatest_ = -infinity;
    std::vector<double> kept_;
};

/// Equal for equal cells. Absent cells are a group of their own.
std::int64_t identity(const Column& key, std::size_t row) {
    if (key.is_text()) {
        return key.code(row);
    }
    if (key.type() != Type::real || !key.has(row)) {
        return key.integer(row).value_or(absent_cell<std::int64_t>);
    }
    return std::bit_cast<std::int64_t>(key.number(row) + 0.0); // -0 and 0 are one group
}

/// Calls `use` with the rows of each group, in ascending order.
template <class Use> void for_each_group(std::span<const Term> keys, std::size_t rows, const Use& use) {
    std::vector<std::vector<std::size_t>> groups(1, std::vector<std::size_t>(rows));
    std::iota(groups[0].begin(), groups[0].end(), 0);
    for (const Term& key : keys) {
        std::vector<std::vector<std::size_t>> finer;
        for (const auto& group : groups) {
            std::unordered_map<std::int64_t, std::size_t> positions;
            for (const std::size_t row : group) {
                const auto [found, added] = positions.try_emplace(identity(key.column, key.cell(row)), finer.size());
                (added ? finer.emplace_back() : finer[found->second]).push_back(row);
            }
        }
        groups = std::move(finer);
    }
    std::for_each(groups.begin(), groups.end(), use);
}

/// Keeps every digit, so that `start - MIN(start)` is exact.
Term exact_extreme(Role role, const Column& values, std::span<const Term> keys, std::size_t rows) {
    const auto improve = [&](std::optional<std::int64_t>& best, std::size_t row) {
        const auto value = values.integer(row);
        if (value && (!best || (role == Role::least ? *value < *best : *value > *best))) {
            best = value;
        }
    };
    if (keys.empty()) {
        std::optional<std::int64_t> best;
        for (std::size_t row = 0; row < rows; ++row) {
            improve(best, row);
        }
        return {.number = best ? static_cast<double>(*best) : absent_number, .whole = best};
    }
    ColumnBuilder result({{}, Type::int64});
    result.resize(rows);
    for_each_group(keys, rows, [&](const std::vector<std::size_t>& group) {
        std::optional<std::int64_t> best;
        for (const std::size_t row : group) {
            improve(best, row);
        }
        for (const std::size_t row : group) {
            result.cells<std::int64_t>()[row] = best.value_or(absent_cell<std::int64_t>);
        }
    });
    return Term::of(std::move(result));
}

Term reduce_groups(const Reducer& fresh, const Term& values, std::span<const Term> keys, std::size_t rows) {
    ColumnBuilder result({});
    result.resize(rows);
    std::vector<double> gathered;
    for_each_group(keys, rows, [&](const std::vector<std::size_t>& group) {
        gathered.clear();
        for (const std::size_t row : group) {
            gathered.push_back(values.number_at(row));
        }
        Reducer reducer = fresh;
        reducer.add(gathered);
        const double figure = reducer.result();
        for (const std::size_t row : group) {
            result.cells<double>()[row] = figure;
        }
    });
    return Term::of(std::move(result));
}

/// For COUNT, which only asks whether a text is there.
Term presence(const Term& texts, std::size_t rows) {
    ColumnBuilder marks({});
    for (std::size_t row = 0; row < rows; ++row) {
        marks.push(texts.has(row) ? 1.0 : absent_number);
    }
    return Term::of(std::move(marks));
}

double reduce_scalar(Role role, double value, std::size_t rows) {
    switch (role) {
    case Role::sum: return rows == 0 ? absent_number : value * static_cast<double>(rows);
    case Role::count: return std::isnan(value) ? 0 : static_cast<double>(rows);
    case Role::deviation: return absent_number;
    default: return value;
    }
}

} // namespace

Term reduce(Role role, Term values, double share, std::span<const Term> keys, Plan& plan, std::size_t rows) {
    if (values.is_text()) {
        values = presence(values, rows);
    }
    if (values.column.type() == Type::int64 && (role == Role::least || role == Role::greatest)) {
        return exact_extreme(role, values.column, keys, rows);
    }
    Reducer reducer(role, share);
    if (!keys.empty()) {
        plan.store(values);
        return reduce_groups(reducer, values, keys, rows);
    }
    if (values.is_scalar()) {
        return {.number = reduce_scalar(role, values.number, rows)};
    }
    plan.widen(values);
    plan.drain(values, [&](std::span<const double> block) { reducer.add(block); });
    return {.number = reducer.result()};
}

} // namespace stallscope::host::expression
