// Executes the integer arithmetic that addresses and tests depend on, for all threads of a block at once.
#pragma once

#include "facts.hpp"
#include "value.hpp"

#include <map>

namespace stallscope::sass {

using Registers = std::vector<Value>;

/// Sizes are taken to be large multiples of this, so that every thread is in bounds and no loop has a remainder.
inline constexpr Word round_size = 4096;
/// Small stand-ins, by the large ones that they replace.
using Windows = std::map<Word, Word>;

/// Whether a difference satisfies the comparison of an ISETP.
constexpr bool satisfies(std::uint64_t comparison, std::int64_t difference) {
    const unsigned outcome = difference < 0 ? 0 : 1 + (difference > 0 ? 1 : 0);
    return ((comparison >> outcome) & 1U) != 0;
}

class Machine {
public:
    Machine(const Program& program, const std::vector<Facts>& facts, const Kernel& kernel, const Shape& shape,
            Threads& threads, Windows windows);

    Registers fresh_registers() const { return Registers(slot_count_, Value{0, opaque}); }
    /// Where a register is kept, if anything that steers writes it.
    Index slot_of(Register reg) const { return slots_.at(reg); }

    /// The calls below work on these registers.
    void enter_block(Registers& registers);
    /// Turns to an instruction, and returns its guard.
    const Value& fetch(Index position);
    /// Whether the jump that was fetched is taken.
    Value condition();
    /// The low word of the address that it accesses, without its constant offset.
    Value address();
    void execute();

    /// The last difference of an integer comparison's two sides.
    const Value* gap_at(Index position) const;

private:
    /// What an instruction wrote under a guard, as the threads that passed the guard see it.
    struct Guarded {
        Index slot;
        Operand by;
        Value value;
    };

    Value constant(unsigned bank, std::uint64_t offset) const;
    Value parameter(std::uint64_t offset) const;
    Value special_register(std::uint64_t number);
    Value read_register(Register reg) const;
    Value raw(Source place, unsigned word = 0) const;
    Value test(Source place, bool otherwise);
    /// A source as a term of a sum. A negated one is inverted, and adds to `carry` unless it continues a longer sum.
    Value term(Source place, unsigned word, Word& carry);
    void write_register(Register reg, Value value);
    void write(Value value, unsigned word = 0);
    void write_predicate(std::size_t result, const Value& value);
    bool wants(std::size_t result, unsigned word = 0) const;

    bool execute_integer();
    bool execute_bits();
    bool execute_across_warp();
    bool execute_real();
    void execute_load();
    void execute_unmodelled(unsigned marks);
    void sum(const Value& a, const Value& b, const Value& c, Word carry);
    void add();
    void multiply();
    void multiply_wide();
    void shift_add();
    void shift();
    void compare();
    void compare_real();
    void combine_test(const Value& outcome);
    void move_predicates();
    void shuffle();
    void vote();

    const Program& program_;
    const std::vector<Facts>& facts_;
    const Kernel& kernel_;
    Shape shape_;
    Windows windows_;
    Threads& threads_;
    std::array<Index, register_count> slots_{};
    Index slot_count_ = 0;

    Registers* registers_ = nullptr;
    Index position_ = 0;
    const Instruction* now_ = nullptr;
    Value guard_;
    std::vector<Guarded> guarded_;
    std::map<Index, Value> gaps_;
    std::map<Word, Value> stack_;
    std::array<Value, 4> indices_; ///< the thread's x, y and z, and its lane
};

} // namespace stallscope::sass
