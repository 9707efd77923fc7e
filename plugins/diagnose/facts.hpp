// What the rules can read about each row of `quantities`.
#pragma once

#include "instruction_facts.hpp"
#include "model.hpp"
#include "rules.hpp"

#include <stallscope/context.hpp>

namespace stallscope::diagnose {

/// A name is a term, a sum, a figure derived here, or a column of `quantities`, `counters` or `launches`, in that
/// order. Any other is absent, so that one rule serves inputs with different counters.
class Facts {
public:
    struct Busy {
        Resource resource;
        Column share; ///< as the model sees it: a term of that name may infer what was not measured
        Column measured;
    };
    struct Wait {
        std::string kind;
        bool is_queue = false;
        Column time;
    };

    Facts(const Context& context, const RuleBook& book);
    Facts(const Facts&) = delete; // the scope points back at this object
    Facts(Facts&&) = delete;
    Facts& operator=(const Facts&) = delete;
    Facts& operator=(Facts&&) = delete;
    ~Facts() = default;

    const Table& quantities() const { return quantities_; }
    const std::vector<Busy>& resources() const { return resources_; }
    const std::vector<Wait>& waits() const { return waits_; }
    /// The row as the model sees it. Its limits are in the order of `resources()`.
    std::vector<Launch> launches();

    InstructionFacts& instructions() { return instructions_; }
    /// Says whose formulas come next: `guilty_NAME` is about the instruction that this rule blames.
    void focus(const Rule& rule) { rule_ = &rule; }
    Operand find(std::string_view name);
    const Value& value(const Formula& formula);
    /// The first name that a formula needs, itself or through the user's terms, and that the input lacks.
    std::string missing(const Formula& formula);
    std::vector<std::string> known_names() const;

    /// The sentences that apply and have all their figures.
    std::string text(const std::vector<Sentence>& sentences, std::size_t row);

private:
    void derive_totals();
    Operand find_column(std::string_view name);
    Operand find_or_absent(std::string_view name);
    Column waiting_share(std::string_view name, std::string_view kind);
    Column aligned(const Table& table, std::string_view name);

    const RuleBook* book_;
    Table quantities_;
    std::vector<Table> others_;
    std::vector<Busy> resources_;
    std::vector<Wait> waits_;
    Rows derived_{"derived"};
    TextMap<Operand> columns_; ///< each name that was asked for and is no term, found or not
    FormulaScope scope_;
    InstructionFacts instructions_;
    const Rule* rule_ = nullptr;
    std::unordered_map<const Formula*, Value> values_;
};

inline double number_or(double number, double fallback) { return std::isnan(number) ? fallback : number; }

/// `format` is "%" for a whole percentage, a count of decimals, or a unit.
std::string format_figure(double value, std::string_view format);

} // namespace stallscope::diagnose
