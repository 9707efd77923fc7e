#include "instruction.hpp"

#include <stallscope/text.hpp>

#include <array>

namespace stallscope::nvidia {
namespace {

struct Opcode {
    std::string_view name;
    unsigned code; ///< the low nine bits; the next three choose the form of the operands
    Kind kind;
};

constexpr std::array opcodes = std::to_array<Opcode>({
    {"FFMA", 0x023, Kind::multiply_add},  {"HFMA2", 0x031, Kind::multiply_add}, {"DMUL", 0x028, Kind::fp64},
    {"DADD", 0x029, Kind::fp64},          {"DSETP", 0x02a, Kind::fp64},         {"DFMA", 0x02b, Kind::fp64},
    {"FCHK", 0x102, Kind::special},       {"F2F", 0x104, Kind::special},        {"F2I", 0x105, Kind::special},
    {"I2F", 0x106, Kind::special},        {"FRND", 0x107, Kind::special},       {"MUFU", 0x108, Kind::special},
    {"F2F", 0x110, Kind::fp64},           {"F2I", 0x111, Kind::special},        {"I2F", 0x112, Kind::special},
    {"BAR", 0x11d, Kind::barrier},        {"LD", 0x180, Kind::global_load},     {"LDG", 0x181, Kind::global_load},
    {"LDC", 0x182, Kind::constant},       {"LDL", 0x183, Kind::local},          {"LDS", 0x184, Kind::shared},
    {"ST", 0x185, Kind::global_store},    {"STG", 0x186, Kind::global_store},   {"STL", 0x187, Kind::local},
    {"STS", 0x188, Kind::shared},         {"ATOM", 0x18a, Kind::atomic},        {"ATOM", 0x18b, Kind::atomic},
    {"ATOMS", 0x18c, Kind::atomic},       {"ATOMS", 0x18d, Kind::atomic},       {"RED", 0x18e, Kind::atomic},
    {"MEMBAR", 0x192, Kind::fence},       {"ATOM", 0x1a2, Kind::atomic},        {"ATOMG", 0x1a3, Kind::atomic},
    {"REDG", 0x1a6, Kind::atomic},        {"ATOMG", 0x1a8, Kind::atomic},       {"ATOMG", 0x1a9, Kind::atomic},
    {"LDGSTS", 0x1ae, Kind::global_load}, {"LDSM", 0x03b, Kind::shared},        {"CALL", 0x144, Kind::call},
    {"EXIT", 0x14d, Kind::exit},
});

constexpr unsigned opcode_mask = 0x1ff;
constexpr auto kinds_by_code = [] {
    std::array<Kind, opcode_mask + 1> kinds{};
    for (const Opcode& opcode : opcodes) {
        kinds.at(opcode.code) = opcode.kind;
    }
    return kinds;
}();

/// Three bits name a scoreboard; 7 is none.
unsigned scoreboard_at(std::uint64_t high, unsigned bit) {
    const auto index = static_cast<unsigned>((high >> bit) & 7U);
    return index < scoreboard_count ? 1U << index : 0;
}

} // namespace

Instruction decode(std::uint64_t low, std::uint64_t high) {
    constexpr unsigned result_ready = 46;
    constexpr unsigned operands_read = 49;
    constexpr unsigned wait_mask = 52;
    return {kinds_by_code[low & opcode_mask], scoreboard_at(high, result_ready) | scoreboard_at(high, operands_read),
            static_cast<unsigned>(high >> wait_mask) & ((1U << scoreboard_count) - 1)};
}

Kind kind_of_text(std::string_view text) {
    text = trim(text);
    if (text.starts_with('@')) {
        text = trim(text.substr(std::min(text.find(' '), text.size())));
    }
    const std::string_view mnemonic = text.substr(0, text.find(' '));
    if (mnemonic.starts_with("F2F.") && contains(mnemonic, "F64")) {
        return Kind::fp64;
    }
    const std::string_view name = mnemonic.substr(0, mnemonic.find('.'));
    const auto* const found =
        std::find_if(opcodes.begin(), opcodes.end(), [&](const Opcode& one) { return one.name == name; });
    return found != opcodes.end() ? found->kind : Kind::other;
}

} // namespace stallscope::nvidia
