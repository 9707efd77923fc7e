#include "busy.hpp"

namespace stallscope::explain {
namespace {

bool is_vector_memory(std::string_view kind) {
    return kind == "load" || kind == "store" || kind == "atomic" || kind == "scratch";
}

double matrix_cycles(const Instruction& instruction, Node table) {
    const double issue = instruction.latency - instruction.stall; // WMMA's records last as long as the work
    if (contains(instruction.mnemonic(), "mfma")) {
        const bool narrow = contains(instruction.text, "cbsz:4") && contains(instruction.text, "blgp:4"); // FP4
        for (const Node entry : table) {
            if (contains(instruction.mnemonic(), entry.key())) {
                return instruction.hits * entry.number() / (narrow ? 2 : 1);
            }
        }
    }
    return issue;
}

} // namespace

Busy busy_shares(const Profile& profile, Node model, bool rdna) {
    const Node family = model.required("families").required(rdna ? "rdna" : "cdna");
    const double lanes = family.required("lanes").number();
    // With no stalls counted, the time in a queue would pass for work.
    const double simd_cycles = profile.has_stalls() ? profile.cycles() / profile.waves_per_simd() : absent_number;
    double matrix = 0;
    double lds_bytes = 0;
    double memory_bytes = 0;
    for (const Instruction& instruction : profile.instructions()) {
        if (instruction.hits == 0) {
            continue;
        }
        if (instruction.kind == "matrix") {
            matrix += matrix_cycles(instruction, model["matrix_cycles"]);
        } else if (instruction.kind == "lds" || is_vector_memory(instruction.kind)) {
            (instruction.kind == "lds" ? lds_bytes : memory_bytes) += instruction.hits * lanes * instruction.bytes();
        }
    }
    // Records of different waves overlap a little, so a full pipe can sum to more than the time.
    const auto share = [&](double cycles) { return std::min(cycles / simd_cycles, 1.0); };
    return {.vector = share(profile.account("executing", {"vector", "transcendental", "fp64", "matrix"}).cycles),
            .matrix = share(matrix),
            .scalar = share(profile.account("executing", {"scalar"}).cycles),
            .lds = share(lds_bytes / family.required("lds_bytes").number()),
            .cache = share(memory_bytes / family.required("cache_bytes").number()),
            .dram = memory_bytes / simd_cycles / family.required("dram_bytes").number(),
            .memory_bytes = memory_bytes / simd_cycles};
}

} // namespace stallscope::explain
