// Applies the rules to every launch, and prices each fix with the model.
#pragma once

#include "facts.hpp"
#include "gain.hpp"

namespace stallscope::diagnose {

inline constexpr std::string_view at_limit = "at-limit";

struct Verdict {
    const Rule* rule = nullptr;
    Gain gain{};
    double likely = absent_number; ///< the gain that ranks it, even where none can be promised
    bool modelled = false;         ///< whether the rest is filled in
    Bounds now{};
    Bounds after{};
    double overhead = 0;
    double lifetime = 1;
    bool is_blind = false; ///< the input lacks what the fix does to the bound that remains
    Uncertainty uncertainty{};
};

/// What the rules make of one launch.
struct Judgement {
    std::vector<Verdict> verdicts; ///< the rules that hold, less those that are symptoms of another
    Gain all_fixes{};
};

/// One for each row of the quantities.
std::vector<Judgement> apply_rules(const RuleBook& book, Facts& facts);

/// What stops the kernel once the fix is made, as a sentence.
std::string next_limit(const Verdict& verdict, const Facts& facts, std::size_t row);

/// The arithmetic behind a verdict, a step to a line.
std::string explanation(const Verdict& verdict, const RuleBook& book, Facts& facts, std::size_t row);

} // namespace stallscope::diagnose
