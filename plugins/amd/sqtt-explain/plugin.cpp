// Explains a thread trace from its totals: the stall tree, source lines, loops and causes, and the views of them.
#include "causes.hpp"
#include "summaries.hpp"
#include "wave_spans.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::explain {
namespace {

std::map<std::int64_t, LaunchRows> rows_by_launch(Context& context) {
    std::map<std::int64_t, LaunchRows> all;
    for (const auto& [name, member] : {std::pair{"instructions", &LaunchRows::instructions},
                                       {"waits", &LaunchRows::waits},
                                       {"waves", &LaunchRows::waves},
                                       {"unplaced", &LaunchRows::unplaced},
                                       {"occupancy", &LaunchRows::occupancy}}) {
        const Column launches = context.table(name)["launch"];
        for (std::size_t row = 0; row < launches.size(); ++row) {
            (all[launches.integer(row).value_or(0)].*member).push_back(row);
        }
    }
    return all;
}

View section_view(std::string_view kind, std::string_view name, std::string_view table, std::string_view title,
                  std::string_view section, int order) {
    View view(kind, name, table, title);
    view.per_launch().set("section", section).set("order", order);
    return view;
}

void show_code(Context& context) {
    const char* cost = "Cost is the share of the waves' cycles, with each wait charged to what it waited for.";
    context.show(section_view("table", "hot-instructions", "instructions", "Costliest instructions", "Code", 40)
                     .headline()
                     .list("columns", {"address", "text", "line", "hits", "cost"})
                     .list("bars", {"cost"})
                     .set("sort", "-cost")
                     .set("limit", 5)
                     .set("note", cost));
    context.show(section_view("table", "hot-lines", "lines", "Costliest source lines", "Code", 41)
                     .list("columns", {"file", "line", "hits", "latency", "stall", "idle", "waited_for", "cost"})
                     .list("bars", {"cost"})
                     .set("sort", "-cost")
                     .set("limit", 10));
    context.show(
        section_view("table", "loops", "loops", "Hot loops", "Code", 42)
            .headline()
            .list("columns", {"address", "line", "instructions", "trips", "trips_per_wave", "cycles_per_trip", "share"})
            .list("bars", {"share"})
            .set("sort", "-share")
            .set("limit", 3));
    context.show(section_view("table", "waits", "awaited", "What the waves wait for", "Code", 43)
                     .list("columns", {"address", "text", "line", "share", "wait", "wait_address", "head_start"})
                     .list("bars", {"share"})
                     .set("sort", "-share")
                     .set("limit", 10)
                     .set("note", "The head start is the time from an instruction's issue to the wait for it."));
    context.show(section_view("listing", "source", "lines", "Source", "Code", 60)
                     .set("text", "text")
                     .set("heat", "cost")
                     .set("file", "file")
                     .set("line", "line")
                     .list("columns", {"hits", "latency", "stall", "idle", "waited_for"}));
    context.show(section_view("listing", "isa", "instructions", "Instructions", "Code", 61)
                     .set("text", "text")
                     .set("heat", "cost")
                     .set("file", "file")
                     .set("line", "line")
                     .set("address", "address")
                     .list("columns", {"hits", "latency", "stall", "idle", "waited_for"})
                     .set("id", "id")
                     .set("links", Json::object()
                                       .set("table", "waits")
                                       .set("from", "wait")
                                       .set("to", "instruction")
                                       .set("value", "cycles"))
                     .set("note", cost));
}

void show_waves(Context& context) {
    const auto over_time = [](std::string_view kind, std::string_view name, std::string_view table,
                              std::string_view title, int order) {
        return section_view(kind, name, table, title, "Waves", order).set("x_group", "cycles").set("x_title", "cycle");
    };
    context.show(over_time("timeline", "timeline", "wave_states", "Wave timelines", 70)
                     .set("track", "track")
                     .set("start", "start")
                     .set("end", "end")
                     .set("category", "state")
                     .set("export", add_wave_spans(context))
                     .set("note", "Each stretch shows the state that took most of it."));
    context.show(over_time("stacked", "wave-states", "state_counts", "Traced waves in each state", 71)
                     .set("x", "cycle")
                     .list("values", {"waves"})
                     .set("series", "state")
                     .set("y_title", "waves"));
    context.show(over_time("lines", "occupancy", "occupancy", "Resident waves of each shader engine", 72)
                     .set("x", "cycle")
                     .list("values", {"waves"})
                     .set("series", "engine")
                     .set("y_title", "waves"));
    context.show(
        section_view("table", "waves", "waves", "Traced waves", "Waves", 73)
            .list("columns", {"wave", "se", "simd", "slot", "begin", "end", "tokens", "placed", "status", "problem"})
            .set("limit", 20));
}

class Explain : public Analyzer {
public:
    static Spec spec() {
        return {.name = "sqtt-explain",
                .help = "The stall tree, source lines, loops and suspected causes of a thread trace",
                .needs = {"launches", "instructions"},
                .makes = {"tree", "lines", "loops", "awaited", "counters", "resources", "suspects", "wave_spans"}};
    }

    void analyze(Context& context) override {
        const Node model = context.config("amd", "thread-traces.yaml");
        std::map<std::int64_t, LaunchRows> rows = rows_by_launch(context);
        Summaries summaries;
        Rows suspects = suspect_rows();
        Rows added("instructions", {{"cost", Type::real, "share", "derived"}});
        added[0].resize(context.table("instructions").rows());
        const Table launches = context.table("launches");
        for (std::size_t row = 0; row < launches.rows(); ++row) {
            const std::int64_t launch = launches["launch"].integer(row).value_or(0);
            const Profile profile(context, rows[launch]);
            const Busy busy = busy_shares(profile, model, launches["arch"].text(row).starts_with("gfx1"));
            summaries.add(launch, profile, busy);
            add_suspects(suspects, launch, profile, busy, model);
            for (const Instruction& instruction : profile.instructions()) {
                added[0].cells<double>()[instruction.row] = instruction.cost() / profile.cycles();
            }
        }
        summaries.append_to(context);
        context.append(suspects);
        if (context.table("instructions")) {
            context.set_columns(added);
        }
        context.show(View("tree", "tree", "tree", "Where the time goes").per_launch().headline().set("order", 30));
        context.show(View("bars", "pipes", "resources", "Busy share of the traced SIMDs' resources")
                         .per_launch()
                         .set("order", 35)
                         .set("label", "label")
                         .list("values", {"busy"})
                         .set("max", 1)
                         .set("sort", "-busy"));
        show_code(context);
        show_waves(context);
    }
};

} // namespace
} // namespace stallscope::explain

STALLSCOPE_PLUGINS(stallscope::explain::Explain)
