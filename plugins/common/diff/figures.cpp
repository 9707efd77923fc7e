#include "figures.hpp"

#include <stallscope/statistics.hpp>

#include <numbers>
#include <numeric>

namespace stallscope::diff {
namespace {

bool is_figure(const Column& column) {
    constexpr std::array<std::string_view, 12> labels{"launch", "code",     "process_rank", "process_id",
                                                      "gpu",    "machine",  "run",          "step",
                                                      "steady", "start_ns", "end_ns",       "span_ns"};
    return !column.is_text() && column.unit() != "id" && column.unit() != "address" &&
           std::ranges::find(labels, column.name()) == labels.end();
}

void drop_outliers(std::vector<double>& sorted) {
    constexpr std::size_t enough_for_quartiles = 5;
    double lower = quantile(sorted, 0.25);
    double upper = quantile(sorted, 0.75);
    double reach = 3 * (upper - lower); // Tukey's outer fences
    if (sorted.size() < enough_for_quartiles) {
        // One stray launch would stretch the quartiles of so few, but not their median deviation.
        lower = upper = quantile(sorted, 0.5);
        std::vector<double> deviations(sorted.size());
        std::ranges::transform(sorted, deviations.begin(), [&](double value) { return std::abs(value - lower); });
        reach = std::max(10 * median(std::move(deviations)), std::abs(lower) / 4);
    }
    std::erase_if(sorted, [&](double value) { return value < lower - reach || value > upper + reach; });
}

Change change_of(const Figure& base, const Figure& next, double risk) {
    Change change = Change::exact(base.median, next.median);
    const double freedom = base.freedom + next.freedom;
    if (freedom == 0) {
        change.low = change.high = absent_number;
    } else if (const double squares = base.squares + next.squares; squares > 0) {
        const double variance = std::numbers::pi / 2 * squares / freedom * ((1 / base.count) + (1 / next.count));
        const double reach = student_critical(freedom, risk) * std::sqrt(variance);
        change.low -= reach / std::abs(base.median);
        change.high += reach / std::abs(base.median);
        change.is_real = std::abs(change.moved) > reach;
    }
    return change;
}

} // namespace

FigureReader::FigureReader(const RunTables& tables, const Run& run, Catalog& catalog, const std::string& cost)
    : run_(&run), catalog_(&catalog), launch_numbers_(tables["launches"]["launch"]) {
    for (const Kernel& kernel : run.kernels) {
        kernel_of_name_.emplace(kernel.name, kernel_of_name_.size());
    }
    const Table launches = tables["launches"];
    const Column name = launches["kernel"];
    const Column grid = launches["grid"];
    const Column block = launches["block"];
    const Column invocations = launches["invocations"];
    for (std::size_t row = 0; row < launches.rows(); ++row) {
        const std::size_t kernel = kernel_of_name_.at(name.string(row));
        const std::string& shape = run.kernels[kernel].shapes.find(shape_name(grid, block, row))->first;
        launches_.emplace(launch_numbers_.integer(row).value_or(-1),
                          Launch{kernel, &shape, invocations.has(row) ? invocations.number(row) : 1});
    }
    add_wide(tables, "launches", cost);
    add_wide(tables, "counters", cost);
    add_wide(tables, tables["steps"].rows() != 0 ? "steps" : "activity", cost);
    for (const auto& [table_name, table] : tables.tables) {
        const bool is_tree = table_name == "tree";
        Document how =
            parse_json(is_tree ? R"({"compare": {"by": "node", "values": "value", "label": "label", "explains": true}})"
                               : table.meta());
        if (how["compare"]) {
            Source& source = sources_.emplace_back(source_of(table));
            source.how = std::move(how);
            source.name = table_name;
        }
    }
    findings_ = source_of(tables["findings"]);
}

FigureReader::Source FigureReader::source_of(const Table& table) const {
    const Column launch = table["launch"];
    const Column name = table["kernel"];
    Source source{table, std::vector<RowList>(run_->kernels.size() + 1), std::vector<const Launch*>(table.rows())};
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (const auto found = launches_.find(launch.integer(row).value_or(-1)); found != launches_.end()) {
            source.launches[row] = &found->second;
            source.rows[found->second.kernel].push_back(row);
        } else if (const auto named = kernel_of_name_.find(name.text(row));
                   name.has(row) && named != kernel_of_name_.end()) {
            source.rows[named->second].push_back(row);
        } else if (!name.has(row) && !launch.has(row)) {
            source.rows.back().push_back(row);
        }
    }
    return source;
}

void FigureReader::add_wide(const RunTables& tables, const std::string& name, const std::string& cost) {
    const Table launches = tables["launches"];
    Source& source = sources_.emplace_back(source_of(tables[name]));
    for (const Column& column : source.table.columns()) {
        const std::string figure(column.name());
        if (is_figure(column) && figure != cost && (name == "launches" || !launches[figure])) {
            source.columns.emplace_back(column, catalog_->kind(name + "/" + figure, [&] {
                return FigureKind{figure, figure, name, std::string(column.unit()), name != "launches"};
            }));
        }
    }
}

std::size_t FigureReader::position(const Kernel* kernel) const {
    return kernel != nullptr ? static_cast<std::size_t>(kernel - run_->kernels.data()) : run_->kernels.size();
}

