#include "code.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::gpgpusim {
namespace {

/// An opcode's parts, such as `ld`, `global`, `v4` and `f32`. There are none without the PTX.
class Opcode {
public:
    explicit Opcode(std::string_view text) {
        for (const std::string_view word : words(text)) {
            if (!word.starts_with('@') && parts_.empty()) {
                parts_ = split(word, '.');
            }
        }
    }

    bool is(std::initializer_list<std::string_view> names) const {
        return !parts_.empty() && std::find(names.begin(), names.end(), parts_.front()) != names.end();
    }
    bool has(std::string_view part) const { return std::find(parts_.begin(), parts_.end(), part) != parts_.end(); }

    std::optional<std::string_view> kind() const {
        if (parts_.empty()) {
            return absent;
        }
        if (is({"ld", "ldu", "st", "atom", "red"})) {
            return is({"ld", "ldu"}) ? "load" : is({"st"}) ? "store" : "atomic";
        }
        if (is({"bar", "barrier", "membar", "fence", "bra"})) {
            return is({"bra"}) ? "branch" : is({"bar", "barrier"}) ? "barrier" : "fence";
        }
        if (has("f64") && !is({"mov", "selp"})) {
            return "fp64";
        }
        if (is({"div", "rem", "rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh"})) {
            return "special";
        }
        return is({"mov", "cvt", "cvta"}) ? "move" : has("f32") ? "fp32" : "integer";
    }

    /// That each thread moves, or absent.
    double bytes() const {
        if (!is({"ld", "ldu", "st", "atom", "red"}) || parts_.back().empty()) {
            return absent_number;
        }
        const double bits = parse_number(parts_.back().substr(1)).value_or(absent_number);
        return bits / 8 * (has("v2") ? 2 : 1) * (has("v4") ? 4 : 1);
    }

private:
    std::vector<std::string_view> parts_;
};

/// `needed` rounds up, because a warp cannot make part of a transaction.
double needed_for(double threads, double warps, double bytes, double granule) {
    return warps * std::max(1.0, std::ceil((threads / warps * bytes / granule) - 1e-9));
}

/// What a warp's access makes, and what it would need at best: transactions, or passes through shared memory.
struct Access {
    std::optional<std::string_view> space;
    double warps = absent_number;
    double made = absent_number;
    double needed = absent_number;
};

class CodeWriter {
public:
    CodeWriter(const Table& table, const Machine& machine)
        : table_(table), parts_(machine.warp_parts),
          granule_(is_absent(machine.transaction_bytes) ? inferred_granule() : machine.transaction_bytes) {}

    std::map<std::string, KernelCode> write() {
        std::map<std::string, KernelCode> kernels;
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (count_.number(row) > 0 && kernel_.has(row)) {
                add(row, kernels.try_emplace(kernel_.string(row), KernelCode{std::ssize(kernels)}).first->second);
            }
        }
        return kernels;
    }

