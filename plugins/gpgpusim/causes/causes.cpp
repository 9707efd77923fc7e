// Tells `diagnose` what is wrong with each simulated launch. The per-line statistics say where work is wasted, and the
// launch's counters say what that costs. Either gives findings alone: without gains, or without lines.
#include "guilty_lines.hpp"

#include <stallscope/display.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>

namespace stallscope::gpgpusim {
namespace {

struct Suspect {
    std::string cause;
    std::string evidence;
    double speedup = absent_number;
    const GuiltyLine* line = nullptr;
};

std::string percent(double share) { return format_fixed(100 * share, 0) + "%"; }

std::string per_access(const GuiltyLine& line, std::string_view what) {
    return fmt::format("{} {} for each warp's access, where {} would do{}", format_number(line.made / line.events),
                       what, format_number(line.needed / line.events), line.exact ? "" : " at 4 bytes a thread");
}

class LaunchJudge {
public:
    LaunchJudge(const KernelModel& model, const Machine& machine) : model_(model), machine_(machine) {}

    std::vector<Suspect> from_lines(const KernelLines& lines) const {
        std::vector<Suspect> suspects;
        for (const char* cause : {"uncoalesced-access", "atomic-contention", "local-memory", "bank-conflicts",
                                  "divergence", "double-precision", "expensive-math"}) {
            const auto worst = std::find_if(lines.guilty.begin(), lines.guilty.end(),
                                            [&](const GuiltyLine& line) { return line.cause == cause; });
            if (auto suspect = worst == lines.guilty.end() ? std::nullopt : weigh(*worst, lines)) {
                suspect->cause = cause;
                suspect->line = &*worst;
                suspect->evidence += other_places(*worst, lines) + ".";
                suspects.push_back(std::move(*suspect));
            }
        }
        return suspects;
    }

    /// The counters do not say how wide an access is, so only what the widest would not explain is waste.
    std::vector<Suspect> from_counters() const {
        std::vector<Suspect> suspects;
        const double warp_accesses = model_.memory_threads / (warp_threads * model_.thread_share);
        const auto needed = [&](double bytes) {
            return std::max(warp_accesses * machine_.warp_parts,
                            model_.memory_threads * bytes / machine_.transaction_bytes);
        };
        if (warp_accesses > 0 && model_.transactions > 1.1 * needed(widest_access) + warp_accesses / 4) {
            const GuiltyLine all{"", "", 0, "", warp_accesses, model_.transactions, needed(word_bytes), false};
            suspects.push_back(transactions(per_access(all, "transactions"), all.waste() / all.made,
                                            all.needed * machine_.transaction_bytes));
            suspects.back().cause = "uncoalesced-access";
        }
        const double shared_accesses = model_.shared_threads / (warp_threads * model_.thread_share);
        if (shared_accesses > 0 && model_.conflict_cycles >= shared_accesses / 2) {
            suspects.push_back(conflicts(format_number(1 + (model_.conflict_cycles / shared_accesses)) +
                                         " passes for each shared access"));
        }
        if (is_divergent()) {
            suspects.push_back(divergence(""));
        }
        for (Suspect& suspect : suspects) {
            suspect.evidence += ".";
        }
        return suspects;
    }

    std::optional<Suspect> latency() const {
        const double accesses = model_.memory_threads / (model_.instructions * warp_threads * model_.thread_share);
        if (model_.scoreboard_share >= 0.5 && accesses >= 0.03 && model_.dram_share < 0.6) {
            return Suspect{"memory-latency",
                           fmt::format("In {} of scheduler slots every warp waits for a result, {} of instructions go "
                                       "to global memory, and DRAM is only {} busy.",
                                       percent(model_.scoreboard_share), percent(accesses),
                                       percent(model_.dram_share))};
        }
        return std::nullopt;
    }

    std::optional<Suspect> small_grid() const {
        if (model_.blocks < machine_.cores) {
            return Suspect{"small-grid",
                           fmt::format("The grid gives work to only {} of {} cores.", model_.blocks, machine_.cores)};
        }
        return std::nullopt;
    }

private:
    bool is_divergent() const { return model_.thread_share < 0.8; }

