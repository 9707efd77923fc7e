// Applies the rules to every launch, and prices each fix with the model.
#pragma once

#include "facts.hpp"

namespace stallscope::diagnose {

inline constexpr std::string_view at_limit = "at-limit";

struct Verdict {
    const Rule* rule = nullptr;
    double speedup = absent_number;
    bool modelled = false; ///< whether the rest is filled in
    Bounds now{};
    Bounds after{};
    double overhead = 0;
    double remaining_waits = 1;
    bool is_blind = false; ///< the input lacks what the fix does to the bound that remains
};

/// For each row of the quantities, the rules that hold, less those that are symptoms of another.
std::vector<std::vector<Verdict>> apply_rules(const RuleBook& book, Facts& facts);

/// What stops the kernel once the fix is made, as a sentence.
std::string next_limit(const Verdict& verdict, const Facts& facts, std::size_t row);

/// The arithmetic behind a verdict, a step to a line.
std::string explanation(const Verdict& verdict, const RuleBook& book, Facts& facts, std::size_t row);

} // namespace stallscope::diagnose
