#include "instruction.hpp"

#include <stallscope/text.hpp>

#include <array>

namespace stallscope::nvidia {
namespace {

struct Opcode {
    std::string_view name;
    unsigned code; ///< the low nine bits; the next three choose the form of the operands
    std::string_view kind;
    std::string_view space{};
};

constexpr std::array opcodes = std::to_array<Opcode>({
    {"FFMA", 0x023, "fp32"},
    {"HFMA2", 0x031, "fp16"},
    {"DMUL", 0x028, "fp64"},
    {"DADD", 0x029, "fp64"},
    {"DSETP", 0x02a, "fp64"},
    {"DFMA", 0x02b, "fp64"},
    {"FCHK", 0x102, "special"},
    {"F2F", 0x104, "conversion"},
    {"F2I", 0x105, "conversion"},
    {"I2F", 0x106, "conversion"},
    {"FRND", 0x107, "conversion"},
    {"MUFU", 0x108, "special"},
    {"F2F", 0x110, "fp64"},
    {"F2I", 0x111, "conversion"},
    {"I2F", 0x112, "conversion"},
    {"BAR", 0x11d, "barrier"},
    {"LD", 0x180, "load", "global"},
    {"LDG", 0x181, "load", "global"},
    {"LDC", 0x182, "load", "constant"},
    {"LDL", 0x183, "load", "local"},
    {"LDS", 0x184, "load", "shared"},
    {"ST", 0x185, "store", "global"},
    {"STG", 0x186, "store", "global"},
    {"STL", 0x187, "store", "local"},
    {"STS", 0x188, "store", "shared"},
    {"ATOM", 0x18a, "atomic", "global"},
    {"ATOM", 0x18b, "atomic", "global"},
    {"ATOMS", 0x18c, "atomic", "shared"},
    {"ATOMS", 0x18d, "atomic", "shared"},
    {"RED", 0x18e, "atomic", "global"},
    {"MEMBAR", 0x192, "fence"},
    {"ATOM", 0x1a2, "atomic", "global"},
    {"ATOMG", 0x1a3, "atomic", "global"},
    {"REDG", 0x1a6, "atomic", "global"},
    {"ATOMG", 0x1a8, "atomic", "global"},
    {"ATOMG", 0x1a9, "atomic", "global"},
    {"LDGSTS", 0x1ae, "load", "global"},
    {"LDSM", 0x03b, "load", "shared"},
    {"CALL", 0x144, "branch"},
    {"EXIT", 0x14d, "branch"},
});

/// Three bits name one of six scoreboards; 7 is none.
unsigned scoreboard_at(std::uint64_t high, unsigned bit) { return (1U << ((high >> bit) & 7U)) & 63U; }

Instruction described(const Opcode* opcode) {
    return opcode != opcodes.end() ? Instruction{opcode->name, opcode->kind, opcode->space} : Instruction{};
}

} // namespace

Instruction decode(std::uint64_t low, std::uint64_t high) {
    constexpr unsigned result_ready = 46;
    constexpr unsigned operands_read = 49;
    constexpr unsigned wait_mask = 52;
    Instruction found = described(std::ranges::find(opcodes, low & 0x1ffU, &Opcode::code));
    found.sets = scoreboard_at(high, result_ready) | scoreboard_at(high, operands_read);
    found.waits_on = static_cast<unsigned>(high >> wait_mask) & 63U;
    return found;
}

Instruction parse(std::string_view text) {
    text = trim(text);
    if (text.starts_with('@')) {
        text = trim(text.substr(std::min(text.find(' '), text.size())));
    }
    const std::string_view mnemonic = text.substr(0, text.find(' '));
    if (mnemonic.starts_with("F2F.") && contains(mnemonic, "F64")) {
        return {"F2F", "fp64"};
    }
    return described(std::ranges::find(opcodes, mnemonic.substr(0, mnemonic.find('.')), &Opcode::name));
}

} // namespace stallscope::nvidia
