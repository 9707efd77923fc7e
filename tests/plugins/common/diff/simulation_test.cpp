// The rates that docs/comparing.md states. --log_level=message prints them.
#include "simulated.hpp"
#include "support/support.hpp"

#include <fmt/core.h>

using namespace stallscope;
using namespace stallscope::diff;
using namespace stallscope::test;

namespace {

constexpr double caught = 0.95;
constexpr double false_alarms = 0.1;

/// `make(dice, slowdown)` gives a run. Returns the share of trials in which the gate trips.
template <class Make> double trip_rate(const Make& make, double slowdown, const char* gate_text = "duration_ns > 5%") {
    constexpr int trials = 100;
    const Gate gate(gate_text);
    Dice dice(13);
    double tripped = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const Run base = make(dice, 1.0);
        const Run next = make(dice, slowdown);
        const Timing timing = compare_times(base, next, match_kernels(kernels_of(base), kernels_of(next)));
        tripped += time_failures(gate, timing, TimeNames("duration_ns")).empty() ? 0 : 1;
    }
    return tripped / trials;
}

template <class Make> void check_rates(const std::string& what, const Make& make, double slowdown = 1.08) {
    const double hits = trip_rate(make, slowdown);
    const double alarms = trip_rate(make, 1);
    BOOST_TEST_MESSAGE(fmt::format("{}: {}x caught {}, unchanged trips {}", what, slowdown, hits, alarms));
    BOOST_TEST(hits >= caught, what << ": caught " << hits);
    BOOST_TEST(alarms <= false_alarms, what << ": false alarms " << alarms);
}

/// The first of `count` equal kernels is the slower one.
auto kernels(std::size_t count, std::size_t launches) {
    return [=](Dice& dice, double slowdown) {
        std::vector<Readings> all(count);
        for (Readings& kernel : all) {
            kernel = dice.launches(launches, &kernel == all.data() ? 1000 * slowdown : 1000);
        }
        return run_of(std::move(all));
    };
}

struct Found {
    double any = 0;
    double right = 0;
};

/// `level(run)` is the true time of each of 30 runs, which scatter around it by `noise`.
template <class Level, class IsRight> Found shifts_found(const Level& level, double noise, const IsRight& is_right) {
    constexpr int trials = 100;
    Dice dice(17);
    Found found;
    for (int trial = 0; trial < trials; ++trial) {
        Series series{std::vector<double>(30), 0.005};
        for (std::size_t run = 0; run < series.values.size(); ++run) {
            series.values[run] = level(static_cast<double>(run)) * std::exp(noise * dice.normal());
        }
        const std::vector<Shift> shifts = follow(series, 0.02).shifts;
        found.any += shifts.empty() ? 0 : 1.0 / trials;
        found.right += is_right(shifts) ? 1.0 / trials : 0;
    }
    BOOST_TEST_MESSAGE("trend: any " << found.any << ", right " << found.right);
    return found;
}

} // namespace

BOOST_AUTO_TEST_SUITE(simulations)

BOOST_AUTO_TEST_CASE(eight_percent_is_caught_at_any_count_from_20) {
    for (const std::size_t launches : {20, 50, 100, 1000}) {
        check_rates(std::to_string(launches) + " launches", kernels(1, launches));
    }
    BOOST_TEST(trip_rate(kernels(1, 20), 1.08, "median_ns > 5%") >= caught);
}

BOOST_AUTO_TEST_CASE(many_kernels_raise_no_more_alarms) {
    check_rates("one of 30 kernels, 20 launches", kernels(30, 20));
    check_rates("one of 30 kernels, 3 launches", kernels(30, 3), 1.2);
    check_rates("one of 30 kernels, 2 launches", kernels(30, 2), 1.3);
    check_rates("one of 30 kernels, 1 launch", kernels(30, 1), 1.35);
    check_rates("one of 3 kernels, 3 launches", kernels(3, 3), 1.2);
    BOOST_TEST(trip_rate(kernels(30, 3), 1, "median_ns > 5%") <= false_alarms);
}

BOOST_AUTO_TEST_CASE(warm_up_neither_hides_nor_fakes_a_change) {
    check_rates("warm-up", [](Dice& dice, double slowdown) {
        Readings launches = dice.launches(20, 1000 * slowdown);
        launches[0].time *= 1 + (30 * dice.uniform());
        launches[1].time *= 1 + dice.uniform();
        return run_of({launches});
    });
}

BOOST_AUTO_TEST_CASE(a_heavy_tail_neither_hides_nor_fakes_a_change) {
    for (const std::size_t launches : {20, 200}) {
        check_rates("strays among " + std::to_string(launches), [&](Dice& dice, double slowdown) {
            return run_of({dice.with_strays(dice.launches(launches, 1000 * slowdown), 0.03, 10),
                           dice.with_strays(dice.launches(launches, 500), 0.03, 5)});
        });
    }
    check_rates("Pareto tail", [](Dice& dice, double slowdown) {
        Readings launches = dice.launches(100, 1000 * slowdown);
        for (Reading& launch : launches) {
            launch.time *= 0.97 + (0.03 * std::pow(dice.uniform(), -1 / 1.2));
        }
        return run_of({launches});
    });
}

