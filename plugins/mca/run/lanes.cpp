#include "lanes.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::mca {
namespace {

/// Of an element that x86 calls b, w, d or q, or AArch64 b, h, s or d; 0 for any other letter.
int element_bytes(char letter, std::string_view letters) {
    const std::size_t at = letters.find(letter);
    return at == std::string_view::npos ? 0 : 1 << at;
}

struct Width {
    int lanes = 1;
    bool computes = false; ///< a load or store does not tell the size of its elements
};

Width x86_width(std::string_view mnemonic, std::string_view operands) {
    int bytes = contains(operands, "ymm") ? 32 : 16;
    bytes = contains(operands, "zmm") ? 64 : bytes;
    mnemonic.remove_prefix(mnemonic.starts_with('v') ? 1 : 0);
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return contains(mnemonic, part); });
    };
    if (mnemonic.starts_with("mov")) {
        const bool is_whole = has({"movap", "movup", "movdq", "movntp", "movntdq"}) &&
                              operands.find_first_of("([") != std::string_view::npos;
        return {is_whole ? bytes / (mnemonic.ends_with("pd") ? 8 : 4) : 1, false};
    }
    // Scalar code uses these too, to clear, negate, choose and move.
    if (has({"or", "and", "blend", "shuf", "unpck", "perm", "ext", "ins", "broadcast", "mov"})) {
        return {};
    }
    for (const auto& [ending, size] : {std::pair("ps", 4), {"pd", 8}, {"ph", 2}}) {
        if (mnemonic.ends_with(ending)) {
            return {bytes / size, true};
        }
    }
    const int size = mnemonic.starts_with('p') ? element_bytes(mnemonic.back(), "bwdq") : 0;
    return {size != 0 ? bytes / size : 1, size != 0};
}

/// From "v0.4s", "z0.s", Apple's "fmla.4s", or a load or store of "q0".
Width aarch64_width(std::string_view mnemonic, std::string_view text) {
    if ((mnemonic.starts_with("ld") || mnemonic.starts_with("st")) &&
        trim(text.substr(mnemonic.size())).starts_with('q')) {
        return {4, false};
    }
    const std::size_t dot = text.find('.');
    if (dot == std::string_view::npos || mnemonic.starts_with("mov") || mnemonic.starts_with('b') ||
        mnemonic.starts_with("orr")) {
        return {};
    }
    const std::size_t letter = text.find_first_not_of("0123456789", dot + 1);
    const int size = letter == std::string_view::npos ? 0 : element_bytes(text[letter], "bhsd");
    if (size == 0 || text.substr(letter + 1).starts_with('[')) {
        return {};
    }
    return {static_cast<int>(parse_integer(text.substr(dot + 1, letter - dot - 1)).value_or(16 / size)), true};
}

Width width_of(std::string_view text) {
    const std::string_view mnemonic = text.substr(0, text.find_first_of(" \t"));
    const std::string_view operands = text.substr(mnemonic.size());
    if (contains(operands, "xmm") || contains(operands, "ymm") || contains(operands, "zmm")) {
        return x86_width(mnemonic, operands);
    }
    if (mnemonic.starts_with('v') && contains(mnemonic, ".v")) { // RISC-V
        return {contains(mnemonic, "64") ? 2 : 4, true};
    }
    return mnemonic.empty() || contains(operands, "%") ? Width() : aarch64_width(mnemonic, text);
}

} // namespace

int lanes_of(const Region& region) {
    int computed = 0;
    int moved = 1;
    for (const Instruction& instruction : region.instructions) {
        const Width width = width_of(to_lower(trim(instruction.text)));
        int& widest = width.computes ? computed : moved;
        widest = std::max(widest, width.lanes);
    }
    return computed > 1 ? computed : moved;
}

} // namespace stallscope::mca
