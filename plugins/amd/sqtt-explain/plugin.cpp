// Explains a thread trace from its totals: the stall tree, loops, the facts for the diagnosis, and the views of them.
#include "evidence.hpp"
#include "summaries.hpp"
#include "wave_spans.hpp"

#include <stallscope/plugin.hpp>

#include <fmt/core.h>

namespace stallscope::explain {
namespace {

View section_view(std::string_view kind, std::string_view name, std::string_view table, std::string_view title,
                  std::string_view section, int order) {
    View view(kind, name, table, title);
    view.per_launch().set("section", section).set("order", order);
    return view;
}

/// Says why the findings pass over a line that the tables may rank first.
std::string vague_line_note(const Profile& profile) {
    const auto own =
        std::ranges::find_if(profile.instructions(), [](const Instruction& one) { return one.vague && one.line; });
    if (own == profile.instructions().end()) {
        return {};
    }
    return fmt::format("{}:{} is where the compiler files all code that has no line of its own, so its cost is not "
                       "that of one statement. Findings name such code by its address",
                       base_name(own->file), *own->line);
}

void show_code(Context& context, const std::string& vague_line) {
    const char* cost = "Cost is the share of the waves' cycles, with each wait charged to what it waited for.";
    context.show(section_view("table", "hot-instructions", "instructions", "Costliest instructions", "Code", 40)
                     .headline()
                     .list("columns", {"address", "text", "line", "hits", "stall", "cost"})
                     .list("bars", {"cost"})
                     .set("sort", "-cost")
                     .set("limit", 5)
                     .set("note", cost));
    context.show(section_view("table", "stalls", "instructions", "Instructions that stall most", "Code", 40)
                     .list("columns", {"address", "text", "line", "hits", "latency", "stall"})
                     .list("bars", {"stall"})
                     .set("sort", "-stall")
                     .set("limit", 10)
                     .set("note", "This is where waves stand still. What they wait for has the cost."));
    context.show(section_view("table", "hot-lines", "lines", "Costliest source lines", "Code", 41)
                     .list("columns", {"file", "line", "hits", "latency", "stall", "idle", "waited_for", "cost"})
                     .list("bars", {"cost"})
                     .set("sort", "-cost")
                     .set("limit", 10)
                     .set("note", vague_line.empty() ? cost : vague_line + "."));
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
                .help = "The stall tree and loops of a thread trace, and the facts that diagnose reads",
                .needs = {"launches", "instructions"},
                .makes = {"tree", "loops", "awaited", "counters", "resources", "quantities", "code", "dependencies",
                          "wave_spans"}};
    }

    void analyze(Context& context) override {
        const Node families = context.config("amd", "thread-traces.yaml").required("families");
        const TraceRows rows(context);
        Summaries summaries;
        Evidence evidence;
        std::string vague_line;
        const Table launches = context.table("launches");
        for (std::size_t row = 0; row < launches.rows(); ++row) {
            const std::int64_t launch = launches["launch"].integer(row).value_or(0);
            const Profile profile(context, rows, launch);
            const Busy busy = busy_shares(profile, families, launches["arch"].text(row));
            summaries.add(launch, profile, busy);
            evidence.add(launches, row, profile, busy);
            vague_line = vague_line.empty() ? vague_line_note(profile) : vague_line;
        }
        summaries.append_to(context);
        evidence.append_to(context);
        if (!vague_line.empty()) {
            context.note({}, vague_line);
        }
        context.show(View("tree", "tree", "tree", "Where the time goes").per_launch().headline().set("order", 30));
        context.show(View("bars", "pipes", "resources", "Busy share of the traced SIMDs' resources")
                         .per_launch()
                         .set("order", 35)
                         .set("label", "label")
                         .list("values", {"busy"})
                         .set("max", 1)
                         .set("sort", "-busy"));
        show_code(context, vague_line);
        show_waves(context);
    }
};

} // namespace
} // namespace stallscope::explain

STALLSCOPE_PLUGINS(stallscope::explain::Explain)
