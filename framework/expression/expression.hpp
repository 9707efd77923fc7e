// The expression engine: compiled once, run over columns. docs/expressions.md describes the language.
#pragma once

#include <stallscope/rows.hpp>

namespace stallscope::host {

struct Evaluation {
    ColumnBuilder column{{}}; ///< doubles or text: a cell per row, or one for a scalar
    bool scalar = true;
    std::string missing; ///< the first name that the scope lacked
};

class CompiledExpression {
public:
    /// Throws an `InputError` with no place, whose message gives the position.
    CompiledExpression(std::string_view source, std::size_t nesting_limit);

    const std::vector<std::string>& names() const;
    Evaluation evaluate(const ss_scope& scope) const;

    struct Program;

private:
    std::shared_ptr<const Program> program_;
};

} // namespace stallscope::host