BOOST_AUTO_TEST_CASE(a_new_slow_mode_is_caught) {
    for (const std::size_t launches : {20, 100}) {
        for (const std::size_t period : {3, 10}) {
            const auto make = [&](Dice& dice, double slowdown) {
                Readings all = dice.launches(launches, 1000);
                for (std::size_t at = period - 1; at < launches; at += period) {
                    all[at].time *= 1 + ((slowdown - 1) * static_cast<double>(period));
                }
                return run_of({all, dice.launches(launches, 100), dice.launches(launches, 50)});
            };
            check_rates("every " + std::to_string(period) + " of " + std::to_string(launches), make, 2.7);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_pattern_that_both_runs_have_is_no_noise) {
    // One shape, on two sizes of data; only the larger slows down. The new capture is also longer.
    bool is_new = true;
    check_rates(
        "pattern",
        [&](Dice& dice, double slowdown) {
            is_new = !is_new;
            Readings launches = dice.launches(is_new ? 80 : 48, 50);
            for (std::size_t at = 3; at < launches.size(); at += 4) {
                launches[at].time *= 14 * slowdown;
            }
            return run_of({launches});
        },
        1.12);
}

BOOST_AUTO_TEST_CASE(each_shape_is_compared_with_itself) {
    check_rates("two shapes", [](Dice& dice, double slowdown) {
        Run run = run_of({dice.launches(20, 1000 * slowdown)});
        run.kernels[0].shapes["large"] = dice.launches(20, 30000);
        return run;
    });
}

BOOST_AUTO_TEST_CASE(a_summary_is_judged_by_its_count_and_extremes) {
    for (const std::size_t launches : {20, 1000}) {
        check_rates("summary of " + std::to_string(launches), [&](Dice& dice, double slowdown) {
            return run_of({summary_of(dice.launches(launches, 1000 * slowdown))});
        });
    }
    check_rates("summary with warm-up", [](Dice& dice, double slowdown) {
        Readings launches = dice.launches(50, 1000 * slowdown);
        launches[0].time *= 2 + (20 * dice.uniform());
        return run_of({summary_of(launches)});
    });
    check_rates(
        "summary with strays",
        [](Dice& dice, double slowdown) {
            return run_of({summary_of(dice.with_strays(dice.launches(100, 1000 * slowdown), 0.03, 10))});
        },
        1.12);
    check_rates(
        "summary with a new tail",
        [](Dice& dice, double slowdown) {
            return run_of({summary_of(dice.with_strays(dice.launches(200, 1000), 0.1, 1 + (10 * (slowdown - 1))))});
        },
        2.7);
}

BOOST_AUTO_TEST_CASE(inputs_that_differ_are_each_one_measurement) {
    check_rates(
        "5 inputs, 4% apart",
        [](Dice& dice, double slowdown) {
            std::vector<Readings> all(3);
            for (std::size_t input = 0; input < 5; ++input) {
                const double time = 1000 * slowdown * std::exp(0.04 * dice.normal());
                for (Readings& kernel : all) {
                    std::ranges::copy(dice.launches(20, time, 0.01, input), std::back_inserter(kernel));
                }
            }
            return run_of(all);
        },
        1.15);
}

BOOST_AUTO_TEST_CASE(a_trend_finds_a_step_in_its_first_run) {
    const auto at_17 = [](const std::vector<Shift>& shifts) {
        return shifts.size() == 1 && !shifts[0].is_creep && shifts[0].first == 17;
    };
    BOOST_TEST(shifts_found([](double run) { return run < 17 ? 100 : 108; }, 0.01, at_17).right >= caught);
    BOOST_TEST(shifts_found([](double run) { return run < 17 ? 100 : 108; }, 0.03, at_17).any >= caught);
}

BOOST_AUTO_TEST_CASE(a_trend_finds_creep) {
    const auto creeps = [](const std::vector<Shift>& shifts) {
        return shifts.size() == 1 && shifts[0].is_creep && std::abs(shifts[0].change.ratio() - 1.335) < 0.1;
    };
    BOOST_TEST(shifts_found([](double run) { return 100 * std::pow(1.01, run); }, 0.02, creeps).right >= caught);
}

BOOST_AUTO_TEST_CASE(a_trend_passes_over_noise_and_spikes) {
    const auto any = [](const std::vector<Shift>&) { return true; };
    BOOST_TEST(shifts_found([](double) { return 100; }, 0.03, any).any <= false_alarms);
    BOOST_TEST(shifts_found([](double run) { return run == 9 || run == 20 || run == 21 ? 150 : 100; }, 0.02, any).any <=
               false_alarms);
}

BOOST_AUTO_TEST_SUITE_END()
