#include "program.hpp"

#include <stallscope/numbers.hpp>

#include <fmt/core.h>

namespace stallscope::stitch {
namespace {

Class scalar_class(std::string_view name) {
    if (starts_with_any(name, {"s_branch", "s_cbranch"})) {
        return Class::branch;
    }
    if (starts_with_any(name, {"s_delay", "s_wait_alu", "s_wait_dep", "s_set_vgpr"})) {
        return Class::silent;
    }
    if (!name.starts_with("s_setprio_inc") &&
        starts_with_any(name, {"s_wait",       "s_nop",      "s_sleep",    "s_wakeup",        "s_barrier", "s_endpgm",
                               "s_sendmsg",    "s_setprio",  "s_clause",   "s_trap",          "s_ttrace",  "s_sethalt",
                               "s_setkill",    "s_setvskip", "s_set_inst", "s_inst_prefetch", "s_incperf", "s_decperf",
                               "s_icache_inv", "s_version",  "s_monitor"})) {
        return Class::immed;
    }
    return starts_with_any(name, {"s_load", "s_store", "s_buffer", "s_scratch", "s_atomic", "s_atc", "s_dcache",
                                  "s_memtime", "s_memrealtime", "s_prefetch"})
               ? Class::smem
               : Class::salu;
}

Class class_of(std::string_view name) {
    if (name.empty() || name.starts_with('.')) {
        return Class::no_instruction;
    }
    if (name.starts_with("v_")) {
        return Class::valu;
    }
    if (name.starts_with("s_")) {
        return scalar_class(name);
    }
    if (name.starts_with("buffer_nop")) {
        return Class::silent;
    }
    if (name.starts_with("flat_")) {
        return Class::flat;
    }
    if (name.starts_with("image_bvh")) {
        return Class::bvh;
    }
    if (starts_with_any(name, {"global_", "scratch_", "buffer_", "tbuffer_", "image_"})) {
        return Class::vmem;
    }
    return starts_with_any(name, {"ds_", "lds_"}) ? Class::lds : Class::other;
}

Kind vector_kind(std::string_view name) {
    if (starts_with_any(name, {"v_mfma", "v_smfma", "v_wmma", "v_swmma"})) {
        return Kind::matrix;
    }
    if (contains(name, "_f64")) {
        return Kind::fp64;
    }
    name.remove_prefix(name.starts_with("v_s_") ? 4 : 2);
    return starts_with_any(name, {"rcp_", "rsq_", "sqrt_", "exp_", "log_", "sin_", "cos_", "tanh_", "div_"})
               ? Kind::transcendental
               : Kind::vector;
}

Kind memory_kind(const Line& line) {
    const std::string_view name = line.mnemonic();
    // Before gfx940 the compiler reaches private memory through the buffer resource in s[0:3].
    const bool spill = name.starts_with("buffer_") && contains(line.code, "off, s[0:3], ");
    if (name.starts_with("scratch_") || spill) {
        return Kind::scratch;
    }
    if (contains(name, "_inv") || contains(name, "_wb")) {
        return Kind::fence;
    }
    if (contains(name, "_atomic")) {
        return Kind::atomic;
    }
    return contains(name, "_store") ? Kind::store : Kind::load;
}

Kind immediate_kind(std::string_view name) {
    if (name.starts_with("s_wait") && name != "s_waitcnt_depctr") {
        return Kind::wait;
    }
    if (name.starts_with("s_barrier")) {
        return Kind::barrier;
    }
    if (name.starts_with("s_endpgm")) {
        return Kind::end;
    }
    return name == "s_nop" || name == "s_waitcnt_depctr" ? Kind::nop : Kind::other;
}

Kind kind_of(const Line& line) {
    switch (line.type) {
    case Class::valu: return vector_kind(line.mnemonic());
    case Class::salu: return Kind::scalar;
    case Class::branch: return Kind::branch;
    case Class::smem: return Kind::scalar_memory;
    case Class::lds: return Kind::lds;
    case Class::immed: return immediate_kind(line.mnemonic());
    case Class::flat:
    case Class::bvh:
    case Class::vmem: return memory_kind(line);
    default: return Kind::other;
    }
}

} // namespace

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return text.starts_with(start); });
}

std::string_view category_name(int category) {
    constexpr std::array<std::string_view, address> names{
        "unknown", "SMEM", "SALU", "VMEM", "FLAT", "LDS", "VALU", "JUMP", "NEXT", "IMMED", "CONTEXT", "MESSAGE", "BVH"};
    return names[category > 0 && category < address ? static_cast<std::size_t>(category) : 0];
}

