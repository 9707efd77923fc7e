// What needs no browser. tests/browser has the rest.
#include "support/support.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

BOOST_AUTO_TEST_CASE(a_page_stays_under_15_mb_and_keeps_the_busiest_kernel) {
    // Constructed: 20 MB of kernel names, the busiest one last.
    constexpr int count = 2000;
    std::string launches;
    for (int launch = 0; launch < count; ++launch) {
        const std::string name = "k" + std::to_string(launch) + "_" + std::string(10'000, 'x');
        launches += (launch == 0 ? "" : ",") +
                    Json::object().set("launch", launch).set("kernel", name).set("duration_ns", launch + 1).text();
    }
    const Scratch scratch;
    const std::string saved = scratch.write("many.json", R"({"schema": 1, "tables": {"launches": [)" + launches +
                                                             R"(], "kernels": [{"launch": 1999}]}})");
    BOOST_REQUIRE(run({"analyze", saved, "-o", scratch.path("a.html")}).status == 0);
    const std::string page = read_whole(scratch.path("a.html"));
    BOOST_TEST(page.size() < 15'000'000U);
    BOOST_TEST(page.size() > 8'000'000U);
    BOOST_TEST((contains(page, "k1999_x") && contains(page, R"("total":2000)")));
}
