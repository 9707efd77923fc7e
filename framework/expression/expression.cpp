// Walks a program once per evaluation. Scalars and text are computed on the spot; arithmetic on columns is queued
// until a reduction or the result needs it.
#include "expression/term.hpp"

#include <stallscope/display.hpp>

namespace stallscope::host {
namespace expression {
namespace {

using Program = CompiledExpression::Program;

/// Arithmetic on one row needs no columns, which would cost many times as much as the arithmetic.
Term look_up(const ss_scope& scope, std::string_view name, bool is_plain) {
    std::int32_t scalar = 0;
    const ss_column* const found = scope.find(scope.user, detail::to_c(name), &scalar);
    if (found == nullptr) {
        return {.shape = Term::Shape::missing, .name = name};
    }
    const Column column(found);
    // An earlier result that is one text comes back as a column of one cell.
    if (column.is_text() && (scalar != 0 || (column.size() == 1 && scope.rows != 1))) {
        return {.column = column, .name = name};
    }
    if (scalar != 0 || (is_plain && scope.rows == 1 && !column.is_text())) {
        const bool exact = column.type() == Type::int64;
        return {.of_only_row = scalar == 0,
                .number = column.number(0),
                .whole = exact ? column.integer(0) : std::nullopt,
                .name = name};
    }
    if (column.size() >= scope.rows) {
        return {.shape = Term::Shape::stored, .column = column, .name = name};
    }
    ColumnBuilder padded({{}, column.type()});
    for (std::size_t row = 0; row < scope.rows; ++row) {
        padded.push(column, row);
    }
    return Term::of(std::move(padded));
}

bool works_on_text(Role role) { return role >= Role::contains && role <= Role::lower; }

[[noreturn]] void fail_type(const Function& function, const Term& operand) {
    std::string culprit = operand.is_text() ? "text" : "a number";
    if (!operand.name.empty()) {
        culprit = "\"" + printable(operand.name) + "\", which is " + culprit;
    }
    const char* const wanted = operand.is_text() ? "a number" : "text";
    throw InputError("\"" + std::string(function.name) + "\" needs " + wanted + " in place of " + culprit);
}

class Evaluator {
public:
    Evaluator(const Program& program, const ss_scope& scope) : program_(&program), rows_(scope.rows), plan_(rows_) {
        bound_.reserve(program.names.size());
        for (const std::string& name : program.names) {
            bound_.push_back(look_up(scope, name, program.is_plain));
        }
        stack_.reserve(8);
    }

    Evaluation run() {
        for (const Instruction& instruction : program_->instructions) {
            stack_.push_back(execute(instruction));
        }
        return finish(stack_.back());
    }

private:
    Term execute(const Instruction& instruction) {
        switch (instruction.code) {
        case Instruction::Code::number: return {.number = instruction.number, .whole = instruction.whole};
        case Instruction::Code::text: return {.column = program_->texts[instruction.index]};
        case Instruction::Code::name: return bound_[instruction.index];
        default: break;
        }
        const std::size_t count = instruction.function->arity + instruction.keys;
        Term result = call(*instruction.function, std::span(stack_).last(count));
        stack_.resize(stack_.size() - count);
        return result;
    }

    Term call(const Function& function, std::span<Term> operands) {
        refuse_misplaced_text(function, operands);
        const auto missing = std::find_if(operands.begin(), operands.end(), std::mem_fn(&Term::is_missing));
        if (missing != operands.end()) {
            if (function.role == Role::fallback) {
                return operands[operands[1].is_missing() ? 0 : 1];
            }
            std::for_each(operands.rbegin(), operands.rend(), [&](const Term& term) { plan_.drop(term); });
            return *missing;
        }
        const bool of_only_row = std::any_of(operands.begin(), operands.end(), std::mem_fn(&Term::of_only_row));
        Term result = call_on_known(function, operands);
        result.of_only_row = of_only_row;
        return result;
    }

