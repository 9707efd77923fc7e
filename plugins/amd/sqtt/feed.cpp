#include "feed.hpp"

namespace stallscope::sqtt {

Tokens::Tokens()
    : rows_("tokens",
            {{"category", Type::int8}, {"time", Type::int64}, {"stall", Type::int32}, {"duration", Type::int32}}),
      category_(&rows_[0].cells<std::int8_t>()), time_(&rows_[1].cells<std::int64_t>()),
      stall_(&rows_[2].cells<std::int32_t>()), duration_(&rows_[3].cells<std::int32_t>()) {}

void Tokens::reserve(std::size_t count) {
    category_->reserve(count);
    time_->reserve(count);
    stall_->reserve(count);
    duration_->reserve(count);
}

void Tokens::add_address(const Location& location) {
    const std::size_t row = size();
    rows_.put(row, {"address", Type::int64, "address"}, location.address);
    rows_.put(row, {"code_object", Type::int64, "id"}, location.code_object);
    for (std::size_t column = 0; column < 4; ++column) {
        rows_[column].resize(row + 1);
    }
}

void Tokens::place_last(std::int32_t instruction) {
    constexpr std::size_t position = 4;
    if (rows_.column_count() == position) {
        rows_.column({"instruction", Type::int32, "id"});
    }
    rows_[position].cells<std::int32_t>().push_back(instruction);
}

void Feed::send(const Wave& wave, Tokens& tokens) {
    Rows row("wave", {{"launch", Type::int64},
                      {"wave", Type::int64},
                      {"se", Type::int32},
                      {"cu", Type::int32},
                      {"simd", Type::int32},
                      {"slot", Type::int32},
                      {"begin", Type::int64},
                      {"end", Type::int64},
                      {"place", Type::text}});
    row.add(launch_, wave.number, wave.se, wave.cu, wave.simd, wave.slot, wave.begin, wave.end, wave.place);
    for (const auto& [name, set] : {std::pair{"more", wave.more},
                                    {"missing", wave.missing},
                                    {"lost_tokens", wave.lost_tokens},
                                    {"split_barriers", wave.split_barriers},
                                    {"quiet_barriers", wave.quiet_barriers}}) {
        if (set) {
            row.column({name, Type::int8}).push(1);
        }
    }
    for (const auto& time : {wave.begin, wave.end}) {
        if (time) {
            cover(wave.se.value_or(0), *time);
        }
    }
    context_->emit(batch_index(wave.number, wave.part), {tokens.view(), row.view()});
}

void Feed::send(std::int64_t se, std::uint64_t part, std::span<const WaveEvent> events) {
    if (events.empty()) {
        return;
    }
    Rows rows("wave_events", {{"launch", Type::int64},
                              {"se", Type::int32, "id"},
                              {"time", Type::int64, "cycle"},
                              {"cu", Type::int32, "id"},
                              {"simd", Type::int32, "id"},
                              {"slot", Type::int32, "id"},
                              {"change", Type::int8}});
    for (const WaveEvent& event : events) {
        rows.add(launch_, se, event.time, event.cu, event.simd, event.slot, event.starts ? 1 : -1);
    }
    cover(se, events.front().time);
    cover(se, events.back().time);
    context_->emit(batch_index(se, part), {rows.view()});
}

void Feed::finish(const LaunchFacts& facts) {
    std::optional<double> cycles;
    for (const auto& [se, span] : spans_) {
        cycles = std::max(cycles.value_or(0), static_cast<double>(span.second) - static_cast<double>(span.first));
    }
    Rows row("launches", {{"launch", Type::int64},
                          {"kernel", Type::text},
                          {"device", Type::text},
                          {"arch", Type::text},
                          {"duration_ns", Type::real, "ns", "derived"},
                          {"cycles", Type::real, "cycle", "measured"},
                          {"dispatch", Type::int64, "id"}});
    const double nanoseconds = cycles && facts.clock_hz ? *cycles / *facts.clock_hz * 1e9 : absent_number;
    row.add(launch_, facts.kernel, absent, facts.arch.empty() ? std::nullopt : std::optional(facts.arch), nanoseconds,
            cycles, facts.dispatch);
    context_->append(row);
}

std::uint64_t Feed::batch_index(std::int64_t source, std::uint64_t part) const {
    return (static_cast<std::uint64_t>(launch_) << 46U) + (static_cast<std::uint64_t>(source) << 18U) + part;
}

void Feed::cover(std::int64_t se, std::int64_t time) {
    const std::scoped_lock lock(mutex_);
    auto& [first, last] = spans_.try_emplace(se, time, time).first->second;
    first = std::min(first, time);
    last = std::max(last, time);
}

} // namespace stallscope::sqtt
