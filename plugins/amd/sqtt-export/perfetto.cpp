#include "perfetto.hpp"

#include <stallscope/output.hpp>

#include <fmt/core.h>

#include <map>

namespace stallscope::exports {
namespace {

std::int64_t whole(const Column& column, std::size_t row) {
    constexpr std::int64_t largest = std::int64_t{1} << 53U;
    return std::clamp<std::int64_t>(column.integer(row).value_or(0), 0, largest);
}

/// The format counts microseconds.
Json timestamp(std::int64_t cycles) { return Json::raw(fmt::format("{}.{:03}", cycles / 1000, cycles % 1000)); }

struct Span {
    std::int64_t launch = 0;
    std::size_t thread = 0;
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

class TraceWriter {
public:
    TraceWriter(Context& context, const std::string& path) : context_(&context), output_(context, path) {}

    void write() {
        write_launches();
        write_waves();
        context_->table("records")["time"].size() != 0 ? write_records() : write_states();
        write_occupancy();
        output_.write(buffer_ + "\n]}\n");
    }

private:
    using Key = std::pair<std::int64_t, std::int64_t>; ///< a launch, and a number within it

    void add(const Json& event) {
        constexpr std::size_t block_bytes = std::size_t{1} << 20U;
        buffer_.append(std::exchange(separator_, ",\n")).append(event.text());
        if (buffer_.size() > block_bytes) {
            output_.write(std::exchange(buffer_, {}));
        }
    }

    static Json event(std::string_view phase, std::string_view name, std::int64_t launch) {
        return Json::object().set("ph", phase).set("name", name).set("pid", launch + 1);
    }

    static Json slice(std::string_view name, const Span& span) {
        return event("X", name, span.launch)
            .set("tid", span.thread)
            .set("ts", timestamp(span.begin))
            .set("dur", timestamp(span.end - span.begin));
    }

    void write_launches() {
        const Table launches = context_->table("launches");
        for (std::size_t row = 0; row < launches.rows(); ++row) {
            const std::int64_t launch = whole(launches["launch"], row);
            add(event("M", "process_name", launch)
                    .set("args", Json::object().set("name", launches["kernel"].text(row))));
            threads_ = std::max(threads_, static_cast<std::size_t>(launch) + 1); // numbered apart from the processes
        }
    }

    /// The track of a row's launch, `se`, `simd` and `slot`.
    std::size_t thread_of(const Table& table, std::size_t row) {
        const std::array slot{whole(table["launch"], row), whole(table["se"], row), whole(table["simd"], row),
                              whole(table["slot"], row)};
        const auto [found, added] = slots_.try_emplace(slot, threads_ + 1);
        if (added) {
            const std::string name = fmt::format("SE {} SIMD {} slot {:2}", slot[1], slot[2], slot[3]);
            add(event("M", "thread_name", slot[0])
                    .set("tid", ++threads_)
                    .set("args", Json::object().set("name", name)));
        }
        return found->second;
    }

    void write_waves() {
        const Table waves = context_->table("waves");
        std::map<std::size_t, std::int64_t> last_seen; // for waves that were cut off
        const Table states = context_->table("wave_states");
        for (std::size_t row = 0; row < states.rows(); ++row) {
            last_seen[thread_of(states, row)] = whole(states["end"], row);
        }
        for (std::size_t row = 0; row < waves.rows(); ++row) {
            Span span{whole(waves["launch"], row), thread_of(waves, row), whole(waves["begin"], row)};
            span.end = std::max(span.begin, waves["end"].has(row) ? whole(waves["end"], row) : last_seen[span.thread]);
            const std::int64_t number = whole(waves["wave"], row);
            add(slice(fmt::format("wave {}", number), span)
                    .set("args", Json::object().set("status", waves["status"].text(row))));
            waves_[{span.launch, number}] = span;
            waves_by_end_[{static_cast<std::int64_t>(span.thread), span.end}] = span;
        }
    }

