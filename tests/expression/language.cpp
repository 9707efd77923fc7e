// The language, by example. All tables here are constructed.
#include "support/support.hpp"

#include <stallscope/expression.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/rows.hpp>

#include <deque>

using namespace stallscope;
using namespace stallscope::test;

namespace {

constexpr std::int64_t late = (std::int64_t{1} << 60) + 1;

/// The cells of the result, joined by commas; a scalar has one.
std::string cells(std::string_view source) {
    Rows rows("t", {{"x"},
                    {"kernel", Type::text},
                    {"gpu", Type::int8},
                    {"start", Type::int64},
                    {"end", Type::int64},
                    {"dram.bytes"},
                    {"odd name"},
                    {"T[3]"}});
    rows.add(1.0, "gemm_f16", 0, late, late + 3, 10, 7, 5);
    rows.add(2.0, "copy", 0, late + 10, late + 11, 20, 7, 5);
    rows.add(absent, "gemm_f16", 1, late + 20, absent, 30, 7, 5);
    rows.add(4.0, absent, 1, late + 30, late + 37, 0, 7, 5);
    const Value value = Expression(source).evaluate(rows.view());
    std::vector<std::string> texts;
    for (std::size_t row = 0; row < value.column().size(); ++row) {
        texts.push_back(value.column().string(row));
    }
    return value.missing().empty() ? join(texts, ",") : "missing " + std::string(value.missing());
}

void check_all(std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
    for (const auto& [source, expected] : cases) {
        BOOST_TEST_CONTEXT(source) { BOOST_TEST(cells(source) == expected); }
    }
}

void check_error(const std::string& source, std::string_view words) {
    try {
        cells(source);
        BOOST_ERROR(source.substr(0, 80) + " was accepted");
    } catch (const InputError& error) {
        BOOST_TEST(contains(error.what(), words), error.what());
    }
}

std::string repeated(std::string_view text, std::size_t count) { return join(std::vector(count, text), ""); }

bool agree(double value, double expected) {
    if (std::isfinite(expected)) {
        return std::abs(value - expected) <= 1e-12 * std::abs(expected);
    }
    return std::isnan(expected) ? std::isnan(value) : value == expected;
}

/// Gives a probe its inputs, and AMD's variables from the formulas that the product uses.
class ProbeScope {
public:
    static constexpr std::size_t rows = 4;

    ProbeScope(std::string_view inputs, std::string normal_unit) : normal_unit_(std::move(normal_unit)) {
        for (const std::string_view input : words(inputs)) {
            const std::size_t equals = input.find('=');
            ColumnBuilder& column = inputs_.column({std::string(input.substr(0, equals))});
            for (const std::string_view cell : split(input.substr(equals + 1), ',')) {
                column.push(parse_number(cell));
            }
        }
        table_ = inputs_.view();
    }

    const Value& evaluate(std::string_view source) {
        return values_.emplace_back(Expression(source).evaluate(rows, [&](auto name) { return find(name); }));
    }

private:
    Operand find(std::string_view name) {
        static const std::map<std::string, std::string> denominators{
            {"per_kernel", "1"},
            {"per_wave", "SQ_WAVES"},
            {"per_cycle", "$GRBM_GUI_ACTIVE_PER_XCD"},
            {"per_second", "(End_Timestamp - Start_Timestamp) / 1e9"}};
        if (const Column given = table_[name]) {
            return name.starts_with('$') ? Operand(given.number(0)) : Operand(given);
        }
        if (name == "$denom") {
            return evaluate(denominators.at(normal_unit_)).operand();
        }
        const Node formula = load_yaml(source_path("configs/amd/variables.yaml"))[name];
        return formula ? evaluate(formula.text()).operand() : Operand();
    }

    std::string normal_unit_;
    Rows inputs_{"probe"};
    Table table_;
    std::deque<Value> values_;
};

} // namespace

BOOST_AUTO_TEST_CASE(agrees_with_rocprof_compute_on_every_binding_probe, *needs_corpus()) {
    std::size_t checked = 0;
    for (const auto& probe : read_records(corpus_path("amd/expression_probes.tsv"), '\t')) {
        if (probe.at("binding") != "yes") {
            continue;
        }
        ProbeScope scope(probe.at("inputs"), probe.at("normal_unit"));
        const Value& value = scope.evaluate(probe.at("expression"));
        const double expected = probe.at("outcome") == "value" ? std::stod(probe.at("value")) : absent_number;
        BOOST_TEST((value.is_scalar() && agree(value.number(), expected)), probe.at("expression")
                                                                               << " gave " << value.number());
        ++checked;
    }
    BOOST_TEST(checked == 132);
}

BOOST_AUTO_TEST_CASE(operators_bind_as_in_python) {
    check_all({{"1 + 2 * 3 - 4 / 8", "6.5"},
               {"-2 ** 2", "-4"},
               {"2 ** -1", "0.5"},
               {"2 ** 3 ** 2", "512"},
               {"-7 // 2", "-4"},
               {"1 // 0.1", "9"},
               {"7 % -3", "-2"},
               {"not 1 == 2", "1"},
               {"1 or 1 and 0", "1"},
               {"not 0 and 0", "0"},
               {"1 if False else 2 if True else 3", "2"},
               {"1 / 0", "inf"},
               {"0 / 0", ""}});
}

