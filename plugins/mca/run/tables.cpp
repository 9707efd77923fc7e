#include "tables.hpp"

#include "lanes.hpp"

#include <stallscope/display.hpp>
#include <stallscope/trust.hpp>

namespace stallscope::mca {
namespace {

constexpr std::array<std::string_view, 4> phases{"waiting for operands", "waiting for a port", "executing",
                                                 "waiting to retire"};

std::string instruction_label(const Region& region, std::size_t index) {
    return std::to_string(index) + ". " + region.instructions[index].text;
}

/// LLVM gives this latency to calls, and to instructions that a CPU's model leaves out.
bool is_unmodelled(const Instruction& instruction) { return instruction.latency == 100; }

void warn_of_unmodelled(Context& context, const Report& report) {
    for (const Region& region : report.regions) {
        const auto found = std::ranges::find_if(region.instructions, is_unmodelled);
        if (found != region.instructions.end()) {
            distrust(context, found->place.line > 0 ? found->place.text() : "",
                     "LLVM has no model of \"" + join(words(found->text), " ") + "\" on " + report.cpu +
                         ", and puts a latency of 100 in its place; this loop's cycles are no estimate, and it gets no "
                         "gain. Try another --cpu or a later llvm-mca");
        }
    }
}

/// Names need not be unique, nor be there at all.
std::vector<std::string> unique_names(const Report& report) {
    std::vector<std::string> names;
    TextMap<int> uses;
    for (const Region& region : report.regions) {
        const std::string use = std::to_string(++uses[region.name]);
        names.push_back(region.name.empty() ? "region " + use : region.name + (use == "1" ? "" : " (" + use + ")"));
    }
    return names;
}

class Tables {
public:
    void add(const Report& report, const std::string& variant) {
        const std::vector<std::string> names = unique_names(report);
        for (std::size_t position = 0; position < names.size(); ++position, ++launch_) {
            const Region& region = report.regions[position];
            const Summary& summary = region.summary;
            launches_.add(launch_, names[position] + variant, report.cpu, report.arch, summary.cycles,
                          "position " + std::to_string(position + 1) + variant, lanes_of(region));
            regions_.add(absent, report.cpu, report.options, region.name, summary.instructions, summary.cycles,
                         summary.uops, summary.dispatch_width, summary.ipc, summary.uops_per_cycle,
                         summary.block_rthroughput, summary.iterations, summary.cycles / summary.iterations, launch_,
                         position + 1, names[position]);
            add_counters(report, region);
            add_instructions(report, region);
            add_timeline(region);
        }
    }

    void append_to(Context& context) {
        launches_.describe("simulated", true);
        for (Rows* rows : {&launches_, &counters_, &regions_, &pressure_, &instructions_, &instruction_pressure_,
                           &stages_, &spans_}) {
            context.append(*rows);
        }
    }

private:
    void add_counters(const Report& report, const Region& region) {
        const Summary& summary = region.summary;
        counters_.add(launch_, summary.instructions, summary.uops, summary.ipc, summary.uops_per_cycle,
                      summary.block_rthroughput, summary.dispatch_width);
        const auto set = [&](const std::string& name, double value, const char* unit = "") {
            counters_.put(launch_, {name, Type::real, unit}, value);
        };
        set("iterations", summary.iterations);
        for (std::size_t resource = 0; resource < region.pressure.size(); ++resource) {
            const double cycles = region.pressure[resource];
            pressure_.add(launch_, report.resources[resource], cycles,
                          summary.cycles > 0 ? cycles * summary.iterations / summary.cycles : absent_number);
            set("pressure." + report.resources[resource], cycles);
        }
        for (const auto& [reason, cycles] : region.dispatch_stalls) {
            set("dispatch_stall." + reason, cycles);
        }
        for (const auto& [name, share] : region.bottlenecks) {
            set("bottleneck." + name, share, "share");
        }
    }

    void add_instructions(const Report& report, const Region& region) {
        for (std::size_t index = 0; index < region.instructions.size(); ++index) {
            const Instruction& instruction = region.instructions[index];
            std::vector<std::string> uses;
            for (const auto& [resource, cycles] : instruction.pressure) {
                instruction_pressure_.add(launch_, index, instruction_label(region, index), report.resources[resource],
                                          cycles);
                uses.push_back(report.resources[resource] + " " + format_fixed(cycles, 2));
            }
            const bool placed = instruction.place.line > 0;
            instructions_.add(launch_, index, instruction.text, placed ? std::optional(instruction.place.file) : absent,
                              placed ? std::optional(instruction.place.line) : absent, instruction.uops,
                              instruction.latency, instruction.rthroughput, instruction.may_load, instruction.may_store,
                              instruction.side_effects, join(uses, ", "),
                              region.bottlenecks.empty() ? absent : std::optional(instruction.critical),
                              is_unmodelled(instruction));
        }
    }

