// Volta to Blackwell keep an instruction's fields in the same places, so one decoder serves them all.
#include "instruction.hpp"

#include <cstring>

namespace stallscope::sass {
namespace {

using Type = Operand::Type;

class Decoder {
public:
    Decoder(Instruction& instruction, unsigned arch)
        : to_(instruction), arch_(arch), form_(field(9, 3)),
          is_uniform_(instruction.opcode != nullptr && instruction.opcode->operands.starts_with('*')) {}

    void decode() {
        // A vote takes its predicates from each thread, wherever it puts the result.
        to_.sources[guard] = predicate(12, is_uniform_ && to_.op != Op::vote && to_.op != Op::special_register);
        if (to_.opcode == nullptr) {
            return;
        }
        for (const char letter : to_.opcode->operands) {
            read_operand(letter);
        }
        if (to_.kind == Kind::integer || to_.op == Op::move) {
            refine_integer();
            widen();
        }
        refine();
    }

private:
    unsigned field(unsigned first, unsigned count) const { return static_cast<unsigned>(to_.bits(first, count)); }
    std::int64_t signed_field(unsigned first, unsigned count) const {
        return static_cast<std::int64_t>(to_.bits(first, count) << (64 - count)) >> (64 - count);
    }

    Operand reg(unsigned first, bool uniform) const {
        const unsigned width = uniform && arch_ < blackwell ? 6 : 8;
        const unsigned number = field(first, width);
        if (number == (1U << width) - 1) {
            return {.type = Type::zero};
        }
        return {.type = Type::reg, .reg = static_cast<Register>(uniform ? first_uniform + (number % 128) : number)};
    }

    Operand predicate(unsigned first, bool uniform, bool has_sign = true) const {
        const unsigned number = field(first, 3);
        return {.type = number == 7 ? Type::truth : Type::reg,
                .negated = has_sign && to_.bit(first + 3),
                .reg = static_cast<Register>((uniform ? first_uniform_predicate : first_predicate) + number)};
    }

    bool takes_signs() const {
        return to_.is_real() || to_.op == Op::check_division || to_.op == Op::add || to_.op == Op::add_extreme ||
               to_.op == Op::shift_add || to_.op == Op::multiply_add || to_.op == Op::multiply_wide ||
               to_.op == Op::multiply_high;
    }
    Operand with_sign(Operand operand, unsigned position) const {
        operand.negated = takes_signs() && operand.type != Type::immediate && to_.bit(position);
        return operand;
    }

    /// Bits 32 to 63 hold the one source that may be other than a register.
    Operand flexible() const {
        switch (form_) {
        case 2:
        case 4: return {.type = Type::immediate, .value = to_.bits(32, 32)};
        case 3:
        case 5:
            return with_sign(
                {.type = Type::constant, .bank = static_cast<std::uint8_t>(field(54, 5)), .value = to_.bits(38, 16)},
                63);
        default: return with_sign(reg(32, is_uniform_ || form_ >= 6), 63);
        }
    }
    Operand third() const { return with_sign(reg(64, is_uniform_), 75); }
    bool is_swapped() const { return form_ == 2 || form_ == 3 || form_ == 7; }

