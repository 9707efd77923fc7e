// A compiled expression: instructions for a stack machine, and the operators and functions that they call.
#pragma once

#include "expression/expression.hpp"

#include <array>

namespace stallscope::host {
namespace expression {

/// A kernel's operand: consecutive cells, or one cell that stands for them all.
struct Lane {
    const void* cells = nullptr;
    bool repeated = true;
};
using Lanes = std::array<Lane, 3>;
using Kernel = void (*)(const Lanes& in, double* out, std::size_t count);

enum class Role : std::uint8_t {
    arithmetic,
    subtraction,
    comparison,
    choice,
    fallback,
    contains,
    starts_with,
    ends_with,
    concat,
    lower,
    // Reductions, from here on.
    sum,
    count,
    mean,
    least,
    greatest,
    median,
    deviation,
    quantile,
};

struct Function {
    std::string_view name;
    std::size_t arity = 1;
    Kernel kernel = nullptr; ///< for numbers
    Role role = Role::arithmetic;
    bool folds = false; ///< takes any number of arguments, two at a time from the left

    bool is_named(std::string_view word) const { return word.starts_with(name.front()) && word == name; }
    bool reduces() const { return role >= Role::sum; }
};

/// An operator or function by its spelling and number of operands, or null.
const Function* find_function(std::string_view name, std::size_t arity);
/// Those that are called by name. A name may come twice, with different arities.
std::span<const Function> named_functions();

/// Turns whole numbers of that type into doubles.
Kernel widening_kernel(Type type);
/// Subtracts 64-bit integers before they are rounded to doubles.
void subtract_exactly(const Lanes& in, double* out, std::size_t count);

struct Instruction {
    enum class Code : std::uint8_t { number, text, name, call };

    Code code = Code::number;
    double number = absent_number;
    std::optional<std::int64_t> whole{}; ///< the number, if it was written as an integer
    std::size_t index = 0;               ///< into the program's texts or names
    const Function* function = nullptr;
    std::size_t keys = 0; ///< how many values after `by` follow a reduction's operands
};

} // namespace expression

struct CompiledExpression::Program {
    std::vector<expression::Instruction> instructions; ///< operands come before their operator
    std::vector<std::string> names;
    std::vector<Column> texts; ///< of one cell each
    std::vector<std::unique_ptr<ColumnBuilder>> text_storage;
    bool is_plain = true; ///< it has no reduction and no function on text
};

namespace expression {

CompiledExpression::Program parse(std::string_view source, std::size_t nesting_limit);

} // namespace expression
} // namespace stallscope::host
