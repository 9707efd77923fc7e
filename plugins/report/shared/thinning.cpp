#include "thinning.hpp"

#include <unordered_set>

namespace stallscope::report {
namespace {

std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

class Thinner {
public:
    Thinner(const Node& view, const Table& table, const RowList& rows, std::size_t most)
        : view_(view), table_(table), rows_(rows), most_(most), stride_(divide_up(rows.size(), most)) {}

    std::unordered_set<std::size_t> choose() && {
        const std::string_view kind = view_["kind"].text();
        if (kind == "lines") {
            keep_extremes();
        } else if (kind == "stacked" || kind == "heatmap") {
            keep_whole_along(distinct(column("y")).size() > distinct(column("x")).size() ? "y" : "x");
        } else if (is_chart(view_)) {
            in_runs("series", "x", stride_, [&](std::span<const std::size_t> run) { keep_.insert(run.front()); });
        } else {
            keep_first(kind == "listing" ? "-" + view_["heat"].string() : "");
        }
        return std::move(keep_);
    }

private:
    Column column(std::string_view key) const { return table_[view_[key].text()]; }

    static double position(const Column& axis, std::size_t row) {
        return axis.is_text() ? axis.code(row) : axis.number(row);
    }

    std::vector<double> distinct(const Column& axis) const {
        std::unordered_set<double> seen;
        for (const std::size_t row : rows_) {
            if (axis.has(row)) {
                seen.insert(position(axis, row));
            }
        }
        return {seen.begin(), seen.end()};
    }

    /// Visits runs of `length` neighbours along the axis `along`, within each chart and each group of `by`.
    template <class Visit> void in_runs(std::string_view by, std::string_view along, std::size_t length, Visit visit) {
        for (const RowGroup& chart : group_rows(rows_, column("split"))) {
            for (RowGroup& group : group_rows(chart.rows, column(by))) {
                sort_rows(group.rows, table_, view_[along].text());
                const std::span<const std::size_t> rows(group.rows);
                for (std::size_t at = 0; at < rows.size(); at += length) {
                    visit(rows.subspan(at, std::min(length, rows.size() - at)));
                }
            }
        }
    }

    template <class Score> void keep_best(std::span<const std::size_t> run, Score score) {
        keep_.insert(*std::max_element(run.begin(), run.end(), [&](std::size_t a, std::size_t b) {
            return std::isnan(score(a)) ? !std::isnan(score(b)) : score(a) < score(b);
        }));
    }

    void keep_extremes() {
        const std::vector<std::string> names = view_["values"].strings();
        for (const std::string& name : names) {
            const Column value = table_[name];
            in_runs("series", "x", 2 * names.size() * stride_, [&](std::span<const std::size_t> run) {
                keep_best(run, [&](std::size_t row) { return value.number(row); });
                keep_best(run, [&](std::size_t row) { return -value.number(row); });
            });
        }
    }

    /// Whole stacks or whole columns of cells, so that those that remain are true. Of each stretch, a heat map keeps
    /// the column with the highest cell; stacks are spaced evenly, which keeps their layers' shares.
    void keep_whole_along(std::string_view key) {
        const Column axis = column(key);
        const Column heat = column("value");
        std::vector<double> positions = distinct(axis);
        std::sort(positions.begin(), positions.end());
        const auto rank_of = [&](std::size_t row) {
            return static_cast<std::size_t>(std::lower_bound(positions.begin(), positions.end(), position(axis, row)) -
                                            positions.begin());
        };
        std::vector<std::pair<double, std::size_t>> hottest; // of each stretch: the heat, and its column's rank
        for (std::size_t rank = 0; rank <= positions.size(); rank += stride_) {
            hottest.emplace_back(-INFINITY, rank);
        }
        for (const std::size_t row : rows_) {
            if (auto& best = hottest[rank_of(row) / stride_]; heat.number(row) > best.first) {
                best = {heat.number(row), rank_of(row)};
            }
        }
        for (const std::size_t row : rows_) {
            if (const std::size_t rank = rank_of(row); axis.has(row) && hottest[rank / stride_].second == rank) {
                keep_.insert(row);
            }
        }
    }

    void keep_first(std::string_view order) {
        RowList rows = rows_;
        sort_rows(rows, table_, order);
        for (std::size_t at = 0; at < most_; ++at) {
            keep_.insert(rows[at]);
        }
    }

    Node view_;
    Table table_;
    const RowList& rows_;
    std::size_t most_;
    std::size_t stride_;
    std::unordered_set<std::size_t> keep_;
};

} // namespace

bool is_chart(const Node& view) {
    const std::string_view kind = view["kind"].text();
    return kind == "lines" || kind == "stacked" || kind == "heatmap" || kind == "scatter" || kind == "roofline" ||
           kind == "timeline";
}

RowList thinned(const Node& view, const Table& table, RowList rows, std::size_t most) {
    if (rows.size() > most) {
        const std::unordered_set<std::size_t> keep = Thinner(view, table, rows, most).choose();
        std::erase_if(rows, [&](std::size_t row) { return !keep.contains(row); });
    }
    return rows;
}

std::string_view what_thinning_keeps(const Node& view) {
    const std::string_view kind = view["kind"].text();
    for (const auto& [name, kept] : {std::pair{"lines", "the lowest and highest of each stretch"},
                                     {"stacked", "evenly spaced stacks"},
                                     {"heatmap", "the hottest samples of each stretch"},
                                     {"timeline", "brief neighbours are merged, and as faint as they are idle"},
                                     {"listing", "the hottest lines"}}) {
        if (kind == name) {
            return kept;
        }
    }
    return is_chart(view) ? "an even sample" : "the first";
}

} // namespace stallscope::report
