#include "waits.hpp"

#include "follower.hpp"

namespace stallscope::stitch {
namespace {

/// A launch's rows of `instructions`, by position in the listing.
struct LineTotals {
    std::vector<double> hits, latency;
    std::vector<std::size_t> row;
};

LineTotals totals_of(const Table& instructions, std::int64_t launch, Position size) {
    const auto lines = static_cast<std::size_t>(size);
    LineTotals totals{std::vector<double>(lines), std::vector<double>(lines, absent_number),
                      std::vector<std::size_t>(lines)};

    const Column ids = instructions["id"];
    const Column hits = instructions["hits"];
    const Column latency = instructions["latency"];
    for (auto [row, last] = rows_of(instructions, launch); row < last; ++row) {
        if (const auto id = static_cast<std::size_t>(ids.integer(row).value_or(-1)); id < lines) {
            totals.hits[id] = hits.number(row);
            totals.latency[id] = latency.number(row);
            totals.row[id] = row;
        }
    }
    return totals;
}

/// By line.
std::vector<bool> executed_waits(const WaitSums& sums) {
    std::vector<bool> executed(sums.seen.size());
    for (std::size_t line = 0; line < executed.size(); ++line) {
        executed[line] = executed[line] || sums.seen[line] != 0;
        for (const Link& link : sums.links[line]) {
            executed[static_cast<std::size_t>(link.wait)] = true;
        }
    }
    return executed;
}

} // namespace

class Waits::Launch {
public:
    Launch(const Table& listing, std::size_t first, std::size_t last)
        : program_(listing, first, last), effects_(effects_of(program_)) {
        for (const Effect& effect : effects_) {
            matters_.push_back(effect.matters() ? 1 : 0);
        }
    }

    void add(Context& context, std::uint64_t index, const Records& records) {
        Follower wave = open_.take(records.wave).value_or(Follower(program_, effects_));
        Retirements log;
        pool_.with([&](WaitSums& sums) {
            sums.resize(program_);
            const bool timed = records.timed();
            for (std::size_t at = 0; at < records.size(); ++at) {
                if (const Position line = records.instruction[at];
                    line >= 0 && line < program_.size() && matters_[static_cast<std::size_t>(line)] != 0) {
                    timed ? wave.execute(line, records.time[at], records.stall[at], records.duration[at], sums, log)
                          : wave.execute(line, 0, 0, 0, sums, log);
                }
            }
        });
        if (records.more) {
            open_.put(records.wave, std::move(wave));
        }
        emit(context, index, records, std::move(log));
    }

    /// `waited` has a cell for each row of `instructions`.
    void write(Context& context, std::int64_t launch, Rows& rows, std::vector<double>& waited) const {
        const LineTotals totals = totals_of(context.table("instructions"), launch, program_.size());
        const WaitSums traced = merged();
        const WaitSums guessed = walk_listing(totals);
        const std::vector<bool> was_traced = executed_waits(traced);
        for (const bool measured : {true, false}) {
            const WaitSums& sums = measured ? traced : guessed;
            for (std::size_t line = 0; line < sums.links.size(); ++line) {
                for (const Link& link : sums.links[line]) {
                    const auto wait = static_cast<std::size_t>(link.wait);
                    if (was_traced[wait] != measured) {
                        continue;
                    }
                    // The waves that are there stand for those whose files are missing.
                    const auto seen = static_cast<double>(sums.seen[wait]);
                    const double scale = totals.latency[wait] / std::max(seen, 1.0);
                    const double cycles = static_cast<double>(link.cycles) * scale;
                    const auto count = static_cast<double>(link.count);
                    rows.add(launch, link.wait, line, counter_name(link.counter, program_.gfx()),
                             measured ? count : absent_number, cycles,
                             measured && seen != 0 ? static_cast<double>(link.head_start) / count : absent_number,
                             measured ? "derived" : "assumed");
                    double& total = waited[totals.row[line]];
                    total = std::isnan(total) ? cycles : total + cycles;
                }
            }
        }
    }

private:
    static void emit(Context& context, std::uint64_t index, const Records& records, Retirements log) {
        Rows rows("retirements", {{"launch", Type::int32},
                                  {"wave", Type::int32, "id"},
                                  {"event", Type::int32, "id"},
                                  {"wait", Type::int32, "id"},
                                  {"instruction", Type::int32, "id"}});
        rows[0].cells<std::int32_t>().assign(log.event.size(), static_cast<std::int32_t>(records.launch));
        rows[1].cells<std::int32_t>().assign(log.event.size(), static_cast<std::int32_t>(records.wave));
        rows[2].cells<std::int32_t>() = std::move(log.event);
        rows[3].cells<std::int32_t>() = std::move(log.wait);
        rows[4].cells<std::int32_t>() = std::move(log.instruction);
        context.emit(index, {rows.view()});
    }

