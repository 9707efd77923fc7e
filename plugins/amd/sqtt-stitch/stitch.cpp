#include "stitch.hpp"

#include "walk.hpp"

#include <fmt/core.h>

namespace stallscope::stitch {
namespace {

/// Rows `first` to `last` - 1 of a `tokens` table.
struct Stretch {
    Table table;
    std::size_t first;
    std::size_t last;
};

/// Appends cells of any numeric type. One that is absent or out of range becomes the nearest limit.
template <class Cell>
void append_cells(std::vector<Cell>& out, const Stretch& stretch, std::string_view name, Cell low, Cell high) {
    const Column column = stretch.table[name];
    const std::size_t before = out.size();
    out.resize(before + stretch.last - stretch.first);
    Cell* to = out.data() + before;
    const bool same_type =
        !column.is_text() && column.type() != Type::real && Column::cell_size(column.type()) == sizeof(Cell);
    if (same_type && column.size() >= stretch.last) {
        const std::span<const Cell> cells = column.cells<Cell>().subspan(stretch.first, stretch.last - stretch.first);
        std::transform(cells.begin(), cells.end(), to, [=](Cell cell) { return std::clamp(cell, low, high); });
        return;
    }
    for (std::size_t row = stretch.first; row < stretch.last; ++row) {
        *to++ = static_cast<Cell>(std::clamp<std::int64_t>(column.integer(row).value_or(low), low, high));
    }
}

bool is_set(const Table& about, std::string_view flag) { return about[flag].integer(0).value_or(0) != 0; }

/// One wave between its batches.
class OpenWave {
public:
    OpenWave(const Route& route, const Table& about)
        : walk_(route, is_set(about, "quiet_barriers")), split_barriers_(is_set(about, "split_barriers")) {}

    /// Fills `records` with all that is certain by now.
    void stitch(const Stretch& stretch, bool last, Rows& records) {
        append(stretch);
        std::size_t done = category_.size();
        if (stretch.table["instruction"]) {
            append_cells(line_, stretch, "instruction", nowhere, INT32_MAX);
            line_.resize(done, nowhere);
            walk_.check(category_, line_);
        } else {
            line_.resize(done);
            done = walk_.place(category_, line_, last);
        }
        const std::size_t kept = settle(done);
        tokens_ += kept;
        placed_ += kept - static_cast<std::size_t>(std::count(line_.data(), line_.data() + kept, nowhere));
        hand_over(line_, done, kept, records.column({"instruction", Type::int32, "id"}));
        hand_over(category_, done, kept, records.column({"category", Type::int8, "id"}));
        hand_over(time_, done, timed_ ? kept : 0, records.column({"time", Type::int64, "cycle"}));
        hand_over(stall_, done, timed_ ? kept : 0, records.column({"stall", Type::int32, "cycle"}));
        hand_over(duration_, done, timed_ ? kept : 0, records.column({"duration", Type::int32, "cycle"}));
    }

    const Walk& walk() const { return walk_; }
    std::size_t tokens() const { return tokens_; }
    std::size_t placed() const { return placed_; }

private:
    void append(const Stretch& stretch) {
        constexpr std::int8_t no_category = -1;
        const std::size_t before = category_.size();
        append_cells<std::int8_t>(category_, stretch, "category", no_category, address);
        const Column addresses = stretch.table["address"];
        const Column code_objects = stretch.table["code_object"];
        for (std::size_t at = before; at < category_.size(); ++at) {
            if (category_[at] == no_category || category_[at] == address) {
                const std::size_t row = stretch.first + at - before;
                const bool jumps = !stretch.table["category"].has(row);
                category_[at] = jumps ? address : none;
                if (jumps) {
                    walk_.add_address({code_objects.integer(row), addresses.integer(row).value_or(0)});
                }
            }
        }
        const Column times = stretch.table["time"];
        timed_ = timed_ || (times.size() >= stretch.last && stretch.last != 0 && times.has(stretch.last - 1)) ||
                 times.has(stretch.first) || times.has(stretch.first + 1);
        append_cells<std::int64_t>(time_, stretch, "time", 0, latest_time);
        append_cells(stall_, stretch, "stall", 0, INT32_MAX);
        append_cells(duration_, stretch, "duration", 0, INT32_MAX);
    }

