#include "summaries.hpp"

#include <fmt/core.h>

namespace stallscope::explain {
namespace {

std::string label_of(std::string_view name) {
    static const std::map<std::string_view, std::string_view> labels{{"executing", "Executing"},
                                                                     {"stalled", "Stalled at issue"},
                                                                     {"waiting", "Waiting"},
                                                                     {"idle", "Idle"},
                                                                     {"unplaced", "Not placed in the listing"},
                                                                     {"vector", "Vector ALU"},
                                                                     {"transcendental", "Transcendentals"},
                                                                     {"fp64", "FP64"},
                                                                     {"matrix", "Matrix"},
                                                                     {"scalar", "Scalar ALU"},
                                                                     {"branch", "Branches"},
                                                                     {"scalar_memory", "Scalar memory"},
                                                                     {"load", "Vector loads"},
                                                                     {"store", "Vector stores"},
                                                                     {"atomic", "Atomics"},
                                                                     {"scratch", "Scratch"},
                                                                     {"fence", "Fences"},
                                                                     {"lds", "LDS"},
                                                                     {"wait", "Waits with no known source"},
                                                                     {"barrier", "Barriers"},
                                                                     {"nop", "No-ops"},
                                                                     {"end", "End of the wave"},
                                                                     {"message", "Messages"},
                                                                     {"other", "Other"},
                                                                     {"start", "Start of the wave"},
                                                                     {"fetch", "After branches"},
                                                                     {"gap", "Between instructions"}};
    const auto found = labels.find(name);
    return std::string(found == labels.end() ? name : found->second);
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

std::string source_of(const Instruction& instruction) {
    return fmt::format("{} at {}:{}", instruction.mnemonic(), base_name(instruction.file), *instruction.line);
}

/// A backward branch may also just lead to a shared exit. It closes a loop if executed code leads back to it.
bool closes_loop(const std::vector<Instruction>& code, std::size_t branch) {
    const bool never_taken = branch + 1 < code.size() && !code[branch + 1].is_target &&
                             code[branch + 1].hits == code[branch].hits && code[branch].mnemonic() != "s_branch";
    if (never_taken) {
        return false;
    }
    const std::size_t head = *code[branch].target;
    std::vector<bool> reached(branch - head + 1);
    reached[0] = true;
    for (std::size_t at = head; at < branch; ++at) {
        const Instruction& instruction = code[at];
        if (!reached[at - head]) {
            continue;
        }
        if (instruction.target > at && *instruction.target <= branch && instruction.hits > 0) {
            reached[*instruction.target - head] = true;
        }
        const bool falls_through = instruction.kind != "end" && instruction.mnemonic() != "s_branch";
        if (falls_through && (instruction.hits > 0 || instruction.kind == "other" || instruction.kind == "barrier")) {
            reached[at + 1 - head] = true; // some of those kinds run without a token
        }
    }
    return reached.back();
}

} // namespace

Summaries::Summaries()
    : tree_("tree", {{"launch", Type::int64},
                     {"node", Type::text},
                     {"parent", Type::text},
                     {"label", Type::text},
                     {"value", Type::real},
                     {"unit", Type::text},
                     {"basis", Type::text},
                     {"detail", Type::text}}),
      loops_("loops", {{"launch", Type::int64},
                       {"first", Type::int32, "id"},
                       {"last", Type::int32, "id"},
                       {"address", Type::int64, "address"},
                       {"file", Type::text},
                       {"line", Type::int64, "id"},
                       {"instructions", Type::int64},
                       {"trips", Type::int64, "", "measured"},
                       {"trips_per_wave", Type::real, "", "derived"},
                       {"cycles_per_trip", Type::real, "cycle", "derived"},
                       {"share", Type::real, "share", "derived"}}),
      awaited_("awaited", {{"launch", Type::int64},
                           {"address", Type::int64, "address"},
                           {"text", Type::text},
                           {"file", Type::text},
                           {"line", Type::int64, "id"},
                           {"share", Type::real, "share", "derived"},
                           {"wait", Type::text},
                           {"wait_address", Type::int64, "address"},
                           {"head_start", Type::real, "cycle", "measured"}}),
      counters_("counters", {{"launch", Type::int64}}),
      resources_("resources", {{"launch", Type::int64},
                               {"resource", Type::text},
                               {"label", Type::text},
                               {"busy", Type::real, "share", "derived"}}) {
    resources_.describe("compare",
                        Json::object().set("by", Json::list({"resource"})).set("values", Json::list({"busy"})));
}

void Summaries::add(std::int64_t launch, const Profile& profile, const Busy& busy) {
    add_tree(launch, profile);
    add_loops(launch, profile);
    add_waits(launch, profile);
    add_counters(launch, profile, busy);
}

void Summaries::append_to(Context& context) {
    for (Rows* rows : {&tree_, &loops_, &awaited_, &counters_, &resources_}) {
        context.append(*rows);
    }
}

void Summaries::add_tree(std::int64_t launch, const Profile& profile) {
    if (profile.cycles() == 0) {
        return;
    }
    using Entry = std::pair<std::string_view, Account>;
    const auto largest_first = [](std::vector<Entry> entries) {
        std::stable_sort(entries.begin(), entries.end(),
                         [](const Entry& a, const Entry& b) { return a.second.cycles > b.second.cycles; });
        return entries;
    };
    std::vector<Entry> states;
    for (const auto& [state, accounts] : profile.ledger()) {
        states.emplace_back(state, profile.account(state));
    }
    tree_.add(launch, "wave_cycles", absent, "Cycles of the traced waves", 1.0, "share", "measured");
    for (const auto& [state, total] : largest_first(states)) {
        const std::string label =
            state == "executing" && !profile.has_stalls() ? "Executing or stalled" : label_of(state);
        tree_.add(launch, state, "wave_cycles", label, total.cycles / profile.cycles(), "share", "measured");
        const auto& accounts = profile.ledger().at(state);
        for (const auto& [kind, account] : largest_first({accounts.begin(), accounts.end()})) {
            const Instruction* top = account.heaviest;
            const bool charged = state == "waiting" && top != nullptr && top->waited_for > 0;
            const char* charged_basis = profile.waits_are_assumed() ? "assumed" : "derived";
            const std::string detail =
                top == nullptr ? "" : "most: " + (top->line && !top->vague ? source_of(*top) : top->describe());
            tree_.add(launch, fmt::format("{}.{}", state, to_lower(kind)), state, label_of(kind),
                      account.cycles / profile.cycles(), "share", charged ? charged_basis : "measured",
                      unless_empty(detail));
        }
    }
}

void Summaries::add_loops(std::int64_t launch, const Profile& profile) {
    const std::vector<Instruction>& code = profile.instructions();
    std::vector<double> before{0};
    for (const Instruction& instruction : code) {
        before.push_back(before.back() + instruction.cycles());
    }
    for (std::size_t at = 0; at < code.size(); ++at) {
        const Instruction& branch = code[at];
        if (branch.kind != "branch" || branch.hits == 0 || !branch.target || *branch.target > at ||
            !closes_loop(code, at)) {
            continue;
        }
        const Instruction& head = code[*branch.target];
        const double cycles = profile.cycles() == 0 ? absent_number : before[at + 1] - before[*branch.target];
        loops_.add(launch, head.id, branch.id, head.address, unless_empty(branch.file), branch.line,
                   at + 1 - *branch.target, branch.hits, branch.hits / profile.waves(), cycles / branch.hits,
                   cycles / profile.cycles());
    }
}

void Summaries::add_waits(std::int64_t launch, const Profile& profile) {
    for (const Instruction& own : profile.instructions()) {
        if (own.main_wait) {
            const Instruction& wait = profile.instructions()[*own.main_wait];
            awaited_.add(launch, own.address, own.text, unless_empty(own.file), own.line,
                         own.waited_for / profile.cycles(), wait.text, wait.address, own.head_start);
        }
    }
}

void Summaries::add_counters(std::int64_t launch, const Profile& profile, const Busy& busy) {
    const std::size_t row = counters_.size();
    const auto put = [&](const std::string& name, const char* unit, double value) {
        counters_.put(row, {name, Type::real, unit, "derived"}, value);
    };
    const auto put_cycles = [&](const std::string& name, double value, bool known = true) {
        put(name + "_cycles", "cycle", known && profile.cycles() != 0 ? value : absent_number);
    };
    double hits = 0;
    double memory_waits = 0;
    for (const Instruction& instruction : profile.instructions()) {
        hits += instruction.hits;
        memory_waits += instruction.kind == "wait" ? instruction.latency : 0;
    }
    const bool listed = !profile.instructions().empty();
    counters_[0].push(launch);
    put("waves", "", profile.waves());
    put("waves_per_simd", "", profile.waves_per_simd());
    put("instructions", "", listed ? hits : absent_number);
    put_cycles("wave", std::round(profile.cycles()));
    put_cycles("executing", profile.account("executing").cycles, listed && profile.has_stalls());
    put_cycles("stalled", profile.account("stalled").cycles, listed && profile.has_stalls());
    put_cycles("memory_wait", memory_waits, listed);
    put_cycles("barrier", profile.account("waiting", {"barrier"}).cycles, listed);
    put_cycles("idle", profile.account("idle").cycles, listed && profile.has_stalls());
    for (const auto& [name, label, value] : {std::tuple{"vector", "vector ALU", busy.vector},
                                             {"matrix", "matrix pipe", busy.matrix},
                                             {"scalar", "scalar ALU", busy.scalar},
                                             {"lds", "LDS", busy.lds},
                                             {"cache", "vector cache", busy.cache}}) {
        put(std::string("busy_") + name, "share", listed ? value : absent_number);
        if (value > 0) {
            resources_.add(launch, name, label, value);
        }
    }
}

} // namespace stallscope::explain
