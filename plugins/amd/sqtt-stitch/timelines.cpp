#include "timelines.hpp"

#include <fmt/core.h>

namespace stallscope::stitch {
namespace {

constexpr std::array<const char*, 6> state_names{"executing", "stalled",    "memory wait",
                                                 "barrier",   "other wait", "idle"};

/// No chip has more shader engines or slots, and each one costs memory.
bool is_plausible(std::int64_t number) { return number >= 0 && number < 64; }

/// Gives all of them the same bins.
template <class Bins> void align(const std::vector<Bins*>& all) {
    std::int64_t earliest = latest_time;
    std::int64_t latest = 0;
    for (const Bins* bins : all) {
        earliest = std::min(earliest, bins->earliest());
        latest = std::max(latest, bins->latest());
    }
    for (Bins* bins : all) {
        bins->cover(earliest, latest);
    }
}

} // namespace

Timelines::Timelines(const Program& program) : waiting_{other_wait}, idling_{idle} {
    for (Position position = 0; position < program.size(); ++position) {
        const Kind kind = program[position].kind;
        const State otherwise = kind == Kind::barrier ? barrier : other_wait;
        waiting_.push_back(kind == Kind::wait ? memory_wait : otherwise);
        idling_.push_back(kind == Kind::barrier ? barrier : idle);
    }
}

void Timelines::add(const Records& records, std::int64_t since) {

    const auto known = [&](const char* name) { return records.about[name].integer(0); };
    const Slot slot{known("se").value_or(0), known("simd").value_or(0), known("slot").value_or(records.wave)};
    if (!is_plausible(slot[0]) || !is_plausible(slot[2]) || slot[1] < 0 || slot[1] > 3) {
        return;
    }
    std::unique_lock lock(mutex_);
    Track& track = tracks_[slot];
    lock.unlock();

    std::int64_t last = since;
    for (std::size_t at = 0; at < records.size(); ++at) {
        last = std::max(last, records.time[at] + records.duration[at]);
    }
    const std::scoped_lock own(track.mutex);
    TimeBins<state_count>& cycles = track.cycles;
    cycles.cover(since, last);
    std::int64_t now = since;
    State between = idle;
    const auto last_line = static_cast<Position>(waiting_.size()) - 2;
    TimeBins<state_count>::Bin* bin = &cycles.at(now);
    std::int64_t bin_end = cycles.end_of_bin_at(now);
    const auto spend = [&](State state, std::int64_t until) {
        until = std::max(now, until);
        if (until < bin_end) {
            (*bin)[state] += static_cast<std::uint64_t>(until - now);
        } else {
            cycles.add(state, now, until);
            bin = &cycles.at(until);
            bin_end = cycles.end_of_bin_at(until);
        }
        now = until;
    };
    for (std::size_t at = 0; at < records.size(); ++at) {
        const Position line = std::clamp(records.instruction[at], nowhere, last_line) + 1;
        const std::int64_t end = records.time[at] + records.duration[at];
        spend(between, records.time[at]);
        const bool waits = records.category[at] == immed || records.category[at] == message;
        spend(waits ? waiting_[line] : stalled, std::min(end, records.time[at] + records.stall[at]));
        spend(waits ? waiting_[line] : executing, end);
        between = idling_[line];
    }
}

void Timelines::add(const Table& events, std::size_t first, std::size_t last) {
    const Column engines = events["se"];
    const Column times = events["time"];
    const Column changes = events["change"];
    const std::scoped_lock lock(mutex_);
    for (std::size_t row = first; row < last; ++row) {
        const std::int64_t time = std::clamp<std::int64_t>(times.integer(row).value_or(0), 0, latest_time);
        const std::int64_t step = std::clamp<std::int64_t>(changes.integer(row).value_or(0), -1, 1);
        const std::int64_t se = engines.integer(row).value_or(0);
        if (!is_plausible(se)) {
            continue;
        }
        TimeBins<2>& bins = arrivals_[se];
        bins.cover(time, time);
        bins.at(time)[change] += static_cast<std::uint64_t>(step);
        bins.at(time)[change_times_time] += static_cast<std::uint64_t>(step * time);
    }
}

void Timelines::write(Context& context, std::int64_t launch) {
    write_states(context, launch);
    write_occupancy(context, launch);
}

void Timelines::write_states(Context& context, std::int64_t launch) {
    std::vector<TimeBins<state_count>*> all;
    all.reserve(tracks_.size());
    for (auto& [slot, track] : tracks_) {
        all.push_back(&track.cycles);
    }
    if (all.empty()) {
        return;
    }
    align(all);
    Rows spans("wave_states", {{"launch", Type::int64},
                               {"se", Type::int32, "id"},
                               {"simd", Type::int32, "id"},
                               {"slot", Type::int32, "id"},
                               {"track", Type::text},
                               {"start", Type::int64, "cycle"},
                               {"end", Type::int64, "cycle"},
                               {"state", Type::text}});
    const TimeBins<state_count>& axis = *all.front();
    std::vector<std::array<double, state_count>> waves(axis.bins().size());
    for (const auto& [slot, track] : tracks_) {
        const std::string name = fmt::format("SE {} SIMD {} slot {}", slot[0], slot[1], slot[2]);
        std::size_t run_start = 0;
        std::size_t run_state = state_count;
        for (std::size_t bin = 0; bin <= waves.size(); ++bin) {
            const auto cycles = bin < waves.size() ? track.cycles.bins()[bin] : TimeBins<state_count>::Bin{};
            const auto* const longest = std::max_element(cycles.begin(), cycles.end());
            const std::size_t state = *longest == 0 ? +state_count : static_cast<std::size_t>(longest - cycles.begin());
            if (state != run_state && run_state != state_count) {
                spans.add(launch, slot[0], slot[1], slot[2], name, axis.start_of(run_start), axis.start_of(bin),
                          state_names[run_state]);
            }
            run_start = std::exchange(run_state, state) != state ? bin : run_start;
            for (std::size_t each = 0; each < state_count && bin < waves.size(); ++each) {
                waves[bin][each] += static_cast<double>(cycles[each]) / static_cast<double>(axis.width());
            }
        }
    }
    context.append(spans);

    Rows counts(
        "state_counts",
        {{"launch", Type::int64}, {"cycle", Type::int64, "cycle"}, {"state", Type::text}, {"waves", Type::real}});
    for (std::size_t bin = 0; bin < waves.size() && axis.start_of(bin) < axis.latest(); ++bin) {
        for (std::size_t state = 0; state < state_count; ++state) {
            counts.add(launch, axis.start_of(bin), state_names[state], waves[bin][state]);
        }
    }
    context.append(counts);
}

void Timelines::write_occupancy(Context& context, std::int64_t launch) {
    std::vector<TimeBins<2>*> all;
    all.reserve(arrivals_.size());
    for (auto& [se, bins] : arrivals_) {
        all.push_back(&bins);
    }
    if (all.empty()) {
        return;
    }
    align(all);
    Rows rows("occupancy", {{"launch", Type::int64},
                            {"engine", Type::text},
                            {"cycle", Type::int64, "cycle"},
                            {"waves", Type::real, "", "measured"}});
    for (const auto& [se, bins] : arrivals_) {
        // Waves that began before the trace show only as ends.
        std::int64_t resident = 0;
        std::int64_t lowest = 0;
        for (const auto& bin : bins.bins()) {
            resident += static_cast<std::int64_t>(bin[change]);
            lowest = std::min(lowest, resident);
        }
        resident = -lowest;
        for (std::size_t at = 0; at < bins.bins().size() && bins.start_of(at) <= bins.latest(); ++at) {
            // Each start or end counts for the rest of its bin.
            const auto& bin = bins.bins()[at];
            const auto rest = static_cast<std::int64_t>(
                (bin[change] * static_cast<std::uint64_t>(bins.start_of(at + 1))) - bin[change_times_time]);
            rows.add(launch, fmt::format("SE {}", se), bins.start_of(at),
                     static_cast<double>(resident) + (static_cast<double>(rest) / static_cast<double>(bins.width())));
            resident += static_cast<std::int64_t>(bin[change]);
        }
    }
    context.append(rows);
}

} // namespace stallscope::stitch
