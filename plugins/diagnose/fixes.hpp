// A rule's description of its fix, evaluated for all launches and matched to the resources and waits at hand.
#pragma once

#include "facts.hpp"

namespace stallscope::diagnose {

class Fixes {
public:
    Fixes(const Rule& rule, Facts& facts);

    /// Valid until the next call.
    const Fix& at(std::size_t row, const Launch& launch);
    /// Whether the input lacks what the fix does to the bound that remains.
    bool is_blind(std::size_t row, const Bounds& after) const;

private:
    const Value* evaluated(const std::optional<Formula>& formula);
    const Value* factor_of(const std::vector<Factor>& factors, const std::string& target);
    bool has_waits(std::size_t row) const { return FormulaScope::number(stall_total_, row) > 0; }

    Facts* facts_;
    const Value* lifetime_;
    const Value* warps_;
    const Value* crowding_;
    const Value* least_latency_;
    const Value* least_time_;
    bool changes_waits_;
    Operand stall_total_;
    std::vector<const Value*> work_;
    std::vector<const Value*> waits_;
    Fix fix_;
};

/// What remains of a warp's lifetime, given what remains of each wait; `otherwise` if none was measured.
double remaining_lifetime(const Facts& facts, std::size_t row, const std::vector<double>& waits, double otherwise);

} // namespace stallscope::diagnose
