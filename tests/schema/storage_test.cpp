#include "data/stored_table.hpp"
#include "support/support.hpp"

#include <stallscope/internal/column_index.hpp>
#include <stallscope/launch_rows.hpp>
#include <stallscope/typed.hpp>

#include <numeric>
#include <random>

using namespace stallscope;

BOOST_AUTO_TEST_SUITE(storage)

BOOST_AUTO_TEST_CASE(given_cells_are_not_copied_until_they_change) {
    auto rows = std::make_shared<SharedRows<"launches", "kernel", "duration_ns">>();
    rows->add("a", 1.5);
    rows->add("b", 2.5);
    const double* const cells = rows->view()["duration_ns"].cells<double>().data();
    const std::weak_ptr<void> alive = rows;
    host::StoredTable table("launches");
    table.append(rows->view(), rows);
    rows.reset();
    BOOST_TEST(table.view()["duration_ns"].cells<double>().data() == cells);
    BOOST_TEST(table.view()["duration_ns"].unit() == "ns");
    table.keep(std::array<std::uint8_t, 2>{0, 1});
    BOOST_TEST(alive.expired());
    BOOST_TEST(table.view()["kernel"].text(0) == "b");
    BOOST_TEST(table.view()["duration_ns"].number(0) == 2.5);
}

BOOST_AUTO_TEST_CASE(a_column_keeps_its_cells_from_the_heap_to_pages_of_its_own) {
    host::StoredTable table("t");
    std::vector<double> all;
    for (std::size_t count = 1; all.size() < 300'000; count *= 3) {
        Rows rows("t", {{"x"}});
        std::vector<double>& cells = rows[0].cells<double>();
        cells.resize(count);
        std::iota(cells.begin(), cells.end(), static_cast<double>(all.size()));
        all.insert(all.end(), cells.begin(), cells.end());
        table.append(rows.view());
        BOOST_REQUIRE(std::ranges::equal(table.view()["x"].cells<double>(), all));
    }
}

BOOST_AUTO_TEST_CASE(an_index_finds_the_columns_that_a_search_finds) {
    Rows rows("t");
    for (int number = 0; number < 2000; number += 2) { // many share their length and their middle letter
        rows.column({"metric_" + std::to_string(number) + ".sum"});
    }
    const Table table = rows.view();
    const ColumnIndex index(table);
    for (int number = 0; number < 2000; ++number) {
        const std::string name = "metric_" + std::to_string(number) + ".sum";
        BOOST_REQUIRE(number % 2 == 0 ? index[name].name() == name : !index[name]);
    }
    BOOST_TEST(!index[""]);
}

BOOST_AUTO_TEST_CASE(a_launchs_rows_are_those_that_a_search_finds) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<std::int64_t> numbers(random() % 12);
        std::ranges::generate(
            numbers, [&] { return random() % 9 == 0 ? absent_cell<std::int64_t> : std::int64_t(random() % 8); });
        if (trial % 2 == 0) {
            std::ranges::sort(numbers);
        }
        SharedRows<"lines", "launch"> rows;
        rows[0].cells<std::int64_t>() = numbers;
        const LaunchRows index(rows.view());
        for (std::int64_t launch = -1; launch < 9; ++launch) {
            std::vector<std::size_t> expected;
            for (std::size_t row = 0; row < numbers.size(); ++row) {
                expected.insert(expected.end(), numbers[row] == launch ? 1 : 0, row);
            }
            BOOST_TEST(index.all(launch) == expected);
            BOOST_TEST(index.find(launch).value_or(99) == (expected.empty() ? 99 : expected.front()));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