BOOST_AUTO_TEST_CASE(names_may_be_dotted_indexed_or_quoted) {
    check_all({{"dram.bytes / 10", "1,2,3,0"}, {"`odd name` + T[3] + T[ 3 ]", "17,17,17,17"}, {"gpu", "0,0,1,1"}});
    const std::vector<std::string> names{"b", "$a", "T[0]", "if"};
    BOOST_TEST(Expression("b + $a * AVG(b) + T[0] + `if`").names() == names);
}

BOOST_AUTO_TEST_CASE(absent_values_stay_absent_and_are_false) {
    check_all({{"x + 1", "2,3,,5"},
               {"x ** 0", "1,1,,1"},
               {"MAX(x, 3)", "3,3,,4"},
               {"x > 1", "0,1,0,1"},
               {"x != 1", "0,1,1,1"},
               {"5 if x else 6", "5,5,6,5"},
               {"not x", "0,0,1,0"},
               {"RATIO(x, dram.bytes)", "0.1,0.1,,"}});
}

BOOST_AUTO_TEST_CASE(only_coalesce_gets_past_a_missing_name) {
    check_all({{"x + gone + lost", "missing gone"},
               {"1 if 1 else gone", "missing gone"},
               {"SUM(x by gone)", "missing gone"},
               {"COALESCE(gone, lost)", "missing gone"},
               {"COALESCE(gone, None)", ""},
               {"COALESCE(x * 2 + gone, x * 3, lost, 0)", "3,6,0,12"},
               {"x * 2 + COALESCE(x * x + gone, x + 1)", "4,7,,13"},
               {"COALESCE(kernel, 'none')", "gemm_f16,copy,gemm_f16,none"}});
}

BOOST_AUTO_TEST_CASE(functions_of_numbers) {
    check_all({{"ABS(-3) + SQRT(16) + LOG2(8) + LOG10(100) + LN(1) + EXP(0)", "13"},
               {"FLOOR(-1.5) * 10 + CEIL(1.2)", "-18"},
               {"ROUND(2.5) + ROUND(1.25, 1)", "3.2"},
               {"NOISE_CLAMP(x - 2, x)", "0,0,,2"}});
}

BOOST_AUTO_TEST_CASE(reductions_whole_and_by_group) {
    check_all({{"SUM(x)", "7"},
               {"COUNT(x) * 10 + COUNT(kernel)", "33"},
               {"SUM(2) + COUNT(1)", "12"},
               {"SUM(None)", ""},
               {"MEDIAN(x)", "2"},
               {"SUM(dram.bytes by kernel)", "40,20,40,0"},
               {"AVG(x * 2 by gpu)", "3,3,8,8"},
               {"COUNT(1 by kernel, gpu)", "1,1,1,1"},
               {"MAX(dram.bytes by x > 1)", "30,20,30,20"},
               {"QUANTILE(dram.bytes, 0.25 by gpu)", "12.5,12.5,7.5,7.5"},
               {"x * 2 + x / SUM(x + 1 by gpu) * 5", "3,6,,12"}});
}

BOOST_AUTO_TEST_CASE(large_timestamps_subtract_and_compare_exactly) {
    check_all({{"end - start", "3,1,,7"},
               {"end > start", "1,1,0,1"},
               {"start - MIN(start)", "0,10,20,30"},
               {"start - MIN(start by gpu)", "0,10,0,10"},
               {"start == 1152921504606846977", "1,0,0,0"}});
}

BOOST_AUTO_TEST_CASE(text_is_compared_searched_and_joined) {
    check_all({{"kernel == 'copy'", "0,1,0,0"},
               {"\"copy\" != kernel", "1,0,1,1"},
               {"kernel < 'd'", "0,1,0,0"},
               {"CONTAINS(kernel, 'mm_') and x == 1", "1,0,0,0"},
               {"STARTS_WITH(kernel, 'co') or ENDS_WITH(kernel, LOWER('F16'))", "1,1,1,0"},
               {"'big' if x * 2 > 3 else None", ",big,,big"},
               {"CONCAT(kernel, '@', gpu + 1)", "gemm_f16@1,copy@1,gemm_f16@2,"},
               {R"('it\'s')", "it's"}});
}

BOOST_AUTO_TEST_CASE(mistakes_are_named_with_their_position) {
    check_error("x + * 2", "at character 5");
    check_error("AVG(x", "expected \")\", not the end");
    check_error("avg(x)", "did you mean \"AVG\"");
    check_error("ROUND(1, 2, 3)", "takes 1 or 2 arguments, not 3");
    check_error("x = 1", "write ==");
    check_error("1 < x < 3", "do not chain");
    check_error("x if x", "expected \"else\"");
    check_error("12ms", "a number such as");
    check_error("'open", "never closed");
    check_error("T[i]", "whole number");
    check_error("ABS(x by gpu)", "only a reduction");
    check_error("QUANTILE(x, 50)", "from 0 to 1");
    check_error("kernel * 2", "\"kernel\", which is text");
    check_error("x == 'a'", "\"x\", which is a number");
    check_error(" ", "empty");
    BOOST_CHECK_THROW(Expression("x + 'a'"), InputError);
}

BOOST_AUTO_TEST_CASE(long_chains_work_and_deep_nests_are_refused) {
    BOOST_TEST(cells(repeated("x+", 49'999) + "x") == "50000,100000,,200000");
    for (const std::string_view opening : {"(", "-", "not ", "ABS(", "2**", "1 if 1 else "}) {
        check_error(repeated(opening, 10'000) + "1", "nested past the limit");
    }
    check_error(repeated("x+", 500'000) + "x", "bytes, past the limit");
}
