// The values on the evaluator's stack, and the queue of work that fills those not yet computed.
#pragma once

#include "expression/program.hpp"

#include <functional>

namespace stallscope::host::expression {

struct Term {
    enum class Shape : std::uint8_t {
        missing, ///< needs a name that the scope lacks
        scalar,  ///< `number`, or the one cell of a text `column`
        stored,  ///< `column`
        queued,  ///< what the plan's steps from `first_step` on leave in the block `block`
    };

    Shape shape = Shape::scalar;
    bool of_only_row = false; ///< a scalar that stands for a column of one cell
    double number = absent_number;
    std::optional<std::int64_t> whole{}; ///< `number` before rounding, where that is known
    Column column{};
    std::shared_ptr<ColumnBuilder> storage{}; ///< of `column`, unless it is borrowed
    std::size_t first_step = 0;
    std::size_t block = 0;
    std::string_view name{}; ///< the name that it was read from, or the one that is missing

    static Term of(ColumnBuilder cells, Shape shape = Shape::stored) {
        auto storage = std::make_shared<ColumnBuilder>(std::move(cells));
        return {.shape = shape, .column = storage->view(), .storage = storage};
    }

    bool is_missing() const { return shape == Shape::missing; }
    bool is_scalar() const { return shape == Shape::scalar; }
    bool is_text() const { return column.is_text(); }
    bool is_exact() const { return whole || column.type() == Type::int64; }

    /// The position of a row's cell in `column`.
    std::size_t cell(std::size_t row) const { return is_scalar() ? 0 : row; }
    double number_at(std::size_t row) const { return is_scalar() ? number : column.number(row); }
    bool has(std::size_t row) const { return column ? column.has(cell(row)) : !std::isnan(number); }
};

/// Element-wise steps, queued so that all run over one cache-sized block of rows before the next block is touched.
/// Terms are used up in stack order: the last one queued is the first to be run or dropped.
class Plan {
public:
    explicit Plan(std::size_t rows) : rows_(rows) {}

    /// Uses up the operands, which must have the cell type that the kernel reads.
    Term apply(Kernel kernel, std::span<Term> operands);
    /// Converts a column of whole numbers; leaves any other term as it is.
    void widen(Term& term);

    /// Uses up a term of doubles that is not a scalar, passing its cells on in row order.
    void drain(const Term& term, const std::function<void(std::span<const double>)>& take);
    /// Computes a queued term.
    void store(Term& term);
    void drop(const Term& term);

private:
    struct Input {
        Term::Shape shape = Term::Shape::scalar;
        double number = 0;
        std::int64_t whole = 0;
        const char* cells = nullptr;
        std::size_t cell_size = 0;
        std::size_t block = 0;
    };
    struct Step {
        Kernel kernel;
        std::array<Input, 3> inputs;
        std::size_t block;
    };

    static Input input_of(const Term& term);
    static Lane lane_of(const Input& input, Kernel kernel, std::size_t row);

    std::size_t rows_;
    std::vector<Step> steps_;
    std::size_t block_count_ = 0;
    std::vector<std::size_t> free_blocks_;
};

/// These take terms that are neither queued nor missing.
/// Below, at or above 0 as `a` sorts before, with or after `b`; absent if either is.
Term order_of_texts(const Term& a, const Term& b, std::size_t rows);
Term apply_to_texts(const Function& function, std::span<const Term> operands, std::size_t rows);

/// Uses up `values`. `share` is for a quantile, and `keys` are stored terms or scalars.
Term reduce(Role role, Term values, double share, std::span<const Term> keys, Plan& plan, std::size_t rows);

} // namespace stallscope::host::expression
