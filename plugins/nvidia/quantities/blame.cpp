// A sample lands on the instruction that waits, which is rarely the one to change. Each cause is therefore charged to
// the instructions that a counter names as wasteful, or to those that the waiting ones wait for.
#include "instruction.hpp"
#include "steps.hpp"

#include <array>

namespace stallscope::nvidia {
namespace {

/// What one instruction, or one source line, is guilty of.
enum Charge : std::uint8_t {
    excess_sectors,
    excess_passes,
    loaded_sectors,
    shared_passes,
    load_waits,
    local_accesses,
    constant_waits,
    atomics,
    fences,
    barrier_waits,
    idle_threads,
    fp64_instructions,
    special_instructions,
    multiply_adds,
    dependency_waits,
    fetch_waits,
    executed,
    samples,
    charge_count,
};
using Charges = std::array<double, charge_count>;

struct Accusation {
    std::string_view cause;
    Charge charge;
    std::string_view note{};
};

constexpr std::string_view waits_here = "warps wait here";
constexpr std::string_view where_time_goes = "most of the time is spent here";
constexpr std::array accusations = std::to_array<Accusation>({
    {"uncoalesced-access", excess_sectors},
    {"narrow-access", load_waits},
    {"memory-latency", load_waits},
    {"poor-reuse", loaded_sectors},
    {"poor-reuse", shared_passes},
    {"bank-conflicts", excess_passes},
    {"local-memory", local_accesses},
    {"constant-access", constant_waits},
    {"atomic-contention", atomics},
    {"memory-fence", fences},
    {"barrier-wait", barrier_waits},
    {"divergence", idle_threads},
    {"double-precision", fp64_instructions},
    {"expensive-math", special_instructions},
    {"tensor-cores-unused", multiply_adds},
    {"dependency-chain", dependency_waits},
    {"instruction-fetch", fetch_waits, waits_here},
    {"low-occupancy", samples, where_time_goes},
    {"small-grid", samples, where_time_goes},
    {"load-imbalance", samples, where_time_goes},
});

/// A column in which an absent cell adds nothing to a sum.
struct Tally {
    Column column;
    double operator[](std::size_t row) const { return std::fmax(column.number(row), 0.0); }
};

/// The columns of `sass`; or of `lines`, where a source page has no instructions.
struct SassColumns {
    Table table;
    bool shows_instructions = table.name() == "sass";
    Column launch = table["launch"];
    Column file = table["file"];
    Column line = table["line"];
    Column text = table["text"];
    Column low = table["encoding_low"];
    Column high = table["encoding_high"];
    Tally executed{table["inst_executed"]};
    Column threads = table["thread_inst_executed_true"];
    Tally samples{table["samples"]};
    Tally long_waits{table["stall_long_scoreboard"]};
    Tally short_waits{table["stall_short_scoreboard"]};
    Tally queue_waits{table["stall_mio_throttle"]};
    Tally barrier_waits{table["stall_barrier"]};
    Tally dependency_waits{table["stall_wait"]};
    Tally fetch_waits{table["stall_no_instruction"]};
    Tally sectors{table["memory_l2_theoretical_sectors_global"]};
    Tally ideal_sectors{table["memory_l2_theoretical_sectors_global_ideal"]};
    Tally passes{table["memory_l1_wavefronts_shared"]};
    Tally ideal_passes{table["memory_l1_wavefronts_shared_ideal"]};

    Instruction instruction(std::size_t row) const {
        if (low.has(row)) {
            return decode(static_cast<std::uint64_t>(*low.integer(row)),
                          static_cast<std::uint64_t>(high.integer(row).value_or(0)));
        }
        return {shows_instructions ? kind_of_text(text.text(row)) : Kind::other};
    }
};

bool is_long_latency(Kind kind) { return kind == Kind::global_load || kind == Kind::local || kind == Kind::atomic; }

/// Charges the lines of one launch after another.
class Prosecutor {
public:
    explicit Prosecutor(const Table& sass) : sass_{sass} {}

    void accuse(std::size_t first, std::size_t last, Rows& blame) {
        first_ = first;
        code_.clear();
        lines_.clear();
        line_of_.clear();
        index_.clear();
        for (std::size_t row = first; row < last; ++row) {
            code_.push_back(sass_.instruction(row));
            line_of_.push_back(line_index(row));
        }
        move_subroutines_to_their_caller();
        for (std::size_t at = 0; at < code_.size(); ++at) {
            charge_waste(at);
            charge_waits(at);
        }
        for (Line& line : lines_) {
            // One approximation heads a whole sequence, such as a division: the line answers for all of it.
            line.charges[special_instructions] =
                std::min(line.charges[executed], 8 * line.charges[special_instructions]);
        }
        write(blame);
    }

private:
    struct Line {
        std::size_t row; ///< of one of its instructions
        Charges charges{};
    };

    std::size_t line_index(std::size_t row) {
        const auto key = (static_cast<std::uint64_t>(sass_.file.code(row)) << 32U) ^
                         static_cast<std::uint64_t>(sass_.line.integer(row).value_or(0));
        const auto [found, added] = index_.try_emplace(key, lines_.size());
        if (added) {
            lines_.push_back({row});
        }
        return found->second;
    }
    Charges& charges(std::size_t at) { return lines_[line_of_[at]].charges; }

