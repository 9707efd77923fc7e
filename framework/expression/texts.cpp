// Operators and functions on text.
#include "expression/term.hpp"

#include <algorithm>

namespace stallscope::host::expression {
namespace {

/// Stops columns that each join the one before to itself from filling the memory.
constexpr std::size_t longest_joined = std::size_t{1} << 18U;

bool all_scalar(std::span<const Term> terms) {
    return std::all_of(terms.begin(), terms.end(), std::mem_fn(&Term::is_scalar));
}

/// A number from each pair of texts. Kernel names are long and few, so against one text each is tested only once.
template <class Test> Term test_pairs(const Term& a, const Term& b, std::size_t rows, const Test& test) {
    const auto test_row = [&](std::size_t row) {
        return a.has(row) && b.has(row)
                   ? static_cast<double>(test(a.column.text(a.cell(row)), b.column.text(b.cell(row))))
                   : absent_number;
    };
    if (a.is_scalar() && b.is_scalar()) {
        return {.number = test_row(0)};
    }
    const Column& varying = a.is_scalar() ? b.column : a.column;
    std::vector<std::optional<double>> known(a.is_scalar() || b.is_scalar() ? varying.dictionary_size() : 0);
    ColumnBuilder result({});
    for (std::size_t row = 0; row < rows; ++row) {
        if (known.empty() || !varying.has(row)) {
            result.push(test_row(row));
            continue;
        }
        auto& answer = known[static_cast<std::size_t>(varying.code(row))];
        if (!answer) {
            answer = test_row(row);
        }
        result.push(*answer);
    }
    return Term::of(std::move(result));
}

std::optional<std::string> text_at(const Term& term, std::size_t row) {
    if (!term.has(row)) {
        return std::nullopt;
    }
    if (term.column) {
        return term.column.string(term.cell(row));
    }
    std::string digits;
    append_number(digits, term.number);
    return digits;
}

std::optional<std::string> make_text(Role role, std::span<const Term> operands, std::size_t row) {
    if (role == Role::choice) {
        return text_at(operands[std::abs(operands[1].number_at(row)) > 0 ? 0 : 2], row);
    }
    const auto first = text_at(operands[0], row);
    if (role == Role::lower) {
        return first ? std::optional(to_lower(*first)) : std::nullopt;
    }
    const auto second = text_at(operands[1], row);
    if (role == Role::fallback) {
        return first ? first : second;
    }
    if (!first || !second) {
        return std::nullopt;
    }
    if (first->size() + second->size() > longest_joined) {
        throw InputError("CONCAT makes a text past the limit of " + std::to_string(longest_joined) + " bytes");
    }
    return *first + *second;
}

} // namespace

Term order_of_texts(const Term& a, const Term& b, std::size_t rows) {
    return test_pairs(a, b, rows, [](std::string_view x, std::string_view y) { return x.compare(y); });
}

Term apply_to_texts(const Function& function, std::span<const Term> operands, std::size_t rows) {
    const Role role = function.role;
    if (role == Role::contains || role == Role::starts_with || role == Role::ends_with) {
        return test_pairs(operands[0], operands[1], rows, [role](std::string_view text, std::string_view part) {
            if (role == Role::contains) {
                return contains(text, part);
            }
            return role == Role::starts_with ? text.starts_with(part) : text.ends_with(part);
        });
    }
    const bool scalar = all_scalar(operands);
    ColumnBuilder result({{}, Type::text});
    for (std::size_t row = 0; row < (scalar ? 1 : rows); ++row) {
        result.push(make_text(role, operands, row));
    }
    return Term::of(std::move(result), scalar ? Term::Shape::scalar : Term::Shape::stored);
}

} // namespace stallscope::host::expression
