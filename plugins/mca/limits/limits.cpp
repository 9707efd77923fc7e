// Says what sets the pace of each llvm-mca region, and hands that to `diagnose`.
#include "verdict.hpp"

#include <stallscope/launch_rows.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/view_data.hpp>

namespace stallscope::mca {
namespace {

/// A table whose rows belong to launches.
class ByLaunch {
public:
    explicit ByLaunch(const Table& table) : table_(table), rows_(table) {}
    RowList rows(std::int64_t launch) const { return rows_.all(launch); }
    Column operator[](std::string_view name) const { return table_[name]; }

private:
    Table table_;
    LaunchRows rows_;
};

class LoopReader {
public:
    explicit LoopReader(const Context& context)
        : regions_(context.table("regions")), launches_(context.table("launches")),
          counters_(context.table("counters")), instructions_(context.table("region_instructions")),
          pressure_(context.table("pressure")), instruction_pressure_(context.table("instruction_pressure")),
          stages_(context.table("instruction_stages")) {}

    /// Nothing where llvm-mca's summary or resource pressure is switched off.
    std::optional<Loop> read(std::size_t row, std::int64_t launch) {
        const double iterations = regions_["iterations"].number(row);
        Loop loop;
        loop.cycles = regions_["cycles_per_iteration"].number(row);
        loop.uops = regions_["uops"].number(row) / iterations;
        loop.width = regions_["dispatch_width"].number(row);
        if (!std::isfinite(loop.cycles + loop.dispatch()) || loop.cycles <= 0 || iterations <= 0 ||
            pressure_.rows(launch).empty() || instructions_.rows(launch).empty()) {
            return std::nullopt;
        }
        const double slowest = read_code(loop, launch);
        read_pressure(loop, launch);
        read_queues(loop, row, iterations);
        const std::vector<Entry> timeline = timeline_of(launch);
        loop.chains = find_chains(loop.code, timeline, launches_["arch"].text(row), 1.05 * loop.cycles);
        double first_iteration = slowest;
        for (const Entry& entry : std::span(timeline).first(std::min(timeline.size(), loop.code.size()))) {
            first_iteration = std::fmax(first_iteration, entry.executed);
        }
        loop.fill = std::min((first_iteration + 3) / iterations, loop.cycles / 3);
        return loop;
    }

    ByLaunch& instructions() { return instructions_; }

private:
    /// Returns the greatest latency.
    double read_code(Loop& loop, std::int64_t launch) {
        double slowest = 0;
        for (const std::size_t row : instructions_.rows(launch)) {
            const double latency = instructions_["latency"].number(row);
            loop.code.push_back({instructions_["text"].text(row), instructions_["may_load"].number(row) == 1,
                                 instructions_["may_store"].number(row) == 1});
            loop.instruction_uops.push_back(instructions_["uops"].number(row));
            loop.critical.push_back(instructions_["critical"].number(row) == 1 ? latency : 0);
            if (loop.unmodelled.empty() && instructions_["unmodelled"].number(row) == 1) {
                loop.unmodelled = loop.code.back().text;
            }
            slowest = std::fmax(slowest, latency);
        }
        return slowest;
    }

    /// Resources within a tenth of the busiest share its work, and count with it.
    void read_pressure(Loop& loop, std::int64_t launch) {
        const Column total = pressure_["pressure"];
        for (const std::size_t row : pressure_.rows(launch)) {
            loop.busiest_pressure = std::fmax(loop.busiest_pressure, total.number(row));
        }
        for (const std::size_t row : pressure_.rows(launch)) {
            if (total.number(row) >= 0.9 * loop.busiest_pressure) {
                loop.busiest.push_back(pressure_["resource"].text(row));
            } else {
                loop.next_pressure = std::fmax(loop.next_pressure, total.number(row));
            }
        }
        loop.on_busiest.resize(loop.code.size());
        for (const std::size_t row : instruction_pressure_.rows(launch)) {
            const std::string_view resource = instruction_pressure_["resource"].text(row);
            if (std::find(loop.busiest.begin(), loop.busiest.end(), resource) != loop.busiest.end()) {
                loop.on_busiest.at(instruction_pressure_["instruction"].integer(row).value_or(0)) +=
                    instruction_pressure_["pressure"].number(row) / static_cast<double>(loop.busiest.size());
            }
        }
    }

