// Named expressions from a configuration file, which may refer to each other in any order.
#pragma once

#include <stallscope/expression.hpp>
#include <stallscope/node.hpp>
#include <stallscope/text.hpp>

namespace stallscope {

/// An expression that remembers where it was written.
struct Formula {
    /// Throws an `InputError` with the node's file and line.
    Formula(Node written, std::string_view text) : node(written), source(text), code(compile(written, text)) {}
    explicit Formula(Node written) : Formula(written, written.text()) {}

    Node node;
    std::string source;
    Expression code;

private:
    static Expression compile(Node written, std::string_view text) {
        try {
            return Expression(text);
        } catch (const InputError& error) {
            written.fail(error.what());
        }
    }
};

/// Evaluates formulas over `rows` rows, each named one at most once. Not for several threads.
class FormulaScope {
public:
    /// `outer` resolves the names that no formula defines, and a formula's own name within that formula.
    FormulaScope(const TextMap<Formula>& named, std::size_t rows, Expression::Lookup outer)
        : named_(&named), rows_(rows), outer_(std::move(outer)) {}

    Operand find(std::string_view name) {
        const auto formula = named_->find(name);
        if (formula == named_->end()) {
            return outer_(name);
        }
        const auto [entry, is_new] = values_.try_emplace(&formula->second);
        std::optional<Value>& value = entry->second; // unlike the iterator, this survives a rehash
        if (is_new) {
            value = evaluate(formula->second);
        }
        return value ? value->operand() : outer_(name);
    }

    Value evaluate(const Formula& formula) {
        constexpr int deepest = 100;
        if (++depth_ > deepest) {
            formula.node.fail("formulas refer to each other more than 100 deep");
        }
        Value value = formula.code.evaluate(rows_, [this](std::string_view name) { return find(name); });
        --depth_;
        return value;
    }

    /// A name's value in one row; NaN if there is none.
    static double number(const Operand& operand, std::size_t row) {
        return operand.scalar ? *operand.scalar : operand.column.number(row);
    }

private:
    const TextMap<Formula>* named_;
    std::size_t rows_;
    Expression::Lookup outer_;
    std::unordered_map<const Formula*, std::optional<Value>> values_; ///< empty while it is being evaluated
    int depth_ = 0;
};

} // namespace stallscope
