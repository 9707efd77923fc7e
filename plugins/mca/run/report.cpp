#include "report.hpp"

namespace stallscope::mca {
namespace {

/// One unit of a resource that has several is named with a dot and its number as a raw character.
std::string resource_name(std::string_view name) {
    if (name.size() >= 2 && name[name.size() - 2] == '.' && static_cast<unsigned char>(name.back()) < ' ') {
        return std::string(name.substr(0, name.size() - 1)) + std::to_string(static_cast<int>(name.back()));
    }
    return std::string(name);
}

std::size_t index_of(const Node& node, std::string_view key, std::size_t count) {
    const std::int64_t index = node.required(key).integer();
    if (index < 0 || static_cast<std::size_t>(index) >= count) {
        node[key].fail(std::to_string(index) + " is out of range");
    }
    return static_cast<std::size_t>(index);
}

Summary summary_of(const Node& view) {
    return {view["Iterations"].number(),   view["Instructions"].number(),    view["TotalCycles"].number(),
            view["TotaluOps"].number(),    view["DispatchWidth"].number(),   view["IPC"].number(),
            view["uOpsPerCycle"].number(), view["BlockRThroughput"].number()};
}

void read_instructions(Region& region, const Node& node) {
    for (const Node text : node["Instructions"]) {
        region.instructions.push_back({join(words(text.text()), " ")});
    }
    for (const Node info : node["InstructionInfoView"]["InstructionList"]) {
        Instruction& instruction = region.instructions[index_of(info, "Instruction", region.instructions.size())];
        instruction.uops = info["NumMicroOpcodes"].number();
        instruction.latency = info["Latency"].number();
        instruction.rthroughput = info["RThroughput"].number();
        instruction.may_load = info["mayLoad"].flag();
        instruction.may_store = info["mayStore"].flag();
        instruction.side_effects = info["hasUnmodeledSideEffects"].flag();
    }
}

/// The entries one past the last instruction are the totals.
void read_pressure(Region& region, const Node& view, std::size_t resources) {
    region.pressure.resize(view ? resources : 0);
    for (const Node entry : view["ResourcePressureInfo"]) {
        const std::size_t instruction = index_of(entry, "InstructionIndex", region.instructions.size() + 1);
        const std::size_t resource = index_of(entry, "ResourceIndex", resources);
        (instruction == region.instructions.size() ? region.pressure[resource]
                                                   : region.instructions[instruction].pressure[resource]) =
            entry["ResourceUsage"].number();
    }
}

/// An entry that did not finish has 0 for its last cycles: in LLVM 14 all past the cycle limit, and some branches of
/// in-order CPUs.
void read_timeline(Region& region, const Node& view) {
    const auto unless_zero = [](const Node& cycle) { return cycle.number() > 0 ? cycle.number() : absent_number; };
    for (const Node entry : region.instructions.empty() ? Node() : view["TimelineInfo"]) {
        region.timeline.push_back({entry["CycleDispatched"].number(), entry["CycleReady"].number(),
                                   entry["CycleIssued"].number(), unless_zero(entry["CycleExecuted"]),
                                   unless_zero(entry["CycleRetired"])});
    }
    while (!region.timeline.empty() && is_absent(region.timeline.back().back())) {
        region.timeline.pop_back();
    }
}

void read_bottlenecks(Region& region, const Node& analysis) {
    if (!analysis || region.instructions.empty()) {
        return;
    }
    for (const auto& [name, key] : {std::pair{"backend_pressure", "PressureIncreaseCycles"},
                                    {"resource_pressure", "ResourcePressureCycles"},
                                    {"data_dependencies", "DataDependencyCycles"},
                                    {"register_dependencies", "RegisterDependencyCycles"},
                                    {"memory_dependencies", "MemoryDependencyCycles"}}) {
        region.bottlenecks.emplace_back(name, analysis[key].number(0) / analysis["TotalCycles"].number(1));
    }
    for (const Node edge : analysis["DependencyEdge"]) {
        for (const char* end : {"FromID", "ToID"}) {
            region.instructions[static_cast<std::size_t>(edge[end].integer()) % region.instructions.size()].critical =
                true;
        }
    }
}

} // namespace

Report parse_report(std::string_view json, const std::string& file) {
    constexpr std::size_t most_resources = 1024;
    const Document document = parse_json(json, file);
    const Node parameters = document["SimulationParameters"];
    if (!document["CodeRegions"].is_list() || document["CodeRegions"].size() == 0) {
        throw InputError(file, "no CodeRegions: this is not the output of llvm-mca -json, version 13 or later");
    }
    std::vector<std::string> settings;
    for (const Node parameter : parameters) {
        settings.push_back(std::string(parameter.key()) + "=" + parameter.string());
    }
    Report report{document["TargetInfo"]["CPUName"].string(parameters["-mcpu"].text()), parameters["-march"].string(),
                  join(settings, " ")};
    for (const Node name : document["TargetInfo"]["Resources"]) {
        report.resources.push_back(resource_name(name.text()));
    }
    if (report.resources.size() > most_resources) {
        throw InputError(file, "a CPU may have at most 1024 resources");
    }
    for (const Node node : document["CodeRegions"]) {
        Region region{std::string(trim(node["Name"].text())), summary_of(node["SummaryView"])};
        read_instructions(region, node);
        read_pressure(region, node["ResourcePressureView"], report.resources.size());
        read_timeline(region, node["TimelineView"]);
        read_bottlenecks(region, node["BottleneckAnalysis"]);
        for (const char* reason : {"RAT", "RCU", "SCHEDQ", "LQ", "SQ", "GROUP", "USH"}) {
            if (const Node cycles = node["DispatchStatistics"][reason]) {
                region.dispatch_stalls.emplace_back(reason, cycles.number());
            }
        }
        report.regions.push_back(std::move(region));
    }
    return report;
}

} // namespace stallscope::mca
