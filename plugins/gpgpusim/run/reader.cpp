// Reads a GPGPU-Sim or Accel-Sim run: a folder, or any one of its three files. docs/gpgpusim.md lists the tables.
#include "counters.hpp"
#include "line_tables.hpp"
#include "log_tables.hpp"
#include "plots.hpp"

#include <stallscope/display.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/trust.hpp>
#include <stallscope/unread.hpp>

namespace stallscope::gpgpusim {
namespace {

struct Run {
    RunFiles files;
    Definitions definitions{};
    std::optional<Log> log{};
    LineStatistics statistics{};
    StandardOutput output{};
};

void add_options(Context& context, const StandardOutput& output) {
    Rows options("simulator_options",
                 {{"input", Type::text}, {"name", Type::text}, {"value", Type::text}, {"run", Type::int64, "id"}});
    for (std::size_t run = 0; run < output.runs.size(); ++run) {
        for (const auto& [name, value] : output.runs[run].options) {
            options.add(absent, name, value, run);
        }
    }
    if (options.size() == 0) {
        return;
    }
    context.append(options);
    context.show(View("table", "simulator-options", "simulator_options", "Simulator options")
                     .per_input()
                     .set("section", "Configuration")
                     .set("order", 200)
                     .list("columns", {"name", "value", "run"}));
}

std::string device_of(const Simulation& run) {
    const double cores = run.option("gpgpu_n_clusters") * run.option("gpgpu_n_cores_per_cluster");
    const double megahertz = run.option("gpgpu_clock_domains");
    if (is_absent(cores + megahertz)) {
        return run.simulator;
    }
    return run.simulator + ", " + format_number(cores) + " cores at " + format_number(megahertz) + " MHz";
}

std::optional<std::string> arch_of(const Simulation& run) {
    const double version =
        (10 * run.option("gpgpu_compute_capability_major")) + run.option("gpgpu_compute_capability_minor");
    return version > 0 ? std::optional("sm_" + format_number(version)) : std::nullopt;
}

Rows launch_rows() {
    Rows rows("launches", {{"launch", Type::int64},
                           {"kernel", Type::text},
                           {"device", Type::text},
                           {"arch", Type::text},
                           {"duration_ns", Type::real, "ns", "derived"},
                           {"cycles", Type::real, "", "measured"},
                           {"blocks"},
                           {"block_threads"},
                           {"registers"},
                           {"shared_bytes", Type::real, "byte"},
                           {"blocks_per_core"},
                           {"run", Type::int64, "id"}});
    rows.describe("simulated", true);
    return rows;
}

Launches add_printed_launches(Context& context, const StandardOutput& output) {
    Launches launches;
    Rows rows = launch_rows();
    for (const Block& block : output.blocks) {
        launches.push_back({block.kernel, shown_name(context, block.kernel)});
        const double cycles = output.figure(block, "gpu_sim_cycle");
        const Shape& shape = block.shape;
        const Simulation& run = output.runs[block.run];
        const double megahertz = run.option("gpgpu_clock_domains");
        rows.add(launches.size() - 1, launches.back().kernel, device_of(run), arch_of(run),
                 megahertz > 0 ? cycles * 1000 / megahertz : absent_number, cycles, shape.blocks, shape.block_threads,
                 shape.registers, shape.shared_bytes, shape.blocks_per_core, block.run);
        if (block.unfinished) {
            rows.put(launches.size() - 1, {"unfinished", Type::int8}, 1);
        }
    }
    context.append(rows);
    add_counters(context, output);
    return launches;
}

/// Without the standard output, each kernel that has per-line statistics counts as a launch, or else the whole run.
Launches add_implied_launches(Context& context, const Run& run) {
    std::map<std::string, std::vector<double>> totals = totals_by_kernel(run.statistics);
    if (totals.size() > 1) {
        totals.erase("");
    } else if (totals.empty() && run.log) {
        totals[""] = {};
    }
    const bool timed = totals.size() == 1 && run.log && run.log->time.size() != 0;
    Launches launches;
    Rows rows = launch_rows();
    Rows counters("counters", {{"launch", Type::int64}});
    for (const auto& [symbol, sums] : totals) {
        const std::size_t launch = launches.size();
        launches.push_back({symbol, symbol.empty() ? std::string(whole_run) : shown_name(context, symbol)});
        rows.add(launch, launches.back().kernel, device_of(run.output.runs.back()), arch_of(run.output.runs.back()),
                 absent, timed ? run.log->time.cycles().back() : absent_number);
        if (!run.files.standard_output.empty()) {
            rows.put(launch, {"unfinished", Type::int8}, 1);
        }
        counters.put(launch, {"launch", Type::int64}, launch);
        for (std::size_t column = 0; column < sums.size(); ++column) {
            counters.put(launch, {run.statistics.columns[column]}, sums[column]);
        }
    }
    if (timed) {
        put_log_totals(counters, *run.log);
    }
    context.append(rows);
    context.append(counters);
    return launches;
}

/// CFLog names no file, so its lines can be placed only in a program of one PTX file.
std::optional<Ptx> ptx_of_cflog(Context& context, const LineStatistics& statistics) {
    if (!statistics.modules.empty()) {
        return statistics.modules.size() == 1 ? statistics.modules.begin()->second.ptx : std::nullopt;
    }
    const std::vector<std::string> given = context.option("ptx").strings();
    return given.size() == 1 && !is_folder(given[0]) ? std::optional(read_ptx(context, given[0])) : std::nullopt;
}

void note_missing_files(Context& context, const RunFiles& files) {
    if (files.log.empty()) {
        context.note(files.folder, "no visualizer log, so no plots; simulate with -visualizer_enabled 1");
    }
    if (files.statistics.empty()) {
        context.note(files.folder, "no gpgpu_inst_stats.txt, so no lines; simulate with -enable_ptx_file_line_stats 1");
    }
    if (files.standard_output.empty()) {
        context.note(files.folder, "the simulator's standard output is not here, so kernels have no cycles and "
                                   "findings no gains; save it in this folder");
    }
}

Run load_run(Context& context, const std::string& path) {
    Run run{find_run_files(context, path)};
    const RunFiles& files = run.files;
    if (is_folder(path)) {
        note_missing_files(context, files);
    }
    if (!files.standard_output.empty()) {
        run.output = read_standard_output(context, files.standard_output);
        if (run.output.blocks.empty()) {
            distrust(context, files.standard_output, "no kernel has finished: there is no block of figures");
        }
    }
    if (!files.statistics.empty()) {
        run.statistics = read_line_statistics(context, files.statistics);
        attach_ptx(context, files, run.statistics);
    }
    if (!files.log.empty()) {
        run.definitions = load_definitions(context, context.option("variables").string());
        try {
            run.log = read_log(context, files.log, run.definitions);
        } catch (const InputError& error) {
            if (files.standard_output.empty() && files.statistics.empty()) {
                throw;
            }
            context.error(error.place(), error.what());
        }
    }
    return run;
}

class RunReader : public Reader {
public:
    static Spec spec() {
        return {.name = "gpgpusim",
                .help =
                    "GPGPU-Sim and Accel-Sim: a run's folder, visualizer log, per-line statistics or standard output",
                .options = {{"ptx", "path[]", "PTX files, or folders of them"},
                            {"source", "path[]", "CUDA source files, or folders of them"},
                            {"variables", "path", "AerialVision's variables.txt"},
                            {"plot", "text[]", "VARIABLE[:line|heatmap|sum|stacked|scatter][:dydx], or all"},
                            {"bookmarks", "path", "AerialVision's bookmarks.txt"},
                            {"points", "integer", "The most points in time of a plot; 0 for every sample", 512},
                            {"demangle", "bool", "Show kernels under their C++ names", false}},
                .makes = {"launches", "counters", "printed_counters", "unit_counters", "simulator_options", "ptx_lines",
                          "source_lines", "variables", "variable_rows", "series", "segments", "cflog", "plots"},
                .pipeline = "gpgpusim"};
    }

    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            return is_run_folder(probe.path) ? Match::certain : Match::unknown;
        }
        switch (kind_of_text(probe.text)) {
        case FileKind::unknown: return Match::unknown;
        case FileKind::ptx:
            return unread("PTX holds no figures; give a simulator run's folder or its gpgpu_inst_stats.txt, and this "
                          "file with --ptx");
        default: return Match::certain;
        }
    }

    explicit RunReader(Context& context) {
        if (context.option("points").integer() < 0) {
            throw InputError("--points cannot be negative");
        }
        for (const std::string& text : context.option("plot").strings()) {
            parse_plot(text);
        }
    }

    void read(Context& context, const std::string& path) override {
        const Run run = load_run(context, path);
        const Launches launches =
            run.output.blocks.empty() ? add_implied_launches(context, run) : add_printed_launches(context, run.output);
        add_options(context, run.output);
        if (!run.statistics.modules.empty()) {
            add_line_tables(context, run.files, run.statistics, launches);
        }
        if (run.log) {
            const std::optional<Ptx> ptx = ptx_of_cflog(context, run.statistics);
            add_log_tables(context, *run.log, run.output, ptx ? &*ptx : nullptr);
            add_plots(context, *run.log, run.definitions, ptx ? &*ptx : nullptr, plot_requests(context));
        } else if (context.option("plot").size() != 0 || context.option("bookmarks")) {
            context.warn(path, "nothing is plotted: this input has no visualizer log");
        }
    }
};

} // namespace
} // namespace stallscope::gpgpusim

STALLSCOPE_PLUGINS(stallscope::gpgpusim::RunReader)
