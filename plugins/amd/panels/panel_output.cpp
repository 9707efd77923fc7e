#include "panel_output.hpp"

#include "display_options.hpp"
#include "scope.hpp"

namespace stallscope::amd {
namespace {

constexpr std::array<std::string_view, 5> box_titles{"Min", "Q1", "Median", "Q3", "Max"};
constexpr int first_panel_order = 200;

std::string normal_unit(const Context& context) { return replace_all(context.option("normal_unit").text(), "_", " "); }

/// "(Req + $normUnit)" becomes "Req per wave".
std::string unit_text(std::string_view written, const std::string& normal) {
    const std::size_t variable = written.find("$normUnit");
    if (variable == std::string_view::npos) {
        return std::string(written);
    }
    std::string_view counted = written.substr(0, std::min(variable, written.rfind('+', variable)));
    counted = trim(counted.substr(counted.starts_with('(') ? 1 : 0));
    return counted.empty() ? normal : std::string(counted) + " " + normal;
}

/// A metric's unit and figures as --normal-unit and --time-unit want them.
class Scaled {
public:
    Scaled(const DisplayOptions& display, const Metric& metric, const std::string& normal)
        : display_(&display), is_time_(metric.unit == "ns"),
          unit_(is_time_ ? display.time_unit() : unit_text(metric.unit, normal)) {}