    void add_timeline(const Region& region) {
        constexpr std::size_t most_drawn = 256;
        for (std::size_t entry = 0; entry < region.timeline.size(); ++entry) {
            const Stages& at = region.timeline[entry];
            const std::size_t iteration = entry / region.instructions.size();
            const std::size_t index = entry % region.instructions.size();
            stages_.add(launch_, iteration, index, at[0], at[1], at[2], at[3], at[4]);
            for (std::size_t phase = 0; phase < phases.size() && entry < most_drawn; ++phase) {
                if (at.at(phase + 1) > at.at(phase)) {
                    spans_.add(launch_, "[" + std::to_string(iteration) + "] " + instruction_label(region, index),
                               at.at(phase), at.at(phase + 1), phases.at(phase));
                }
            }
        }
    }

    const Field launch_field_{"launch", Type::int64};
    const Field index_field_{"instruction", Type::int64, "id"};
    std::size_t launch_ = 0;
    Rows launches_{"launches",
                   {launch_field_,
                    {"kernel", Type::text},
                    {"device", Type::text},
                    {"arch", Type::text},
                    {"cycles"},
                    {"slot", Type::text},
                    {"lanes", Type::int64}}};
    Rows counters_{"counters",
                   {launch_field_,
                    {"instructions"},
                    {"uops"},
                    {"ipc"},
                    {"uops_per_cycle"},
                    {"block_rthroughput"},
                    {"dispatch_width"}}};
    Rows regions_{"regions",
                  {{"input", Type::text},
                   {"cpu", Type::text},
                   {"options", Type::text},
                   {"region", Type::text},
                   {"instructions", Type::int64},
                   {"cycles", Type::int64},
                   {"uops", Type::int64},
                   {"dispatch_width", Type::int64},
                   {"ipc"},
                   {"uops_per_cycle"},
                   {"block_rthroughput"},
                   {"iterations", Type::int64},
                   {"cycles_per_iteration"},
                   launch_field_,
                   {"position", Type::int64},
                   {"label", Type::text}}};
    Rows pressure_{"pressure", {launch_field_, {"resource", Type::text}, {"pressure"}, {"busy", Type::real, "share"}}};
    Rows instructions_{"region_instructions",
                       {launch_field_,
                        index_field_,
                        {"text", Type::text},
                        {"file", Type::text},
                        {"line", Type::int64, "id"},
                        {"uops"},
                        {"latency"},
                        {"rthroughput"},
                        {"may_load", Type::int8},
                        {"may_store", Type::int8},
                        {"side_effects", Type::int8},
                        {"resources", Type::text},
                        {"critical", Type::int8},
                        {"unmodelled", Type::int8}}};
    Rows instruction_pressure_{
        "instruction_pressure",
        {launch_field_, index_field_, {"label", Type::text}, {"resource", Type::text}, {"pressure"}}};
    Rows stages_{"instruction_stages",
                 {launch_field_,
                  {"iteration", Type::int64},
                  index_field_,
                  {"dispatched"},
                  {"ready"},
                  {"issued"},
                  {"executed"},
                  {"retired"}}};
    Rows spans_{"instruction_spans", {launch_field_, {"label", Type::text}, {"start"}, {"end"}, {"phase", Type::text}}};
};

void show_views(Context& context) {
    const auto view = [](std::string_view kind, std::string_view name, std::string_view table, std::string_view title) {
        return View(kind, name, table, title).per_launch().set("section", "Region");
    };
    context.show(view("bars", "busy", "pressure", "Busy share of each resource")
                     .set("label", "resource")
                     .list("values", {"busy"})
                     .set("max", 1));
    context.show(view("heatmap", "instruction-pressure", "instruction_pressure", "Resource pressure by instruction")
                     .set("x", "resource")
                     .set("y", "label")
                     .set("value", "pressure"));
    context.show(view("timeline", "timeline", "instruction_spans", "Timeline of the first iterations")
                     .set("track", "label")
                     .set("start", "start")
                     .set("end", "end")
                     .set("category", "phase")
                     .set("x_title", "cycle"));
}

} // namespace

void add_tables(Context& context, const std::vector<Report>& reports, bool several_cpus, bool several_options) {
    Tables tables;
    for (const Report& report : reports) {
        warn_of_unmodelled(context, report);
        // `diff` pairs launches by kernel, so within one input each CPU and option set needs a name of its own.
        tables.add(report, (several_cpus ? " on " + report.cpu : "") +
                               (several_options && !report.options.empty() ? " with " + report.options : ""));
    }
    tables.append_to(context);
    show_views(context);
}

} // namespace stallscope::mca
