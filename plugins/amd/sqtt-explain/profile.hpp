// One launch's totals, and a ledger of where every cycle of its waves went.
#pragma once

#include <stallscope/context.hpp>
#include <stallscope/launch_rows.hpp>

#include <map>

namespace stallscope::explain {

struct Instruction {
    std::size_t row = 0; ///< in `instructions`
    std::int64_t id = 0;
    std::optional<std::int64_t> address, line;
    std::string_view text, kind, file;
    double hits = 0, latency = 0, stall = 0, idle = 0; ///< 0 where the input has none
    double waited_for = 0;                             ///< cycles that waits spent on it
    double charged = 0;                                ///< a wait's cycles that went to what it waited for
    double head_start = absent_number;                 ///< before the wait that cost most
    std::optional<std::size_t> target, main_wait;      ///< positions in the profile

    bool is_target = false;       ///< of a branch that ran
    bool follows_barrier = false; ///< from gfx10 on, the time at a barrier shows as a gap before the next instruction
    bool vague = false;           ///< its source line is where the compiler put all that has no line of its own

    double cycles() const { return latency + idle; }
    bool only_waits() const {
        return kind == "wait" || kind == "barrier" || kind == "nop" || kind == "end" || kind == "other";
    }
    std::string_view mnemonic() const { return text.substr(0, text.find_first_of(" \t")); }
    /// What one lane moves, for a memory instruction.
    double bytes() const;
    /// Such as "`global_load_dword` at 0x1a00".
    std::string describe() const;
};

/// The cycles that a wait spent on an instruction; both are positions in the profile.
struct Link {
    std::size_t wait = 0;
    std::size_t source = 0;
    double cycles = 0;
    std::string_view basis;
};

/// Cycles of one state and one kind of instruction, such as `stalled` on `lds`, or `waiting` for a `load`.
struct Account {
    double cycles = 0;
    const Instruction* heaviest = nullptr;
    double heaviest_cycles = 0;

    Account& operator+=(const Account& other);
};

/// Finds a launch's rows in each table.
struct TraceRows {
    explicit TraceRows(const Context& context)
        : instructions(context.table("instructions")), waits(context.table("waits")), waves(context.table("waves")),
          unplaced(context.table("unplaced")), occupancy(context.table("occupancy")) {}

    LaunchRows instructions, waits, waves, unplaced, occupancy;
};

class Profile {
public:
    Profile(Context& context, const TraceRows& rows, std::int64_t launch);
    Profile(const Profile&) = delete; // accounts point at instructions
    Profile& operator=(const Profile&) = delete;

    const std::vector<Instruction>& instructions() const { return instructions_; }
    const std::vector<Link>& links() const { return links_; }
    /// By state (`executing`, `stalled`, `waiting`, `idle`, `unplaced`), then by kind.
    const std::map<std::string_view, std::map<std::string_view, Account>>& ledger() const { return ledger_; }
    /// With no kinds, all of them.
    Account account(std::string_view state, std::initializer_list<std::string_view> kinds = {}) const;
    /// All cycles of all waves.
    double cycles() const { return cycles_; }
    /// NaN where the input has no waves.
    double waves() const { return waves_; }
    double waves_per_simd() const { return waves_per_simd_; }
    /// The share of the launch, at its end, in which at most half of the most waves are resident.
    double tail() const { return tail_; }
    /// rocprofv2 counts neither stalls nor idle time.
    bool has_stalls() const { return has_stalls_; }
    /// False if there are several waves, and each one ran into a mismatch.
    bool fits_listing() const { return fits_listing_; }
    bool waits_are_assumed() const { return waits_are_assumed_; }

private:
    void read_instructions(const Table& table, const std::vector<std::size_t>& rows);
    void read_waits(const Table& table, const std::vector<std::size_t>& rows);
    void read_waves(const Table& table, const std::vector<std::size_t>& rows);
    void read_occupancy(const Table& table, const std::vector<std::size_t>& rows);
    void mark_vague_line();
    void book(const Instruction& instruction, bool first);
    void book(std::string_view state, std::string_view kind, const Instruction* instruction, double amount);
    std::optional<std::size_t> position_of(std::optional<std::int64_t> id) const;

    std::vector<Instruction> instructions_;
    std::vector<Link> links_;
    std::map<std::string_view, std::map<std::string_view, Account>> ledger_;
    double cycles_ = 0;
    double waves_ = absent_number;
    double waves_per_simd_ = absent_number;
    double tail_ = absent_number;
    bool has_stalls_ = false;
    bool fits_listing_ = true;
    bool waits_are_assumed_ = false;
};

} // namespace stallscope::explain
