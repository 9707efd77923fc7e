// An instruction as text.
#include "instruction.hpp"

#include <bit>
#include <charconv>
#include <utility>

namespace stallscope::sass {
namespace {

using Type = Operand::Type;

template <class... Arguments> void append_number(std::string& text, Arguments... arguments) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr);
}

void append_hex(std::string& text, std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    text += number < 0 ? "-0x" : "0x";
    append_number(text, number < 0 ? 0 - bits : bits, 16);
}

void append_register(std::string& text, Register reg) {
    constexpr std::array<std::pair<Register, std::string_view>, 4> files{
        {{first_uniform_predicate, "UP"}, {first_predicate, "P"}, {first_uniform, "UR"}, {0, "R"}}};
    for (const auto& [first, name] : files) {
        if (reg >= first) {
            text += name;
            append_number(text, reg - first);
            return;
        }
    }
}

void append_immediate(std::string& text, const Instruction& instruction, const Operand& operand) {
    const auto word = static_cast<std::uint32_t>(operand.value);
    if (instruction.kind == Kind::fp32) {
        append_number(text, std::bit_cast<float>(word));
    } else if (instruction.kind == Kind::fp64) {
        append_number(text, std::bit_cast<double>(operand.value << 32U));
    } else if (instruction.op == Op::add || instruction.op == Op::compare || instruction.op == Op::multiply_add) {
        append_hex(text, static_cast<std::int32_t>(word));
    } else {
        append_hex(text, static_cast<std::int64_t>(operand.value));
    }
}

void append_operand(std::string& text, const Instruction& instruction, const Operand& operand) {
    if (operand.negated) {
        text += operand.reg >= first_predicate ? '!' : '-';
    }
    switch (operand.type) {
    case Type::reg: append_register(text, operand.reg); break;
    case Type::zero: text += "RZ"; break;
    case Type::truth: text += "PT"; break;
    case Type::immediate: append_immediate(text, instruction, operand); break;
    default:
        text += "c[";
        append_hex(text, operand.bank);
        text += "][";
        append_hex(text, static_cast<std::int64_t>(operand.value));
        text += ']';
    }
}

void append_address(std::string& text, const Instruction& instruction) {
    if (instruction.space == Space::constant) {
        text += "c[";
        append_hex(text, instruction.bank);
        text += ']';
    }
    text += '[';
    for (const Source part : {source_a, source_b}) {
        if (instruction.sources[part].is_register()) {
            text += text.back() == '[' ? "" : "+";
            append_register(text, instruction.sources[part].reg);
            if (part == source_a && instruction.scale > 1) {
                text += ".X";
                append_number(text, unsigned{instruction.scale});
            }
        }
    }
    if (instruction.offset != 0 || text.back() == '[') {
        text += text.back() == '[' || instruction.offset < 0 ? "" : "+";
        append_hex(text, instruction.offset);
    }
    text += ']';
}

std::string_view pick(std::uint64_t index, std::initializer_list<std::string_view> names) {
    return index < names.size() ? names.begin()[index] : "";
}

std::string_view modifier(const Instruction& instruction) {
    const bool is_double = instruction.results[0].words == 2;
    const bool from_double = instruction.sources[source_b].words == 2;
    switch (instruction.op) {
    case Op::compare: return pick(instruction.bits(76, 3), {".F", ".LT", ".EQ", ".LE", ".GT", ".NE", ".GE", ".T"});
    case Op::real_compare:
        return pick(instruction.bits(76, 4), {"", ".LT", ".EQ", ".LE", ".GT", ".NE", ".GE", ".NUM", ".NAN", ".LTU",
                                              ".EQU", ".LEU", ".GTU", ".NEU", ".GEU"});
    case Op::function:
        return pick(instruction.bits(74, 4),
                    {".COS", ".SIN", ".EX2", ".LG2", ".RCP", ".RSQ", ".RCP64H", ".RSQ64H", ".SQRT", ".TANH"});
    case Op::shuffle: return pick(instruction.bits(58, 2), {".IDX", ".UP", ".DOWN", ".BFLY"});
    case Op::shift: return instruction.bit(76) ? ".R" : ".L";
    case Op::shift_add: return instruction.bit(80) ? ".HI" : "";
    case Op::multiply_add: return instruction.kind == Kind::move ? ".MOV" : "";
    case Op::matrix_access: return pick(instruction.bytes / 8, {"", ".2", ".4"});
    case Op::resize_real: return is_double ? ".F64" : pick(from_double ? 0 : 1, {".F32.F64"});
    case Op::to_real: return is_double ? ".F64" : "";
    case Op::to_integer: return from_double ? ".F64" : "";
    default: break;
    }
    const bool is_signed = instruction.bit(73);
    switch (instruction.bytes) {
    case 1: return is_signed ? ".S8" : ".U8";
    case 2: return is_signed ? ".S16" : ".U16";
    case 8: return ".64";
    case 16: return ".128";
    case 32: return ".256";
    default: return "";
    }
}

void append_special_register(std::string& text, std::uint64_t number) {
    const std::string_view name =
        pick(number - 0x21, {"SR_TID.X", "SR_TID.Y", "SR_TID.Z", "", "SR_CTAID.X", "SR_CTAID.Y", "SR_CTAID.Z"});
    if (!name.empty() || number == 0 || number == 255) {
        text += name.empty() ? pick(number / 255, {"SR_LANEID", "SRZ"}) : name;
    } else {
        text += "SR";
        append_number(text, number);
    }
}

} // namespace

std::string text_of(const Instruction& instruction, std::uint64_t offset) {
    std::string text;
    if (instruction.opcode == nullptr) {
        text = "unknown opcode ";
        append_hex(text, static_cast<std::int64_t>(instruction.bits(0, 12)));
        return text;
    }
    text.reserve(48);
    if (instruction.is_guarded()) {
        text += '@';
        append_operand(text, instruction, instruction.sources[guard]);
        text += ' ';
    }
    text.append(instruction.opcode->name).append(modifier(instruction));
    std::string_view separator = " ";
    const auto next = [&]() -> std::string& { return text += std::exchange(separator, ", "); };
    for (const Operand& result : instruction.results) {
        if (result.is_register()) {
            append_operand(next(), instruction, result);
        }
    }
    if (instruction.kind == Kind::copy && instruction.is_access()) {
        append_operand(next() += '[', instruction, instruction.sources[source_c]);
        append_address(text += "], ", instruction);
        return text;
    }
    if (instruction.is_access()) {
        append_address(next(), instruction);
    }
    for (std::size_t place = instruction.is_access() ? source_c : source_a; place < guard; ++place) {
        if (const Operand& source = instruction.sources.at(place); source && source.type != Type::truth) {
            append_operand(next(), instruction, source);
        }
    }
    if (instruction.op == Op::special_register) {
        append_special_register(next(), instruction.bits(72, 8));
    } else if (instruction.op == Op::logic) {
        append_hex(next(), static_cast<std::int64_t>(instruction.bits(72, 8)));
    } else if (instruction.op == Op::shift_add) {
        append_hex(next(), static_cast<std::int64_t>(instruction.bits(75, 5)));
    } else if (instruction.jump) {
        append_hex(next(), static_cast<std::int64_t>(offset + instruction_bytes) + *instruction.jump);
    }
    return text;
}

} // namespace stallscope::sass
