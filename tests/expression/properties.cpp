// Random expressions over constructed columns, against the plainest possible evaluation of the same tree.
#include "support/support.hpp"

#include <stallscope/expression.hpp>
#include <stallscope/rows.hpp>

#include <random>

using namespace stallscope;

namespace {

/// An expression, and the value that it should have in each row.
struct Sample {
    std::string source;
    std::vector<double> cells;
};

/// Cells are small whole numbers and nothing divides, so sums are exact in any order.
class Generator {
public:
    Generator(unsigned seed, std::size_t rows) : random_(seed), rows_(rows) {
        for (const Field& field : {Field{"a"}, {"b"}, {"c", Type::int64}, {"d", Type::int32}, {"e", Type::int8}}) {
            ColumnBuilder& column = table_.column(field);
            for (std::size_t row = 0; row < rows; ++row) {
                column.push(below(10) == 0 ? absent_number : static_cast<double>(below(7)) - 3);
            }
        }
    }

    Table table() { return table_.view(); }

    Sample make(int depth) {
        if (depth == 0) {
            return leaf();
        }
        const Sample a = make(depth - 1);
        const Sample b = make(static_cast<int>(below(static_cast<std::size_t>(depth))));
        const auto infix = [&](const char* symbol) { return "(" + a.source + symbol + b.source + ")"; };
        const auto call = [&](const std::string& name) { return name + "(" + a.source + ", " + b.source + ")"; };
        switch (below(11)) {
        case 0: return zip(infix(" + "), a, b, std::plus<>());
        case 1: return zip(infix(" - "), a, b, std::minus<>());
        case 2: return zip(infix(" < "), a, b, std::less<>());
        case 3: return zip(infix(" != "), a, b, std::not_equal_to<>());
        case 4: return zip(infix(" and "), a, b, [](double x, double y) { return holds(x) && holds(y); });
        case 5: return zip(call("COALESCE"), a, b, [](double x, double y) { return std::isnan(x) ? y : x; });
        case 6: return {"COALESCE(" + a.source + " * gone, " + b.source + ")", b.cells};
        case 7: return choose(a, make(depth - 1), b);
        case 8: return by_group("MAX(" + a.source + ")", a, nullptr, [](double x, double y) { return std::max(x, y); });
        case 9: return by_group("SUM(" + a.source + ")", a, nullptr, std::plus<>());
        default: return by_group("SUM(" + a.source + " by " + b.source + ")", a, &b, std::plus<>());
        }
    }

private:
    static bool holds(double value) { return value != 0 && !std::isnan(value); }
    std::size_t below(std::size_t bound) { return random_() % bound; }

    Sample leaf() {
        if (below(4) == 0) {
            const std::size_t number = below(4);
            return {std::to_string(number), std::vector(rows_, static_cast<double>(number))};
        }
        const Column column = table_[below(table_.column_count())].view();
        Sample sample{std::string(column.name()), {}};
        for (std::size_t row = 0; row < rows_; ++row) {
            sample.cells.push_back(column.number(row));
        }
        return sample;
    }

    template <class Operation> Sample zip(std::string source, const Sample& a, const Sample& b, Operation operation) {
        Sample sample{std::move(source), std::vector<double>(rows_)};
        std::transform(a.cells.begin(), a.cells.end(), b.cells.begin(), sample.cells.begin(), operation);
        return sample;
    }

    Sample choose(const Sample& a, const Sample& condition, const Sample& b) const {
        Sample sample{"(" + a.source + " if " + condition.source + " else " + b.source + ")", {}};
        for (std::size_t row = 0; row < rows_; ++row) {
            sample.cells.push_back(holds(condition.cells[row]) ? a.cells[row] : b.cells[row]);
        }
        return sample;
    }

    template <class Combine>
    Sample by_group(std::string source, const Sample& values, const Sample* key, Combine combine) {
        const auto group = [&](std::size_t row) {
            return key == nullptr || std::isnan(key->cells[row]) ? std::nullopt : std::optional(key->cells[row]);
        };
        std::map<std::optional<double>, double> totals;
        for (std::size_t row = 0; row < rows_; ++row) {
            double& total = totals.try_emplace(group(row), absent_number).first->second;
            if (const double value = values.cells[row]; !std::isnan(value)) {
                total = std::isnan(total) ? value : combine(total, value);
            }
        }
        Sample sample{std::move(source), {}};
        for (std::size_t row = 0; row < rows_; ++row) {
            sample.cells.push_back(totals.at(group(row)));
        }
        return sample;
    }

    std::mt19937 random_;
    std::size_t rows_;
    Rows table_{"t"};
};

} // namespace

BOOST_AUTO_TEST_CASE(blocks_and_queues_change_no_value) {
    // Row counts on both sides of the vector width and of the block size.
    for (const unsigned rows : {1U, 2U, 7U, 9U, 511U, 512U, 513U, 1100U}) {
        Generator generator(rows, rows);
        for (int round = 0; round < (rows < 100 ? 500 : 60); ++round) {
            const Sample sample = generator.make(4);
            const Value value = Expression(sample.source).evaluate(generator.table());
            bool same = value.is_scalar() || value.column().size() == rows;
            for (std::size_t row = 0; row < rows; ++row) {
                const double expected = sample.cells[row];
                same = same && (std::isnan(expected) ? std::isnan(value.number(row)) : value.number(row) == expected);
            }
            BOOST_TEST(same, sample.source << " over " << rows << " rows");
        }
    }
}

BOOST_AUTO_TEST_CASE(any_run_of_tokens_gives_a_value_or_an_input_error) {
    const auto tokens = words("a c t gone 1 .5 None 'x' ( ( ) ) ) , + - ** // == < not and if else by SUM( MIN( COUNT( "
                              "COALESCE( CONCAT( CONTAINS( QUANTILE( STD( LOWER(");
    std::mt19937 random(1);
    std::size_t evaluated = 0;
    for (int round = 0; round < 20'000; ++round) {
        Rows table("t", {{"a"}, {"c", Type::int64}, {"t", Type::text}});
        for (int row = 0; row < round % 3; ++row) {
            table.add(0.5, row, "text");
        }
        std::string source;
        for (std::size_t count = 1 + (random() % 7); count > 0; --count) {
            source.append(tokens[random() % tokens.size()]) += ' ';
        }
        try {
            const Value value = Expression(source).evaluate(table.view());
            BOOST_TEST(value.column().size() == (value.is_scalar() ? 1 : table.size()), source);
            ++evaluated;
        } catch (const InputError& error) {
            BOOST_TEST(!std::string_view(error.what()).empty());
        }
    }
    BOOST_TEST(evaluated > 500);
}
