#include "wave_spans.hpp"

#include <fmt/core.h>

#include <map>

namespace stallscope::explain {
namespace {

std::int64_t whole(const Column& column, std::size_t row) {
    constexpr std::int64_t largest = std::int64_t{1} << 53U;
    return std::clamp<std::int64_t>(column.integer(row).value_or(0), 0, largest);
}

std::optional<std::string_view> text_of(const Column& column, std::size_t row) {
    return column.has(row) ? std::optional(column.text(row)) : absent;
}

using Slot = std::pair<std::int64_t, std::string>; ///< a launch, and its track's name
using Key = std::pair<std::int64_t, std::int64_t>; ///< a launch, and a number within it

Slot slot_of(const Table& table, std::size_t row) {
    return {whole(table["launch"], row), fmt::format("SE {} SIMD {} slot {}", whole(table["se"], row),
                                                     whole(table["simd"], row), whole(table["slot"], row))};
}

struct Wave {
    Slot slot;
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

std::map<Key, Wave> add_waves(const Context& context, Rows& spans) {
    std::map<Slot, std::int64_t> last_seen; // for waves that were cut off
    const Table states = context.table("wave_states");
    for (std::size_t row = 0; row < states.rows(); ++row) {
        last_seen[slot_of(states, row)] = whole(states["end"], row);
    }
    std::map<Key, Wave> all;
    const Table waves = context.table("waves");
    for (std::size_t row = 0; row < waves.rows(); ++row) {
        Wave wave{slot_of(waves, row), whole(waves["begin"], row)};
        wave.end = std::max(wave.begin, waves["end"].has(row) ? whole(waves["end"], row) : last_seen[wave.slot]);
        const std::int64_t number = whole(waves["wave"], row);
        spans.add(wave.slot.first, wave.slot.second, wave.begin, wave.end, fmt::format("wave {}", number), "wave",
                  text_of(waves["status"], row));
        all[{wave.slot.first, number}] = wave;
    }
    return all;
}

/// A state that lasts through several waves is cut at their ends.
void add_states(const Table& states, const std::map<Key, Wave>& waves, Rows& spans) {
    std::map<std::pair<Slot, std::int64_t>, const Wave*> by_end;
    for (const auto& [key, wave] : waves) {
        by_end[{wave.slot, wave.end}] = &wave;
    }
    for (std::size_t row = 0; row < states.rows(); ++row) {
        const Slot slot = slot_of(states, row);
        const std::int64_t begin = whole(states["start"], row);
        const std::int64_t end = whole(states["end"], row);
        for (auto at = by_end.upper_bound({slot, begin});
             at != by_end.end() && at->second->slot == slot && at->second->begin < end; ++at) {
            spans.add(slot.first, slot.second, std::max(begin, at->second->begin), std::min(end, at->second->end),
                      states["state"].text(row), "state");
        }
    }
}

void add_records(const Table& records, const Table& code, std::map<Key, Wave> waves, Rows& spans) {
    std::map<Key, std::size_t> code_rows;
    for (std::size_t row = 0; row < code.rows(); ++row) {
        code_rows[{whole(code["launch"], row), whole(code["id"], row)}] = row;
    }
    const Column launches = records["launch"];
    const Column numbers = records["wave"];
    const Column instructions = records["instruction"];
    const Column times = records["time"];
    const Column durations = records["duration"];
    const Column stalls = records["stall"];
    const Column texts = code["text"];
    const Column kinds = code["kind"];
    const Column addresses = code["address"];
    const Column files = code["file"];
    const Column lines = code["line"];
    for (std::size_t row = 0; row < records.rows(); ++row) {
        Wave& rest = waves[{whole(launches, row), whole(numbers, row)}]; // its time after its last instruction
        const std::int64_t begin = std::clamp(whole(times, row), rest.begin, rest.end);
        rest.begin = std::clamp(whole(times, row) + whole(durations, row), begin, rest.end);
        const auto found = code_rows.find({whole(launches, row), instructions.integer(row).value_or(-1)});
        const std::size_t at = found == code_rows.end() ? code.rows() : found->second;
        const std::string_view text = texts.has(at) ? texts.text(at) : "(unplaced)";
        // Perfetto colours and sums spans by name, so that is the mnemonic alone.
        spans.add(whole(launches, row), rest.slot.second, begin, rest.begin, text.substr(0, text.find(' ')),
                  text_of(kinds, at), absent, text_of(texts, at), stalls.integer(row), addresses.integer(at),
                  lines.has(at) ? std::optional(files.string(at) + ":" + lines.string(at)) : absent);
    }
}

} // namespace

Json add_wave_spans(Context& context) {
    Rows spans("wave_spans", {{"launch", Type::int64},
                              {"track", Type::text},
                              {"start", Type::int64, "cycle"},
                              {"end", Type::int64, "cycle"},
                              {"name", Type::text},
                              {"kind", Type::text},
                              {"status", Type::text},
                              {"text", Type::text},
                              {"stall", Type::int32, "cycle"},
                              {"address", Type::int64, "address"},
                              {"source", Type::text}});
    std::map<Key, Wave> waves = add_waves(context, spans);
    if (const Table records = context.table("records"); records["time"].size() != 0) {
        add_records(records, context.table("instructions"), std::move(waves), spans);
    } else {
        add_states(context.table("wave_states"), waves, spans);
    }
    context.append(spans);
    return Json::object()
        .set("table", "wave_spans")
        .set("label", "name")
        .set("category", "kind")
        .set("columns", Json::list({"status", "text", "stall", "address", "source"}));
}

} // namespace stallscope::explain
