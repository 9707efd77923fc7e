// The host's expression engine; docs/expressions.md describes the language.
#pragma once

#include <stallscope/table.hpp>

#include <forward_list>
#include <functional>

namespace stallscope {

/// What a name in an expression stands for: a column with a cell per row, one number for all rows, or nothing.
struct Operand {
    Operand() = default;
    Operand(Column values) : column(values) {}
    Operand(double value) : scalar(value) {}

    Column column;
    std::optional<double> scalar;
};

class Value {
public:
    explicit Value(const ss_value* owned) : value_(owned) {}

    /// The first name that could not be found. The value is then absent.
    std::string_view missing() const { return detail::from_c(value_->missing); }
    bool is_scalar() const { return value_->scalar != 0; }
    /// Doubles or text: a cell per row, or just one for a scalar.
    Column column() const { return Column(value_->column); }

    double number(std::size_t row = 0) const { return column().number(is_scalar() ? 0 : row); }
    std::string_view text(std::size_t row = 0) const { return column().text(is_scalar() ? 0 : row); }
    /// True where the value is present and not 0.
    bool holds(std::size_t row = 0) const { return number(row) != 0 && !std::isnan(number(row)); }

    /// For use in another expression, as long as this value lasts.
    Operand operand() const {
        if (!missing().empty()) {
            return {};
        }
        return is_scalar() && !column().is_text() ? Operand(number()) : Operand(column());
    }

private:
    detail::Owned<const ss_value> value_;
};

class Expression {
public:
    /// Gets names as written, `$denom` and `TCC_HIT[3]` included, but without back-quotes. It may evaluate
    /// other expressions. Columns must outlive the evaluation.
    using Lookup = std::function<Operand(std::string_view name)>;

    /// Throws an `InputError` that gives the position of a syntax error.
    explicit Expression(std::string_view source) : code_(detail::check(detail::host->compile(detail::to_c(source)))) {}

    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (ss_text name{}; (name = detail::host->expression_name(code_.get(), all.size())).size != 0;) {
            all.emplace_back(detail::from_c(name));
        }
        return all;
    }

    Value evaluate(const Table& table) const {
        return evaluate(table.rows(), [&](std::string_view name) { return Operand(table[name]); });
    }

    Value evaluate(std::size_t rows, const Lookup& lookup) const {
        Bindings bindings{&lookup, {}, {}};
        const ss_scope scope{sizeof(ss_scope), rows, &bindings, find};
        const ss_value* result = detail::host->evaluate(code_.get(), &scope);
        detail::Owned<const ss_value> owned(result);
        if (bindings.failure) {
            std::rethrow_exception(bindings.failure);
        }
        return Value(detail::check(owned.release()));
    }

private:
    struct Scalar {
        double value;
        ss_column column;
    };
    struct Bindings {
        const Lookup* lookup;
        std::forward_list<Scalar> scalars;
        std::exception_ptr failure;
    };

    static const ss_column* find(void* user, ss_text name, std::int32_t* is_scalar) noexcept {
        auto& bindings = *static_cast<Bindings*>(user);
        try {
            const Operand operand = (*bindings.lookup)(detail::from_c(name));
            *is_scalar = operand.scalar ? 1 : 0;
            if (!operand.scalar) {
                return operand.column ? operand.column.handle() : nullptr;
            }
            Scalar& scalar = bindings.scalars.emplace_front();
            scalar = {*operand.scalar, {sizeof(ss_column), SS_DOUBLE, name, {}, {}, 1, &scalar.value, nullptr, 0}};
            return &scalar.column;
        } catch (...) {
            bindings.failure = std::current_exception();
            return nullptr;
        }
    }

    detail::Owned<const ss_expression> code_;
};

} // namespace stallscope
