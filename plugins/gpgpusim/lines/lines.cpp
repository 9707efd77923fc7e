// Adds up the simulator's per-line statistics by CUDA line, and annotates the CUDA and PTX listings with them.
#include <stallscope/plugin.hpp>
#include <stallscope/suggest.hpp>

#include <map>

namespace stallscope::gpgpusim {
namespace {

struct Ratio {
    std::string name;
    std::string dividend;
    std::string divisor;
};

Ratio parse_ratio(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '/');
    if (parts.size() != 2) {
        throw InputError("a ratio is COLUMN/COLUMN, such as latency/count, not \"" + std::string(text) + "\"");
    }
    const std::string dividend = to_lower(trim(parts[0]));
    const std::string divisor = to_lower(trim(parts[1]));
    return {dividend + "/" + divisor, dividend, divisor};
}

using Place = std::pair<std::string_view, std::int64_t>;
/// The rows of `ptx_lines` that ran, by CUDA line, or by PTX line where they have none.
using Groups = std::map<Place, std::vector<std::size_t>>;

Groups group_by_line(const Table& ptx, const Column& any_figure) {
    const Column file = ptx["file"];
    const Column line = ptx["line"];
    const Column ptx_file = ptx["ptx_file"];
    const Column ptx_line = ptx["ptx_line"];
    Groups groups;
    for (std::size_t row = 0; row < ptx.rows(); ++row) {
        if (any_figure.has(row)) {
            groups[file.has(row) ? Place(file.text(row), line.integer(row).value_or(0))
                                 : Place(ptx_file.text(row), ptx_line.integer(row).value_or(0))]
                .push_back(row);
        }
    }
    return groups;
}

/// Copies a column of `ptx_lines` where all the rows of a line agree on it.
void add_shared(Rows& lines, const Groups& groups, const Column& from) {
    ColumnBuilder& column = lines.column({std::string(from.name()), from.type(), std::string(from.unit())});
    for (const auto& [place, rows] : groups) {
        const std::string first = from.string(rows.front());
        const bool agree = std::all_of(rows.begin(), rows.end(), [&](auto row) { return from.string(row) == first; });
        agree ? column.push(from, rows.front()) : column.push(absent);
    }
}

template <class Combine>
void add_reduced(Rows& lines, const Groups& groups, const std::string& name, const Column& from, Combine combine) {
    std::vector<double> cells;
    for (const auto& [place, rows] : groups) {
        cells.push_back(from.number(rows.front()));
        for (const std::size_t row : std::span(rows).subspan(1)) {
            cells.back() = combine(cells.back(), from.number(row));
        }
    }
    lines.column({name, Type::real, "", "measured"}).cells<double>() = std::move(cells);
}

Rows sum_lines(const Table& ptx, const std::vector<Column>& figures, const Groups& groups) {
    Rows lines("lines", {{"file", Type::text}, {"line", Type::int64, "id"}, {"ptx_lines", Type::text}});
    const Column ptx_line = ptx["ptx_line"];
    for (const auto& [place, rows] : groups) {
        std::vector<std::string> numbers;
        for (const std::size_t row : rows) {
            numbers.push_back(ptx_line.string(row));
        }
        lines.add(place.first, place.second, join(numbers, " "));
    }
    for (const char* name : {"launch", "kernel", "inlined_at_file", "inlined_at_line"}) {
        add_shared(lines, groups, ptx[name]);
    }
    for (const Column& figure : figures) {
        add_reduced(lines, groups, std::string(figure.name()), figure, std::plus());
    }
    for (const Column& figure : figures) {
        add_reduced(lines, groups, "max_" + std::string(figure.name()), figure,
                    [](double a, double b) { return std::max(a, b); });
    }
    return lines;
}

/// Absent where the divisor is 0.
void add_ratio(Rows& into, const Ratio& ratio, const Table& from) {
    const Column dividend = from[ratio.dividend];
    const Column divisor = from[ratio.divisor];
    std::vector<double> cells(from.rows(), absent_number);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        cells[row] = divisor.number(row) != 0 ? dividend.number(row) / divisor.number(row) : absent_number;
    }
    if (dividend && divisor) {
        into.column({ratio.name, Type::real, "", "derived"}).cells<double>() = std::move(cells);
    }
}

void add_totals(Context& context, const Table& ptx, const std::vector<Column>& figures) {
    Rows totals("line_totals", {{"input", Type::text},
                                {"name", Type::text},
                                {"ptx_lines", Type::int64},
                                {"sum"},
                                {"max"},
                                {"ptx_file", Type::text},
                                {"ptx_line", Type::int64, "id"}});
    for (const Column& figure : figures) {
        std::size_t count = 0;
        std::size_t greatest = 0;
        double sum = 0;
        for (std::size_t row = 0; row < ptx.rows(); ++row) {
            if (figure.has(row)) {
                greatest = ++count == 1 || figure.number(row) > figure.number(greatest) ? row : greatest;
                sum += figure.number(row);
            }
        }
        totals.add(absent, figure.name(), count, sum, figure.number(greatest), ptx["ptx_file"].text(greatest),
                   ptx["ptx_line"].integer(greatest));
    }
    context.append(totals);
}