    /// Drops the addresses among the first `count` tokens, completes messages, and returns how many are left.
    std::size_t settle(std::size_t count) {
        const auto special = [&](std::int8_t token) {
            return token == address || (split_barriers_ && token == message);
        };
        auto kept = static_cast<std::size_t>(std::find_if(category_.data(), category_.data() + count, special) -
                                             category_.data());
        for (std::size_t at = kept; at < count; ++at) {
            if (category_[at] == address) {
                continue;
            }
            category_[kept] = category_[at];
            line_[kept] = line_[at];
            time_[kept] = time_[at];
            stall_[kept] = stall_[at];
            duration_[kept] = duration_[at];
            if (split_barriers_ && category_[kept] == message) {
                const bool barrier = at + 1 < count && category_[at + 1] == immed && line_[at + 1] == line_[kept];
                complete_message(kept, barrier ? std::optional(end_of(++at)) : std::nullopt);
            }
            ++kept;
        }
        previous_end_ = kept != 0 ? end_of(kept - 1) : previous_end_;
        return kept;
    }

    /// gfx9 logs a message when it is sent. The wave has waited since its last instruction, and at a barrier waits on.
    void complete_message(std::size_t at, std::optional<std::int64_t> release) {
        const auto cycles = [](std::int64_t length) {
            return static_cast<std::int32_t>(std::clamp<std::int64_t>(length, 0, INT32_MAX));
        };
        const std::int64_t idle_since = std::min(at != 0 ? end_of(at - 1) : previous_end_, time_[at]);
        const std::int64_t start = stall_[at] > 0 ? time_[at] + stall_[at] : idle_since;
        if (release) {
            category_[at] = immed;
            stall_[at] = duration_[at] = cycles(*release - start);
            time_[at] = start;
        } else if (stall_[at] == 0) {
            duration_[at] = cycles(time_[at] + 4 - start);
            time_[at] = start;
        }
    }

    std::int64_t end_of(std::size_t at) const { return time_[at] + duration_[at]; }

    /// Moves the first `kept` cells to the column, and leaves those after `done` for the next batch.
    template <class Cell>
    static void hand_over(std::vector<Cell>& cells, std::size_t done, std::size_t kept, ColumnBuilder& column) {
        std::vector<Cell>& out = column.cells<Cell>();
        out.swap(cells);
        cells.assign(out.begin() + static_cast<std::ptrdiff_t>(done), out.end());
        out.resize(kept);
    }

    Walk walk_;
    bool split_barriers_;
    bool timed_ = false;
    std::int64_t previous_end_ = latest_time;
    std::size_t tokens_ = 0;
    std::size_t placed_ = 0;
    std::vector<std::int8_t> category_;
    std::vector<Position> line_;
    std::vector<std::int64_t> time_;
    std::vector<std::int32_t> stall_;
    std::vector<std::int32_t> duration_;
};

constexpr std::array<const char*, 6> copied_columns{"se", "cu", "simd", "slot", "begin", "end"};
constexpr std::array<const char*, 5> status_names{"complete", "truncated", "mismatch", "no_start_pc", "missing"};

struct Outcome {
    std::int64_t wave = 0;
    std::array<std::int64_t, copied_columns.size()> copied{};
    std::size_t tokens = 0;
    std::size_t placed = 0;
    Status status = Status::complete;
    bool lost_tokens = false;
    std::optional<std::int64_t> code_object{};
    std::string problem{};
    std::string place{};
};

Outcome outcome_of(const OpenWave& wave, std::int64_t number, const Table& about) {
    Outcome outcome{number, {}, wave.tokens(), wave.placed(), wave.walk().status(), is_set(about, "lost_tokens")};
    for (std::size_t column = 0; column < copied_columns.size(); ++column) {
        outcome.copied[column] = about[copied_columns[column]].integer(0).value_or(absent_cell<std::int64_t>);
    }
    outcome.code_object = wave.walk().start() ? wave.walk().start()->code_object : std::nullopt;
    if (is_set(about, "missing")) {
        outcome.status = Status::missing;
    } else if (outcome.status != Status::complete) {
        outcome.problem = wave.walk().problem();
        outcome.place = about["place"].text(0);
    }
    return outcome;
}

void report(Context& context, const std::vector<Outcome>& waves, Status status) {
    const auto has_status = [&](const Outcome& wave) { return wave.status == status; };
    const auto first = std::find_if(waves.begin(), waves.end(), has_status);
    if (first == waves.end()) {
        return;
    }
    std::string_view what = "are truncated";
    std::string_view advice = "What they ran until then is counted";
    if (status == Status::mismatch) {
        what = "do not match the listing";
        advice = first->lost_tokens ? "Tokens were lost while it ran; those that could not be placed count as unplaced"
                                    : "The listing is of other code, or tokens were lost; those that could not be "
                                      "placed count as unplaced";
    } else if (status == Status::no_start_pc) {
        what = "have no known start";
        advice = "It began before the trace or in other code, or the stream needs --load-address";
    }
    context.warn(first->place,
                 fmt::format("{} of {} waves {}. Wave {}: {}. {}", std::count_if(first, waves.end(), has_status),
                             waves.size(), what, first->wave, first->problem, advice));
}

} // namespace

class Stitcher::Launch {
public:
    Launch(const Table& listing, std::size_t first, std::size_t last) : route_(listing, first, last) {}

