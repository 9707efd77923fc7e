#include "side.hpp"

#include "spread.hpp"

#include <stallscope/kernels.hpp>

#include <set>

namespace stallscope::diff {
namespace {

/// Nothing is added for a figure that no launch has.
void add_figure(Kernel& kernel, Figure figure, const Column& column, const Repeats& repeats) {
    if (summarise(figure, column, repeats)) {
        kernel.figures.push_back(std::move(figure));
    }
}

std::string shape_of(const Table& launches, std::size_t row) {
    std::vector<std::string> parts;
    for (const std::string name : {"grid", "block"}) {
        if (launches[name].has(row)) {
            parts.push_back(name + " " + launches[name].string(row));
        }
    }
    return join(parts, ", ");
}

std::string distinct(const Column& column) {
    std::set<std::string> words;
    for (std::size_t row = 0; row < column.size(); ++row) {
        words.insert(column.string(row));
    }
    words.erase("");
    return join(words, ", ");
}

class SideReader {
public:
    SideReader(const Context& context, std::string prefix)
        : context_(&context), prefix_(std::move(prefix)), launches_(table("launches")),
          groups_(group_kernels(launches_)) {
        side_.input = distinct(launches_["input"]);
        side_.devices = distinct(launches_["device"]);
        side_.iterations = distinct(table("counters")["iterations"]);
        side_.cost = launch_cost(launches_).name();
        side_.counters = table("counters").columns().size();
        for (const KernelGroup& group : groups_) {
            add_kernel(group);
        }
    }

    Side read() {
        add_wide("launches");
        add_wide("counters");
        const Document tree = parse_json(R"({"by": "node", "values": "value", "label": "label", "explains": true})");
        add_long("tree", tree.root());
        for (const Table& candidate : context_->tables()) {
            const Document meta = parse_json(candidate.meta());
            if (candidate.name().starts_with(prefix_) && meta["compare"]) {
                add_long(std::string(candidate.name().substr(prefix_.size())), meta["compare"]);
            }
        }
        add_findings();
        return std::move(side_);
    }

private:
    struct Launch {
        std::size_t kernel = 0;
        std::size_t shape = 0;
        double weight = 1;
    };

    void add_kernel(const KernelGroup& group) {
        const Column invocations = launches_["invocations"];
        const Column number = launches_["launch"];
        std::map<std::string, RowList> shapes;
        for (const std::size_t row : group.rows) {
            RowList& alike = shapes[shape_of(launches_, row)];
            alike.push_back(row);
            known_.emplace(
                number.integer(row).value_or(-1),
                Launch{side_.kernels.size(), alike.front(), invocations.has(row) ? invocations.number(row) : 1});
        }
        kernel_of_name_.emplace(group.name, side_.kernels.size());
        Kernel& added = side_.kernels.emplace_back(Kernel{group.name, static_cast<std::size_t>(group.launches),
                                                          launches_["slot"].string(group.representative)});
        const Column cost = launches_[side_.cost];
        for (const auto& [shape, rows] : shapes) {
            Figure figure{side_.cost, side_.cost, "launches", std::string(cost.unit())};
            if (summarise(figure, cost, repeats_of(launches_, rows))) {
                added.cost_by_shape.emplace(shape, std::move(figure));
            }
        }
    }

    Repeats repeats_of(const Table& source, const RowList& rows) const {
        const Column number = source["launch"];
        Repeats repeats{rows, {}, {}};
        for (const std::size_t row : rows) {
            const auto found = known_.find(number.integer(row).value_or(-1));
            const Launch launch = found != known_.end() ? found->second : Launch();
            repeats.weights.push_back(launch.weight);
            repeats.shapes.push_back(launch.shape);
        }
        return repeats;
    }

    Table table(const std::string& name) const { return context_->table(prefix_ + name); }
    Kernel& kernel(std::size_t position) {
        return position < side_.kernels.size() ? side_.kernels[position] : side_.whole_run;
    }

