#include "guilty_lines.hpp"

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

class Judge {
public:
    Judge(const Table& table, const Machine& machine)
        : table_(table), parts_(machine.warp_parts),
          granule_(is_absent(machine.transaction_bytes) ? inferred_granule() : machine.transaction_bytes) {}

    std::map<std::string, KernelLines> run() {
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (count_.number(row) > 0) {
                judge(row);
            }
        }
        for (auto& [key, line] : lines_) {
            kernels_[std::get<0>(key)].guilty.push_back(std::move(line));
        }
        for (auto& [name, kernel] : kernels_) {
            std::stable_sort(kernel.guilty.begin(), kernel.guilty.end(),
                             [](const GuiltyLine& a, const GuiltyLine& b) { return a.waste() > b.waste(); });
        }
        return std::move(kernels_);
    }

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

    void judge(std::size_t row) {
        const Opcode opcode(text_.text(row));
        KernelLines& kernel = kernels_[kernel_.string(row)];
        kernel.transaction_bytes = granule_;
        kernel.latency += std::fmax(0, latency_.number(row));
        if (global_warps_.number(row) > 0) {
            kernel.transactions += transactions_.number(row);
            judge_global(row, opcode);
        }
        if (shared_warps_.number(row) > 0) {
            judge_shared(row, opcode);
        }
        // The statistics count threads, so this is the fewest warps that can have run the branch.
        const double branches = count_.number(row) / warp_threads;
        if (splits_.number(row) > 0 && splits_.number(row) >= branches / 10) {
            blame(row, "divergence", branches, splits_.number(row), 0);
        }
        if (opcode.has("f64") && !opcode.is({"ld", "ldu", "st", "mov", "selp", "atom", "red"})) {
            blame(row, "double-precision", branches, latency_.number(row), 0);
        } else if (opcode.is({"div", "rem", "rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh"})) {
            blame(row, "expensive-math", branches, latency_.number(row), 0);
        }
    }

    void judge_global(std::size_t row, const Opcode& opcode) {
        const double warps = global_warps_.number(row);
        const double made = transactions_.number(row);
        if (opcode.has("local")) {
            blame(row, "local-memory", warps, made, 0);
            return;
        }
        const bool exact = !is_absent(opcode.bytes());
        const auto needed = [&](double bytes) {
            const double per_part = needed_for(count_.number(row), warps, exact ? opcode.bytes() : bytes, granule_);
            return std::max(per_part, std::min(warps * parts_, made));
        };
        // An access that is only misaligned, or spans two rows, makes one transaction more than it needs.
        if (const double most = needed(widest_access); made - most >= std::max(0.9 * most, 1.5 * warps)) {
            const char* cause = opcode.is({"atom", "red"}) ? "atomic-contention" : "uncoalesced-access";
            blame(row, cause, warps, made, needed(word_bytes), exact);
        }
    }

    void judge_shared(std::size_t row, const Opcode& opcode) {
        const double warps = shared_warps_.number(row);
        const bool exact = !is_absent(opcode.bytes());
        const auto needed = [&](double bytes) {
            return parts_ * needed_for(count_.number(row), warps, exact ? opcode.bytes() : bytes, cache_line_bytes);
        };
        if (passes_.number(row) >= 1.5 * needed(widest_access)) {
            blame(row, "bank-conflicts", warps, passes_.number(row), needed(word_bytes), exact);
        }
    }

    void blame(std::size_t row, const std::string& cause, double events, double made, double needed,
               bool exact = true) {
        if (is_absent(made)) {
            return;
        }
        GuiltyLine place = place_of(row);
        place.cause = cause;
        GuiltyLine& line =
            lines_.try_emplace({kernel_.string(row), cause, place.file, place.line}, place).first->second;
        line.events += events;
        line.made += made;
        line.needed += needed;
        line.exact = line.exact && exact;
    }

    /// A line of the toolkit's own headers, such as atomicAdd's, stands for its caller.
    GuiltyLine place_of(std::size_t row) const {
        const auto at = [&](const std::string& prefix) {
            return GuiltyLine{"", table_[prefix + "file"].string(row),
                              table_[prefix + "line"].integer(row).value_or(0)};
        };
        GuiltyLine own = at("");
        GuiltyLine caller = at("inlined_at_");
        if (own.file.empty()) {
            return at("ptx_");
        }
        if (caller.file.empty()) {
            return own;
        }
        const std::string_view name = base_name(own.file);
        if (name.starts_with("sm_") || name.starts_with("device_") || name.starts_with("math_functions")) {
            return caller;
        }
        own.inlined_at = std::string(base_name(caller.file)) + ":" + std::to_string(caller.line);
        return own;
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
    std::map<std::tuple<std::string, std::string, std::string, std::int64_t>, GuiltyLine> lines_;
    std::map<std::string, KernelLines> kernels_;
};

} // namespace

double KernelLines::waste_of(std::string_view cause) const {
    double waste = 0;
    for (const GuiltyLine& line : guilty) {
        waste += line.cause == cause ? line.waste() : 0;
    }
    return waste;
}

std::map<std::string, KernelLines> judge_lines(const Table& ptx_lines, const Machine& machine) {
    return Judge(ptx_lines, machine).run();
}

} // namespace stallscope::gpgpusim
