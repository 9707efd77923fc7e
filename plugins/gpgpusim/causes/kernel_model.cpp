#include "kernel_model.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::gpgpusim {
namespace {

/// Looks each counter up once, however many launches there are.
class LaunchFigures {
public:
    explicit LaunchFigures(const Table& table) {
        for (const Column& column : table.columns()) {
            columns_.emplace(column.name(), column);
        }
    }
    double at(std::size_t row, std::string_view name) const {
        const auto found = columns_.find(name);
        return found == columns_.end() ? absent_number : found->second.number(row);
    }

private:
    TextMap<Column> columns_;
};

double or_zero(double value) { return is_absent(value) ? 0 : value; }

void read_counters(KernelModel& model, const LaunchFigures& counters, std::size_t row) {
    const auto counter = [&](std::string_view name) { return counters.at(row, name); };
    double threads = 0;
    model.instructions = 0;
    for (int active = 1; active <= warp_threads; ++active) {
        const double issues = counter("W" + std::to_string(active));
        model.instructions += issues;
        threads += issues * active;
    }
    model.partial_instructions = model.instructions - counter("W32");
    model.thread_share = threads / (model.instructions * warp_threads);
    model.scoreboard_slots = counter("W0_Scoreboard");
    model.idle_slots = counter("W0_Idle");
    // Where the L1 is off, every transaction is a request to memory.
    model.transactions = std::max(counter("gpgpu_n_mem_read_global") + counter("gpgpu_n_mem_write_global"),
                                  counter("L1D_total_cache_accesses"));
    model.memory_threads = counter("gpgpu_n_load_insn") + counter("gpgpu_n_store_insn");
    model.shared_threads = counter("gpgpu_n_shmem_insn");
    model.conflict_cycles = counter("gpgpu_stall_shd_mem[s_mem][bk_conf]");
    model.stall_cycles = counter("gpgpu_n_stall_shd_mem");
    model.dram_share = counter("DRAM.bw_util");
    model.dram_reads = counter("DRAM.n_rd") + or_zero(counter("DRAM.n_rd_L2_A"));
    model.dram_writes = counter("DRAM.n_write") + or_zero(counter("DRAM.n_wr_bk"));
}

} // namespace

Machine::Machine(const Table& options, std::int64_t run) {
    const Column runs = options["run"];
    const Column names = options["name"];
    const Column values = options["value"];
    const auto option = [&](std::string_view name) {
        for (std::size_t row = 0; row < options.rows(); ++row) {
            if (names.text(row) == name && runs.integer(row).value_or(0) == run) {
                return parse_number(split(values.text(row), ':').front()).value_or(absent_number);
            }
        }
        return absent_number;
    };
    cores = option("gpgpu_n_clusters") * option("gpgpu_n_cores_per_cluster");
    schedulers = option("gpgpu_num_sched_per_core");
    launch_latency = or_zero(option("gpgpu_kernel_launch_latency"));
    warp_parts = std::fmax(1, option("gpgpu_shmem_warp_parts"));
    dram_request_bytes =
        option("gpgpu_dram_buswidth") * option("gpgpu_dram_burst_length") * option("gpgpu_n_mem_per_ctrlr");
    // Up to Kepler a transaction is a cache line, unless it goes past the L1; later it is a sector.
    if (const double arch = option("gpgpu_coalesce_arch"); !is_absent(arch)) {
        const bool sectors = arch >= 40 || (arch >= 20 && option("gpgpu_gmem_skip_L1D") == 1);
        transaction_bytes = sectors ? sector_bytes : cache_line_bytes;
    }
}

double KernelModel::load_store_cycles() const {
    return stall_cycles + ((memory_threads + shared_threads) / (warp_threads * thread_share));
}

std::vector<KernelModel> kernel_models(const Context& context) {
    const Table launches = context.table("launches");
    const Column kernel = launches["kernel"];
    const LaunchFigures shape(launches);
    const LaunchFigures counters(context.table("counters"));
    std::vector<KernelModel> models(launches.rows());
    for (std::size_t row = 0; row < models.size(); ++row) {
        KernelModel& model = models[row];
        model = {static_cast<std::int64_t>(shape.at(row, "launch")),
                 kernel.string(row),
                 shape.at(row, "duration_ns"),
                 shape.at(row, "cycles"),
                 shape.at(row, "blocks"),
                 shape.at(row, "block_threads"),
                 launches["run"].integer(row).value_or(0)};
        if (counters.at(row, "gpu_tot_sim_insn") == counters.at(row, "gpu_sim_insn")) {
            read_counters(model, counters, row);
        }
    }
    return models;
}

} // namespace stallscope::gpgpusim
