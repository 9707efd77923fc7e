// One 128-bit instruction, decoded as far as the analysis needs.
#pragma once

#include "opcodes.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace stallscope::sass {

/// The first of each generation, as in sm_90.
constexpr unsigned hopper = 90;
constexpr unsigned blackwell = 100;

inline constexpr std::size_t instruction_bytes = 16;

/// The four register files, numbered as one.
using Register = std::uint16_t;
inline constexpr Register stack_pointer = 1;
inline constexpr Register first_uniform = 256;
inline constexpr Register first_predicate = 384;
inline constexpr Register first_uniform_predicate = 392;
inline constexpr Register register_count = 400;

struct Operand {
    enum class Type : std::uint8_t { none, reg, zero, truth, immediate, constant };

    Type type = Type::none;
    std::uint8_t words = 1;
    bool negated = false;
    std::uint8_t bank = 0;
    Register reg = 0;
    std::uint64_t value = 0; ///< an immediate, or a constant's offset in its bank

    explicit operator bool() const { return type != Type::none; }
    bool is_register() const { return type == Type::reg; }
    bool is_zero() const { return type == Type::zero; }
    bool is_immediate(std::uint64_t number) const { return type == Type::immediate && value == number; }

    template <class Visit> void each_register(const Visit& visit) const {
        for (unsigned word = 0; is_register() && word < words && reg + word < register_count; ++word) {
            visit(static_cast<Register>(reg + word));
        }
    }
};

/// Places in `Instruction::sources`. An access has its address in the first two, and the value to store in the third.
enum Source : std::uint8_t { source_a, source_b, source_c, predicate_i, predicate_j, predicate_k, guard, source_count };

struct Instruction {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    const Opcode* opcode = nullptr; ///< null if it is unknown; then only the guard and the scoreboards are decoded
    Kind kind = Kind::other;
    Op op = Op::other;
    Space space = Space::none;
    std::array<Operand, 3> results; ///< a register and two predicates
    std::array<Operand, source_count> sources;

    std::uint8_t bytes = 0; ///< that a thread accesses
    std::uint8_t scale = 1; ///< of the address register
    std::uint8_t bank = 0;
    std::int32_t offset = 0;
    std::optional<std::int64_t> jump; ///< in bytes, from the next instruction

    /// Up to 63 bits.
    std::uint64_t bits(unsigned first, unsigned count) const {
        const std::uint64_t from = first >= 64 ? high >> (first - 64) : (low >> first) | (high << 1U << (63 - first));
        return from & ((std::uint64_t{1} << count) - 1);
    }
    bool bit(unsigned position) const { return bits(position, 1) != 0; }

    bool is_access() const { return bytes != 0; }
    bool is_guarded() const { return sources[guard].is_register() || sources[guard].negated; }
    bool is_real() const { return kind == Kind::fp32 || kind == Kind::fp64 || kind == Kind::fp16; }

    /// A warp has six scoreboards. An instruction of variable latency sets some, and its consumers wait on them.
    unsigned sets() const;
    unsigned waits_on() const;
    /// The cycles that the compiler has the warp wait before its next instruction.
    unsigned delay() const { return static_cast<unsigned>(bits(105, 4)); }
};

Instruction decode(std::uint64_t low, std::uint64_t high, unsigned arch);
std::vector<Instruction> decode(std::string_view machine_code, unsigned arch);

/// Such as "@P0 LDG.64 R2, [R4+0x10]": the vendor's notation with fewer modifiers. `offset` is its place in the code.
std::string text_of(const Instruction& instruction, std::uint64_t offset);

} // namespace stallscope::sass
