#include "profile.hpp"

#include <fmt/core.h>

namespace stallscope::explain {
namespace {

double or_zero(double value) { return value > 0 ? value : 0; }

} // namespace

double Instruction::bytes() const {
    constexpr std::array<std::pair<std::string_view, double>, 14> widths{{{"x4", 16},
                                                                          {"128", 16},
                                                                          {"xyzw", 16},
                                                                          {"x3", 12},
                                                                          {"96", 12},
                                                                          {"x2", 8},
                                                                          {"b64", 8},
                                                                          {"u64", 8},
                                                                          {"f64", 8},
                                                                          {"b32", 4},
                                                                          {"short", 2},
                                                                          {"16", 2},
                                                                          {"byte", 1},
                                                                          {"8", 1}}};
    const std::string_view name = mnemonic();
    const bool pair =
        name.starts_with("ds_") && (contains(name, "2_") || contains(name, "2st64") || contains(name, "2addr"));
    const auto* const width =
        std::find_if(widths.begin(), widths.end(), [&](const auto& each) { return contains(name, each.first); });
    return (width == widths.end() ? 4 : width->second) * (pair ? 2 : 1);
}

std::string Instruction::describe() const {
    return address ? fmt::format("{} at {:#x}", mnemonic(), *address) : fmt::format("{} (id {})", mnemonic(), id);
}

Account& Account::operator+=(const Account& other) {
    cycles += other.cycles;
    heaviest = other.heaviest_cycles > heaviest_cycles ? other.heaviest : heaviest;
    heaviest_cycles = std::max(heaviest_cycles, other.heaviest_cycles);
    return *this;
}

Profile::Profile(Context& context, const TraceRows& rows, std::int64_t launch) {
    read_instructions(context.table("instructions"), rows.instructions.all(launch));
    read_waits(context.table("waits"), rows.waits.all(launch));
    read_waves(context.table("waves"), rows.waves.all(launch));
    read_occupancy(context.table("occupancy"), rows.occupancy.all(launch));
    mark_vague_line();
    for (const Instruction& instruction : instructions_) {
        if (instruction.target && instruction.hits > 0) {
            instructions_[*instruction.target].is_target = true;
        }
    }
    bool first = true;
    for (std::size_t at = 0; at < instructions_.size(); ++at) {
        Instruction& own = instructions_[at];
        own.follows_barrier = at != 0 && instructions_[at - 1].kind == "barrier" && !own.is_target;
        if (own.hits > 0) {
            book(own, first);
            first = false;
        }
    }
    const Table unplaced = context.table("unplaced");
    for (const std::size_t row : rows.unplaced.all(launch)) {
        book("unplaced", unplaced["category"].text(row), nullptr,
             unplaced["latency"].number(row) + unplaced["idle"].number(row));
    }
}

Account Profile::account(std::string_view state, std::initializer_list<std::string_view> kinds) const {
    Account sum;
    if (const auto accounts = ledger_.find(state); accounts != ledger_.end()) {
        for (const auto& [kind, account] : accounts->second) {
            if (kinds.size() == 0 || std::find(kinds.begin(), kinds.end(), kind) != kinds.end()) {
                sum += account;
            }
        }
    }
    return sum;
}

void Profile::read_instructions(const Table& table, const std::vector<std::size_t>& rows) {
    const std::array whole{table["id"], table["address"], table["line"], table["target"]};
    const std::array texts{table["text"], table["kind"], table["file"]};
    const std::array counts{table["hits"], table["latency"], table["stall"], table["idle"]};
    for (const std::size_t row : rows) {
        Instruction& own = instructions_.emplace_back();
        own.row = row;
        own.id = whole[0].integer(row).value_or(0);
        own.address = whole[1].integer(row);
        own.line = whole[2].integer(row);
        own.text = texts[0].text(row);
        own.kind = texts[1].text(row);
        own.file = texts[2].text(row);
        own.hits = or_zero(counts[0].number(row));
        own.latency = or_zero(counts[1].number(row));
        own.stall = std::min(or_zero(counts[2].number(row)), own.latency);
        own.idle = or_zero(counts[3].number(row));
        has_stalls_ = has_stalls_ || counts[2].has(row);
    }
    for (Instruction& own : instructions_) {
        own.target = position_of(whole[3].integer(own.row));
    }
}

void Profile::read_waits(const Table& table, const std::vector<std::size_t>& rows) {
    const std::array columns{table["wait"], table["instruction"], table["cycles"], table["head_start"], table["basis"]};
    std::vector<double> most(instructions_.size());
    double assumed = 0;
    double all = 0;
    for (const std::size_t row : rows) {
        const auto wait = position_of(columns[0].integer(row));
        const auto source = position_of(columns[1].integer(row));
        const double cycles = columns[2].number(row);
        if (!wait || !source || !(cycles > 0)) {
            continue;
        }
        instructions_[*wait].charged += cycles;
        instructions_[*source].waited_for += cycles;
        if (cycles > std::exchange(most[*source], std::max(most[*source], cycles))) {
            instructions_[*source].main_wait = wait;
            instructions_[*source].head_start = columns[3].number(row);
        }
        links_.push_back({*wait, *source, cycles, columns[4].text(row) == "assumed" ? "assumed" : "derived"});
        all += cycles;
        assumed += columns[4].text(row) == "assumed" ? cycles : 0;
    }
    waits_are_assumed_ = assumed > all / 2;
}

void Profile::read_waves(const Table& table, const std::vector<std::size_t>& rows) {
    const std::array columns{table["se"], table["simd"], table["begin"], table["end"]};
    std::vector<std::array<double, 4>> spans;
    for (const std::size_t row : rows) {
        if (columns[3].number(row) > columns[2].number(row)) {
            spans.push_back({or_zero(columns[0].number(row)), or_zero(columns[1].number(row)), columns[2].number(row),
                             columns[3].number(row)});
        }
    }
    std::sort(spans.begin(), spans.end());
    double lifetimes = 0;
    double occupied = 0;
    double until = 0;
    for (std::size_t at = 0; at < spans.size(); ++at) {
        const auto [se, simd, begin, end] = spans[at];
        const bool same_simd = at != 0 && spans[at - 1][0] == se && spans[at - 1][1] == simd;
        until = same_simd ? std::max(until, begin) : begin;
        lifetimes += end - begin;
        occupied += or_zero(end - until);
        until = std::max(until, end);
    }
    const Column status = table["status"];
    const auto is_mismatch = [&](std::size_t row) { return status.text(row) == "mismatch"; };
    fits_listing_ = rows.size() < 2 || !std::ranges::all_of(rows, is_mismatch);
    waves_ = rows.empty() ? absent_number : static_cast<double>(rows.size());
    waves_per_simd_ = spans.empty() ? absent_number : lifetimes / occupied;
}

void Profile::read_occupancy(const Table& table, const std::vector<std::size_t>& rows) {
    const Column cycles = table["cycle"];
    const Column waves = table["waves"];
    std::map<std::optional<std::int64_t>, double> resident;
    double most = 0;
    for (const std::size_t row : rows) {
        most = std::max(most, resident[cycles.integer(row)] += waves.number(row));
    }
    const auto last_full =
        std::find_if(resident.rbegin(), resident.rend(), [&](const auto& step) { return step.second > most / 2; });
    if (most > 0) {
        tail_ = static_cast<double>(std::distance(resident.rbegin(), last_full)) / static_cast<double>(resident.size());
    }
}

/// Some compilers give the kernel's own line to much of its code. It shows as s_endpgm's line being everywhere.
void Profile::mark_vague_line() {
    const auto end = std::find_if(instructions_.begin(), instructions_.end(),
                                  [](const Instruction& own) { return own.kind == "end"; });
    const auto shares_line = [&](const Instruction& own) { return own.line == end->line && own.file == end->file; };
    constexpr std::ptrdiff_t longest_epilogue = 8;
    const auto sharing = end != instructions_.end() ? std::ranges::count_if(instructions_, shares_line) : 0;
    if (sharing > longest_epilogue && 5 * sharing > std::ssize(instructions_)) {
        for (Instruction& own : instructions_) {
            own.vague = shares_line(own);
        }
    }
}

void Profile::book(const Instruction& instruction, bool first) {
    const std::string_view kind = instruction.kind;
    if (instruction.only_waits()) {
        book("waiting", kind, &instruction, instruction.latency - instruction.charged);
    } else {
        book("stalled", kind, &instruction, instruction.stall);
        book("executing", kind, &instruction, instruction.latency - instruction.stall);
    }
    book("waiting", kind == "other" ? "message" : kind, &instruction, instruction.waited_for);
    if (instruction.follows_barrier) {
        book("waiting", "barrier", &instruction - 1, instruction.idle);
    } else {
        book("idle", first ? "start" : instruction.is_target ? "fetch" : "gap", &instruction, instruction.idle);
    }
}

void Profile::book(std::string_view state, std::string_view kind, const Instruction* instruction, double amount) {
    if (constexpr double rounding = 1e-3; amount > rounding) {
        ledger_[state][kind] += {amount, instruction, amount};
        cycles_ += amount;
    }
}

std::optional<std::size_t> Profile::position_of(std::optional<std::int64_t> id) const {
    const auto found = std::partition_point(instructions_.begin(), instructions_.end(),
                                            [&](const Instruction& instruction) { return instruction.id < id; });
    if (found == instructions_.end() || found->id != id) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(found - instructions_.begin());
}

} // namespace stallscope::explain
