#include "support/support.hpp"

#include <stallscope/csv.hpp>
#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>
#include <stallscope/units.hpp>

#include <fmt/core.h>

#include <bit>
#include <random>

using namespace stallscope;
using namespace stallscope::test;

namespace {

std::vector<std::vector<std::string>> split_csv(const std::string& text, CsvDialect dialect = {}) {
    CsvChunk chunk(text, dialect);
    std::vector<std::vector<std::string>> rows;
    for (CsvRow row; chunk.next(row);) {
        rows.emplace_back(row.cells.begin(), row.cells.end());
    }
    return rows;
}

} // namespace

BOOST_AUTO_TEST_CASE(numbers_follow_their_locale) {
    BOOST_TEST(parse_number("1,491,586").value() == 1491586);
    BOOST_TEST(parse_number("1.491.586,25", Decimal::comma).value() == 1491586.25);
    BOOST_TEST(parse_number("1\u202f491\u202f586,5", Decimal::comma).value() == 1491586.5);
    BOOST_TEST(parse_number("1'491'586.5").value() == 1491586.5);
    BOOST_TEST(parse_number("14,91,586").value() == 1491586);
    BOOST_TEST(parse_number(" \u22127.5 ").value() == -7.5);
    BOOST_TEST(parse_number("8.1097E+14").value() == 8.1097e14);
    BOOST_TEST(parse_number("13.317280", Decimal::point, 6).value() == 13317280);
    for (const char* text : {"", "7,59", "0,123", "1,2345", "1.2.3", "12abc", "nan", "--1", "+-1", "-", "."}) {
        BOOST_TEST(!parse_number(text), text);
    }
}

BOOST_AUTO_TEST_CASE(integers_keep_all_their_bits) {
    BOOST_TEST(parse_integer("9007199254740993").value() == 9007199254740993);
    BOOST_TEST(parse_integer("9,007,199,254,740,993").value() == 9007199254740993);
    BOOST_TEST(parse_integer("16384.0").value() == 16384);
    BOOST_TEST(parse_integer("0x4900").value() == 18688);
    BOOST_TEST(!parse_integer("1.5"));
    BOOST_TEST(!parse_integer("1e30"));
}

BOOST_AUTO_TEST_CASE(numbers_read_as_the_c_library_reads_them) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 20000; ++round) {
        const std::string text = fmt::format("{}.{}", random() >> (random() % 64), random() % 1000000);
        BOOST_REQUIRE(parse_number(text) == std::strtod(text.c_str(), nullptr));
        BOOST_REQUIRE(parse_number(replace_all(text, ".", ","), Decimal::comma, 3) ==
                      std::strtod((text + "e3").c_str(), nullptr));
    }
}

BOOST_AUTO_TEST_CASE(every_double_survives_json) {
    std::mt19937_64 random(2);
    for (int round = 0; round < 20000; ++round) {
        if (const auto number = std::bit_cast<double>(random()); std::isfinite(number)) {
            BOOST_REQUIRE(parse_json(Json(number).text()).root().number() == number);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_decimal_mark_is_settled_by_any_clear_cell) {
    DecimalGuess guess;
    guess.observe("1,234");
    BOOST_TEST(!guess.decided());
    BOOST_TEST(guess.ambiguous() == "1,234");
    guess.observe("7,59");
    BOOST_CHECK(guess.decided() == Decimal::comma);
}

BOOST_AUTO_TEST_CASE(units_reduce_to_base_units) {
    const std::vector<std::tuple<const char*, const char*, int>> cases{
        {"usecond", "ns", 3},        {"ms", "ns", 6},  {"second", "ns", 9},
        {"Kbyte", "byte", 3},        {"Ghz", "hz", 9}, {"Gbyte/second", "byte/s", 9},
        {"cycle/nsecond", "hz", 9},  {"%", "%", 0},    {"Kbyte/block", "byte/block", 3},
        {"sector/us", "sector/s", 6}};
    for (const auto& [text, base, power] : cases) {
        BOOST_TEST(parse_unit(text).base == base);
        BOOST_TEST(parse_unit(text).power == power, text);
    }
}

BOOST_AUTO_TEST_CASE(csv_cells_are_unquoted) {
    using Cells = std::vector<std::vector<std::string>>;
    BOOST_CHECK(split_csv("a, \"b,\"\"c\"\"\" ,\n\n,,\n\"x\ny\",5\" disk") ==
                (Cells{{"a", "b,\"c\"", ""}, {"x\ny", "5\" disk"}}));
    BOOST_CHECK(split_csv("\"open\na;b\n", {';', false}) == (Cells{{"open"}, {"a", "b"}}));
}

BOOST_AUTO_TEST_CASE(any_quoted_csv_cell_comes_back) {
    std::mt19937 random(3);
    constexpr std::string_view alphabet = "ab,;\"\n ";
    for (int round = 0; round < 2000; ++round) {
        std::vector<std::string> cells(1 + (random() % 4), "x");
        std::vector<std::string> quoted;
        for (std::string& cell : cells) {
            for (auto length = random() % 8; length != 0; --length) {
                cell += alphabet[random() % alphabet.size()];
            }
            cell += 'x';
            quoted.push_back('"' + replace_all(cell, "\"", "\"\"") + '"');
        }
        BOOST_REQUIRE(split_csv(join(quoted, ",")) == std::vector<std::vector<std::string>>{cells});
    }
}

BOOST_AUTO_TEST_CASE(figures_are_shown_with_their_unit) {
    BOOST_TEST(format_value(13317280, "ns") == "13.32 ms");
    BOOST_TEST(format_value(0.45561, "share") == "45.56%");
    BOOST_TEST(format_value(3.2e9, "byte/s") == "3.20 GB/s");
    BOOST_TEST(format_value(-1234567, "") == "-1,234,567");
    BOOST_TEST(format_value(18688, "address") == "0x4900");
    BOOST_TEST(format_value(450, "cycle") == "450 cycles");
    BOOST_TEST(format_value(absent_number, "ns") == "-");
}

BOOST_AUTO_TEST_CASE(text_is_cut_between_characters_and_cannot_steer_a_terminal) {
    BOOST_TEST(printable("a\x1b[31m\n\xc2\x9b") == "a\\x1b[31m\\n\\x9b");
    BOOST_TEST(shortened("ééééé", 3) == "éé…");
    BOOST_TEST(join(wrapped("one two three fourteen", 7), "|") == "one two|three|fourtee|n");
    BOOST_TEST(suggestion("stal-tree", {"roofline", "stall-tree"}) ==
               "; did you mean \"stall-tree\"? (available: roofline, stall-tree)");
}
