// The table `code`, on kernels whose figures follow from arithmetic, and on damaged ones.
#include "toolkit.hpp"

#include "plugins/nvidia/ncu/sass/facts.hpp"
#include "tests/plugins/nvidia/ncu/read.hpp"
#include "tests/plugins/nvidia/ncu/report_builder.hpp"

#include <stallscope/text.hpp>

#include <random>

using namespace stallscope;
using namespace stallscope::test;

namespace {

constexpr std::array architectures{"70", "86", "90", "120"};

std::string shapes(const std::string& arch) { return sass_data("shapes.sm_" + arch + ".cubin.gz"); }

/// Calls `check` with the results for one kernel of shapes.cu, on each architecture.
template <class Check>
void on_each_architecture(const std::string& kernel, const std::string& block, const Check& check) {
    for (const char* arch : architectures) {
        BOOST_TEST_CONTEXT("sm_" << arch) {
            check(results_of({"analyze", shapes(arch), "--kernel", kernel, "--block", block}));
        }
    }
}

/// The instruction of that line and kind that runs most.
Node busiest(const Results& results, int line, const std::string& kind) {
    const std::vector<Node> rows = results.rows("code", {{"line", std::to_string(line)}, {"kind", kind}});
    BOOST_REQUIRE_MESSAGE(!rows.empty(), "no " << kind << " on line " << line);
    return std::ranges::max(rows, {}, [](const Node& row) { return row["runs"].number(); });
}

void check_access(const Node& access, std::string_view pattern, double transactions, double needed) {
    BOOST_TEST_CONTEXT("line " << access["line"].integer()) {
        BOOST_TEST(access["pattern"].string() == pattern);
        BOOST_TEST(access["transactions_each"].number() == transactions);
        BOOST_TEST(access["needed_each"].number() == needed);
    }
}

/// A report with no metrics but the time, and with launches of 32 x 4 threads.
std::string report_of(const std::string& cubin, const std::vector<std::string>& kernels) {
    std::string report = report_start() + block(1, field(1, 5) + field(4, cubin), {"gpu__time_duration.sum"});
    for (const std::string& name : kernels) {
        report += block(2, kernel(name, name, {metric(0, 5000)}));
    }
    return report;
}

/// Where a kernel's code starts in its cubin.
std::size_t code_offset(const std::string& cubin, const std::string& name) {
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        std::memcpy(&value, &cubin.at(at), bytes);
        return value;
    };
    const auto header = [&](std::size_t section) { return number(0x28, 8) + (64 * section); };
    const std::size_t names = number(header(number(0x3e, 2)) + 24, 8);
    std::size_t section = 0;
    while (&cubin.at(names + number(header(section), 4)) != ".text." + name) {
        ++section;
    }
    return number(header(section) + 24, 8);
}

} // namespace

BOOST_AUTO_TEST_CASE(sectors_follow_from_the_stride) {
    on_each_architecture("strides", "256", [](const Results& results) {
        check_access(busiest(results, 7, "load"), "contiguous", 4, 4);
        check_access(busiest(results, 8, "load"), "strided", 12, 4);
        BOOST_TEST(busiest(results, 8, "load")["stride"].number() == 12);
        BOOST_TEST(busiest(results, 8, "load")["sector_use"].number() == 1.0 / 3, boost::test_tools::tolerance(0.15));
        check_access(busiest(results, 9, "load"), "uniform", 1, 1);
        BOOST_TEST(busiest(results, 9, "load")["reuse"].number() == 256);
        check_access(busiest(results, 10, "store"), "contiguous", 5, 4);
        BOOST_TEST(busiest(results, 10, "store")["misaligned"].number() == 1);
        BOOST_TEST(busiest(results, 7, "load")["misaligned"].number() == 0);
        BOOST_TEST(busiest(results, 7, "integer")["role"].string() == "address");
        BOOST_TEST(busiest(results, 8, "fp32")["role"].string() == "data");
    });
}