    /// A full scheduler or reorder buffer is left out: it only shows that results are late.
    void read_queues(Loop& loop, std::size_t row, double iterations) const {
        for (const auto& [counter, name] : {std::pair{"dispatch_stall.LQ", "load queue"},
                                            {"dispatch_stall.SQ", "store queue"},
                                            {"dispatch_stall.RAT", "register file"}}) {
            if (const double stalls = counters_[counter].number(row) / iterations; stalls > loop.queue_stalls) {
                loop.queue_stalls = stalls;
                loop.full_queue = name;
            }
        }
    }

    std::vector<Entry> timeline_of(std::int64_t launch) {
        const std::array stage{stages_["dispatched"], stages_["ready"], stages_["issued"], stages_["executed"]};
        std::vector<Entry> timeline;
        for (const std::size_t row : stages_.rows(launch)) {
            timeline.push_back(
                {stage[0].number(row), stage[1].number(row), stage[2].number(row), stage[3].number(row)});
        }
        return timeline;
    }

    Table regions_;
    Table launches_;
    Table counters_;
    ByLaunch instructions_;
    ByLaunch pressure_;
    ByLaunch instruction_pressure_;
    ByLaunch stages_;
};

class Limits : public Analyzer {
public:
    static Spec spec() {
        return {.name = "mca-limits",
                .help = "Whether a port, a dependency chain or the dispatch width sets each region's pace",
                .needs = {"launches", "regions", "region_instructions", "pressure", "instruction_pressure",
                          "instruction_stages"},
                .makes = {"suspects"}};
    }

    void analyze(Context& context) override {
        const Column launches = context.table("regions")["launch"];
        if (launches.size() == 0) {
            return;
        }
        LoopReader reader(context);
        Rows limits("regions", {{"limit", Type::text}, {"speedup", Type::real, "x", "derived"}});
        Rows parts("region_instructions", {{"limiting", Type::real, "", "derived"}});
        parts[0].resize(context.table("region_instructions").rows());
        for (std::size_t row = 0; row < launches.size(); ++row) {
            const std::int64_t launch = launches.integer(row).value_or(-1);
            const std::optional<Loop> loop = reader.read(row, launch);
            if (!loop) {
                limits.add();
                context.note("", "no findings without llvm-mca's summary and resource pressure views");
                continue;
            }
            const Verdict verdict = verdict_of(*loop);
            limits.add(verdict.limit, verdict.speedup);
            add_suspect(launch, verdict, reader.instructions(), parts[0].cells<double>());
        }
        context.set_columns(limits);
        context.set_columns(parts);
        context.append(suspects_);
        show_listing(context);
    }

private:
    /// The finding's line is that of the instruction with the largest part.
    void add_suspect(std::int64_t launch, const Verdict& verdict, ByLaunch& instructions, std::vector<double>& parts) {
        const RowList rows = instructions.rows(launch);
        std::optional<std::size_t> worst;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const std::size_t row = rows[index];
            parts[row] = verdict.cycles[index];
            if (instructions["line"].has(row) && parts[row] > (worst ? parts[*worst] : 0)) {
                worst = row;
            }
        }
        suspects_.add(launch, verdict.cause, verdict.speedup, verdict.speedup, verdict.evidence, verdict.advice,
                      worst ? std::optional(instructions["file"].text(*worst)) : absent,
                      worst ? instructions["line"].integer(*worst) : absent);
    }

    static void show_listing(Context& context) {
        context.show(View("listing", "instructions", "region_instructions", "Instructions")
                         .per_launch()
                         .set("section", "Region")
                         .set("order", 90)
                         .set("note", "Limiting: the instruction's cycles in whatever sets the pace.")
                         .set("text", "text")
                         .set("heat", "limiting")
                         .set("file", "file")
                         .set("line", "line")
                         .set("address", "instruction")
                         .list("columns", {"limiting", "uops", "latency", "rthroughput", "resources"}));
    }

    Rows suspects_{"suspects",
                   {{"launch", Type::int64},
                    {"cause", Type::text},
                    {"speedup"},
                    {"speedup_high"}, // the next bound is the most that a fix can reach
                    {"evidence", Type::text},
                    {"advice", Type::text},
                    {"file", Type::text},
                    {"line", Type::int64}}};
};

} // namespace
} // namespace stallscope::mca

STALLSCOPE_PLUGINS(stallscope::mca::Limits)