    /// Nothing if the cause is too small a part of the kernel to mention.
    std::optional<Suspect> weigh(const GuiltyLine& line, const KernelLines& lines) const {
        const double waste = lines.waste_of(line.cause);
        if (line.cause == "bank-conflicts") {
            return conflicts(per_access(line, "shared-memory passes"));
        }
        if (line.cause == "divergence") {
            const bool matters = is_absent(model_.thread_share) || is_divergent();
            return matters ? std::optional(divergence("Warps split " + format_number(line.made) + " times here"))
                           : std::nullopt;
        }
        if (line.cause == "double-precision" || line.cause == "expensive-math") {
            const char* what =
                line.cause == "double-precision" ? "FP64 instructions" : "Divisions and special functions";
            const Suspect suspect{"", fmt::format("{} take {} of the time that instructions spend in flight", what,
                                                  percent(waste / lines.latency))};
            return waste >= 0.4 * lines.latency && waste > 0 ? std::optional(suspect) : std::nullopt;
        }
        const double share = waste / lines.transactions;
        const std::string evidence = line.cause == "local-memory"
                                         ? percent(share) + " of memory transactions go to local memory"
                                         : per_access(line, "transactions");
        const double needed_bytes = (1 - share) * model_.transactions * lines.transaction_bytes;
        return share >= 0.1 ? std::optional(transactions(evidence, share, needed_bytes)) : std::nullopt;
    }

    std::string stalled(double cycles) const {
        const double share = cycles / (model_.cycles * machine_.cores);
        return share >= 0.005 ? "; load-store units stall on that for " + percent(share) + " of the time" : "";
    }

    Suspect transactions(const std::string& evidence, double wasted_share, double needed_bytes) const {
        const double cycles = model_.global_stall_cycles * wasted_share;
        return {"", evidence + stalled(cycles),
                speedup_of({.load_store_cycles = cycles, .needed_bytes = needed_bytes}, model_, machine_)};
    }

    Suspect conflicts(const std::string& evidence) const {
        return {"bank-conflicts", evidence + stalled(model_.conflict_cycles),
                speedup_of({.load_store_cycles = model_.conflict_cycles}, model_, machine_)};
    }

    Suspect divergence(std::string evidence) const {
        if (!is_absent(model_.thread_share)) {
            evidence +=
                fmt::format("{} average instruction has {} of 32 threads active", evidence.empty() ? "The" : "; the",
                            format_fixed(model_.thread_share * warp_threads, 1));
        }
        return {"divergence", evidence,
                speedup_of({.issue_slots = model_.instructions * (1 - model_.thread_share)}, model_, machine_)};
    }

    static std::string other_places(const GuiltyLine& worst, const KernelLines& lines) {
        constexpr std::size_t most_named = 4;
        std::vector<std::string> others;
        for (const GuiltyLine& line : lines.guilty) {
            if (line.cause == worst.cause && &line != &worst && line.waste() >= worst.waste() / 10 &&
                others.size() < most_named) {
                others.push_back(fmt::format("{}:{}", base_name(line.file), line.line));
            }
        }
        return (worst.inlined_at.empty() ? "" : ". Inlined at " + worst.inlined_at) +
               (others.empty() ? "" : ". Also at " + join(others, ", "));
    }

