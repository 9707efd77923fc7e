// The rule files of configs/rules, parsed. docs/diagnosis.md describes their keys.
#pragma once

#include <stallscope/internal/formulas.hpp>

#include <set>

namespace stallscope::diagnose {

/// Text with figures in it: "{1 - shared_efficiency:%} of the passes are repeats."
struct Sentence {
    struct Figure {
        std::string before;
        Formula value;
        std::string format;
    };
    std::optional<Formula> when;
    std::vector<Figure> figures;
    std::string ending;
};

/// What a fix leaves of the work of some resources, or of some waits.
struct Factor {
    std::vector<std::string> targets;
    Formula remaining;
};

/// Weighs each instruction's part in a cause.
struct Blame {
    Formula weight;
    std::string note; ///< such as "warps wait here"
};

struct Rule {
    std::string name;
    std::string cause;
    bool from_user = false; ///< whether `when` is
    Formula when;
    std::vector<Factor> work{};
    std::vector<Factor> waits{};
    std::optional<Formula> lifetime{}; ///< stands in for `waits` where none were measured
    std::optional<Formula> warps{};
    std::optional<Formula> crowding{};
    std::optional<Formula> least_latency{};
    std::optional<Formula> least_time{};
    std::optional<Formula> speedup{};
    std::optional<Formula> doubt{};
    std::optional<Formula> rough{}; ///< a gain that only ranks the finding, where the model has none
    /// The share of the effort that the fix spares. It stands for `when` and `rough` where there is only code.
    std::optional<Formula> from_code{};
    std::vector<std::string> symptom_of{};
    bool alone = false; ///< it explains whatever else is found
    std::vector<Sentence> evidence{};
    std::vector<Sentence> advice{};
    std::vector<Blame> blame{}; ///< the first that weighs anything counts

    bool describes_fix() const { return !work.empty() || !waits.empty() || warps || crowding; }
};

struct Resource {
    std::string name;
    std::string label;
    double reach = 0.9;       ///< the share of its peak that real kernels attain
    bool device_wide = false; ///< shared by all multiprocessors
};

class RuleBook {
public:
    /// Later files add to earlier ones, or replace single terms and single keys of a rule.
    RuleBook(const std::vector<std::string>& bundled, const std::vector<std::string>& users);

    const TextMap<Formula>& terms() const { return terms_; }
    const TextMap<Formula>& user_terms() const { return user_terms_; }
    /// Where one of these applies, it takes the place of a flaw's advice.
    const std::vector<Sentence>& other_advice() const { return other_advice_; }
    const TextMap<Formula>& instruction_terms() const { return instruction_terms_; }
    const TextMap<Formula>& sums() const { return sums_; }
    const std::vector<Rule>& rules() const { return rules_; }
    std::vector<std::string> resource_names() const;
    /// One that no file describes gets the defaults.
    Resource resource(std::string_view name) const;
    /// Whether a wait is a queue behind other warps, and so shrinks along with whatever delays them.
    bool is_queue(std::string_view wait) const;

    /// What the bundled files define or read. Empty if the user has no files.
    const std::set<std::string>& bundled_names() const { return bundled_names_; }
    const std::vector<const Formula*>& users_formulas() const { return users_formulas_; }

private:
    std::vector<const Formula*> formulas() const;
    void load(const std::string& path, bool from_user);
    void load_resource(Node written);
    void load_rule(Node written, bool from_user);
    void reword(Node words);

    TextMap<Formula> terms_;
    TextMap<Formula> user_terms_;
    std::vector<Sentence> other_advice_;
    TextMap<Formula> instruction_terms_;
    TextMap<Formula> sums_;
    std::vector<Rule> rules_;
    TextMap<Resource> resources_;
    std::vector<std::string> queues_;
    std::set<std::string> bundled_names_;
    std::vector<const Formula*> users_formulas_;
};

} // namespace stallscope::diagnose
