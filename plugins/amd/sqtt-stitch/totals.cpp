#include "totals.hpp"

#include "timelines.hpp"

#include <atomic>

namespace stallscope::stitch {
namespace {

struct Sums {
    std::uint64_t hits = 0;
    std::uint64_t latency = 0;
    std::uint64_t stall = 0;
    std::uint64_t idle = 0;
};

/// Sums start with one for each category, for the records that have no line.
constexpr std::size_t first_line = address;

/// The code object of a listing that does not name its own.
std::optional<std::int64_t> traced_code_object(const Table& waves, std::int64_t launch) {
    const Column placed = waves["placed"];
    for (auto [row, last] = rows_of(waves, launch); row < last; ++row) {
        if (placed.number(row) > 0) {
            return waves["code_object"].integer(row);
        }
    }
    return std::nullopt;
}

Rows copy_of(const Table& table, std::size_t first, std::size_t last) {
    Rows copy{std::string(table.name())};
    for (const Column& column : table.columns()) {
        ColumnBuilder& into = copy.column({std::string(column.name()), column.type()});
        for (std::size_t row = first; row < last; ++row) {
            into.push(column, row);
        }
    }
    return copy;
}

} // namespace

class Totals::Launch {
public:
    Launch(const Table& listing, std::size_t first, std::size_t last)
        : program_(listing, first, last), listing_(copy_of(listing, first, last)), timelines_(program_) {}

    void add(const Records& records) {
        const std::optional<std::int64_t> begin = records.about["begin"].integer(0);
        std::optional<std::int64_t> since = open_.take(records.wave);
        if (!since && records.size() != 0 && records.timed()) {
            since = std::clamp<std::int64_t>(begin.value_or(records.time[0]), 0, latest_time);
        }
        if (records.size() != 0) {
            if (records.timed()) {
                timelines_.add(records, *since);
                timed_ = true;
            }
            pool_.with([&](std::vector<Sums>& sums) { since = sum(records, since.value_or(0), sums); });
        }
        if (records.more && since) {
            open_.put(records.wave, *since);
        }
    }

    Timelines& timelines() { return timelines_; }

    void write(Context& context, std::int64_t launch) {
        std::vector<Sums> sums(first_line + static_cast<std::size_t>(program_.size()));
        for (const std::vector<Sums>& part : pool_.all()) {
            for (std::size_t at = 0; at < part.size(); ++at) {
                sums[at] = {sums[at].hits + part[at].hits, sums[at].latency + part[at].latency,
                            sums[at].stall + part[at].stall, sums[at].idle + part[at].idle};
            }
        }
        const std::vector<bool> shown = executed_functions(std::span(sums).subspan(first_line));
        write_instructions(context, launch, std::span(sums).subspan(first_line), shown);
        write_functions(context, launch, shown);
        write_unplaced(context, launch, std::span(sums).first(first_line));
        timelines_.write(context, launch);
    }

private:
    /// Returns when the last record ended.
    std::int64_t sum(const Records& records, std::int64_t since, std::vector<Sums>& sums) const {
        sums.resize(first_line + static_cast<std::size_t>(program_.size()));
        const bool timed = records.timed();
        for (std::size_t at = 0; at < records.size(); ++at) {
            const Position line = records.instruction[at];
            Sums& own = sums[line >= 0 && line < program_.size()
                                 ? first_line + static_cast<std::size_t>(line)
                                 : static_cast<std::uint8_t>(records.category[at]) % first_line];
            ++own.hits;
            if (timed) {
                own.latency += static_cast<std::uint64_t>(records.duration[at]);
                own.stall += static_cast<std::uint64_t>(records.stall[at]);
                own.idle += static_cast<std::uint64_t>(std::max<std::int64_t>(records.time[at] - since, 0));
                since = std::max(since, records.time[at] + records.duration[at]);
            }
        }
        return since;
    }

    /// By line. A code object may hold many kernels; if none ran, all are shown.
    std::vector<bool> executed_functions(std::span<const Sums> sums) {
        const Table listing = listing_.view();
        const Column symbols = listing["symbol"];
        const Column listed_hits = listing["hits"];
        std::vector<bool> shown(sums.size());
        bool any = false;
        for (std::size_t first = 0, last = 0; first < sums.size(); first = last) {
            bool executed = false;
            do {
                executed = executed || sums[last].hits != 0 || listed_hits.has(last);
                ++last;
            } while (last < sums.size() && !symbols.has(last));
            std::fill_n(shown.begin() + static_cast<std::ptrdiff_t>(first), last - first, executed);
            any = any || executed;
        }
        return any ? shown : std::vector<bool>(sums.size(), true);
    }

    std::optional<std::uint64_t> if_timed(std::uint64_t cycles) const {
        return timed_ ? std::optional(cycles) : absent;
    }