    void stitch(Context& context, std::uint64_t index, const Stretch& stretch, const Table& about) {
        const std::int64_t number = about["wave"].integer(0).value_or(0);
        const bool more = is_set(about, "more");
        std::optional<OpenWave> wave = open_.take(number);
        if (!wave) {
            wave.emplace(route_, about);
        }
        Rows records("records", {{"launch", Type::int32}, {"wave", Type::int32, "id"}});
        wave->stitch(stretch, !more, records);
        const std::size_t count = records.size();
        records[0].cells<std::int32_t>().assign(count,
                                                static_cast<std::int32_t>(about["launch"].integer(0).value_or(0)));
        records[1].cells<std::int32_t>().assign(count, static_cast<std::int32_t>(number));
        context.emit(index, {records.view(), about});
        if (more) {
            open_.put(number, std::move(*wave));
        } else {
            Outcome outcome = outcome_of(*wave, number, about);
            const std::scoped_lock lock(mutex_);
            outcomes_.push_back(std::move(outcome));
        }
    }

    void summarise(Context& context, std::int64_t launch, Rows& waves) {
        std::sort(outcomes_.begin(), outcomes_.end(), [](const auto& a, const auto& b) { return a.wave < b.wave; });
        for (const Outcome& wave : outcomes_) {
            const auto [se, cu, simd, slot, begin, end] = wave.copied;
            const auto count = [&](std::size_t n) {
                return wave.status == Status::missing ? absent : std::optional(n);
            };
            waves.add(launch, wave.wave, se, cu, simd, slot, begin, end, count(wave.tokens), count(wave.placed),
                      status_names[static_cast<std::size_t>(wave.status)], wave.lost_tokens, wave.code_object,
                      wave.problem.empty() ? absent : std::optional(wave.problem));
        }
        if (route_.program().size() != 0) { // with no listing, the reader has said so
            for (const Status status : {Status::mismatch, Status::no_start_pc, Status::truncated}) {
                report(context, outcomes_, status);
            }
        }
        outcomes_ = {};
    }

private:
    Route route_;
    OpenWaves<OpenWave> open_;
    std::mutex mutex_;
    std::vector<Outcome> outcomes_;
};

Spec Stitcher::spec() {
    return {.name = "sqtt-stitch",
            .help = "Finds the instruction behind each token of a thread trace",
            .needs = {"launches", "listing", "tokens"},
            .makes = {"records", "wave", "waves"},
            .streams = {"listing", "tokens"}};
}

Stitcher::Stitcher() = default;
Stitcher::~Stitcher() = default;

void Stitcher::consume(Context& context, const Batch& batch) {
    launches_.add(batch["listing"]);
    const Table tokens = batch["tokens"];
    if (const Table about = batch["wave"]; tokens && about) {
        launches_.at(context, about["launch"].integer(0).value_or(0))
            .stitch(context, batch.index, {tokens, 0, tokens.rows()}, about);
        return;
    }
    // With no `wave` beside them, the tokens' own columns tell whole waves apart.
    std::vector<Stretch> waves;
    for_each_run(tokens.rows(), tokens["launch"], tokens["wave"],
                 [&](std::size_t first, std::size_t last) { waves.push_back({tokens, first, last}); });
    context.parallel_for(waves.size(), [&](std::size_t wave) {
        const std::int64_t launch = tokens["launch"].integer(waves[wave].first).value_or(0);
        Rows about("wave", {{"launch", Type::int64}, {"wave", Type::int64}});
        about.add(launch, tokens["wave"].integer(waves[wave].first).value_or(static_cast<std::int64_t>(batch.index)));
        launches_.at(context, launch).stitch(context, (batch.index << 32U) + wave, waves[wave], about.view());
    });
}

void Stitcher::analyze(Context& context) {
    Rows waves("waves", {{"launch", Type::int64},
                         {"wave", Type::int64, "id"},
                         {"se", Type::int32, "id"},
                         {"cu", Type::int32, "id"},
                         {"simd", Type::int32, "id"},
                         {"slot", Type::int32, "id"},
                         {"begin", Type::int64, "cycle", "measured"},
                         {"end", Type::int64, "cycle", "measured"},
                         {"tokens", Type::int64},
                         {"placed", Type::int64},
                         {"status", Type::text},
                         {"lost_tokens", Type::int8},
                         {"code_object", Type::int64, "id"},
                         {"problem", Type::text}});
    for (const std::int64_t launch : launch_numbers(context)) {
        launches_.at(context, launch).summarise(context, launch, waves);
    }
    context.append(waves);
}

} // namespace stallscope::stitch