Figure FigureReader::summarise(const FigureKind* kind, const Column& column, const Source& source,
                               const RowList& rows) {
    Figure figure{kind, column.number(rows.front()), 0, 0, 1, column.basis() == "assumed"};
    if (rows.size() == 1) {
        return figure;
    }
    std::vector<Weighted> all;
    std::map<std::string_view, std::vector<double>> by_shape;
    for (const std::size_t row : rows) {
        if (const Launch* launch = source.launches[row]; column.has(row)) {
            all.push_back({column.number(row), launch != nullptr ? launch->weight : 1});
            by_shape[launch != nullptr ? std::string_view(*launch->shape) : ""].push_back(column.number(row));
        }
    }
    figure.count = static_cast<double>(all.size());
    figure.median = weighted_median(std::move(all));
    for (auto& [shape, values] : by_shape) {
        std::ranges::sort(values);
        drop_outliers(values);
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
        // Launches of other shapes do other work, so each shape is scaled to the common median.
        const double scale = by_shape.size() > 1 && mean != 0 ? figure.median / mean : 1;
        for (const double value : values) {
            figure.squares += values.front() != values.back() ? square((value - mean) * scale) : 0;
        }
        figure.freedom += std::max(static_cast<double>(values.size()) - 1, 0.0);
    }
    return figure;
}

void FigureReader::read_long(const Source& source, const RowList& rows, std::vector<Figure>& figures) const {
    const Table& table = source.table;
    const Node how = source.how["compare"];
    std::vector<Column> by;
    for (const std::string& column : how["by"].strings()) {
        by.push_back(table[column]);
    }
    std::vector<RowGroup> groups;
    TextMap<std::size_t> positions;
    for (const std::size_t row : rows) {
        std::string name;
        for (const Column& column : by) {
            column.append_to(name.append(name.empty() ? "" : " "), row);
        }
        const auto [found, added] = positions.try_emplace(name, groups.size());
        if (added) {
            groups.push_back({std::move(name), {}});
        }
        groups[found->second].rows.push_back(row);
    }
    const std::vector<std::string> values = how["values"].strings();
    const Column basis = table["basis"];
    for (const std::string& value : values) {
        const Column column = table[value];
        for (const RowGroup& group : groups) {
            const std::size_t first = group.rows.front();
            const std::string name = values.size() > 1 ? group.name + "." + value : group.name;
            const FigureKind* kind = catalog_->kind(source.name + "/" + name, [&] {
                const Column label = table[how["label"].text()];
                return FigureKind{name,
                                  label.has(first) ? label.string(first) : name,
                                  source.name,
                                  std::string(column.unit().empty() ? table["unit"].text(first) : column.unit()),
                                  how["explains"].flag() && !table["role"].has(first),
                                  source.name == "tree" &&
                                      table["parent"].text(first) == table["node"].text(rows.front())};
            });
            figures.push_back(summarise(kind, column, source, group.rows));
            figures.back().is_assumed |= basis.text(first) == "assumed";
        }
    }
}

std::vector<Figure> FigureReader::figures(const Kernel* kernel, const Kernel* other) const {
    const auto is_shared = [&](const std::string& shape) { return other->shapes.contains(shape); };
    const bool picks = kernel != nullptr && other != nullptr && kernel->shapes.size() > 1 &&
                       std::ranges::any_of(kernel->shapes, [&](const auto& shape) { return is_shared(shape.first); });
    std::vector<Figure> figures;
    for (const Source& source : sources_) {
        RowList rows = source.rows[position(kernel)];
        std::erase_if(rows, [&](std::size_t row) {
            return picks && source.launches[row] != nullptr && !is_shared(*source.launches[row]->shape);
        });
        if (rows.empty()) {
            continue;
        }
        for (const auto& [column, kind] : source.columns) {
            figures.push_back(summarise(kind, column, source, rows));
        }
        if (!source.name.empty()) {
            read_long(source, rows, figures);
        }
    }
    std::erase_if(figures, [](const Figure& figure) { return std::isnan(figure.median); });
    std::ranges::sort(figures, {}, [](const Figure& figure) { return figure.kind->number; });
    return figures;
}

std::vector<Finding> FigureReader::findings(const Kernel* kernel) const {
    const Table& table = findings_.table;
    std::vector<Finding> found;
    const Column launch = table["launch"];
    for (const std::size_t row : findings_.rows[position(kernel)]) {
        if (kernel == nullptr || !launch.has(row) ||
            launch.integer(row) == launch_numbers_.integer(kernel->representative)) {
            const std::string line = table["line"].string(row);
            const std::string file(base_name(table["file"].text(row)));
            found.push_back({table["cause"].string(row), table["speedup"].number(row),
                             file + (file.empty() || line.empty() ? "" : ":") + line});
        }
    }
    return found;
}

std::vector<FigureChange> compare_figures(const std::vector<Figure>& base, const std::vector<Figure>& next,
                                          double risk) {
    std::vector<FigureChange> changes;
    changes.reserve(std::max(base.size(), next.size()));
    for (auto before = base.begin(), after = next.begin(); before != base.end() || after != next.end();) {
        if (after == next.end() || (before != base.end() && before->kind->number < after->kind->number)) {
            changes.push_back({before->kind, {before->median}, before->is_assumed});
            ++before;
        } else if (before == base.end() || before->kind != after->kind) {
            changes.push_back({after->kind, {absent_number, after->median}, after->is_assumed});
            ++after;
        } else {
            changes.push_back({after->kind, change_of(*before, *after, risk), before->is_assumed || after->is_assumed});
            ++before;
            ++after;
        }
    }
    return changes;
}

} // namespace stallscope::diff