std::string_view kind_name(Kind kind) {
    constexpr std::array<std::string_view, 18> names{
        "other", "vector", "transcendental", "fp64",  "matrix", "scalar", "branch",  "scalar_memory", "load",
        "store", "atomic", "scratch",        "fence", "lds",    "wait",   "barrier", "nop",           "end"};
    return names[static_cast<std::size_t>(kind)];
}

std::vector<std::string_view> Line::operands() const {
    std::vector<std::string_view> all = split(std::string_view(code).substr(mnemonic().size()), ',');
    for (std::string_view& operand : all) {
        operand = trim(operand);
    }
    return all;
}

Program::Program(const Table& listing, std::size_t first, std::size_t last)
    : gfx_(static_cast<int>(listing["gfx"].integer(first).value_or(0) % 100)) {
    const Column texts = listing["text"];
    const Column code_objects = listing["code_object"];
    const Column addresses = listing["address"];
    const Column entries = listing["entry"];
    for (std::size_t row = first; row < last; ++row) {
        std::string_view code = texts.text(row);
        code = trim(code.substr(0, std::min(code.find(';'), code.find("//"))));
        if (const std::size_t colon = code.find(':'); colon < code.find_first_of(" \t")) {
            labels_.emplace(code.substr(0, colon), size());
            code = trim(code.substr(colon + 1));
        }
        Line line{std::string(code)};
        line.type = class_of(line.mnemonic());
        line.kind = kind_of(line);
        line.code_object = code_objects.integer(row);
        line.address = addresses.integer(row);
        line.entry = entries.integer(row).value_or(0) != 0;
        if (line.is_instruction() && line.address) {
            by_address_.emplace(*line.address, size());
        }
        lines_.push_back(std::move(line));
    }
    for (Line& line : lines_) {
        if (line.type == Class::branch || line.code.starts_with("s_call")) {
            line.target = branch_target(line);
        }
    }
    gfx_ = gfx_ > 0 ? gfx_ : guess_gfx();
}

Position Program::find(const Location& location) const {
    Position found = nowhere;
    for (auto [at, end] = by_address_.equal_range(location.address); at != end; ++at) {
        const auto& code_object = (*this)[at->second].code_object;
        if (!code_object || !location.code_object || code_object == location.code_object) {
            found = found == nowhere ? at->second : std::min(found, at->second);
        }
    }
    return found;
}

Position Program::find(std::string_view label) const {
    const auto found = labels_.find(label);
    return found == labels_.end() ? nowhere : instruction_at(found->second);
}

Position Program::instruction_at(Position position) const {
    while (position >= 0 && position < size() && !(*this)[position].is_instruction()) {
        ++position;
    }
    return position < size() ? position : nowhere;
}

std::string Program::describe(Position position) const {
    const Line& line = (*this)[position];
    return line.address ? fmt::format("`{}` at {:#x}", line.code, *line.address)
                        : fmt::format("`{}` (row {} of the listing)", line.code, position);
}

/// The operand is a label, or a 16-bit count of words from the next instruction.
Position Program::branch_target(const Line& branch) const {
    const std::vector<std::string_view> parts = words(branch.operands().back());
    const std::string_view operand = parts.empty() ? "" : parts.front();
    const auto count = parse_integer(operand);
    if (!count || !branch.address) {
        return find(operand);
    }
    const auto bytes = static_cast<std::uint64_t>(4 + (4 * static_cast<std::int16_t>(*count)));
    return find({branch.code_object, static_cast<std::int64_t>(static_cast<std::uint64_t>(*branch.address) + bytes)});
}

/// A stats CSV does not name its chip, but each generation has words of its own.
int Program::guess_gfx() const {
    int gfx = 9;
    for (const Line& line : lines_) {
        if (line.code.starts_with("s_wait_") || contains(line.mnemonic(), "_co_i32")) {
            return 12;
        }
        if (starts_with_any(line.code, {"s_delay_alu", "s_load_b"})) {
            gfx = 11;
        } else if (starts_with_any(line.code, {"s_waitcnt_", "s_clause", "s_code_end", "v_add_nc_"})) {
            gfx = std::max(gfx, 10);
        }
    }
    return gfx;
}

} // namespace stallscope::stitch