/// Gives the source listing the figures of its lines, and the lines their text.
void join_source(Context& context, const Groups& groups, Rows& lines, const std::vector<std::string>& shown) {
    const Table source = context.table("source_lines");
    const Column file = source["file"];
    const Column line = source["line"];
    const Column text = source["text"];
    const Table summed = lines.view();
    std::map<Place, std::size_t> positions;
    for (const auto& [place, rows] : groups) {
        positions.emplace(place, positions.size());
    }
    std::vector<std::size_t> line_of_row(source.rows(), groups.size());
    std::vector<std::optional<std::string_view>> texts(groups.size());
    for (std::size_t row = 0; row < source.rows(); ++row) {
        const auto found = positions.find({file.text(row), line.integer(row).value_or(0)});
        if (found != positions.end()) {
            line_of_row[row] = found->second;
            texts[found->second] = trim(text.text(row));
        }
    }
    Rows annotations("source_lines");
    for (const std::string& name : shown) {
        const Column from = summed[name];
        ColumnBuilder& column = annotations.column({name});
        for (const std::size_t position : line_of_row) {
            column.push(from.number(position));
        }
    }
    ColumnBuilder& column = lines.column({"text", Type::text});
    for (const auto& line_text : texts) {
        column.push(line_text);
    }
    if (source.rows() != 0) {
        context.set_columns(annotations);
    }
}

void add_once(std::vector<std::string>& names, const std::string& name) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        names.push_back(name);
    }
}

class Lines : public Analyzer {
public:
    static Spec spec() {
        return {.name = "gpgpusim-lines",
                .help = "Sums, maxima and ratios of the simulator's per-line statistics, by CUDA line",
                .options = {{"ratio", "text[]", "Further ratios, as COLUMN/COLUMN"},
                            {"metric", "text", "The column that ranks and colours lines", "latency"}},
                .needs = {"ptx_lines", "source_lines"},
                .makes = {"lines", "line_totals"}};
    }

    explicit Lines(Context& context) : metric_(to_lower(context.option("metric").text())) {
        for (const std::string& text : context.option("ratio").strings()) {
            asked_.push_back(parse_ratio(text));
        }
        if (contains(metric_, "/")) {
            metric_ = asked_.emplace_back(parse_ratio(metric_)).name;
        }
        ratios_.insert(ratios_.end(), asked_.begin(), asked_.end());
        add_once(shown_, metric_);
        add_once(shown_, "count");
        for (const Ratio& ratio : ratios_) {
            add_once(shown_, ratio.name);
        }
        add_once(shown_, "warp_divergence");
    }

    void analyze(Context& context) override {
        const Table ptx = context.table("ptx_lines");
        std::vector<Column> figures = ptx.columns();
        std::erase_if(figures, [](const Column& column) { return column.basis() != "measured"; });
        if (figures.empty() || ptx.rows() == 0) {
            return;
        }
        const Groups groups = group_by_line(ptx, figures.front());
        Rows lines = sum_lines(ptx, figures, groups);
        check_names(lines.view());
        Rows ptx_ratios("ptx_lines");
        for (const Ratio& ratio : ratios_) {
            add_ratio(lines, ratio, lines.view());
            add_ratio(ptx_ratios, ratio, ptx);
        }
        add_totals(context, ptx, figures);
        join_source(context, groups, lines, shown_);
        context.append(lines);
        if (ptx_ratios.column_count() != 0) {
            context.set_columns(ptx_ratios);
        }
        show(context);
    }

private:
    void check_names(const Table& lines) const {
        std::vector<std::string> wanted;
        for (const Ratio& ratio : asked_) {
            wanted.insert(wanted.end(), {ratio.dividend, ratio.divisor});
        }
        if (metric_ != "latency" && !contains(metric_, "/")) {
            wanted.push_back(metric_);
        }
        std::vector<std::string> known = lines.column_names();
        std::erase_if(known, [&](const std::string& name) { return lines[name].basis() != "measured"; });
        for (const std::string& name : wanted) {
            if (lines[name].basis() != "measured") {
                throw InputError("the per-line statistics have no column \"" + name + "\"" + suggestion(name, known));
            }
        }
    }

    void show(Context& context) const {
        const auto view = [](std::string_view kind, std::string_view name, std::string_view table,
                             std::string_view title) {
            return View(kind, name, table, title)
                .per_input()
                .set("section", "Lines")
                .set("titles", Json::object()
                                   .set("latency/count", "mean latency")
                                   .set("gmem_access_generated/gmem_warp", "transactions")
                                   .set("smem_bk_conflicts/smem_warp", "passes")
                                   .set("warp_divergence", "splits"));
        };
        std::vector<std::string> columns{"file", "line"};
        columns.insert(columns.end(), shown_.begin(), shown_.end());
        context.show(view("table", "hot-lines", "lines", "Lines by " + metric_)
                         .headline()
                         .set("order", 70)
                         .set("note", "Transactions are per warp's global access, and passes per shared access.")
                         .set("columns", columns)
                         .list("bars", {metric_})
                         .set("sort", "-" + metric_)
                         .set("limit", 5));
        const auto listing = [&](std::string_view name, std::string_view table, std::string_view title) {
            return view("listing", name, table, title).set("text", "text").set("file", "file").set("line", "line");
        };
        const std::string ptx_metric = metric_.substr(metric_.starts_with("max_") ? 4 : 0);
        context.show(listing("source", "source_lines", "CUDA source").set("heat", metric_).set("columns", shown_));
        std::vector<std::string> ptx_columns = shown_;
        ptx_columns.front() = ptx_metric;
        context.show(listing("ptx", "ptx_lines", "PTX")
                         .set("address", "ptx_line")
                         .set("heat", ptx_metric)
                         .set("columns", ptx_columns));
    }

    std::string metric_;
    std::vector<Ratio> asked_;
    std::vector<Ratio> ratios_{parse_ratio("latency/count"), parse_ratio("gmem_access_generated/gmem_warp"),
                               parse_ratio("smem_bk_conflicts/smem_warp")};
    std::vector<std::string> shown_;
};

} // namespace
} // namespace stallscope::gpgpusim

STALLSCOPE_PLUGINS(stallscope::gpgpusim::Lines)
