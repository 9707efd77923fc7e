#include "busy.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::explain {
namespace {

bool is_vector_memory(std::string_view kind) {
    return kind == "load" || kind == "store" || kind == "atomic" || kind == "scratch";
}

/// For how many cycles an MFMA holds the matrix pipe, by LLVM's scheduling model. The trace shows only its issue.
/// A mnemonic is "v_mfma_f32_32x32x8_f16"; MI200's has no underscore after the shape.
double mfma_cycles(const Instruction& mfma, bool slow_fp64) {
    const std::string_view name = mfma.mnemonic();
    const bool large = contains(name, "_32x32x");
    if (contains(name, "_4x4x")) {
        return contains(name, "_f64_") ? 16 : 8;
    }
    if (contains(name, "_f64_")) {
        return slow_fp64 ? 64 : 32;
    }
    const std::size_t depth_at = std::min(name.find(large ? "_32x32x" : "_16x16x"), name.size() - 1) + 7;
    const std::string_view depth_and_type = name.substr(std::min(depth_at, name.size()));
    const std::size_t digits = std::min(depth_and_type.find_first_not_of("0123456789"), depth_and_type.size());
    const std::string_view type = depth_and_type.substr(digits);
    const bool is_shallow = parse_integer(depth_and_type.substr(0, digits)) <= 4 && type != "_xf32";
    const auto is_narrow = [&](const std::string& format) { // 2 to 4 are the formats of 6 and 4 bits
        return contains(mfma.text, format + ":2") || contains(mfma.text, format + ":3") ||
               contains(mfma.text, format + ":4");
    };
    const bool has_fp8 = type == "_f8f6f4" && !(is_narrow("cbsz") && is_narrow("blgp"));
    return (large ? 32 : 16) * (!type.starts_with('_') || is_shallow || has_fp8 ? 2 : 1);
}

double matrix_cycles(const Profile& profile, bool slow_fp64) {
    double cycles = 0;
    for (const Instruction& own : profile.instructions()) {
        if (own.kind == "matrix") { // WMMA's records last as long as the work
            cycles +=
                contains(own.mnemonic(), "mfma") ? own.hits * mfma_cycles(own, slow_fp64) : own.latency - own.stall;
        }
    }
    return cycles;
}

/// An FP64 MFMA takes twice as long on gfx950 as on gfx942, under the same name, and few traces name their chip.
/// It is gfx950 unless the waves went faster than that allows.
bool has_slow_fp64(const Profile& profile, std::string_view arch, double simd_cycles) {
    if (arch.size() > std::string_view("gfx9").size()) {
        return arch == "gfx950";
    }
    const std::vector<Instruction>& code = profile.instructions();
    for (std::size_t at = 0; at < code.size(); ++at) {
        const bool is_too_soon = at != 0 && code[at].mnemonic() == "v_mfma_f64_16x16x4_f64" && !code[at].is_target &&
                                 code[at - 1].mnemonic() == code[at].mnemonic() &&
                                 code[at].cycles() < 48 * code[at].hits;
        if (is_too_soon || code[at].mnemonic() == "v_mfma_f64_16x16x4f64") {
            return false;
        }
    }
    return !(matrix_cycles(profile, true) > 1.1 * simd_cycles);
}

} // namespace

Busy busy_shares(const Profile& profile, Node families, std::string_view arch) {
    const Node family = families.required(arch.starts_with("gfx1") ? "rdna" : "cdna");
    const double lanes = family.required("lanes").number();
    // With no stalls counted, the time in a queue would pass for work.
    const double simd_cycles = profile.has_stalls() ? profile.cycles() / profile.waves_per_simd() : absent_number;
    double lds_bytes = 0;
    double memory_bytes = 0;
    for (const Instruction& instruction : profile.instructions()) {
        if (instruction.kind == "lds" || is_vector_memory(instruction.kind)) {
            (instruction.kind == "lds" ? lds_bytes : memory_bytes) += instruction.hits * lanes * instruction.bytes();
        }
    }
    // Records of different waves overlap a little, so a full pipe can sum to more than the time.
    const auto share = [&](double cycles) { return std::min(cycles / simd_cycles, 1.0); };
    return {.vector = share(profile.account("executing", {"vector", "transcendental", "fp64", "matrix"}).cycles),
            .matrix = share(matrix_cycles(profile, has_slow_fp64(profile, arch, simd_cycles))),
            .scalar = share(profile.account("executing", {"scalar"}).cycles),
            .lds = share(lds_bytes / family.required("lds_bytes").number()),
            .cache = share(memory_bytes / family.required("cache_bytes").number()),
            .dram = memory_bytes / simd_cycles / family.required("dram_bytes").number(),
            .lanes = lanes,
            .simds = family.required("simds").number()};
}

} // namespace stallscope::explain
