// The stitcher and the wait counters, on constructed token lists.
#include "streams.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

Results stitch(int gfx, const std::vector<std::string>& code, std::string_view tokens) {
    const Scratch scratch;
    const Json list = Json::object().set("gfx", gfx).set("code", code).set("tokens", Json::raw(tokens));
    return results_of({"sqtt", scratch.write("wave.json", list.text()), "--keep", "records", "--keep", "retirements"});
}

std::string lines(const Results& results) {
    return cells(results.table("records"), {"instruction"}) + " " + results.row("waves")["status"].string();
}

std::string retired(const Results& results) { return cells(results.table("retirements"), {"wait", "instruction"}); }

} // namespace

BOOST_AUTO_TEST_CASE(tokens_may_be_swapped_on_gfx9_only) {
    const std::vector<std::string> code{"top:", "v_nop", "s_cbranch_scc1 top", "s_endpgm"};
    BOOST_TEST(lines(stitch(9, code, "[7, 6, 6, 8, 11]")) == "2 1 1 2 3 complete");
    BOOST_TEST(lines(stitch(11, code, "[7, 6, 6, 8, 11]")) == "- - - - - mismatch");
}

BOOST_AUTO_TEST_CASE(instructions_may_be_skipped_from_gfx10_on) {
    const std::vector<std::string> code{"v_nop", "s_delay_alu 0", "ds_load_b32 v0, v0", "s_endpgm"};
    BOOST_TEST(lines(stitch(11, code, "[9, 10, 9]")) == "0 - 2 complete");
    BOOST_TEST(lines(stitch(9, code, "[9, 9]")) == "- - mismatch");
}

BOOST_AUTO_TEST_CASE(a_gfx9_barrier_may_have_one_token_or_two) {
    const std::vector<std::string> code{"s_barrier", "s_nop 0", "s_endpgm"};
    BOOST_TEST(lines(stitch(9, code, "[9, 9, 11]")) == "0 1 2 complete");
    BOOST_TEST(lines(stitch(9, code, "[11, 9, 9, 11]")) == "0 0 1 2 complete");
}

BOOST_AUTO_TEST_CASE(a_wave_that_stops_early_or_goes_on_is_not_complete) {
    const std::vector<std::string> code{"v_nop", "v_nop", "s_endpgm", "v_nop"};
    BOOST_TEST(lines(stitch(9, code, "[6]")) == "0 truncated");
    BOOST_TEST(lines(stitch(9, code, "[6, 6, 11, 6]")) == "0 1 2 - mismatch");
}

BOOST_AUTO_TEST_CASE(each_frame_has_its_own_scratch_slots) {
    std::vector<std::string> code{"s_call_b64 s[30:31], a", "s_endpgm"};
    for (const auto& [name, callee] : {std::pair{"a:", "b"}, {"b:", "c"}, {"c:", "leaf"}}) {
        code.insert(code.end(), {name, "scratch_store_dword off, v40, s33", "v_writelane_b32 v40, s30, 0",
                                 fmt::format("s_call_b64 s[30:31], {}", callee), "v_readlane_b32 s30, v40, 0",
                                 "scratch_load_dword v40, off, s33", "s_setpc_b64 s[30:31]"});
    }
    code.insert(code.end(), {"leaf:", "s_setpc_b64 s[30:31]"});
    BOOST_TEST(lines(stitch(9, code, "[2, 4,6,2, 4,6,2, 4,6,2, 2, 6,4,2, 6,4,2, 6,4,2, 11]")) ==
               "0 3 4 5 10 11 12 17 18 19 24 20 21 22 13 14 15 6 7 8 1 complete");
}

BOOST_AUTO_TEST_CASE(long_branches_are_followed_and_overwritten_registers_are_not) {
    std::vector<std::string> code{"s_getpc_b64 s[4:5]",
                                  ".Lpost_getpc0:",
                                  "s_add_u32 s4, s4, (.LBB0_9-.Lpost_getpc0)&4294967295",
                                  "s_addc_u32 s5, s5, (.LBB0_9-.Lpost_getpc0)>>32",
                                  "s_setpc_b64 s[4:5]",
                                  "v_nop",
                                  ".LBB0_9: s_endpgm"};
    BOOST_TEST(lines(stitch(9, code, R"([2, 2, 2, 2, {"pc": null}, 11])")) == "0 2 3 4 6 complete");
    code[3] = "s_and_b32 s4, s4, s0";
    BOOST_TEST(lines(stitch(9, code, R"([2, 2, 2, 2, {"pc": null}, 11])")) == "0 2 3 4 - mismatch");
}

BOOST_AUTO_TEST_CASE(gfx12_has_a_counter_for_each_kind) {
    const Results results = stitch(12,
                                   {"image_sample v0, v0, s[0:7], s[8:11]", "image_bvh_intersect_ray v0, v0, s[0:3]",
                                    "global_atomic_add_u32 v0, v1, v2, s[0:1] th:TH_ATOMIC_RETURN",
                                    "global_atomic_add_u32 v1, v2, s[0:1]", "s_prefetch_data s[0:1], 0, null, 0",
                                    "s_wait_bvhcnt 0x0", "s_wait_samplecnt 0x0", "s_wait_loadcnt 0x0", "s_wait_idle"},
                                   "[3, 12, 3, 3, 1, 9, 9, 9, 9]");
    BOOST_TEST(retired(results) == "5,1 6,0 7,2 8,3");
    BOOST_TEST(cells(results.table("waits"), {"counter"}) == "samplecnt bvhcnt loadcnt storecnt");
}

BOOST_AUTO_TEST_CASE(a_wait_may_be_written_as_its_bits) {
    const auto wait = [](int gfx, const char* text) {
        return retired(
            stitch(gfx, {"global_load_dword v0, v0, off", "global_load_dword v1, v0, off", "ds_read_b32 v2, v0", text},
                   "[3, 3, 5, 9]"));
    };
    BOOST_TEST(wait(9, "s_waitcnt 0x0f71") == "3,0");  // vmcnt(1)
    BOOST_TEST(wait(9, "s_waitcnt 0xc07f") == "3,2");  // lgkmcnt(0)
    BOOST_TEST(wait(11, "s_waitcnt 0x07f7") == "3,0"); // vmcnt(1)
    BOOST_TEST(wait(10, "s_waitcnt vmcnt(1) & lgkmcnt(0)") == "3,0 3,2");
}

BOOST_AUTO_TEST_CASE(a_wait_is_charged_to_the_counter_that_likely_ended_it) {
    const std::vector<std::string> code{"global_load_dword v0, v0, off", "global_load_dword v1, v0, off",
                                        "ds_read_b32 v2, v0", "s_waitcnt vmcnt(0) lgkmcnt(0)"};
    const auto charges = [&](const char* tokens) { return cells(stitch(9, code, tokens).table("waits"), {"cycles"}); };
    BOOST_TEST(charges("[[0,4,0,4], [4,4,0,4], [8,5,0,4], [12,9,600,600]]") == "300 300 0");
    BOOST_TEST(charges("[[0,4,0,4], [4,4,0,4], [5000,5,0,4], [5004,9,80,80]]") == "0 0 80");
}

} // namespace stallscope::test