BOOST_AUTO_TEST_CASE(a_parameter_apart_is_a_row_and_an_ignored_index_is_reuse) {
    on_each_architecture("product", "32,8", [](const Results& results) {
        const Node a = busiest(results, 17, "load");
        check_access(a, "row", 32, 4);
        BOOST_TEST(!a["stride"]);
        BOOST_TEST(a["reuse"].number() == 8);
        BOOST_TEST(a["depth"].number() == 1);
        BOOST_TEST(a["open_loops"].number() == 1);
        check_access(busiest(results, 18, "load"), "uniform", 1, 1);
        BOOST_TEST(busiest(results, 18, "load")["reuse"].number() == 32);
        BOOST_TEST(busiest(results, 20, "store")["runs"].number() == 1, boost::test_tools::tolerance(0.01));
    });
    on_each_architecture("product", "8,32", [](const Results& results) { // a warp is now 8 rows by 4 columns
        BOOST_TEST(busiest(results, 17, "load")["transactions_each"].number() == 8);
    });
}

BOOST_AUTO_TEST_CASE(an_address_from_data_has_no_cost_unless_the_warp_shares_it) {
    on_each_architecture("gather", "256", [](const Results& results) {
        const Node scattered = results.row("code", {{"pattern", "gather"}});
        BOOST_TEST(scattered["line"].integer() == 24);
        BOOST_TEST(!scattered["transactions_each"]);
        BOOST_TEST(results.rows("code", {{"line", "25"}, {"kind", "load"}, {"pattern", "contiguous"}}).size() == 1U);
    });
}

BOOST_AUTO_TEST_CASE(passes_follow_from_the_banks) {
    on_each_architecture("banks", "256", [](const Results& results) {
        check_access(busiest(results, 31, "store"), "contiguous", 1, 1);
        check_access(busiest(results, 33, "load"), "strided", 32, 1);
        check_access(busiest(results, 34, "load"), "strided", 1, 1); // padded
        check_access(busiest(results, 35, "load"), "strided", 1, 1); // swizzled
        check_access(busiest(results, 36, "load"), "strided", 4, 1);
        check_access(busiest(results, 37, "load"), "strided", 8, 4); // a quarter warp at a time
    });
}

BOOST_AUTO_TEST_CASE(loops_and_tests_on_the_thread_are_counted, *boost::unit_test::tolerance(1e-6)) {
    on_each_architecture("counted", "256", [](const Results& results) {
        const Node inner = busiest(results, 46, "fp32");
        BOOST_TEST(inner["runs"].number() == 100.0 * 500);
        BOOST_TEST(inner["trips"].number() == 500.0);
        BOOST_TEST(inner["depth"].integer() == 2);
        BOOST_TEST(inner["open_loops"].integer() == 0);
        BOOST_TEST(busiest(results, 46, "branch")["idiom"].string() == "rolled-loop");
        const auto block_threads = [&](int line, const std::string& kind) {
            const Node row = busiest(results, line, kind);
            return 256 * row["runs"].number() * row["active"].number();
        };
        BOOST_TEST(busiest(results, 49, "store")["trips"].number() == 8.0);
        BOOST_TEST(block_threads(49, "store") == 255.0); // 128 + 64 + ... + 1
        BOOST_TEST(block_threads(50, "store") == 64.0);
        BOOST_TEST(block_threads(51, "atomic") == 32.0);
    });
}

BOOST_AUTO_TEST_CASE(an_address_is_followed_through_a_division) {
    on_each_architecture("divided", "128", [](const Results& results) {
        const Node store = busiest(results, 56, "store"); // 8 runs of 4 floats
        BOOST_TEST(store["transactions_each"].number() == 8);
        BOOST_TEST(store["stride"].number() == 256);
        BOOST_TEST(results.rows("code", {{"idiom", "integer-division"}}).size() >= 14U);
    });
}

BOOST_AUTO_TEST_CASE(a_branch_on_data_splits_the_warp_until_its_sides_meet) {
    on_each_architecture("branching", "256", [](const Results& results) {
        BOOST_TEST(busiest(results, 62, "fp32")["divergent"].number() == 1);
        BOOST_TEST(results.rows("code", {{"line", "62"}, {"serial", "1"}}).size() >= 3U); // unrolled by 4 or more
        BOOST_TEST(busiest(results, 63, "store")["divergent"].number() == 0);
    });
}

BOOST_AUTO_TEST_CASE(a_switch_on_the_thread_shares_out_the_warp) {
    on_each_architecture("by_table", "256", [](const Results& results) {
        const Node atomic = results.row("code", {{"kind", "atomic"}});
        BOOST_TEST(atomic["runs"].number() == 1);
        BOOST_TEST(atomic["active"].number() == 0.25);
    });
}