    void read_operand(char letter) {
        const bool is_wide = letter >= 'A' && letter <= 'Z';
        const auto put = [&](Operand& place, const Operand& operand) {
            place = operand;
            place.words = is_wide ? 2 : 1;
        };
        auto& from = to_.sources;
        switch (is_wide ? letter - 'A' + 'a' : letter) {
        case 'd': put(to_.results[0], reg(16, is_uniform_)); break;
        case 'u': put(to_.results[0], reg(16, true)); break;
        case 'p': to_.results[1] = predicate(81, is_uniform_, false); break;
        case 'q': to_.results[2] = predicate(84, is_uniform_, false); break;
        case 'a': put(from[source_a], with_sign(reg(24, is_uniform_), 72)); break;
        case 'b': put(from[source_b], to_.space == Space::texture ? reg(32, false) : second()); break;
        case 'c': put(from[source_c], is_swapped() ? flexible() : third()); break;
        case 's': put(from[source_b], flexible()); break;
        case 'i': from[predicate_i] = predicate(87, is_uniform_ && to_.op != Op::vote); break;
        case 'j': from[predicate_j] = predicate(77, is_uniform_); break;
        case 'k': from[predicate_k] = predicate(68, is_uniform_ || to_.bit(67)); break;
        case 'm': read_address(); break;
        case 'w': read_wide_address(); break;
        case 'v': read_stored_value(); break;
        case 't': read_target(); break;
        default: break;
        }
    }
    Operand second() const { return is_swapped() ? third() : flexible(); }

    void read_target() {
        constexpr std::int64_t word = 4;
        const std::int64_t upper = signed_field(34, 48);
        to_.jump = word * (arch_ >= hopper ? (upper * 256) + field(16, 8) : upper);
    }

    std::uint8_t access_bytes() const {
        constexpr std::array<std::uint8_t, 8> plain{1, 1, 2, 2, 4, 8, 16, 16};
        constexpr std::array<std::uint8_t, 8> atomic{4, 4, 8, 4, 4, 8, 8, 16};
        constexpr std::array<std::uint8_t, 16> real_atomic{4, 8, 16, 4, 8, 16, 4, 4, 4, 4, 8, 16, 4, 8, 16, 8};
        if (to_.op == Op::matrix_access) {
            return static_cast<std::uint8_t>(4U << std::min(field(72, 2), 2U));
        }
        if (to_.kind == Kind::atomic) {
            return to_.op == Op::real_add ? real_atomic.at(field(73, 4)) : atomic.at(field(73, 3));
        }
        return plain.at(to_.kind == Kind::copy && arch_ >= blackwell ? 4 + field(74, 2) : field(73, 3));
    }
    std::uint8_t access_words() const { return static_cast<std::uint8_t>(std::min((to_.bytes + 3) / 4, 4)); }

    void read_address() {
        to_.bytes = access_bytes();
        to_.results[0].words = access_words();
        if (to_.space == Space::constant) {
            read_constant_address();
            return;
        }
        Operand& index = to_.sources[source_a];
        index = reg(24, false);
        const bool is_far = to_.space == Space::global || to_.space == Space::generic;
        const bool has_uniform = to_.bit(91);
        const Operand uniform = reg(to_.kind == Kind::load ? 32 : 64, true);
        to_.offset = static_cast<std::int32_t>(read_offset(has_uniform));
        if (!is_far) {
            constexpr std::array<std::uint8_t, 4> scales{1, 4, 8, 16};
            to_.scale = to_.space == Space::shared && to_.op != Op::matrix_access ? scales.at(field(78, 2)) : 1;
            to_.sources[source_b] = has_uniform ? uniform : Operand();
            return;
        }
        // The uniform register is either a part of the address, or a descriptor that says how to cache it.
        const bool is_descriptor = to_.kind == Kind::atomic ? (arch_ < hopper ? to_.bit(71) : !index.is_zero())
                                                            : to_.bit(76) || (to_.kind == Kind::copy && form_ == 6);
        index.words = 2;
        if (has_uniform && !is_descriptor) {
            index.words = to_.bit(to_.kind == Kind::copy ? 70 : 90) ? 2 : 1;
            to_.sources[source_b] = uniform;
            to_.sources[source_b].words = 2;
        }
        if (to_.kind == Kind::copy) {
            to_.sources[source_c] = reg(16, false); // where it goes in shared memory
        }
    }

    /// Its data is in two groups of four registers.
    void read_wide_address() {
        read_address();
        to_.bytes = 32;
        to_.offset = static_cast<std::int32_t>(to_.bytes * signed_field(40, 17));
        Operand& more = to_.kind == Kind::load ? to_.results[1] : to_.sources[predicate_i];
        more = reg(to_.kind == Kind::load ? 64 : 16, false);
        more.words = to_.results[0].words = access_words();
    }