    const KernelModel& model_;
    const Machine& machine_;
};

void add_quantities(Rows& rows, const KernelModel& model, const Machine& machine) {
    const std::size_t row = rows.size();
    const double core_cycles = model.cycles > 0 ? model.cycles * machine.cores : absent_number;
    rows.put(row, {"launch", Type::int64}, model.launch);
    for (const auto& [name, value] : std::initializer_list<std::pair<const char*, double>>{
             {"duration_ns", model.duration_ns},
             {"cycles", model.cycles},
             {"multiprocessors", machine.cores},
             {"instructions", model.instructions},
             {"stall_issue", model.instructions},
             {"stall_other", model.slots - model.instructions}, // the simulator does not say why each warp waits

             {"busy_issue", model.instructions / (core_cycles * machine.schedulers)},
             {"busy_load_store", model.load_store_cycles() / core_cycles},
             {"busy_dram", model.dram_share},
             {"dram_read_bytes", model.dram_reads * machine.dram_request_bytes},
             {"dram_write_bytes", model.dram_writes * machine.dram_request_bytes}}) {
        rows.put(row, {name}, value);
    }
}

/// Without the PTX, lines have no kernel. They still belong to the only kernel whose counters show their cause.
void lend_lines(std::vector<std::vector<Suspect>>& suspects, const std::vector<KernelModel>& models,
                const KernelLines& unowned) {
    TextMap<TextMap<bool>> kernels_by_cause;
    for (std::size_t at = 0; at < models.size(); ++at) {
        for (const Suspect& suspect : suspects[at]) {
            kernels_by_cause[suspect.cause][models[at].kernel] = true;
        }
    }
    for (std::vector<Suspect>& of_launch : suspects) {
        for (Suspect& suspect : of_launch) {
            for (const GuiltyLine& line : unowned.guilty) {
                if (suspect.line == nullptr && line.cause == suspect.cause &&
                    kernels_by_cause[line.cause].size() == 1) {
                    suspect.line = &line;
                }
            }
        }
    }
}

std::vector<Suspect> suspects_of(const KernelModel& model, const Machine& machine, const KernelLines* lines) {
    const LaunchJudge judge(model, machine);
    std::vector<Suspect> suspects = lines != nullptr ? judge.from_lines(*lines) : std::vector<Suspect>();
    // Lines clear a kernel of uncoalesced access and conflicts. Idle threads need no branch, and may lie in a callee.
    for (Suspect& suspect : judge.from_counters()) {
        const auto same = [&](const Suspect& other) { return other.cause == suspect.cause; };
        if (lines == nullptr ||
            (suspect.cause == "divergence" && std::none_of(suspects.begin(), suspects.end(), same))) {
            suspects.push_back(std::move(suspect));
        }
    }
    if (const auto waiting = judge.latency(); waiting && suspects.empty()) {
        suspects.push_back(*waiting);
    }
    if (const auto idle = judge.small_grid()) {
        suspects.push_back(*idle);
    }
    return suspects;
}

class Causes : public Analyzer {
public:
    static Spec spec() {
        return {.name = "gpgpusim-causes",
                .help = "Finds wasted work in simulated kernels, for diagnose",
                .needs = {"launches", "counters", "ptx_lines", "simulator_options"},
                .makes = {"suspects", "quantities"}};
    }

    void analyze(Context& context) override {
        const Machine machine(context.table("simulator_options"));
        const std::vector<KernelModel> models = kernel_models(context);
        std::map<std::string, KernelLines> lines = judge_lines(context.table("ptx_lines"), machine);
        std::vector<std::vector<Suspect>> suspects;
        Rows quantities("quantities");
        for (const KernelModel& model : models) {
            const auto own = lines.find(model.kernel);
            suspects.push_back(suspects_of(model, machine, own != lines.end() ? &own->second : nullptr));
            if (!is_absent(model.instructions)) {
                add_quantities(quantities, model, machine);
            }
        }
        lend_lines(suspects, models, lines[""]);
        Rows rows("suspects", {{"launch", Type::int64},
                               {"cause", Type::text},
                               {"speedup"},
                               {"evidence", Type::text},
                               {"file", Type::text},
                               {"line", Type::int64}});
        for (std::size_t at = 0; at < models.size(); ++at) {
            for (const Suspect& suspect : suspects[at]) {
                const GuiltyLine* line = suspect.line;
                rows.add(models[at].launch, suspect.cause, suspect.speedup, suspect.evidence,
                         line != nullptr ? std::optional(line->file) : absent,
                         line != nullptr ? std::optional(line->line) : absent);
            }
        }
        context.append(rows);
        if (quantities.size() != 0) {
            context.append(quantities);
        }
    }
};

} // namespace
} // namespace stallscope::gpgpusim

STALLSCOPE_PLUGINS(stallscope::gpgpusim::Causes)