    Rows& rows() { return rows_; }

private:
    /// A store that makes fewer transactions than it has sectors shows that transactions are cache lines.
    double inferred_granule() const {
        double against_sectors = 0;
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            const Opcode opcode(text_.text(row));
            if (opcode.is({"st"}) && transactions_.number(row) > 0) {
                const bool fewer = transactions_.number(row) * sector_bytes * 2 < count_.number(row) * opcode.bytes();
                against_sectors += fewer ? transactions_.number(row) : 0;
            }
        }
        return against_sectors > 0 ? cache_line_bytes : sector_bytes;
    }

    void add(std::size_t row, KernelCode& kernel) {
        const Opcode opcode(text_.text(row));
        const Access access = global_warps_.number(row) > 0 ? global_access(row, opcode) : shared_access(row, opcode);
        const auto kind = opcode.kind();
        // The statistics count threads, so this is the fewest warps that can have run it.
        const double warps = access.space ? access.warps : count_.number(row) / warp_threads;
        const auto [file, line] = place_of(table_, row);
        rows_.add(kernel.code, text_.has(row) ? std::optional(text_.text(row)) : absent, file, line, kind, access.space,
                  opcode.bytes(), warps, 0, access.made / warps, access.needed / warps, splits_.number(row) / warps,
                  latency_.number(row) / warps);
        kernel.instructions += warps;
        kernel.fp64 += kind == "fp64" ? warps : 0;
        kernel.special += kind == "special" ? warps : 0;
        if (access.space == "shared") {
            kernel.shared_accesses += warps;
            kernel.passes += access.made;
            kernel.needed_passes += access.needed;
        } else if (access.space == "local" || (access.space && kind == "atomic")) {
            (access.space == "local" ? kernel.local_accesses : kernel.atomics) += warps;
            (access.space == "local" ? kernel.local_transactions : kernel.atomic_transactions) += access.made;
        } else if (access.space) {
            (kind == "store" ? kernel.stores : kernel.loads) += warps;
            kernel.load_transactions += kind == "store" ? 0 : access.made;
            kernel.transactions += access.made;
            kernel.needed_transactions += access.needed;
        }
    }

    /// Without the PTX the width is unknown: 4 bytes a thread are assumed once the widest access would not do.
    double needed(std::size_t row, const Opcode& opcode, double warps, double assumed_bytes, double granule) const {
        return needed_for(count_.number(row), warps, is_absent(opcode.bytes()) ? assumed_bytes : opcode.bytes(),
                          granule);
    }

    Access global_access(std::size_t row, const Opcode& opcode) const {
        const double warps = global_warps_.number(row);
        const double made = transactions_.number(row);
        const auto least = [&](double bytes) {
            return std::max(needed(row, opcode, warps, bytes, granule_), std::min(warps * parts_, made));
        };
        // An access that is only misaligned, or spans two rows, cannot do without its one transaction more.
        const bool is_scattered = made - least(widest_access) >= std::max(0.9 * least(widest_access), 1.5 * warps);
        return {opcode.has("local") ? "local" : "global", warps, made, is_scattered ? least(word_bytes) : made};
    }

    Access shared_access(std::size_t row, const Opcode& opcode) const {
        const double warps = shared_warps_.number(row);
        if (!(warps > 0)) {
            return {};
        }
        const double made = passes_.number(row);
        const auto least = [&](double bytes) { return parts_ * needed(row, opcode, warps, bytes, cache_line_bytes); };
        return {"shared", warps, made, made >= 1.5 * least(widest_access) ? least(word_bytes) : made};
    }

    Table table_;
    Column kernel_ = table_["kernel"];
    Column text_ = table_["text"];
    Column count_ = table_["count"];
    Column latency_ = table_["latency"];
    Column transactions_ = table_["gmem_access_generated"];
    Column global_warps_ = table_["gmem_warp"];
    Column passes_ = table_["smem_bk_conflicts"];
    Column shared_warps_ = table_["smem_warp"];
    Column splits_ = table_["warp_divergence"];
    double parts_;
    double granule_;
    Rows rows_{"code",
               {{"code", Type::int64},
                {"text", Type::text},
                {"file", Type::text},
                {"line", Type::int64, "id"},
                {"kind", Type::text},
                {"space", Type::text},
                {"bytes", Type::int32, "byte"},
                {"runs"},
                {"open_loops", Type::int32},
                {"transactions_each"},
                {"needed_each"},
                {"splits_each"},
                {"latency_each"}}};
};

} // namespace

std::pair<std::string_view, std::optional<std::int64_t>> place_of(const Table& ptx_lines, std::size_t row) {
    const std::string_view name = base_name(ptx_lines["file"].text(row));
    const bool in_toolkit =
        name.starts_with("sm_") || name.starts_with("device_") || name.starts_with("math_functions");
    const std::string prefix = name.empty()                                          ? "ptx_"
                               : in_toolkit && ptx_lines["inlined_at_file"].has(row) ? "inlined_at_"
                                                                                     : "";
    return {ptx_lines[prefix + "file"].text(row), ptx_lines[prefix + "line"].integer(row)};
}

std::map<std::string, KernelCode> add_code(Context& context, const Machine& machine) {
    CodeWriter writer(context.table("ptx_lines"), machine);
    std::map<std::string, KernelCode> kernels = writer.write();
    if (!kernels.empty()) {
        context.append(writer.rows());
    }
    return kernels;
}

} // namespace stallscope::gpgpusim