    std::int64_t read_offset(bool has_uniform) const {
        if (to_.kind == Kind::copy) {
            return signed_field(32, 12);
        }
        if (to_.space == Space::generic && to_.kind != Kind::atomic && !has_uniform) {
            return signed_field(32, 32);
        }
        return signed_field(40, to_.kind == Kind::atomic && arch_ >= hopper ? 23 : 24);
    }

    void read_constant_address() {
        constexpr unsigned unindexed = 0x0b9;
        const bool is_finer = is_uniform_ && arch_ >= blackwell;
        to_.sources[source_a] = to_.opcode->code == unindexed ? Operand{.type = Type::zero} : reg(24, is_uniform_);
        to_.bank = static_cast<std::uint8_t>(field(54, 5));
        to_.offset = static_cast<std::int32_t>(is_finer ? signed_field(37, 17) : signed_field(38, 16));
        if (to_.sources[source_a].is_zero()) {
            to_.offset &= 0xffff;
        }
    }

    void read_stored_value() {
        const bool is_moved = to_.space == Space::generic && to_.kind == Kind::store && !to_.bit(91);
        to_.sources[source_c] = reg(is_moved ? 64 : 32, false);
        to_.sources[source_c].words = std::max<std::uint8_t>(access_words(), 1);
    }

    void refine_integer() {
        auto& from = to_.sources;
        const bool is_extended = to_.bit(74);
        switch (to_.op) {
        case Op::add:
            if (is_extended && to_.results[1]) {
                read_operand('i');
                from[predicate_j] = to_.results[2] ? predicate(77, is_uniform_) : Operand();
            }
            break;
        case Op::shift_add:
            from[source_c] = to_.bit(80) && !to_.bit(73) ? from[source_c] : Operand();
            from[source_c].negated = false;
            from[predicate_i] = is_extended ? predicate(87, is_uniform_) : Operand();
            break;
        case Op::multiply_add:
        case Op::multiply_wide:
        case Op::multiply_high:
            from[source_a].negated = false;
            from[predicate_i] = is_extended ? predicate(87, is_uniform_) : Operand();
            break;
        case Op::add_extreme: from[source_a].negated = false; break;
        case Op::compare: from[predicate_k] = to_.bit(72) ? predicate(68, is_uniform_) : Operand(); break;
        default: break;
        }
    }

    /// Blackwell has 64-bit forms of some integer instructions.
    void widen() {
        if (arch_ < blackwell) {
            return;
        }
        const bool is_long_move = to_.op == Op::move && form_ == 2 && to_.sources[source_b];
        const bool is_long_select = to_.op == Op::select && is_swapped();
        const bool is_long = is_long_move || is_long_select || (to_.op == Op::compare && to_.bit(80)) ||
                             (to_.opcode->name == "IADD" && to_.bit(73)) || to_.opcode->name == "UIADD3.64" ||
                             (to_.opcode->name == "IMNMX" && to_.bit(74));
        if (!is_long) {
            return;
        }
        Operand& b = to_.sources[source_b];
        if (is_long_select && form_ == 3) {
            b = reg(32, is_uniform_);
        } else if (is_long_move) {
            b.value = to_.bits(24, 32) | (to_.bits(56, 32) << 32U);
        } else if (b.type == Type::immediate) {
            b.value = static_cast<std::uint64_t>(signed_field(32, 32));
        }
        to_.results[0].words = to_.sources[source_a].words = b.words = 2;
    }

