#include "thinning.hpp"

#include <unordered_set>

namespace stallscope::html {
namespace {

using Marks = std::vector<bool>; ///< the table's rows to keep

bool is_chart(const Node& view) {
    const std::string_view kind = view["kind"].text();
    return kind == "lines" || kind == "stacked" || kind == "heatmap" || kind == "scatter" || kind == "roofline" ||
           kind == "timeline";
}

std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

/// The largest size at which parts, each cut to it, fit the budget together. Small parts leave more for large ones.
std::size_t fair_size(std::vector<std::size_t> sizes, std::size_t budget) {
    constexpr std::size_t still_a_picture = 500;
    std::sort(sizes.begin(), sizes.end());
    for (std::size_t at = 0; at < sizes.size(); ++at) {
        if (const std::size_t share = budget / (sizes.size() - at); sizes[at] > share) {
            return std::max(share, still_a_picture);
        }
        budget -= sizes[at];
    }
    return std::numeric_limits<std::size_t>::max();
}

class Thinner {
public:
    Thinner(const SlicedView& sliced, const RowList& rows, std::size_t most)
        : view_(sliced.view), table_(sliced.table), rows_(rows), most_(most), stride_(divide_up(rows.size(), most)),
          keep_(table_.rows()) {}

    Marks choose() && {
        const std::string_view kind = view_["kind"].text();
        if (kind == "lines") {
            keep_extremes();
        } else if (kind == "timeline") {
            keep_longest_spans();
        } else if (kind == "stacked" || kind == "heatmap") {
            keep_evenly_along(distinct(column("y")).size() > distinct(column("x")).size() ? "y" : "x");
        } else if (is_chart(view_)) {
            in_runs("series", "x", stride_, [&](std::span<const std::size_t> run) { keep_[run.front()] = true; });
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
        keep_[*std::max_element(run.begin(), run.end(), [&](std::size_t a, std::size_t b) {
            return std::isnan(score(a)) ? !std::isnan(score(b)) : score(a) < score(b);
        })] = true;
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

    void keep_longest_spans() {
        const Column start = column("start");
        const Column end = column("end");
        in_runs("track", "start", stride_, [&](std::span<const std::size_t> run) {
            keep_best(run, [&](std::size_t row) { return end.number(row) - start.number(row); });
        });
    }

    /// Whole stacks or whole columns of cells, so that those that remain are true.
    void keep_evenly_along(std::string_view key) {
        const Column axis = column(key);
        std::vector<double> positions = distinct(axis);
        std::sort(positions.begin(), positions.end());
        for (const std::size_t row : rows_) {
            const auto rank = std::lower_bound(positions.begin(), positions.end(), position(axis, row));
            keep_[row] = static_cast<std::size_t>(rank - positions.begin()) % stride_ == 0;
        }
    }

    void keep_first(std::string_view order) {
        RowList rows = rows_;
        sort_rows(rows, table_, order);
        for (std::size_t at = 0; at < most_; ++at) {
            keep_[rows[at]] = true;
        }
    }

    Node view_;
    Table table_;
    const RowList& rows_;
    std::size_t most_;
    std::size_t stride_;
    Marks keep_;
};

} // namespace

void thin(Context& context, std::vector<SlicedView>& views, std::size_t most, std::size_t most_in_charts) {
    std::vector<std::size_t> chart_sizes;
    for (const SlicedView& sliced : views) {
        for (const Part& part : sliced.rows.parts) {
            chart_sizes.push_back(is_chart(sliced.view) ? std::min(part.rows.size(), most) : 0);
        }
    }
    const std::size_t most_in_chart = std::min(most, fair_size(chart_sizes, most_in_charts));
    context.parallel_for(views.size(), [&](std::size_t index) {
        SlicedView& sliced = views[index];
        const std::size_t size = is_chart(sliced.view) ? most_in_chart : most;
        for (Part& part : sliced.rows.parts) {
            if (part.rows.size() > size) {
                const Marks keep = Thinner(sliced, part.rows, size).choose();
                std::erase_if(part.rows, [&](std::size_t row) { return !keep[row]; });
            }
        }
    });
}

} // namespace stallscope::html