    const std::string& unit() const { return unit_; }
    double value(const Figure& figure) const { return is_time_ ? display_->in_time_unit(figure.value) : figure.value; }

private:
    const DisplayOptions* display_;
    bool is_time_;
    std::string unit_;
};

std::string note_of(const std::vector<Figure>& figures) {
    std::vector<std::string_view> names;
    for (const Figure& figure : figures) {
        if (!figure.missing.empty() && std::find(names.begin(), names.end(), figure.missing) == names.end()) {
            names.emplace_back(figure.missing);
        }
    }
    return names.empty() ? std::string() : std::string("needs ").append(join(names, ", "));
}

bool includes_descriptions(const Context& context) {
    const std::vector<std::string> extra = context.option("include_cols").strings();
    return std::any_of(extra.begin(), extra.end(),
                       [](const std::string& name) { return equal_ignoring_case(name, "Description"); });
}

/// A table's headings as it is printed, after that of the names; --cols counts that one as 0.
std::vector<Heading> printed_headings(const PanelTable& table) {
    std::vector<Heading> headings;
    for (const Heading& heading : table.headings) {
        if (table.is_box && !heading.is_text) {
            std::for_each(box_titles.begin(), box_titles.end(),
                          [&](auto title) { headings.push_back({std::string(title)}); });
        } else {
            headings.push_back(heading);
        }
    }
    return headings;
}

bool is_picked(const Context& context, std::size_t position) {
    const Node picked = context.option("cols");
    for (const Node column : picked) {
        if (column.integer() == static_cast<std::int64_t>(position)) {
            return true;
        }
    }
    return picked.size() == 0;
}

/// Narrows a view to the whole run or, where kernels have rows of their own, to the kernel being shown.
View scoped(const Context& context, View view, Json where) {
    if (context.option("kernels").integer() > 0) {
        return view.set("scope", "kernel").set("where", where);
    }
    return view.per_input().set("where", where.set("kernel", Json()));
}

View table_view(Context& context, const PanelTable& table) {
    Json columns = table.is_per_channel ? Json::list({"metric"}) : Json::list({"metric_id", "metric"});
    std::vector<std::string> figures;
    const std::vector<Heading> headings = printed_headings(table);
    for (std::size_t at = 0; at < headings.size(); ++at) {
        if (is_picked(context, at + 1) && headings[at].is_unit) {
            columns.push("unit");
        } else if (is_picked(context, at + 1) && !headings[at].is_text) {
            figures.push_back(headings[at].title);
        }
    }
    columns.push("note");
    if (includes_descriptions(context)) {
        columns.push("description");
    }
    Json where = Json::object().set("table_id", table.id);
    if (context.option("cols").size() != 0) {
        where.set("column", figures);
    }
    const std::string title = table.dotted_id() + " " + replace_all(table.title, "per normUnit", normal_unit(context));
    return scoped(context, View("table", "panel-" + table.dotted_id(), "metrics", title), where)
        .set("section", table.panel_title)
        .set("order", first_panel_order + table.id)
        .set("columns", columns)
        .set("pivot", Json::object().set("column", "column").set("value", "value"))
        .set("titles", Json::object().set("metric_id", "id").set("metric", to_lower(table.name_heading)))
        .set("decimals", DisplayOptions(context).decimals());
}

void show_peaks(Context& context, const std::vector<PanelTable>& tables) {
    constexpr std::string_view peak_title = "Pct of Peak";
    for (const PanelTable& table : tables) {
        const std::vector<std::string> titles = figure_titles(table);
        if (std::find(titles.begin(), titles.end(), peak_title) != titles.end()) {
            context.show(scoped(context, View("bars", "peaks", "metrics", "Percent of peak"),
                                Json::object().set("table_id", table.id).set("column", peak_title))
                             .set("section", table.panel_title)
                             .set("order", first_panel_order + table.id - 1)
                             .set("label", "metric")
                             .list("values", {"value"})
                             .set("max", 100)
                             .set("x_title", "% of peak"));
            return;
        }
    }
}

} // namespace

std::vector<std::string> figure_titles(const PanelTable& table) {
    std::vector<std::string> titles;
    for (const Heading& heading : printed_headings(table)) {
        if (!heading.is_text) {
            titles.push_back(heading.title);
        }
    }
    return titles;
}

void write_metrics(Context& context, const std::vector<PanelTable>& tables,
                   const std::vector<Evaluation>& evaluations) {
    const DisplayOptions display(context);
    const std::string normal = normal_unit(context);
    Rows rows("metrics", {{"table_id", Type::int64, "id"},
                          {"table_title", Type::text},
                          {"metric_id", Type::text},
                          {"metric", Type::text},
                          {"column", Type::text},
                          {"value", Type::real, "", "derived"},
                          {"unit", Type::text},
                          {"missing", Type::text},
                          {"note", Type::text},
                          {"kernel", Type::text},
                          {"launch", Type::int64}});
    rows.describe(
        "compare",
        Json::object().set("by", Json::list({"table_title", "metric", "column"})).set("values", Json::list({"value"})));
    ColumnBuilder descriptions({"description", Type::text});
    const bool described = includes_descriptions(context);
    for (const Evaluation& evaluation : evaluations) {
        for (std::size_t at = 0; at < tables.size(); ++at) {
            const PanelTable& table = tables[at];
            const std::vector<std::string> titles = figure_titles(table);
            for (std::size_t position = 0; position < table.metrics.size(); ++position) {
                const Metric& metric = table.metrics[position];
                const std::vector<Figure>& figures = evaluation.tables[at][position];
                const Scaled scaled(display, metric, normal);
                const std::string note = note_of(figures);
                for (std::size_t column = 0; column < titles.size(); ++column) {
                    rows.add(table.id, table.title, metric.id, metric.name, titles[column],
                             scaled.value(figures[column]), unless_empty(scaled.unit()),
                             unless_empty(figures[column].missing), unless_empty(note), evaluation.kernel,
                             evaluation.launch);
                    descriptions.push(unless_empty(described ? metric.description : ""));
                }
            }
        }
    }
    if (described) {
        rows.column(descriptions.field()) = std::move(descriptions);
    }
    context.append(rows);
}

void show_metrics(Context& context, const std::vector<PanelTable>& tables, const std::vector<std::string>& blocks) {
    // The profiler may have collected only some panels; the others would be rows of empty cells.
    std::vector<std::string> collected;
    for (const std::string_view id : words(system_text(context, "filter_blocks"))) {
        if (blocks.empty() && context.option("config_dir")) {
            collected.emplace_back(id.substr(0, id.find('.')));
        }
    }
    const bool is_compared = context.option("compared").flag() && context.setting("input_count").integer(1) > 1;
    for (const PanelTable& table : tables) {
        if (collected.empty() ||
            std::find(collected.begin(), collected.end(), std::to_string(table.id / 100)) != collected.end()) {
            View view = table_view(context, table).set("headline", !blocks.empty() && !is_compared);
            if (&table == &tables.front() && context.option("kernels").integer() > 0) {
                view.set("missing", "Only the busiest kernels have panels of their own: raise --top.");
            }
            context.show(view);
        }
    }
    show_peaks(context, tables);
}

void write_cells(Context& context, const std::vector<PanelTable>& tables, const Evaluation& whole_run) {
    const DisplayOptions display(context);
    const bool described = includes_descriptions(context);
    Rows rows("panel_cells", {{"table_id", Type::int64, "id"},
                              {"table_title", Type::text},
                              {"row", Type::int64, "id"},
                              {"column", Type::text},
                              {"value", Type::real, "", "derived"},
                              {"text", Type::text},
                              {"input", Type::text}});
    for (std::size_t at = 0; at < tables.size(); ++at) {
        const PanelTable& table = tables[at];
        const std::vector<Heading> headings = printed_headings(table);
        for (std::size_t row = 0; row < table.metrics.size(); ++row) {
            const Metric& metric = table.metrics[row];
            const Scaled scaled(display, metric, normal_unit(context));
            std::size_t position = 0;
            const auto add = [&](std::string_view column, double value, std::string_view text) {
                if (column == "Description" || is_picked(context, position++)) {
                    rows.add(table.id, table.title, row, column, value, unless_empty(text));
                }
            };
            add(table.name_heading, absent_number, metric.name);
            auto figure = whole_run.tables[at][row].begin();
            for (const Heading& heading : headings) {
                const auto cell =
                    std::ranges::find(table.headings, heading.title, &Heading::title) - table.headings.begin();
                if (!heading.is_text) {
                    add(heading.title, scaled.value(*figure++), "");
                } else {
                    add(heading.title, absent_number,
                        heading.is_unit ? scaled.unit() : metric.cells[static_cast<std::size_t>(cell)].source);
                }
            }
            if (described) {
                add("Description", absent_number, metric.description);
            }
        }
    }
    context.append(rows);
}

void list_metrics(Context& context, const std::vector<PanelTable>& tables) {
    Rows rows("metric_list", {{"table", Type::text},
                              {"metric_id", Type::text},
                              {"metric", Type::text},
                              {"unit", Type::text},
                              {"description", Type::text}});
    for (const PanelTable& table : tables) {
        for (const Metric& metric : table.metrics) {
            const bool is_template = table.is_per_channel;
            rows.add(table.dotted_id() + " " + table.title, is_template ? table.dotted_id() + ".N" : metric.id,
                     is_template ? table.name_heading + " N" : metric.name,
                     unless_empty(unit_text(metric.unit, normal_unit(context))), unless_empty(metric.description));
        }
    }
    context.append(rows);
    Json columns = Json::list({"metric_id", "metric", "unit"});
    context.show(View("table", "metric-list", "metric_list", "Metrics")
                     .headline()
                     .set("split", "table")
                     .set("columns", includes_descriptions(context) ? columns.push("description") : columns));
}

} // namespace stallscope::amd
