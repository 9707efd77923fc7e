#include "plugins/common/diff/matching.hpp"
#include "support/support.hpp"

#include <fmt/core.h>

using namespace stallscope::diff;

namespace {

using Names = std::vector<std::string>;

/// For each of `next`, the name of its partner, or nothing.
Names partners(const Names& base, const Names& next) {
    const auto run_of = [](const Names& names) {
        Run run{"run"};
        for (const std::string& name : names) {
            run.kernels.push_back({name});
            run.kernels.back().first_row = run.kernels.size();
        }
        return run;
    };
    const Run before = run_of(base);
    const Run after = run_of(next);
    Names found;
    for (const Pair& pair : match_kernels(kernels_of(before), kernels_of(after))) {
        if (pair.next != nullptr) {
            found.push_back(pair.base != nullptr ? pair.base->name : "");
        }
    }
    return found;
}

} // namespace

BOOST_AUTO_TEST_SUITE(matching)

BOOST_AUTO_TEST_CASE(instances_that_run_other_operations_stay_apart) {
    const auto map = [](const char* width, const char* functor) {
        return fmt::format(
            "void at::native::vectorized_elementwise_kernel<{0}, at::native::{1}<float> >(int, {1}<float>)", width,
            functor);
    };
    BOOST_TEST(partners({"gemm", map("4", "AddFunctor")}, {"gemm", map("4", "MulFunctor")}) == (Names{"gemm", ""}));
    BOOST_TEST(partners({map("4", "AddFunctor"), map("4", "AbsFunctor")},
                        {map("8", "MulFunctor"), map("8", "AddFunctor")}) == (Names{"", map("4", "AddFunctor")}));
    BOOST_TEST(partners({"x", "gemm<RowMajor>()"}, {"x", "gemm<ColumnMajor>()"}) == (Names{"x", "gemm<RowMajor>()"}));
}

BOOST_AUTO_TEST_CASE(hundreds_of_renamed_kernels_find_their_own_in_any_order) {
    for (const auto& [from, to] : {std::pair("void tile<{}, 128>(float*)", "void tile<{}, 256>(float*)"),
                                   {"void tile<{}>(float*)", "void tile<true, {}>(float*, int)"},
                                   {"tile<{}, RowMajor>", "tile<{}, ColumnMajor>"},
                                   {"elementwise_kernel<128, 2, Op{}>", "elementwise_kernel<128, 4, Op{}>"},
                                   {"map<Op{}, detail::Array<char*, 2>>", "map<Op{}, std::array<char*, 2ul>>"},
                                   {"stage_{}(float*)", "stage_{}_v2(float*)"},
                                   {"old::stage_{}", "fresh::stage_{}"}}) {
        Names base;
        Names next;
        for (int number = 0; number < 300; ++number) {
            base.push_back(fmt::format(fmt::runtime(from), number));
            next.push_back(fmt::format(fmt::runtime(to), 299 - number));
        }
        const Names found = partners(base, next);
        BOOST_TEST(std::equal(found.rbegin(), found.rend(), base.begin()), to);
    }
}

BOOST_AUTO_TEST_CASE(a_mangled_name_is_its_demangled_one) {
    BOOST_TEST(partners({"_Z3addPf.kd", "b.kd"}, {"add(float*) [clone .kd]", "b"}) == (Names{"_Z3addPf.kd", "b.kd"}));
}

BOOST_AUTO_TEST_SUITE_END()
