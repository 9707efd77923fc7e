#include "evidence.hpp"

namespace stallscope::explain {
namespace {

/// What a kind of the trace is to the diagnosis.
struct Meaning {
    std::string_view traced;
    std::string_view kind;
    std::string_view space{};
    std::string_view stall = "pipe"; ///< while it cannot issue; of a wait, while it lasts
    std::string_view awaited = "other";
};

constexpr std::array meanings = std::to_array<Meaning>({
    {"other", "other", {}, "other"},
    {"vector", "fp32"},
    {"transcendental", "special"},
    {"fp64", "fp64"},
    {"matrix", "tensor"},
    {"scalar", "integer"},
    {"branch", "branch", {}, "branch"},
    {"scalar_memory", "load", "constant", "memory_queue", "memory"},
    {"load", "load", "global", "memory_queue", "memory"},
    {"store", "store", "global", "memory_queue", "store"},
    {"atomic", "atomic", "global", "memory_queue", "memory"},
    {"scratch", "load", "local", "memory_queue", "memory"},
    {"lds", "load", "shared", "shared_queue", "shared"},
    {"fence", "fence", {}, "fence", "fence"},
    {"wait", "wait", {}, "memory"},
    {"barrier", "barrier", {}, "barrier"},
    {"nop", "other", {}, "dependency"},
    {"end", "other", {}, "store"}, // a wave ends once its stores have
});

const Meaning& meaning_of(const Instruction& instruction) {
    const auto* const found = std::ranges::find(meanings, instruction.kind, &Meaning::traced);
    return found != meanings.end() ? *found : meanings.front();
}

std::string_view neutral_kind(const Instruction& instruction) {
    const auto has = [&](auto... parts) { return (contains(instruction.mnemonic(), parts) || ...); };
    if (instruction.kind == "vector") {
        if (has("v_cvt_", "v_mov_", "accvgpr", "v_nop")) {
            return has("v_cvt_") ? "conversion" : "move";
        }
        return has("_f32") ? "fp32" : has("f16") ? "fp16" : "integer";
    }
    if (instruction.kind == "lds" && !has("_read", "_load", "_write", "_store")) {
        return has("permute", "swizzle") ? "shuffle" : "atomic";
    }
    const std::string_view kind = meaning_of(instruction).kind;
    return kind == "load" && has("_write", "_store") ? "store" : kind;
}

/// In a ping-pong schedule the waves of a SIMD take turns at the matrix pipe: each raises its priority for its turn,
/// and waits out the other's at a barrier. Those barriers are a queue for the pipe.
bool takes_turns(const Profile& profile) {
    const auto runs_often = [&](auto matches) {
        return std::ranges::any_of(profile.instructions(), [&](const Instruction& own) {
            return own.hits > profile.instructions().front().hits && matches(own);
        });
    };
    return !(profile.waves_per_simd() < 1.5) &&
           runs_often([](const Instruction& own) { return own.kind == "matrix"; }) &&
           runs_often([](const Instruction& own) { return own.mnemonic() == "s_setprio"; });
}

} // namespace

void Evidence::add(const Table& launches, std::size_t launch, const Profile& profile, const Busy& busy) {
    const std::int64_t number = launches["launch"].integer(launch).value_or(0);
    keys_.add(number);
    add_code(number, profile);
    add_stalls(number, profile);
    const std::size_t row = quantities_[0].size();
    quantities_[0].push(number);
    // What little was placed on a listing of other code says nothing.
    if (profile.fits_listing() && profile.account("unplaced").cycles < profile.cycles() / 2) {
        quantities_.put(row, {"duration_ns", Type::real, "ns"}, launches["duration_ns"].number(launch));
        quantities_.put(row, {"cycles", Type::real, "cycle"}, launches["cycles"].number(launch));
        add_quantities(profile, busy);
    } else {
        quantities_.put(row, {"unsound"}, 1);
    }
}

void Evidence::add_code(std::int64_t launch, const Profile& profile) {
    for (const Instruction& own : profile.instructions()) {
        const bool has_line = own.line && !own.vague;
        const std::string_view space = meaning_of(own).space;
        code_.add(launch, own.id, own.address, own.text, has_line ? std::optional(own.file) : absent,
                  has_line ? own.line : absent, neutral_kind(own), space.empty() ? absent : std::optional(space),
                  space.empty() ? absent_number : own.bytes());
    }
}

void Evidence::add_stalls(std::int64_t launch, const Profile& profile) {
    if (profile.cycles() == 0) {
        return;
    }
    const auto add = [&](const Instruction& own, std::string_view kind, double cycles) {
        std::vector<double>& cells =
            stalls_.column({"stall_" + std::string(kind), Type::real, "cycle", "derived"}).cells<double>();
        cells.resize(std::max(cells.size(), profile.instructions().back().row + 1), absent_number);
        cells[own.row] = std::fmax(cells[own.row], 0) + std::max(cycles, 0.0);
    };
    const std::string_view at_barrier = takes_turns(profile) ? "pipe" : "barrier";
    for (const Instruction& own : profile.instructions()) {
        const std::string_view stall = own.kind == "barrier" ? at_barrier : meaning_of(own).stall;
        add(own, stall, own.only_waits() ? own.latency - own.charged : own.stall);
        add(own, "issue", own.only_waits() ? 0 : own.latency - own.stall);
        if (own.follows_barrier && own.idle > 0) {
            add(own, at_barrier, own.idle);
            dependencies_.add(launch, own.id, (&own - 1)->id, at_barrier, own.idle, "derived");
        } else {
            add(own, own.is_target ? "fetch" : "other", own.idle);
        }
    }
    for (const Link& link : profile.links()) {
        const Instruction& wait = profile.instructions()[link.wait];
        const Instruction& source = profile.instructions()[link.source];
        add(wait, meaning_of(source).awaited, link.cycles);
        dependencies_.add(launch, wait.id, source.id, meaning_of(source).awaited, link.cycles, link.basis);
    }
}

void Evidence::add_quantities(const Profile& profile, const Busy& busy) {
    std::map<std::string_view, double> hits;
    std::map<std::string_view, double> bytes;
    double all = 0;
    double conversions = 0; // to and from FP64
    for (const Instruction& own : profile.instructions()) {
        all += own.hits;
        hits[own.kind] += own.hits;
        conversions += own.kind == "fp64" && own.mnemonic().starts_with("v_cvt_") ? own.hits : 0;
        bytes[own.kind] += own.hits * busy.lanes * own.bytes();
    }
    const double accesses = hits["load"] + hits["store"];
    // A trace cannot see cache hits. A kernel with no matrix work seldom reads a byte twice, so its traffic is taken to
    // come from device memory, unless there is more of it than that could supply. For a matrix kernel the same figure
    // is only a bound, which is of use while it leaves room.
    const bool knows_dram = busy.dram <= (busy.matrix > 0 ? 0.6 : 1.25);
    const std::size_t row = quantities_[0].size() - 1;
    for (const auto& [name, value] : std::initializer_list<std::pair<const char*, double>>{
             {"warp_threads", busy.lanes},
             {"warps", profile.waves_per_simd() * busy.simds},
             {"schedulers", busy.simds},
             {"tail_share", profile.tail()},
             {"instructions", all},
             {"branches", hits["branch"]},
             {"global_loads", hits["load"]},
             {"global_stores", hits["store"]},
             {"global_atomics", hits["atomic"]},
             {"shared_accesses", hits["lds"]},
             {"local_accesses", hits["scratch"]},
             {"special_instructions", hits["transcendental"]},
             {"fp64_instructions", hits["fp64"] - conversions},
             {"conversion_instructions", conversions},
             {"vector_instructions", hits["vector"] + hits["transcendental"] + hits["fp64"]},
             {"access_bytes", (bytes["load"] + bytes["store"]) / accesses / busy.lanes},
             {"dram_bytes", bytes["load"] + bytes["store"] + bytes["scratch"]},
             {"global_bytes", bytes["load"] + bytes["store"]},
             {"local_share", bytes["scratch"] / (bytes["scratch"] + bytes["load"] + bytes["store"])},
             {"busy_vector", busy.vector},
             {"busy_scalar", busy.scalar},
             {"busy_tensor", busy.matrix},
             {"busy_shared", busy.lds},
             {"busy_l1", busy.cache}}) {
        quantities_.put(row, {name, Type::real, "", "derived"}, value);
    }
    quantities_.put(row, {"busy_dram", Type::real, "share", "assumed"},
                    knows_dram ? std::min(busy.dram, 1.0) : absent_number);
}

void Evidence::append_to(Context& context) {
    for (std::size_t column = 0; column < stalls_.column_count(); ++column) {
        stalls_[column].resize(context.table("instructions").rows());
    }
    if (stalls_.size() != 0) {
        context.set_columns(stalls_);
    }
    if (code_.size() != 0) {
        context.set_columns(keys_);
        context.append(code_);
        context.append(dependencies_);
    }
    context.append(quantities_.describe("machine", Json::list({"amd", "amd/sqtt"})));
}

} // namespace stallscope::explain
