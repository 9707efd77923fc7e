#include "opcodes.hpp"

#include <algorithm>
#include <array>

namespace stallscope::sass {
namespace {

// In the order of the codes.
constexpr auto opcodes = std::to_array<Opcode>({
    {0x002, "MOV", Kind::move, "ds", Op::move},
    {0x003, "P2R", Kind::integer, "das", Op::pack_predicates},
    {0x004, "R2P", Kind::integer, "as", Op::unpack_predicates},
    {0x005, "CS2R", Kind::move, "D", Op::special_register},
    {0x006, "VOTE", Kind::shuffle, "dpi", Op::vote},
    {0x007, "SEL", Kind::integer, "dasi", Op::select},
    {0x008, "FSEL", Kind::fp32, "dasi", Op::select},
    {0x009, "FMNMX", Kind::fp32, "dasi"},
    {0x00a, "FSET", Kind::fp32, "dasi"},
    {0x00b, "FSETP", Kind::fp32, "pqasi", Op::real_compare},
    {0x00c, "ISETP", Kind::integer, "pqasi", Op::compare},
    {0x00f, "VIMNMX3", Kind::integer, "dabci", Op::other, Space::none, 90},
    {0x010, "IADD3", Kind::integer, "dpqabc", Op::add},
    {0x011, "LEA", Kind::integer, "dpabc", Op::shift_add},
    {0x012, "LOP3", Kind::integer, "dpabc", Op::logic},
    {0x013, "IABS", Kind::integer, "ds", Op::absolute},
    {0x014, "VABSDIFF", Kind::integer, "dabc"},
    {0x015, "VABSDIFF4", Kind::integer, "dabc"},
    {0x016, "PRMT", Kind::integer, "dabc", Op::permute},
    {0x017, "IMNMX", Kind::integer, "dasi", Op::extreme},
    {0x019, "SHF", Kind::integer, "dabc", Op::shift},
    {0x01a, "SGXT", Kind::integer, "das", Op::extend},
    {0x01b, "BMSK", Kind::integer, "das"},
    {0x01c, "PLOP3", Kind::integer, "pqijk", Op::predicate_logic},
    {0x020, "FMUL", Kind::fp32, "das", Op::real_multiply},
    {0x021, "FADD", Kind::fp32, "das", Op::real_add},
    {0x022, "FSWZADD", Kind::fp32, "dac"},
    {0x023, "FFMA", Kind::fp32, "dabc", Op::real_multiply_add},
    {0x024, "IMAD", Kind::integer, "dabc", Op::multiply_add},
    {0x025, "IMAD.WIDE", Kind::integer, "DpabC", Op::multiply_wide},
    {0x026, "IDP", Kind::integer, "dabc"},
    {0x027, "IMAD.HI", Kind::integer, "dpabC", Op::multiply_high},
    {0x028, "DMUL", Kind::fp64, "DAS", Op::real_multiply},
    {0x029, "DADD", Kind::fp64, "DAC", Op::real_add},
    {0x02a, "DSETP", Kind::fp64, "pqASi", Op::real_compare},
    {0x02b, "DFMA", Kind::fp64, "DABC", Op::real_multiply_add},
    {0x02d, "PREEXIT", Kind::other, "", Op::other, Space::none, 90},
    {0x02e, "ACQBULK", Kind::wait, "", Op::other, Space::none, 90},
    {0x02f, "ELECT", Kind::shuffle, "p", Op::elect, Space::none, 90},
    {0x030, "HADD2", Kind::fp16, "das", Op::real_add},
    {0x031, "HFMA2", Kind::fp16, "dabc", Op::real_multiply_add},
    {0x032, "HMUL2", Kind::fp16, "das", Op::real_multiply},
    {0x033, "HSET2", Kind::fp16, "dasi"},
    {0x034, "HSETP2", Kind::fp16, "pqasi"},
    {0x035, "HFMA2.MMA", Kind::fp16, "dabc", Op::real_multiply_add, Space::none, 80, 90},
    {0x035, "IADD", Kind::integer, "dpas", Op::add, Space::none, 100},
    {0x036, "HMMA", Kind::tensor, "DABC", Op::other, Space::none, 70, 75},
    {0x036, "VIADD", Kind::integer, "das", Op::add, Space::none, 90},
    {0x037, "IMMA", Kind::tensor, "dabc"},
    {0x039, "I2IP", Kind::conversion, "dabc"},
    {0x03a, "MOVM", Kind::shuffle, "da"},
    {0x03b, "LDSM", Kind::load, "dm", Op::matrix_access, Space::shared, 75},
    {0x03c, "HMMA", Kind::tensor, "dabc", Op::other, Space::none, 75},
    {0x03d, "BMMA", Kind::tensor, "dabc", Op::other, Space::none, 75, 90},
    {0x03e, "F2FP", Kind::conversion, "dab"},
    {0x03f, "DMMA", Kind::tensor, "DABC", Op::other, Space::none, 80},
    {0x040, "HMNMX2", Kind::fp16, "dasi", Op::other, Space::none, 80},
    {0x043, "F2IP", Kind::conversion, "dabc", Op::other, Space::none, 86},
    {0x044, "STSM", Kind::store, "mv", Op::matrix_access, Space::shared, 90},
    {0x045, "I2FP", Kind::conversion, "ds", Op::to_real, Space::none, 86},
    {0x046, "VIADDMNMX", Kind::integer, "dabci", Op::add_extreme, Space::none, 90},
    {0x048, "VIMNMX", Kind::integer, "dasi", Op::extreme, Space::none, 90},
    {0x049, "FFMA2", Kind::fp32, "DABC", Op::real_multiply_add, Space::none, 100},
    {0x04a, "FMUL2", Kind::fp32, "DAS", Op::real_multiply, Space::none, 100},
    {0x04b, "FADD2", Kind::fp32, "DAS", Op::real_add, Space::none, 100},
    {0x05a, "UI2F", Kind::conversion, "*ds", Op::to_real, Space::none, 120},
    {0x05e, "UI2FP", Kind::conversion, "*ds", Op::to_real, Space::none, 120},
    {0x076, "FMNMX3", Kind::fp32, "dabci", Op::other, Space::none, 100},
    {0x07a, "QMMA", Kind::tensor, "dabc", Op::other, Space::none, 89},
    {0x082, "UMOV", Kind::move, "*ds", Op::move},
    {0x086, "VOTEU", Kind::shuffle, "*dpi", Op::vote},
    {0x087, "USEL", Kind::integer, "*dasi", Op::select},
    {0x08c, "UISETP", Kind::integer, "*pqasi", Op::compare},
    {0x090, "UIADD3", Kind::integer, "*dpqabc", Op::add},
    {0x091, "ULEA", Kind::integer, "*dpabc", Op::shift_add},
    {0x092, "ULOP3", Kind::integer, "*dpabc", Op::logic},
    {0x096, "UPRMT", Kind::integer, "*dabc", Op::permute},
    {0x097, "UIADD3.64", Kind::integer, "*DpqABC", Op::add, Space::none, 100},
    {0x099, "USHF", Kind::integer, "*dabc", Op::shift},
    {0x09a, "USGXT", Kind::integer, "*das", Op::extend},
    {0x09b, "UBMSK", Kind::integer, "*das"},
    {0x09c, "UPLOP3", Kind::integer, "*pqijk", Op::predicate_logic},
    {0x0a4, "UIMAD", Kind::integer, "*dabc", Op::multiply_add},
    {0x0a5, "UIMAD.WIDE", Kind::integer, "*DpabC", Op::multiply_wide},
    {0x0b9, "ULDC", Kind::load, "*dm", Op::other, Space::constant},
    {0x0bb, "ULDC", Kind::load, "*dm", Op::other, Space::constant},
    {0x0bd, "UFLO", Kind::integer, "*ds", Op::find_bit},
    {0x0be, "UBREV", Kind::integer, "*ds", Op::reverse_bits},
    {0x0bf, "UPOPC", Kind::integer, "*ds", Op::count_bits},
    {0x0ca, "R2UR", Kind::move, "upa", Op::move, Space::none, 90},
    {0x0cb, "CS2UR", Kind::move, "*D", Op::special_register, Space::none, 100},
    {0x0cc, "CREDUX", Kind::shuffle, "ua", Op::other, Space::none, 100},
    {0x100, "FLO", Kind::integer, "ds", Op::find_bit},
    {0x101, "BREV", Kind::integer, "ds", Op::reverse_bits},
    {0x102, "FCHK", Kind::special, "pas", Op::check_division},
    {0x104, "F2F", Kind::conversion, "ds", Op::resize_real},
    {0x105, "F2I", Kind::conversion, "ds", Op::to_integer},
    {0x106, "I2F", Kind::conversion, "ds", Op::to_real},
    {0x107, "FRND", Kind::conversion, "ds"},
    {0x108, "MUFU", Kind::special, "ds", Op::function},
    {0x109, "POPC", Kind::integer, "ds", Op::count_bits},
    {0x110, "F2F", Kind::conversion, "ds", Op::resize_real},
    {0x111, "F2I", Kind::conversion, "ds", Op::to_integer},
    {0x112, "I2F", Kind::conversion, "ds", Op::to_real},
    {0x113, "FRND", Kind::conversion, "DS"},
    {0x118, "NOP", Kind::other, ""},
    {0x119, "S2R", Kind::move, "d", Op::special_register},
    {0x11a, "DEPBAR", Kind::wait, "", Op::await_count},
    {0x11c, "B2R", Kind::move, "dp"},
    {0x11d, "BAR", Kind::barrier, ""},
    {0x141, "BSYNC", Kind::branch, "", Op::converge},
    {0x142, "BREAK", Kind::branch, "", Op::converge},
    {0x143, "CALL.ABS", Kind::branch, "", Op::call_absolute},
    {0x144, "CALL", Kind::branch, "t", Op::call},
    {0x145, "BSSY", Kind::branch, "", Op::converge},
    {0x146, "YIELD", Kind::other, ""},
    {0x147, "BRA", Kind::branch, "it", Op::jump},
    {0x148, "WARPSYNC", Kind::branch, "", Op::converge},
    {0x149, "BRX", Kind::branch, "a", Op::jump_indirect},
    {0x14d, "EXIT", Kind::branch, "i", Op::exit},
    {0x14e, "LEPC", Kind::move, "D"},
    {0x150, "RET", Kind::branch, "", Op::return_},
    {0x155, "BMOV", Kind::move, ""},
    {0x156, "BMOV", Kind::move, ""},
    {0x15c, "BPT", Kind::other, ""},
    {0x15d, "NANOSLEEP", Kind::wait, ""},
    {0x160, "TEX", Kind::load, "dab", Op::other, Space::texture},
    {0x161, "TEX", Kind::load, "dab", Op::other, Space::texture},
    {0x163, "TLD4", Kind::load, "dab", Op::other, Space::texture},
    {0x164, "TLD4", Kind::load, "dab", Op::other, Space::texture},
    {0x166, "TLD", Kind::load, "dab", Op::other, Space::texture},
    {0x167, "TLD", Kind::load, "dab", Op::other, Space::texture},
    {0x17e, "LDG", Kind::load, "dw", Op::other, Space::global, 100},
    {0x17f, "STG", Kind::store, "wv", Op::other, Space::global, 100},
    {0x180, "LD", Kind::load, "dm", Op::other, Space::generic},
    {0x181, "LDG", Kind::load, "dm", Op::other, Space::global},
    {0x182, "LDC", Kind::load, "dm", Op::other, Space::constant},
    {0x183, "LDL", Kind::load, "dm", Op::other, Space::local},
    {0x184, "LDS", Kind::load, "dm", Op::other, Space::shared},
    {0x185, "ST", Kind::store, "mv", Op::other, Space::generic},
    {0x186, "STG", Kind::store, "mv", Op::other, Space::global},
    {0x187, "STL", Kind::store, "mv", Op::other, Space::local},
    {0x188, "STS", Kind::store, "mv", Op::other, Space::shared},
    {0x189, "SHFL", Kind::shuffle, "dpabc", Op::shuffle},
    {0x18a, "ATOM", Kind::atomic, "dpmv", Op::other, Space::generic},
    {0x18b, "ATOM.CAS", Kind::atomic, "dpmv", Op::other, Space::generic},
    {0x18c, "ATOMS", Kind::atomic, "dmv", Op::other, Space::shared},
    {0x18d, "ATOMS.CAS", Kind::atomic, "dmv", Op::other, Space::shared},
    {0x18e, "RED", Kind::atomic, "mv", Op::other, Space::global, 70, 89},
    {0x18e, "REDG", Kind::atomic, "mv", Op::other, Space::global, 90},
    {0x18f, "CCTL", Kind::other, ""},
    {0x192, "MEMBAR", Kind::fence, ""},
    {0x199, "SULD", Kind::load, "da", Op::other, Space::texture},
    {0x19d, "SUST", Kind::store, "av", Op::other, Space::texture},
    {0x1a1, "MATCH", Kind::shuffle, "da"},
    {0x1a2, "ATOM", Kind::atomic, "dpmv", Op::real_add, Space::generic, 90},
    {0x1a3, "ATOMG", Kind::atomic, "dpmv", Op::real_add, Space::global, 90},
    {0x1a6, "REDG", Kind::atomic, "mv", Op::real_add, Space::global, 90},
    {0x1a7, "SYNCS", Kind::wait, "p", Op::try_wait, Space::none, 90},
    {0x1a8, "ATOMG", Kind::atomic, "dpmv", Op::other, Space::global},
    {0x1a9, "ATOMG.CAS", Kind::atomic, "dpmv", Op::other, Space::global},
    {0x1aa, "QSPC", Kind::other, "pa"},
    {0x1ab, "ERRBAR", Kind::other, ""},
    {0x1ac, "LDCU", Kind::load, "*dm", Op::other, Space::constant, 100},
    {0x1ae, "LDGSTS", Kind::copy, "m", Op::other, Space::global, 80},
    {0x1af, "LDGDEPBAR", Kind::other, "", Op::other, Space::none, 80},
    {0x1b0, "ARRIVES", Kind::other, "", Op::other, Space::none, 80},
    {0x1b2, "SYNCS", Kind::other, "", Op::other, Space::none, 90},
    {0x1b4, "UTMALDG", Kind::copy, "", Op::other, Space::global, 90},
    {0x1b5, "UTMASTG", Kind::copy, "", Op::other, Space::global, 90},
    {0x1b6, "UTMAREDG", Kind::copy, "", Op::other, Space::global, 90},
    {0x1b7, "UTMACMDFLUSH", Kind::other, "", Op::other, Space::none, 90},
    {0x1b8, "UTMAPF", Kind::other, "", Op::other, Space::none, 90},
    {0x1b9, "UTMACCTL", Kind::other, "", Op::other, Space::none, 90},
    {0x1ba, "UBLKCP", Kind::copy, "", Op::other, Space::global, 90},
    {0x1c2, "R2UR", Kind::move, "upa", Op::move, Space::none, 75, 89},
    {0x1c3, "S2UR", Kind::move, "*d", Op::special_register},
    {0x1c4, "REDUX", Kind::shuffle, "ua", Op::other, Space::none, 80},
    {0x1c5, "WARPGROUP", Kind::wait, "", Op::other, Space::none, 90, 90},
    {0x1c6, "FENCE", Kind::fence, "", Op::other, Space::none, 90},
    {0x1c7, "UCGABAR", Kind::barrier, "", Op::other, Space::none, 90},
    {0x1c8, "USETMAXREG", Kind::other, "*p", Op::try_wait, Space::none, 90},
    {0x1e3, "UTCATOMSWS", Kind::other, "*p", Op::try_wait, Space::none, 100},
    {0x1e7, "UTCCP", Kind::copy, "", Op::other, Space::none, 100},
    {0x1e9, "UTCBAR", Kind::other, "", Op::other, Space::none, 100},
    {0x1ea, "UTCMMA", Kind::tensor, "", Op::other, Space::none, 100},
    {0x1ed, "STTM", Kind::move, "v", Op::other, Space::none, 100},
    {0x1ee, "LDTM", Kind::move, "d", Op::other, Space::none, 100},
    {0x1f0, "HGMMA", Kind::tensor, "d", Op::other, Space::none, 90, 90},
    {0x1f1, "IGMMA", Kind::tensor, "d", Op::other, Space::none, 90, 90},
    {0x1f3, "QGMMA", Kind::tensor, "d", Op::other, Space::none, 90, 90},
});

constexpr std::size_t code_count = 512;
constexpr auto first_with_code = [] {
    std::array<std::uint16_t, code_count> first{};
    for (std::size_t index = opcodes.size(); index-- > 0;) {
        first.at(opcodes.at(index).code) = static_cast<std::uint16_t>(index);
    }
    return first;
}();

} // namespace

const Opcode* find_opcode(unsigned code, unsigned arch) {
    for (std::size_t index = first_with_code.at(code); index < opcodes.size() && opcodes[index].code == code; ++index) {
        if (arch >= opcodes[index].first_arch && arch <= opcodes[index].last_arch) {
            return &opcodes[index];
        }
    }
    return nullptr;
}

const Opcode* find_opcode(std::string_view name) {
    const auto* const found = std::ranges::find(opcodes, name, &Opcode::name);
    return found != opcodes.end() ? found : nullptr;
}

std::string_view name_of(Kind kind) {
    constexpr auto names = std::to_array<std::string_view>({"fp32", "fp64", "fp16", "integer", "special", "conversion",
                                                            "tensor", "load", "store", "atomic", "copy", "shuffle",
                                                            "barrier", "fence", "wait", "branch", "move", "other"});
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Space space) {
    constexpr auto names =
        std::to_array<std::string_view>({"", "global", "shared", "local", "constant", "texture", ""});
    return names.at(static_cast<std::size_t>(space));
}

} // namespace stallscope::sass