    Term call_on_known(const Function& function, std::span<Term> operands) {
        if (function.reduces()) {
            return call_reduction(function, operands);
        }
        if (works_on_text(function.role) ||
            std::any_of(operands.begin(), operands.end(), std::mem_fn(&Term::is_text))) {
            return call_on_text(function, operands);
        }
        const bool subtracts = function.role == Role::subtraction || function.role == Role::comparison;
        if (subtracts && operands[0].is_exact() && operands[1].is_exact()) {
            Term difference = plan_.apply(subtract_exactly, operands);
            return function.role == Role::subtraction ? difference : compare_with_zero(function, difference);
        }
        for (Term& operand : operands) {
            plan_.widen(operand);
        }
        return plan_.apply(function.kernel, operands);
    }

    static void refuse_misplaced_text(const Function& function, std::span<const Term> operands) {
        for (std::size_t position = 0; position < function.arity; ++position) {
            const Role role = function.role;
            const bool allowed = works_on_text(role) || role == Role::comparison || role == Role::fallback ||
                                 role == Role::count || (role == Role::choice && position != 1);
            if (operands[position].is_text() && !allowed) {
                fail_type(function, operands[position]);
            }
        }
    }

    Term call_on_text(const Function& function, std::span<Term> operands) {
        store_all(operands);
        for (std::size_t position = 0; position < operands.size(); ++position) {
            const bool takes_number = function.role == Role::concat || (function.role == Role::choice && position == 1);
            if (!takes_number && !operands[position].is_text() && has_any(operands[position])) {
                fail_type(function, operands[position]);
            }
        }
        if (function.role == Role::comparison) {
            return compare_with_zero(function, order_of_texts(operands[0], operands[1], rows_));
        }
        return apply_to_texts(function, operands, rows_);
    }

    Term call_reduction(const Function& function, std::span<Term> operands) {
        const bool has_share = function.role == Role::quantile;
        const double share = has_share ? operands[1].number : 0;
        if (has_share && (!operands[1].is_scalar() || std::isnan(share) || share < 0 || share > 1)) {
            throw InputError("the second argument of QUANTILE must be one number from 0 to 1");
        }
        const auto keys = operands.subspan(function.arity);
        store_all(keys);
        return reduce(function.role, operands[0], share, keys, plan_, rows_);
    }

    Term compare_with_zero(const Function& comparison, const Term& order) {
        std::array operands{order, Term{.number = 0}};
        return plan_.apply(comparison.kernel, operands);
    }

    void store_all(std::span<Term> terms) {
        std::for_each(terms.rbegin(), terms.rend(), [&](Term& term) { plan_.store(term); });
    }

    /// None, and a column with nothing in it, may stand where text is expected.
    bool has_any(const Term& term) const {
        for (std::size_t row = 0; row < (term.is_scalar() ? 1 : rows_); ++row) {
            if (term.has(row)) {
                return true;
            }
        }
        return false;
    }

    Evaluation finish(Term& term) {
        Evaluation result;
        result.scalar = (term.is_scalar() && !term.of_only_row) || term.is_missing();
        if (term.is_missing()) {
            result.missing = term.name;
        }
        if (term.is_missing() || (term.is_scalar() && !term.is_text())) {
            result.column.push(term.number);
            return result;
        }
        if (!term.is_text()) {
            plan_.widen(term);
            plan_.store(term);
        }
        if (term.storage) {
            result.column = std::move(*term.storage);
            return result;
        }
        result.column = ColumnBuilder({{}, term.column.type()});
        for (std::size_t row = 0; row < (result.scalar ? 1 : rows_); ++row) {
            result.column.push(term.column, row);
        }
        return result;
    }

    const Program* program_;
    std::size_t rows_;
    Plan plan_;
    std::vector<Term> bound_;
    std::vector<Term> stack_;
};

} // namespace
} // namespace expression

CompiledExpression::CompiledExpression(std::string_view source, std::size_t nesting_limit)
    : program_(std::make_shared<const Program>(expression::parse(source, nesting_limit))) {
    if (!program_->texts.empty()) {
        // A run with no names finds mistakes such as `x + "a"` before any input is read.
        const auto find_nothing = [](void*, ss_text, std::int32_t*) -> const ss_column* { return nullptr; };
        evaluate({sizeof(ss_scope), 0, nullptr, find_nothing});
    }
}

const std::vector<std::string>& CompiledExpression::names() const { return program_->names; }

Evaluation CompiledExpression::evaluate(const ss_scope& scope) const {
    return expression::Evaluator(*program_, scope).run();
}

} // namespace stallscope::host
