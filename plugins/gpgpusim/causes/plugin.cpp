// States each simulated launch in the neutral terms of docs/evidence.md. The per-line statistics say where work is
// wasted, and the launch's counters say what that costs. Either gives findings alone: without gains, or without lines.
#include "code.hpp"
#include "strays.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::gpgpusim {
namespace {

using Figures = std::initializer_list<std::pair<const char*, double>>;

/// The first figure stated for a name stays.
void state(Rows& quantities, Figures figures) {
    const std::size_t row = quantities[0].size() - 1;
    for (const auto& [name, value] : figures) {
        if (std::isfinite(value) && quantities.column({name}).size() <= row) {
            quantities.put(row, {name}, value);
        }
    }
}

void state_lines(Rows& quantities, const KernelCode& code, const KernelModel& model, const Machine& machine) {
    const double part = is_absent(model.instructions) ? 1 : model.instructions / code.instructions;
    const double all_transactions = code.transactions + code.atomic_transactions + code.local_transactions;
    // The counters have the launch's own number of transactions; the lines divide it.
    const double bytes_each = machine.transaction_bytes * model.transactions / all_transactions;
    state(quantities, {{"instructions", part * code.instructions},
                       {"global_loads", part * code.loads},
                       {"global_stores", part * code.stores},
                       {"global_atomics", part * code.atomics},
                       {"global_atomic_passes", part * code.atomic_transactions},
                       {"local_accesses", part * code.local_accesses},
                       {"shared_accesses", part * code.shared_accesses},
                       {"shared_passes", part * code.passes},
                       {"fp64_instructions", part * code.fp64},
                       {"special_instructions", part * code.special},
                       {"load_bytes", bytes_each * code.load_transactions},
                       {"store_bytes", bytes_each * (code.transactions - code.load_transactions)},
                       {"local_share", code.local_transactions / all_transactions},
                       {"global_efficiency", code.transactions > 0 ? code.needed_transactions / code.transactions : 1},
                       {"shared_efficiency", code.passes > 0 ? code.needed_passes / code.passes : 1}});
}

/// The counters do not say how wide an access is, so only what the widest would not explain shows waste.
double counted_efficiency(const KernelModel& model, const Machine& machine) {
    const double accesses = model.memory_threads / (warp_threads * model.thread_share);
    const auto needed = [&](double bytes) {
        return std::max(accesses * machine.warp_parts, model.memory_threads * bytes / machine.transaction_bytes);
    };
    const bool is_wasteful = model.transactions > (1.1 * needed(widest_access)) + (accesses / 4);
    return is_wasteful ? needed(word_bytes) / model.transactions : absent_number;
}

void state_counters(Rows& quantities, const KernelModel& model, const Machine& machine) {
    const double core_cycles = model.cycles * machine.cores;
    const double shared_accesses = model.shared_threads / (warp_threads * model.thread_share);
    const double shared_cycles = shared_accesses + model.conflict_cycles;
    const double active_share = (1 - (machine.launch_latency / model.cycles)) * model.blocks / machine.cores /
                                std::ceil(model.blocks / machine.cores);
    // The simulator has no warp's states, so a working core's cycles stand in: it issues, its load-store unit stalls,
    // or else it waits. A result that is not ready is taken to be a load's if the kernel has many.
    const double issuing = model.instructions / machine.schedulers;
    const double working = core_cycles * std::fmin(active_share, 1);
    const double waiting = std::max(working - issuing - model.stall_cycles, 0.0);
    const double for_results = waiting * model.scoreboard_slots / (model.scoreboard_slots + model.idle_slots);
    const bool loads_much = model.memory_threads >= 0.03 * model.instructions * warp_threads * model.thread_share;
    state(quantities, {{"duration_ns", model.duration_ns},
                       {"cycles", model.cycles},
                       {"launch_latency", machine.launch_latency},
                       {"warp_threads", warp_threads},
                       {"multiprocessors", machine.cores},
                       {"schedulers", machine.schedulers},
                       {"blocks", model.blocks},
                       {"block_threads", model.block_threads},
                       {"active_share", active_share},
                       {"instructions", model.instructions},
                       {"thread_share", model.thread_share},
                       {"shared_accesses", shared_accesses},
                       {"global_efficiency", counted_efficiency(model, machine)},
                       {"shared_efficiency", shared_accesses / shared_cycles},
                       {"global_bytes", model.transactions * machine.transaction_bytes},
                       {"dram_read_bytes", model.dram_reads * machine.dram_request_bytes},
                       {"dram_write_bytes", model.dram_writes * machine.dram_request_bytes},
                       {"stall_issue", issuing},
                       {loads_much ? "stall_memory" : "stall_dependency", for_results},
                       {"stall_memory_queue", model.stall_cycles - model.conflict_cycles},
                       {"stall_shared_queue", model.conflict_cycles},
                       {"stall_other", waiting - for_results},
                       {"busy_issue", model.instructions / (core_cycles * machine.schedulers)},
                       {"busy_l1", model.load_store_cycles() / core_cycles},
                       {"busy_shared", shared_cycles / core_cycles},
                       {"busy_dram", model.dram_share}});
}

class Causes : public Analyzer {
public:
    static Spec spec() {
        return {.name = "gpgpusim-causes",
                .help = "States a simulation's counters and per-line statistics in the terms that diagnose reads",
                .needs = {"launches", "counters", "ptx_lines", "simulator_options"},
                .makes = {"quantities", "code", "blame"}};
    }

    void analyze(Context& context) override {
        std::map<std::int64_t, Machine> machines;
        const auto machine_of = [&](std::int64_t run) -> const Machine& {
            return machines.try_emplace(run, context.table("simulator_options"), run).first->second;
        };
        const std::map<std::string, KernelCode> codes = add_code(context, machine_of(0));
        Rows quantities("quantities", {{"launch", Type::int64}});
        Rows keys("launches", {{"code", Type::int64}});
        const std::vector<KernelModel> models = kernel_models(context);
        blame_stray_lines(context, models, codes, machine_of(0));
        for (const KernelModel& model : models) {
            const auto code = codes.find(model.kernel);
            keys.add(code != codes.end() ? std::optional(code->second.code) : absent);
            if (code == codes.end() && is_absent(model.instructions)) {
                continue;
            }
            quantities[0].push(model.launch);
            if (code != codes.end()) {
                state_lines(quantities, code->second, model, machine_of(model.run));
            }
            state_counters(quantities, model, machine_of(model.run));
        }
        if (!codes.empty()) {
            context.set_columns(keys);
        }
        if (quantities.size() != 0) {
            context.append(quantities.describe("machine", "gpgpusim"));
        }
    }
};

} // namespace
} // namespace stallscope::gpgpusim

STALLSCOPE_PLUGINS(stallscope::gpgpusim::Causes)
