// Every timeline of a run, whole, for ui.perfetto.dev. A launch, an input or a `group` is a process, and a track is a
// thread. Lines that share the timeline's `x_group` are counters. A cycle shows as a nanosecond.
#include "events.hpp"
#include "shared/spans.hpp"
#include "shared/views.hpp"

#include <stallscope/display.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::perfetto {
namespace {

Json details_of(const std::vector<Column>& columns, std::size_t row) {
    Json details = Json::object();
    for (const Column& column : columns) {
        if (!column.has(row)) {
            continue;
        }
        if (column.is_text() || column.unit() == "address") {
            details.set(column.name(),
                        column.is_text() ? column.string(row) : format_value(column.number(row), "address"));
        } else {
            details.set(column.name(), column.number(row));
        }
    }
    return details;
}

class Export {
public:
    Export(Context& context, const std::string& path) : context_(&context), writer_(context, path) {
        const Table launches = context.table("launches");
        const Column launch = launches["launch"];
        const Column kernel = launches["kernel"];
        for (std::size_t row = 0; row < launches.rows(); ++row) {
            kernel_of_.emplace(launch.string(row), kernel.text(row));
        }
    }

    void add_timeline(const Node& view) {
        const bool has_finer = context_->table(view["export"]["table"].text()).rows() != 0;
        const Node keys = has_finer ? view["export"] : view;
        const Table table = context_->table(keys["table"].text());
        for (const char* key : {"steps", "gaps"}) {
            const Table side = context_->table(view[key]["table"].text());
            add_spans(view, view[key], view[key], side, rows_in_focus({}, side, {}), key);
        }
        add_spans(view, view, keys, table, arranged_rows(keys, table, rows_in_focus({}, table, {})), "");
    }

    void add_counters(const Node& view) {
        const Table table = context_->table(view["table"].text());
        const Column x = table[view["x"].text()];
        const Column series = table[view["series"].text()];
        for (const RowGroup& owner : owners(view, table, arranged_rows(view, table, rows_in_focus({}, table, {})))) {
            const std::size_t process = process_of(view, owner.name, "");
            for (const std::string& name : view["values"].strings()) {
                const Column values = table[name];
                for (const std::size_t row : owner.rows) {
                    writer_.counter(process, series ? series.string(row) : view["title"].string(),
                                    column_title(view, name), x.number(row), values.number(row));
                }
            }
        }
    }

    void finish() { writer_.finish(); }

private:
    /// By launch or input, and by the view's `split`, with a line break between those two in the name.
    static std::vector<RowGroup> owners(const Node& view, const Table& table, const RowList& rows) {
        const std::string_view scope = report::scope_of(view);
        std::vector<RowGroup> all;
        for (const RowGroup& scoped : group_rows(rows, scope == "run" ? Column() : table[scope])) {
            for (RowGroup& part : group_rows(scoped.rows, table[view["split"].text()])) {
                all.push_back({scoped.name + "\n" + part.name, std::move(part.rows)});
            }
        }
        return all;
    }

    std::size_t process_of(const Node& view, const std::string& owner, const std::string& group) {
        const std::string scoped = owner.substr(0, owner.find('\n'));
        const auto kernel = report::scope_of(view) == "launch" ? kernel_of_.find(scoped) : kernel_of_.end();
        std::vector<std::string> names{kernel != kernel_of_.end() ? std::string(kernel->second) : scoped,
                                       owner.substr(scoped.size() + 1), group};
        std::erase(names, "");
        return writer_.process(owner + "\n" + group, names.empty() ? view["title"].string() : join(names, " · "));
    }

    /// `layout` has the keys that place the spans, and `naming` those that describe them.
    void add_spans(const Node& view, const Node& layout, const Node& naming, const Table& table, const RowList& rows,
                   const std::string& only_track) {
        const Column label = table[naming["label"].text()];
        const Column category = table[naming["category"].text()];
        const bool has_named_groups = table[layout["group"].text()].is_text();
        std::vector<Column> details{table[naming["detail"].text()]};
        for (const std::string& name : naming["columns"].strings()) {
            details.push_back(table[name]);
        }
        for (const RowGroup& owner : owners(view, table, rows)) {
            for (const report::Track& track : report::tracks_of(layout, table, owner.rows)) {
                const std::string group = has_named_groups || track.group.empty()
                                              ? track.group
                                              : column_title(view, view["group"].text()) + " " + track.group;
                writer_.begin_track(process_of(view, owner.name, group), only_track.empty() ? track.name : only_track);
                for (const report::Span& span : track.spans) {
                    writer_.slice((label.has(span.row) ? label : category).string(span.row), category.text(span.row),
                                  span.start, span.end, details_of(details, span.row));
                }
            }
        }
    }

    Context* context_;
    EventWriter writer_;
    TextMap<std::string_view> kernel_of_;
};

class Perfetto : public Reporter {
public:
    static Spec spec() {
        return {.name = "perfetto",
                .help = "The run's timelines as a trace that Perfetto opens",
                .suffixes = {".perfetto.json", ".pftrace"}};
    }

    void report(Context& context, const std::string& path) override {
        const Document description = context.description();
        std::vector<Node> timelines;
        for (const Node view : description["views"]) {
            if (view["kind"].text() == "timeline" && (context.table(view["table"].text()).rows() != 0 ||
                                                      context.table(view["export"]["table"].text()).rows() != 0)) {
                timelines.push_back(view);
            }
        }
        if (timelines.empty()) {
            throw InputError(path, "a Perfetto trace needs a timeline, as an application trace or the waves of a "
                                   "thread trace give, and this input has none");
        }
        Export exported(context, path);
        for (const Node& view : timelines) {
            exported.add_timeline(view);
        }
        for (const Node view : description["views"]) {
            const auto shares_axis = [&](const Node& other) {
                return other["x_group"].text() == view["x_group"].text();
            };
            if (view["kind"].text() == "lines" && view["x_group"] &&
                std::any_of(timelines.begin(), timelines.end(), shares_axis)) {
                exported.add_counters(view);
            }
        }
        exported.finish();
    }
};

/// The name by which released pipelines ask for it.
class UnderFirstName : public Perfetto {
public:
    static Spec spec() { return {.name = "sqtt-perfetto", .help = "Another name for perfetto"}; }
};

} // namespace
} // namespace stallscope::perfetto

STALLSCOPE_PLUGINS(stallscope::perfetto::Perfetto, stallscope::perfetto::UnderFirstName)