    void write_instructions(Context& context, std::int64_t launch, std::span<const Sums> sums,
                            const std::vector<bool>& shown) {
        Rows rows("instructions", {{"launch", Type::int64},
                                   {"id", Type::int32, "id"},
                                   {"code_object", Type::int64, "id"},
                                   {"address", Type::int64, "address"},
                                   {"text", Type::text},
                                   {"kind", Type::text},
                                   {"hits", Type::int64, "", "measured"},
                                   {"latency", Type::int64, "cycle", "measured"},
                                   {"stall", Type::int64, "cycle", "measured"},
                                   {"idle", Type::int64, "cycle", "measured"},
                                   {"file", Type::text},
                                   {"line", Type::int64, "id"},
                                   {"frames", Type::text},
                                   {"source_text", Type::text},
                                   {"target", Type::int32, "id"}});
        code_object_ = traced_code_object(context.table("waves"), launch);
        const Table listing = listing_.view();
        const std::array listed{listing["hits"], listing["latency"], listing["stall"], listing["idle"]};
        const std::array source{listing["file"], listing["line"], listing["frames"], listing["source_text"]};
        const Column texts = listing["text"];
        for (Position position = 0; position < program_.size(); ++position) {
            const Line& line = program_[position];
            const auto row = static_cast<std::size_t>(position);
            if (!line.is_instruction() || !shown[row]) {
                continue;
            }
            // The listing's own totals also count the waves whose tokens are gone.
            const auto total = [&](std::size_t which, std::optional<std::uint64_t> own) {
                return listed[0].has(row) ? listed[which].integer(row) : std::optional<std::int64_t>(own);
            };
            const auto text = [&](std::size_t which) {
                return source[which].has(row) ? std::optional(source[which].text(row)) : absent;
            };
            const Sums& own = sums[row];
            rows.add(launch, position, line.code_object ? line.code_object : code_object_, line.address,
                     trim(texts.text(row)), kind_name(line.kind), total(0, own.hits), total(1, if_timed(own.latency)),
                     total(2, if_timed(own.stall)), total(3, if_timed(own.idle)), text(0), source[1].integer(row),
                     text(2), text(3), line.target == nowhere ? absent : std::optional(line.target));
        }
        context.append(rows);
    }

    void write_functions(Context& context, std::int64_t launch, const std::vector<bool>& shown) {
        Rows rows("functions", {{"launch", Type::int64},
                                {"first", Type::int32, "id"},
                                {"code_object", Type::int64, "id"},
                                {"address", Type::int64, "address"},
                                {"symbol", Type::text},
                                {"name", Type::text}});
        const Table listing = listing_.view();
        const Column symbols = listing["symbol"];
        const Column names = listing["name"];
        for (Position position = 0; position < program_.size(); ++position) {
            if (const auto row = static_cast<std::size_t>(position); symbols.has(row) && shown[row]) {
                const Line& line = program_[position];
                rows.add(launch, program_.instruction_at(position), line.code_object ? line.code_object : code_object_,
                         line.address, symbols.text(row), names.has(row) ? std::optional(names.text(row)) : absent);
            }
        }
        context.append(rows);
    }

    void write_unplaced(Context& context, std::int64_t launch, std::span<const Sums> sums) const {
        Rows rows("unplaced", {{"launch", Type::int64},
                               {"category", Type::text},
                               {"hits", Type::int64, "", "measured"},
                               {"latency", Type::int64, "cycle", "measured"},
                               {"stall", Type::int64, "cycle", "measured"},
                               {"idle", Type::int64, "cycle", "measured"}});
        for (std::size_t category = 0; category < sums.size(); ++category) {
            if (const Sums& own = sums[category]; own.hits != 0) {
                rows.add(launch, category_name(static_cast<int>(category)), own.hits, if_timed(own.latency),
                         if_timed(own.stall), if_timed(own.idle));
            }
        }
        context.append(rows);
    }

    Program program_;
    Rows listing_;
    Timelines timelines_;
    OpenWaves<std::int64_t> open_; ///< when each one's last record ended
    Pool<std::vector<Sums>> pool_;
    std::atomic<bool> timed_ = false;
    std::optional<std::int64_t> code_object_;
};

Spec Totals::spec() {
    return {.name = "sqtt-totals",
            .help = "Sums a stitched thread trace per instruction and over time",
            .needs = {"launches", "listing", "records"},
            .makes = {"instructions", "functions", "unplaced", "wave_states", "state_counts", "occupancy"},
            .streams = {"listing", "records", "wave_events"}};
}

Totals::Totals() = default;
Totals::~Totals() = default;

void Totals::consume(Context& context, const Batch& batch) {
    launches_.add(batch["listing"]);
    if (batch["records"]) {
        const Records records(batch);
        launches_.at(context, records.launch).add(records);
    }
    const Table events = batch["wave_events"];
    for_each_run(events.rows(), events["launch"], {}, [&](std::size_t first, std::size_t last) {
        launches_.at(context, events["launch"].integer(first).value_or(0)).timelines().add(events, first, last);
    });
}

void Totals::analyze(Context& context) {
    for (const std::int64_t launch : launch_numbers(context)) {
        launches_.at(context, launch).write(context, launch);
    }
}

} // namespace stallscope::stitch
