// The findings of one input, from the rules and from analyzers' own `suspects`: ranked, placed and written.
#pragma once

#include "verdicts.hpp"

#include <map>

namespace stallscope::diagnose {

class Findings {
public:
    Findings(const RuleBook& book, bool explain) : book_(&book), explain_(explain) {}

    void add_verdicts(Facts& facts);
    void add_suspects(const Table& suspects, Uncertainty uncertainty);
    void add_lines(const Table& blame);
    void write(Context& context);

private:
    struct Finding {
        std::string_view cause;
        std::string_view scope;
        Gain gain{};
        double likely = absent_number;
        std::string evidence{};
        std::string advice{};
        std::string explanation{};
        Place place{};
        double line_weight = 0;    ///< of the row of `blame` that gave the line
        bool has_own_line = false; ///< from its analyzer, which `blame` does not override
        std::optional<std::int64_t> process_rank{};
        std::string_view function{};
    };
    struct OfLaunch {
        std::vector<Finding> findings;
        Gain all_fixes{};
    };

    static std::tuple<double, int, double> standing(const Finding& finding);
    static void add(OfLaunch& launch, Finding finding);
    std::string general_advice(std::string_view cause) const;
    void write_gains(Context& context) const;

    const RuleBook* book_;
    bool explain_;
    std::map<std::optional<std::int64_t>, OfLaunch> by_launch_; ///< the whole run has no launch
};

} // namespace stallscope::diagnose