    WaitSums merged() const {
        WaitSums all;
        all.resize(program_);
        for (const WaitSums& part : pool_.all()) {
            for (std::size_t line = 0; line < part.links.size(); ++line) {
                all.seen[line] += part.seen[line];
                for (const Link& link : part.links[line]) {
                    Link& into = all.link(static_cast<Position>(line), link.wait, link.counter);
                    into.count += link.count;
                    into.cycles += link.cycles;
                    into.head_start += link.head_start;
                }
            }
        }
        for (std::vector<Link>& links : all.links) {
            std::sort(links.begin(), links.end(), [](const Link& a, const Link& b) {
                return std::tie(a.wait, a.counter) < std::tie(b.wait, b.counter);
            });
        }
        return all;
    }

    /// For waits that no wave at hand ran: goes down the executed lines, and twice round each loop.
    WaitSums walk_listing(const LineTotals& totals) const {
        constexpr std::int64_t most_passes = 32;
        constexpr std::int32_t first_trip = 1024;
        WaitSums sums;
        sums.resize(program_);
        Follower wave(program_, effects_);
        Retirements log;
        std::vector<bool> visited(totals.hits.size());
        std::int64_t time = 0;
        for (Position position = 0; position < program_.size(); ++position, ++time) {
            const auto line = static_cast<std::size_t>(position);
            if (!(totals.hits[line] > 0)) {
                continue;
            }
            const bool again = visited[line];
            visited[line] = true;
            if (effects_[line].matters()) { // the second trip stands for all later ones
                wave.execute(position, time, 0, again ? 16 * first_trip : first_trip, sums, log);
            }
            const Position target = program_[position].target;
            if (!again && target != nowhere && target <= position && time < most_passes * program_.size()) {
                position = target - 1;
            }
        }
        return sums;
    }

    Program program_;
    std::vector<Effect> effects_;
    std::vector<std::uint8_t> matters_; ///< small enough to stay in the cache
    OpenWaves<Follower> open_;
    Pool<WaitSums> pool_;
};

Spec Waits::spec() {
    return {.name = "sqtt-waits",
            .help = "Charges each wait of a thread trace to the memory instructions behind it",
            .needs = {"launches", "listing", "records", "instructions"},
            .makes = {"waits", "retirements"},
            .streams = {"listing", "records"}};
}

Waits::Waits() = default;
Waits::~Waits() = default;

void Waits::consume(Context& context, const Batch& batch) {
    launches_.add(batch["listing"]);
    if (batch["records"]) {
        const Records records(batch);
        launches_.at(context, records.launch).add(context, batch.index, records);
    }
}

void Waits::analyze(Context& context) {
    Rows rows("waits", {{"launch", Type::int64},
                        {"wait", Type::int32, "id"},
                        {"instruction", Type::int32, "id"},
                        {"counter", Type::text},
                        {"count", Type::int64, "", "measured"},
                        {"cycles", Type::real, "cycle"},
                        {"head_start", Type::real, "cycle", "measured"},
                        {"basis", Type::text}});
    Rows added("instructions", {{"waited_for", Type::real, "cycle", "derived"}});
    added[0].resize(context.table("instructions").rows());
    for (const std::int64_t launch : launch_numbers(context)) {
        launches_.at(context, launch).write(context, launch, rows, added[0].cells<double>());
    }
    context.append(rows);
    if (context.table("instructions")) {
        context.set_columns(added);
    }
}

} // namespace stallscope::stitch