    /// The rows of each kernel and, last, those of the whole run.
    std::vector<RowList> rows_by_kernel(const Table& source) const {
        const Column launch = source["launch"];
        const Column name = source["kernel"];
        std::vector<RowList> rows(side_.kernels.size() + 1);
        for (std::size_t row = 0; row < source.rows(); ++row) {
            if (const auto found = known_.find(launch.integer(row).value_or(-1)); found != known_.end()) {
                rows[found->second.kernel].push_back(row);
            } else if (const auto named = kernel_of_name_.find(name.text(row));
                       name.has(row) && named != kernel_of_name_.end()) {
                rows[named->second].push_back(row);
            } else if (!name.has(row) && !launch.has(row)) {
                rows.back().push_back(row);
            }
        }
        return rows;
    }

    /// A table with a column for each figure.
    void add_wide(const std::string& name) {
        const Table source = table(name);
        std::vector<Repeats> rows;
        for (const RowList& own : rows_by_kernel(source)) {
            rows.push_back(repeats_of(source, own));
        }
        for (const Column& column : source.columns()) {
            const std::string figure(column.name());
            const bool identifies = figure == "launch" || column.unit() == "id" || column.unit() == "address";
            const bool repeated = name != "launches" && launches_[figure];
            for (std::size_t at = 0; at < rows.size() && !column.is_text() && !identifies && !repeated; ++at) {
                add_figure(kernel(at), {figure, figure, name, std::string(column.unit()), name != "launches"}, column,
                           rows[at]);
            }
        }
    }

    /// A table with a row for each figure, which its `by` columns name.
    void add_long(const std::string& name, const Node& how) {
        const Table source = table(name);
        std::vector<Column> by;
        for (const std::string& column : how["by"].strings()) {
            by.push_back(source[column]);
        }
        const std::vector<std::string> values = how["values"].strings();
        const Column role = source["role"];
        for (std::size_t at = 0; const RowList& rows : rows_by_kernel(source)) {
            for (const RowGroup& group : group_by_all(rows, by)) {
                const std::size_t first = group.rows.front();
                for (const std::string& value : values) {
                    const Column column = source[value];
                    const std::string figure = values.size() > 1 ? group.name + "." + value : group.name;
                    const Column label = source[how["label"].text()];
                    const std::string unit(column.unit().empty() ? source["unit"].text(first) : column.unit());
                    Figure described{figure, label.has(first) ? label.string(first) : figure, name, unit,
                                     how["explains"].flag() && !role.has(first)};
                    described.is_branch =
                        name == "tree" && source["parent"].text(first) == source["node"].text(rows.front());
                    add_figure(kernel(at), std::move(described), column, repeats_of(source, group.rows));
                }
            }
            ++at;
        }
    }

    static std::vector<RowGroup> group_by_all(const RowList& rows, const std::vector<Column>& by) {
        std::vector<RowGroup> groups{{"", rows}};
        for (const Column& column : by) {
            for (const RowGroup& outer : std::exchange(groups, {})) {
                for (RowGroup& inner : group_rows(outer.rows, column)) {
                    groups.push_back(
                        {outer.name + (outer.name.empty() ? "" : " ") + inner.name, std::move(inner.rows)});
                }
            }
        }
        std::erase_if(groups, [](const RowGroup& group) { return group.rows.empty(); });
        return groups;
    }

    void add_findings() {
        const Table findings = table("findings");
        const Column launch = findings["launch"];
        const std::vector<RowList> rows = rows_by_kernel(findings);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            for (const std::size_t row : rows[at]) {
                if (launch.has(row) &&
                    launch.integer(row) != launches_["launch"].integer(groups_.at(at).representative)) {
                    continue;
                }
                const std::string line = findings["line"].string(row);
                const std::string file(base_name(findings["file"].text(row)));
                kernel(at).findings.push_back({findings["cause"].string(row), findings["speedup"].number(row),
                                               file + (file.empty() || line.empty() ? "" : ":") + line});
            }
        }
    }

    const Context* context_;
    std::string prefix_;
    Table launches_;
    std::vector<KernelGroup> groups_;
    std::unordered_map<std::int64_t, Launch> known_;
    TextMap<std::size_t> kernel_of_name_;
    Side side_;
};

} // namespace

Side read_side(const Context& context, const std::string& prefix) { return SideReader(context, prefix).read(); }

} // namespace stallscope::diff