BOOST_AUTO_TEST_CASE(a_window_is_taken_to_be_small) {
    on_each_architecture("filter", "256", [](const Results& results) {
        double loads = 0;
        for (const Node load : results.rows("code", {{"kind", "load"}})) {
            loads += load["runs"].number();
        }
        BOOST_TEST(loads == 7.0 * 7, boost::test_tools::tolerance(0.01));
    });
}

BOOST_AUTO_TEST_CASE(a_report_without_samples_has_code_once_for_each_kernel) {
    const Scratch scratch;
    const Results results =
        read_nvidia(scratch.write("a.ncu-rep", report_of(read_whole(shapes("86")), {"strides", "banks", "strides"})));
    const auto code_of = [&](std::size_t launch) { return results.table("launches").at(launch)["code"].integer(); };
    BOOST_TEST(code_of(0) == code_of(2));
    BOOST_TEST(code_of(0) != code_of(1));
    BOOST_TEST(results.table("launches").at(0)["debug_build"].integer() == 0);
    BOOST_TEST(results.row("code", {{"line", "33"}, {"kind", "load"}})["code"].integer() == code_of(1));
    BOOST_TEST(results.row("code", {{"line", "8"}, {"kind", "load"}})["file"].string() == "/src/shapes.cu");
}

BOOST_AUTO_TEST_CASE(damaged_code_costs_only_its_own_kernel) {
    const Scratch scratch;
    std::string cubin = read_whole(shapes("86"));
    cubin.replace(code_offset(cubin, "banks"), 320, 320, '\xff');
    const Results results = read_nvidia(scratch.write("a.ncu-rep", report_of(cubin, {"banks", "strides"})));
    BOOST_TEST(results.says("the machine code of banks is damaged"));
    BOOST_TEST(!results.table("launches").at(0)["code"]);
    BOOST_TEST(results.table("launches").at(0)["duration_ns"].number() == 5000);
    BOOST_TEST(busiest(results, 8, "load")["stride"].number() == 12);
}

BOOST_AUTO_TEST_CASE(one_unknown_instruction_has_no_kind_and_is_noted) {
    const Scratch scratch;
    std::string cubin = read_whole(shapes("86"));
    cubin.replace(code_offset(cubin, "banks"), 2, "\xff\x7f");
    const Results results = read_nvidia(scratch.write("a.ncu-rep", report_of(cubin, {"banks"})));
    BOOST_TEST(!results.row("code", {{"text", "unknown opcode 0xfff"}})["kind"]);
    BOOST_TEST(results.says("of unknown kind"));
}

BOOST_AUTO_TEST_CASE(a_cubin_that_the_driver_has_loaded_is_read_too) {
    const Scratch scratch;
    std::string cubin = read_whole(shapes("70"));
    std::size_t moved = 0;
    // A kernel's symbol is global, a function, an entry, and at offset 0.
    for (std::size_t at = 4; at + 12 < cubin.size(); at += 8) {
        if (cubin.compare(at, 2, "\x12\x10") == 0 && cubin.compare(at + 4, 8, std::string(8, '\0')) == 0) {
            cubin.replace(at + 8, 2, "\xf6\x7f");
            ++moved;
        }
    }
    BOOST_TEST(moved == 9U);
    const Results results = read_nvidia(scratch.write("a.ncu-rep", report_of(cubin, {"strides"})));
    BOOST_TEST(busiest(results, 8, "load")["stride"].number() == 12);
}

BOOST_AUTO_TEST_CASE(mutated_code_is_analysed_or_called_damaged) {
    const std::string cubin = read_whole(shapes("90"));
    std::mt19937 random(15);
    int analysed = 0;
    for (int round = 0; round < 300; ++round) {
        std::string code = cubin.substr(code_offset(cubin, round % 2 == 0 ? "counted" : "banks"), 640);
        for (int change = 0; change < 4; ++change) {
            code[random() % code.size()] = static_cast<char>(random());
        }
        try {
            const sass::Kernel mutant{code, 90, false, {}, {}};
            const sass::Program program(mutant);
            for (const sass::Facts& facts : analyse(program, mutant, {{40, 1, 1}})) {
                BOOST_REQUIRE(std::isfinite(facts.runs) && !(facts.active > 1.001) &&
                              !(facts.needed > facts.transactions));
            }
            ++analysed;
        } catch (const sass::DamagedCode& damage) {
            BOOST_REQUIRE(contains(damage.what(), "instruction"));
        }
    }
    BOOST_TEST(analysed > 100);
}
