// What the rules learn from a launch's instructions: sums over them, and the one that a rule blames.
#pragma once

#include "rules.hpp"
#include "site_scope.hpp"

namespace stallscope::diagnose {

/// Where a finding points.
struct Place {
    std::string_view file{};
    std::optional<std::int64_t> line{};
    std::optional<std::int64_t> address{};
    std::string_view instruction{};
    std::string_view note{};

    /// "line 12", or with no line "0x1b38"; empty with neither.
    std::string name() const;
    /// The note as a sentence, such as "Line 12: warps wait here."
    std::string remark() const;
};

/// Its columns have a cell for each row of `quantities`.
class InstructionFacts {
public:
    InstructionFacts(const Context& context, const RuleBook& book, const Table& quantities,
                     const Expression::Lookup& of_launch);
    InstructionFacts(const InstructionFacts&) = delete; // the scopes point at the bodies
    InstructionFacts(InstructionFacts&&) = delete;
    InstructionFacts& operator=(const InstructionFacts&) = delete;
    InstructionFacts& operator=(InstructionFacts&&) = delete;
    ~InstructionFacts() = default;

    /// The launch's own figure where `stated` has one, else the sum. Nothing if no launch has either.
    Operand sum(const Formula& formula, const Column& stated);
    /// A column or term of the instruction that the rule blames most; or `share`, `total`, `place` or `others`.
    Operand guilty(const Rule& rule, std::string_view name);
    Place place(const Rule& rule, std::size_t row);
    /// A name in the formula that no launch has. Empty if some launch has them all, or none has instructions.
    std::string missing(const Formula& formula);
    std::vector<std::string> known_names() const;

    const Bodies& bodies() const { return bodies_; }
    std::deque<SiteScope>& scopes() { return scopes_; }

private:
    struct Guilt {
        SiteScope* scope = nullptr; ///< null if nothing is blamed
        std::size_t row = 0;        ///< in the scope
        Site site{};
        double share = absent_number; ///< of the blame, on its line
        double total = absent_number;
        std::string_view note{};
        std::string others{};
    };

    /// For each body.
    const std::vector<Guilt>& guilt(const Rule& rule);
    Guilt weigh(const Value& weights, const SiteScope::Member& member) const;
    Place place_of(Site site) const;
    static void push(ColumnBuilder& into, const Guilt& guilt, std::string_view name);

    const RuleBook* book_;
    Bodies bodies_;
    SiteColumn file_{bodies_, "file"};
    SiteColumn line_{bodies_, "line"};
    SiteColumn address_{bodies_, "address"};
    SiteColumn text_{bodies_, "text"};
    std::deque<SiteScope> scopes_;
    std::unordered_map<const Rule*, std::vector<Guilt>> guilt_;
    std::unordered_map<const Formula*, Operand> sums_;
    std::unordered_map<const Rule*, TextMap<Operand>> guilty_columns_;
    std::deque<ColumnBuilder> kept_;
};

} // namespace stallscope::diagnose