    /// Compilers move values through whichever pipe is free.
    void find_moves() {
        auto& from = to_.sources;
        const bool has_no_product = from[source_a].is_zero() && from[source_b].is_zero();
        if (to_.op == Op::multiply_add && !from[predicate_i] && !from[source_c].negated && has_no_product) {
            to_.kind = Kind::move;
        } else if (to_.kind == Kind::fp16 && has_no_product && from[source_c].type == Type::immediate) {
            to_.kind = Kind::move;
            to_.op = Op::move;
            from = {Operand(), from[source_c], Operand(), Operand(), Operand(), Operand(), from[guard]};
        }
    }

    void refine() {
        auto& from = to_.sources;
        switch (to_.op) {
        case Op::multiply_add:
        case Op::real_multiply_add: find_moves(); break;
        case Op::special_register: to_.results[0].words = to_.results[0].words == 2 && to_.bit(80) ? 2 : 1; break;
        case Op::to_real:
        case Op::to_integer:
        case Op::resize_real:
            to_.results[0].words = field(75, 2) == 3 ? 2 : 1;
            from[source_b].words = field(84, 2) == 3 ? 2 : 1;
            break;
        case Op::shuffle:
            from[source_b] = form_ >= 4 ? Operand{.type = Type::immediate, .value = field(53, 5)} : reg(32, false);
            from[source_c] =
                form_ == 2 || form_ == 7 ? Operand{.type = Type::immediate, .value = field(40, 13)} : reg(64, false);
            break;
        case Op::jump: from[predicate_j] = form_ == 2 ? predicate(24, true) : Operand(); break;
        default: break;
        }
        if (to_.kind == Kind::tensor) {
            size_fragments();
        } else if (to_.kind == Kind::atomic && to_.space == Space::shared && form_ == 2) {
            to_.results = {Operand(), predicate(81, false, false), Operand()};
        } else if (to_.kind == Kind::atomic && to_.space == Space::shared && form_ == 7) {
            to_.sources[source_c] = {}; // it counts the threads on each address
        } else if (to_.op == Op::try_wait && form_ != 2 && to_.opcode->name != "USETMAXREG") {
            to_.results = {};
        }
    }

    /// Shapes differ. Fragments start at a multiple of their size, which is all that following the data needs.
    void size_fragments() {
        for (Operand* operand : {to_.results.data(), &to_.sources[source_a], &to_.sources[source_c]}) {
            operand->words = operand->reg % 2 == 0 ? 2 : 1;
        }
    }

    Instruction& to_;
    unsigned arch_;
    unsigned form_;
    bool is_uniform_;
};

/// Three bits name a scoreboard; 7 is none.
unsigned scoreboard(std::uint64_t index) { return index < 6 ? 1U << index : 0; }

} // namespace

unsigned Instruction::sets() const { return scoreboard(bits(110, 3)) | scoreboard(bits(113, 3)); }

unsigned Instruction::waits_on() const {
    const auto mask = static_cast<unsigned>(bits(116, 6));
    return op == Op::await_count ? mask | scoreboard(bits(44, 3)) | static_cast<unsigned>(bits(32, 6)) : mask;
}

Instruction decode(std::uint64_t low, std::uint64_t high, unsigned arch) {
    Instruction instruction;
    instruction.low = low;
    instruction.high = high;
    instruction.opcode = find_opcode(static_cast<unsigned>(instruction.bits(0, 9)), arch);
    if (instruction.opcode != nullptr) {
        instruction.kind = instruction.opcode->kind;
        instruction.op = instruction.opcode->op;
        instruction.space = instruction.opcode->space;
    }
    Decoder(instruction, arch).decode();
    return instruction;
}

std::vector<Instruction> decode(std::string_view machine_code, unsigned arch) {
    std::vector<Instruction> instructions;
    instructions.reserve(machine_code.size() / instruction_bytes);
    for (; machine_code.size() >= instruction_bytes; machine_code.remove_prefix(instruction_bytes)) {
        std::array<std::uint64_t, 2> words{};
        std::memcpy(words.data(), machine_code.data(), instruction_bytes);
        instructions.push_back(decode(words[0], words[1], arch));
    }
    return instructions;
}

} // namespace stallscope::sass
