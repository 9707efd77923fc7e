// Constructed loops whose gains follow from arithmetic.
#include "constructed.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

using boost::test_tools::tolerance;

/// Steps of 1 ms on the host, each filled in by `fill(trace, start)`.
template <class Fill> Trace loop(const Fill& fill, Trace trace = Trace()) {
    for (int step = 0; step < 10; ++step) {
        trace.step(step + 5, 1000 * step, 1000);
        fill(trace, 1000 * step);
    }
    return trace;
}

void check_first(const Results& results, std::string_view cause, double gain) {
    const Node first = first_cause(results);
    BOOST_TEST(first["cause"].text() == cause);
    BOOST_TEST(first["speedup"].number() == gain, tolerance(0.08));
    BOOST_TEST(first["speedup_low"].number() <= first["speedup"].number());
    BOOST_TEST(first["speedup_high"].number() >= first["speedup"].number());
    BOOST_TEST(results.row("replays", {{"change", "unchanged"}})["step_ns"].number() == 1e6, tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(a_quick_host_meets_the_gpus_limit) { // 10 kernels of 40 µs remain
    const Results results =
        loop([](Trace& trace, int start) {
            trace.host("python_function", "/home/me/train.py(12): forward", start, 990);
            trace.host("python_function", "torch/nn/modules/module.py(1): _call_impl", start + 1, 980);
            for (int at = start + 10; at < start + 1000; at += 100) {
                trace.kernel("gemm", at, at + 6, 40);
            }
        }).analysed();
    check_first(results, "host-bound", 1000.0 / 410);
    BOOST_TEST(first_cause(results)["file"].text() == "/home/me/train.py");
    BOOST_TEST(first_cause(results)["line"].integer() == 12);
    BOOST_TEST(results.rows("gaps", {{"cause", "host-bound"}}).size() == 100);
    BOOST_TEST(results.row("steps", {{"step", "6"}})["idle_ns"].number() == 600000);
}

BOOST_AUTO_TEST_CASE(a_slow_loader_is_not_called_a_slow_host) { // a tenth of the loader's 600 µs stays
    check_first(loop([](Trace& trace, int start) {
                    trace.host("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", start,
                               600);
                    trace.kernel("gemm", start + 600, start + 606, 390);
                    trace.call("cudaStreamSynchronize", start + 610, 388);
                }).analysed(),
                "input-wait", 1000.0 / 460);
}

BOOST_AUTO_TEST_CASE(without_its_wait_the_host_works_beside_the_gpu) { // 600 µs of kernels hide 400 µs of Python
    check_first(loop([](Trace& trace, int start) {
                    trace.kernel("gemm", start, start + 6, 600);
                    trace.call("cudaStreamSynchronize", start + 10, 598);
                }).analysed(),
                "host-sync", 1000.0 / 600);
}

BOOST_AUTO_TEST_CASE(allocation_in_the_loop) {
    check_first(loop([](Trace& trace, int start) {
                    trace.call("cudaMalloc", start, 900);
                    trace.kernel("gemm", start + 900, start + 906, 90);
                }).analysed(),
                "allocator", 1000.0 / 145);
}

BOOST_AUTO_TEST_CASE(copies_are_told_apart_by_their_memory) {
    const auto copying = [](std::string_view memory) {
        return loop([&](Trace& trace, int start) {
                   trace.call("cudaMemcpyAsync", start, 5);
                   trace.work("gpu_memcpy", fmt::format("Memcpy HtoD ({} -> Device)", memory), start + 6, 490, 7,
                              R"(, "bytes": 5000000)");
                   trace.kernel("gemm", start + 10, start + 497, 495);
                   trace.call("cudaStreamSynchronize", start + 20, 975);
               })
            .analysed();
    };
    check_first(copying("Pinned"), "exposed-copy", 1000.0 / 510);
    check_first(copying("Pageable"), "pageable-copy", 1000 / (1000 - (0.75 * 490)));
}

BOOST_AUTO_TEST_CASE(a_busy_gpu_is_only_gpu_bound) {
    const Results results =
        loop([](Trace& trace, int start) { trace.kernel("gemm", start, start + 6, 990); }).analysed();
    BOOST_TEST(results.row("findings")["cause"].text() == "gpu-bound");
}

BOOST_AUTO_TEST_CASE(work_that_was_cut_off_is_not_idle_time) {
    Trace trace;
    trace.step(1, 0, 1000);
    trace.kernel("first", 0, 6, 100);
    trace.kernel("second", 10, 107, 890);
    const Scratch scratch;
    const std::string cut = scratch.write("cut.json", trace.text().substr(0, trace.text().find("second")));
    BOOST_TEST(first_cause(results_of({"analyze", cut}))["cause"].text() == "gpu-bound");
}

BOOST_AUTO_TEST_CASE(warm_up_is_set_apart_and_a_step_lasts_as_long_as_its_gpu_work) {
    Trace trace;
    trace.host("user_annotation", "iteration 0", 0, 5000);
    trace.call("cudaMalloc", 0, 4900);
    trace.kernel("gemm", 4900, 4906, 1000);
    for (int step = 1; step < 5; ++step) {
        trace.host("user_annotation", fmt::format("iteration {}", step), 4900 + (100 * step), 100);
        trace.kernel("gemm", 4910 + (100 * step), 4906 + (1000 * step), 1000);
    }
    const Results results = trace.analysed();
    BOOST_TEST(results.row("steps", {{"steady", "0"}})["step"].integer() == 0);
    BOOST_TEST(results.row("steps", {{"step", "3"}})["duration_ns"].number() == 1e6);
    BOOST_TEST(results.row("steps", {{"step", "3"}})["host_ns"].number() == 1e5);
    BOOST_TEST(first_cause(results)["cause"].text() == "gpu-bound");
}

/// Three ranks compute and then reduce for `transfer` µs, until 995 µs into each step. Rank 1's clock is 7 s ahead.
Results three_ranks(const std::array<int, 3>& compute, int transfer) {
    const Scratch scratch;
    for (int rank = 0; rank < 3; ++rank) {
        const int own = compute[static_cast<std::size_t>(rank)];
        BOOST_REQUIRE(own + transfer <= 985);
        const Trace trace = loop(
            [&](Trace& one, int start) {
                one.host("user_annotation", "forward", start, 8);
                one.kernel("gemm", start + 1, start + 10, own);
                one.kernel("ncclDevKernel_AllReduce", start + 20, start + 10 + own, 985 - own, 20);
                one.call("cudaDeviceSynchronize", start + 30, 967);
            },
            Trace(rank, rank == 1 ? 7e6 : 0));
        scratch.write(fmt::format("{}.json.gz", "cab"[rank]), trace.text());
    }
    return results_of({"analyze", scratch.path()});
}

BOOST_AUTO_TEST_CASE(waiting_is_told_from_transfer_on_differing_clocks) {
    const Results results = three_ranks({400, 400, 900}, 85);
    check_first(results, "straggler", 2);
    BOOST_TEST(first_cause(results)["process_rank"].integer() == 2);
    BOOST_TEST(contains(first_cause(results)["evidence"].text(), "still computing"));
    const Node skewed = results.row("ranks", {{"process_rank", "1"}});
    BOOST_TEST(skewed["clock_offset_ns"].number() == 7e9);
    BOOST_TEST(skewed["wait_ns"].number() == 500000);
    BOOST_TEST(skewed["transfer_ns"].number() == 85000);
    check_first(three_ranks({500, 500, 500}, 485), "exposed-communication", 1000.0 / 520);
}

BOOST_AUTO_TEST_CASE(the_command_skips_to_a_typical_launch) {
    const Results results =
        loop([](Trace& trace, int start) {
            trace.kernel("void ns::(anonymous namespace)::scale<1>(float*)", start, start + 6, 20);
            trace.kernel("std::enable_if<true, void>::type ns::scale<2>(float*)", start + 10, start + 27, 900);
        }).analysed();
    // The fifth of ten equal launches is in step 9. Each step before it has two of that name, and its own has one.
    BOOST_TEST(results.table("commands").at(0)["command"].text() ==
               "ncu --set full --import-source yes -k scale --launch-skip 19 --launch-count 1 -o kernel1 APP");
}

BOOST_AUTO_TEST_CASE(a_kernels_fix_saves_only_what_the_step_waits_for) {
    const std::string profile = source_path("examples/nvidia/transpose.before.csv");
    const Results alone = results_of({"analyze", profile});
    const std::string name = alone.row("launches")["kernel"].string();
    const double speedup = alone.row("findings", {{"cause", "bank-conflicts"}})["speedup"].number();
    const auto saved = [&](bool host_waits) {
        return loop([&](Trace& trace, int start) {
                   trace.kernel(name, start, start + 6, 800);
                   if (host_waits) {
                       trace.call("cudaStreamSynchronize", start + 10, 800);
                   }
               })
            .analysed({profile})
            .row("fixes", {{"cause", "bank-conflicts"}})["saved_ns"]
            .number();
    };
    BOOST_TEST(saved(true) == 800000 * (1 - (1 / speedup)), tolerance(0.01));
    BOOST_TEST(saved(false) < 1000); // the host takes its 1 ms anyway
}

BOOST_AUTO_TEST_CASE(the_example_ranks_both_kinds_of_fix_together) {
    const Results results = results_of({"analyze", source_path("examples/trace/train.pt.trace.json"),
                                        source_path("examples/nvidia/transpose.before.csv")});
    BOOST_TEST(results.row("fixes", {{"rank", "1"}})["cause"].text() == "input-wait");
    BOOST_TEST(results.row("fixes", {{"cause", "bank-conflicts"}})["matched_by"].text() == "name and shape");
}

} // namespace
} // namespace stallscope::test