    /// The compiler appends routines such as a division's slow path. They have no line, so they inherit the last one.
    void move_subroutines_to_their_caller() {
        std::size_t start = code_.size();
        while (start > 0 && code_[start - 1].kind != Kind::exit && line_of_[start - 1] == line_of_.back()) {
            --start;
        }
        double most_calls = 0;
        for (std::size_t at = 0; at < start; ++at) {
            if (code_[at].kind == Kind::call && sass_.executed[first_ + at] > most_calls) {
                most_calls = sass_.executed[first_ + at];
                std::fill(line_of_.begin() + static_cast<std::ptrdiff_t>(start), line_of_.end(), line_of_[at]);
            }
        }
    }

    void charge_waste(std::size_t at) {
        const std::size_t row = first_ + at;
        const double runs = sass_.executed[row];
        Charges& own = charges(at);
        own[executed] += runs;
        own[excess_sectors] += std::max(0.0, sass_.sectors[row] - sass_.ideal_sectors[row]);
        own[excess_passes] += std::max(0.0, sass_.passes[row] - sass_.ideal_passes[row]);
        own[idle_threads] += std::fmax(0.0, (32 * runs) - sass_.threads.number(row));
        switch (code_[at].kind) {
        case Kind::global_load: own[loaded_sectors] += sass_.sectors[row] / 4; break; // four to a pass
        case Kind::shared: own[shared_passes] += sass_.passes[row]; break;
        case Kind::local: own[local_accesses] += runs; break;
        case Kind::atomic: own[atomics] += std::fmax(runs, sass_.threads.number(row)); break;
        case Kind::fence: own[fences] += runs; break;
        case Kind::fp64: own[fp64_instructions] += runs; break;
        case Kind::special: own[special_instructions] += runs; break;
        case Kind::multiply_add: own[multiply_adds] += runs; break;
        case Kind::constant: own[constant_waits] += sass_.queue_waits[row]; break;
        default: break;
        }
    }

    void charge_waits(std::size_t at) {
        const std::size_t row = first_ + at;
        charges(at)[samples] += sass_.samples[row];
        charges(at)[dependency_waits] += sass_.dependency_waits[row];
        charges(at)[fetch_waits] += sass_.fetch_waits[row];
        if (const double waits = sass_.long_waits[row]; waits > 0) {
            charges(awaited(at, is_long_latency))[load_waits] += waits;
        }
        if (const double waits = sass_.short_waits[row]; waits > 0) {
            const std::size_t source =
                awaited(at, [](Kind kind) { return kind == Kind::constant || kind == Kind::shared; });
            charges(source)[constant_waits] += code_[source].kind == Kind::constant ? waits : 0;
        }
        if (const double waits = sass_.barrier_waits[row]; waits > 0) {
            const auto is_barrier = [](const Instruction& earlier) { return earlier.kind == Kind::barrier; };
            charges(nearest_before(at, is_barrier))[barrier_waits] += waits;
        }
    }

    /// The instruction of a fitting kind whose scoreboard `at` waits on. Text shows no scoreboards: there any will do.
    template <class Fits> std::size_t awaited(std::size_t at, Fits fits) const {
        const unsigned scoreboards = code_[at].waits_on;
        return nearest_before(at, [&](const Instruction& earlier) {
            return fits(earlier.kind) && (scoreboards == 0 || (earlier.sets & scoreboards) != 0);
        });
    }

    /// Wraps round, since a loop's load may follow its use in the next turn. Gives `at` if nothing matches.
    template <class Matches> std::size_t nearest_before(std::size_t at, Matches matches) const {
        constexpr std::size_t furthest = 2048;
        for (std::size_t back = 1; back < std::min(code_.size(), furthest); ++back) {
            const std::size_t earlier = back <= at ? at - back : at + code_.size() - back;
            if (matches(code_[earlier]) && (!sass_.executed.column || sass_.executed[first_ + earlier] > 0)) {
                return earlier;
            }
        }
        return at;
    }

    const Line* guiltiest(Charge charge) const {
        const Line* found = nullptr;
        for (const Line& line : lines_) {
            if (line.charges[charge] > (found != nullptr ? found->charges[charge] : 0) &&
                sass_.line.number(line.row) > 0) {
                found = &line;
            }
        }
        return found;
    }

    void write(Rows& blame) const {
        for (Accusation accusation : accusations) {
            const Line* line = guiltiest(accusation.charge);
            const bool is_wait = accusation.charge == load_waits || accusation.charge == barrier_waits;
            if (!sass_.shows_instructions && line == nullptr) {
                accusation = {accusation.cause, samples, where_time_goes};
                line = guiltiest(samples);
            } else if (!sass_.shows_instructions && is_wait) {
                accusation.note = waits_here;
            }
            if (line != nullptr) {
                blame.add(sass_.launch.integer(first_), accusation.cause, sass_.file.text(line->row),
                          sass_.line.integer(line->row), line->charges[accusation.charge],
                          accusation.note.empty() ? std::nullopt : std::optional(accusation.note));
            }
        }
    }

    SassColumns sass_;
    std::size_t first_ = 0;
    std::vector<Instruction> code_;
    std::vector<std::size_t> line_of_;
    std::vector<Line> lines_;
    std::unordered_map<std::uint64_t, std::size_t> index_;
};

} // namespace

void add_blame(Context& context) {
    const Table sass = context.table(context.table("sass")["line"] ? "sass" : "lines");
    if (!sass["line"]) {
        return;
    }
    Rows blame("blame", {{"launch", Type::int64},
                         {"cause", Type::text},
                         {"file", Type::text},
                         {"line", Type::int64, "id"},
                         {"weight"},
                         {"note", Type::text}});
    Prosecutor prosecutor(sass);
    for_each_launch(sass, [&](std::size_t first, std::size_t last) { prosecutor.accuse(first, last, blame); });
    context.append(blame);
}

} // namespace stallscope::nvidia
