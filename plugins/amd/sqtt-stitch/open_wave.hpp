// Carries one wave's tokens through a walk, and turns them into records.
#pragma once

#include "streams.hpp"
#include "walk.hpp"

namespace stallscope::stitch {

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

inline bool is_set(const Table& about, std::string_view flag) { return about[flag].integer(0).value_or(0) != 0; }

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
        std::replace(line_.data(), line_.data() + kept, nowhere, absent_cell<Position>);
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

    /// gfx9 logs a message when it is sent. A barrier lasts from then until its release; any other message has waited
    /// since the instruction before.
    void complete_message(std::size_t at, std::optional<std::int64_t> release) {
        const auto cycles = [](std::int64_t length) {
            return static_cast<std::int32_t>(std::clamp<std::int64_t>(length, 0, INT32_MAX));
        };
        const std::int64_t idle_since = std::min(at != 0 ? end_of(at - 1) : previous_end_, time_[at]);
        const std::int64_t start = stall_[at] > 0 || release ? time_[at] + stall_[at] : idle_since;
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

} // namespace stallscope::stitch