    /// Slices of a thread must nest, so a state that spans several waves is cut at their ends.
    void write_states() {
        const Table states = context_->table("wave_states");
        for (std::size_t row = 0; row < states.rows(); ++row) {
            const std::size_t thread = thread_of(states, row);
            const std::int64_t begin = whole(states["start"], row);
            const std::int64_t end = whole(states["end"], row);
            for (auto at = waves_by_end_.upper_bound({static_cast<std::int64_t>(thread), begin});
                 at != waves_by_end_.end() && at->second.thread == thread && at->second.begin < end; ++at) {
                const Span& wave = at->second;
                add(slice(states["state"].text(row),
                          {wave.launch, thread, std::max(begin, wave.begin), std::min(end, wave.end)}));
            }
        }
    }

    void write_records() {
        const Table code = context_->table("instructions");
        std::map<Key, std::size_t> rows;
        for (std::size_t row = 0; row < code.rows(); ++row) {
            rows[{whole(code["launch"], row), whole(code["id"], row)}] = row;
        }
        const Table records = context_->table("records");
        const Column launches = records["launch"];
        const Column numbers = records["wave"];
        const Column instructions = records["instruction"];
        const Column times = records["time"];
        const Column durations = records["duration"];
        const Column stalls = records["stall"];
        for (std::size_t row = 0; row < records.rows(); ++row) {
            Span& left = waves_[{whole(launches, row), whole(numbers, row)}]; // the wave's time after its last slice
            Span span = left;
            span.begin = std::clamp(whole(times, row), left.begin, left.end);
            span.end = std::clamp(whole(times, row) + whole(durations, row), span.begin, left.end);
            left.begin = span.end;
            const auto found = rows.find({span.launch, instructions.integer(row).value_or(-1)});
            add(found == rows.end() ? slice("(unplaced)", span)
                                    : instruction_slice(code, found->second, span, whole(stalls, row)));
        }
    }

    /// Perfetto colours and sums slices by name, so that is the mnemonic alone.
    static Json instruction_slice(const Table& code, std::size_t row, const Span& span, std::int64_t stall) {
        const std::string_view text = code["text"].text(row);
        Json details = Json::object().set("text", text).set("stall", stall);
        if (const auto address = code["address"].integer(row)) {
            details.set("address", fmt::format("{:#x}", *address));
        }
        if (code["line"].has(row)) {
            details.set("source", code["file"].string(row) + ":" + code["line"].string(row));
        }
        return slice(text.substr(0, text.find(' ')), span).set("cat", code["kind"].text(row)).set("args", details);
    }

    void write_occupancy() {
        const Table occupancy = context_->table("occupancy");
        for (std::size_t row = 0; row < occupancy.rows(); ++row) {
            add(event("C", occupancy["engine"].text(row), whole(occupancy["launch"], row))
                    .set("ts", timestamp(whole(occupancy["cycle"], row)))
                    .set("args", Json::object().set("resident waves", occupancy["waves"].number(row))));
        }
    }

    Context* context_;
    Output output_;
    std::string buffer_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
    std::string_view separator_ = "\n";
    std::size_t threads_ = 0;
    std::map<std::array<std::int64_t, 4>, std::size_t> slots_;
    std::map<Key, Span> waves_;
    std::map<Key, Span> waves_by_end_; ///< by thread and end
};

} // namespace

Spec Perfetto::spec() {
    return {.name = "sqtt-perfetto",
            .help = "A thread trace's waves as a trace that Perfetto opens",
            .needs = {"launches", "waves"},
            .suffixes = {".perfetto.json", ".pftrace"}};
}

void Perfetto::report(Context& context, const std::string& path) {
    if (context.table("waves").rows() == 0) {
        throw InputError(path, "a Perfetto trace needs the waves of a thread trace, and this input has none");
    }
    TraceWriter(context, path).write();
}

} // namespace stallscope::exports
