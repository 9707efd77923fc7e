#include "expression/term.hpp"

#include <algorithm>

namespace stallscope::host::expression {
namespace {

/// A few blocks of this many doubles stay in the first-level cache.
constexpr std::size_t block_rows = 512;

} // namespace

Plan::Input Plan::input_of(const Term& term) {
    return {term.shape,
            term.number,
            term.whole.value_or(0),
            static_cast<const char*>(term.column.handle()->cells),
            Column::cell_size(term.column.type()),
            term.block};
}

Lane Plan::lane_of(const Input& input, Kernel kernel, std::size_t row) {
    if (input.shape == Term::Shape::stored) {
        return {input.cells + (row * input.cell_size), false};
    }
    return kernel == subtract_exactly ? Lane{&input.whole} : Lane{&input.number};
}

Term Plan::apply(Kernel kernel, std::span<Term> operands) {
    Term result;
    if (std::all_of(operands.begin(), operands.end(), std::mem_fn(&Term::is_scalar))) {
        Lanes lanes;
        std::transform(operands.begin(), operands.end(), lanes.begin(), [&](const Term& operand) {
            return kernel == subtract_exactly && operand.whole ? Lane{&*operand.whole} : Lane{&operand.number};
        });
        kernel(lanes, &result.number, 1);
        return result;
    }
    Step step{kernel, {}, 0};
    std::transform(operands.begin(), operands.end(), step.inputs.begin(), input_of);
    // The result gets its block before the operands give theirs up, so that no kernel writes where it reads.
    if (free_blocks_.empty()) {
        free_blocks_.push_back(block_count_++);
    }
    result = {.shape = Term::Shape::queued, .first_step = steps_.size(), .block = free_blocks_.back()};
    free_blocks_.pop_back();
    step.block = result.block;
    steps_.push_back(step);
    for (const Term& operand : operands) {
        if (operand.shape == Term::Shape::queued) {
            result.first_step = std::min(result.first_step, operand.first_step);
            free_blocks_.push_back(operand.block);
        }
    }
    // Steps only borrow their columns, so they cannot wait if one is about to be freed.
    if (std::any_of(operands.begin(), operands.end(), [](const Term& operand) { return operand.storage != nullptr; })) {
        store(result);
    }
    return result;
}

void Plan::widen(Term& term) {
    if (term.shape == Term::Shape::stored && term.column.type() != Type::real) {
        term = apply(widening_kernel(term.column.type()), {&term, 1});
    }
}

void Plan::drain(const Term& term, const std::function<void(std::span<const double>)>& take) {
    if (term.shape == Term::Shape::stored) {
        take(term.column.cells<double>().first(rows_));
        return;
    }
    const std::size_t stride = std::min(rows_, block_rows);
    std::vector<double> blocks(block_count_ * stride);
    for (std::size_t row = 0; row < rows_; row += stride) {
        const std::size_t count = std::min(stride, rows_ - row);
        for (const Step& step : std::span(steps_).subspan(term.first_step)) {
            Lanes lanes;
            std::transform(step.inputs.begin(), step.inputs.end(), lanes.begin(), [&](const Input& input) {
                return input.shape == Term::Shape::queued ? Lane{&blocks[input.block * stride], false}
                                                          : lane_of(input, step.kernel, row);
            });
            step.kernel(lanes, &blocks[step.block * stride], count);
        }
        take({&blocks[term.block * stride], count});
    }
    drop(term);
}

void Plan::store(Term& term) {
    if (term.shape != Term::Shape::queued) {
        return;
    }
    ColumnBuilder column({});
    std::vector<double>& cells = column.cells<double>();
    cells.reserve(rows_);
    drain(term, [&](std::span<const double> block) { cells.insert(cells.end(), block.begin(), block.end()); });
    term = Term::of(std::move(column));
}

void Plan::drop(const Term& term) {
    if (term.shape == Term::Shape::queued) {
        steps_.resize(term.first_step);
        free_blocks_.push_back(term.block);
    }
}

} // namespace stallscope::host::expression
