// Constructed raw streams: what no real capture at hand shows.
#include "streams.hpp"

#include <stallscope/text.hpp>

#include <random>

namespace stallscope::test {
namespace {

using enum Gfx9Stream::Op;

/// Instructions of 4 bytes each, from 0x100.
std::string address_table(std::initializer_list<const char*> code) {
    std::string table = "vaddr\tsize\tinstruction\n";
    int address = 0x100;
    for (const char* text : code) {
        table += fmt::format("{}\t4\t{}\n", std::exchange(address, address + 4), text);
    }
    return table;
}

Results decode(const std::string& stream, const std::string& listing, const Arguments& more = {}) {
    const Scratch scratch;
    Arguments arguments{"sqtt",   scratch.write("a.att", stream), "--isa", scratch.write("code.txt", listing), "--keep",
                        "records"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return results_of(arguments);
}

std::string timed_records(const Results& results) {
    return cells(results.table("records"), {"instruction", "category", "time", "stall", "duration"});
}

std::string row_sum_assembly() { return read_whole(source_path("examples/sqtt/row_sum.s")); }

class Nibbles {
public:
    Nibbles& add(std::uint64_t token, unsigned bits) {
        for (unsigned bit = 0; bit < bits; bit += 4, ++count_) {
            bytes_.resize((count_ / 2) + 1);
            bytes_.back() =
                static_cast<char>(bytes_.back() | (bit < 64 ? token >> bit & 15U : 0) << (4 * (count_ % 2)));
        }
        return *this;
    }
    const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
    std::size_t count_ = 0;
};

} // namespace

BOOST_AUTO_TEST_CASE(example_is_what_its_recipe_writes) {
    const std::string path = source_path("examples/sqtt/row_sum.att");
    Gfx9Stream stream = row_sum(16, 12);
    stream.announce(1, load_address, 0x4000);
    if (std::getenv("STALLSCOPE_REFRESH") != nullptr) {
        run_program({"tee", path}, stream.bytes());
    }
    BOOST_TEST((read_whole(path) == stream.bytes()));
}

BOOST_AUTO_TEST_CASE(gfx9_stalls_barriers_and_messages) {
    Gfx9Stream stream(load_address + 0x100);
    stream.wave(1, 2, 100).stall(12).run({valu, message}).wait(40).run({message}).wait(20).idle(8).end();
    const Results results =
        decode(stream.bytes(),
               address_table({"v_mov_b32 v0, 0", "s_barrier", "s_sendmsg 1", "s_waitcnt lgkmcnt(0)", "s_endpgm"}));
    // The barrier's two tokens become one record; those of the message and the wait stay two.
    BOOST_TEST(timed_records(results) == "0,6,100,12,16 1,9,116,44,44 2,11,160,0,4 3,9,164,20,20 4,11,184,0,12");
    BOOST_TEST(cells(results.table("waves"), {"simd", "slot", "begin", "end", "status"}) == "1,2,100,196,complete");
    BOOST_TEST(results.says("taking 0x7f1200000000"));
}

BOOST_AUTO_TEST_CASE(a_barrier_after_a_gap_starts_at_its_own_issue) {
    Gfx9Stream stream(load_address + 0x100);
    stream.wave(0, 0, 100).run({lds}).idle(4).run({message}).wait(68).end();
    const Results results =
        decode(stream.bytes(), address_table({"ds_write_b128 v0, v[2:5]", "s_barrier", "s_endpgm"}));
    BOOST_TEST(cells(results.rows("instructions", {{"kind", "barrier"}}), {"latency", "stall", "idle"}) == "72,72,4");
}

BOOST_AUTO_TEST_CASE(gfx9_calls_traps_and_replays) {
    Gfx9Stream stream(load_address + 0x100);
    stream.announce(7, load_address, 0x1000);
    Gfx9Stream::Wave wave = stream.wave(0, 0, 0);
    wave.run({setpc, valu}).arrive_at(load_address + 0x10c); // late
    wave.run({trap, salu, valu, setpc}).arrive_at(load_address + 0x110);
    wave.run({setpc}).arrive_at(load_address + 0x104).run({replay, flat}).end();
    const Results results =
        decode(stream.bytes(), address_table({"s_swappc_b64 s[30:31], s[4:5]", "global_store_dword v0, v1, s[0:1]",
                                              "s_endpgm", "v_mov_b32 v1, 0", "s_setpc_b64 s[30:31]"}));
    BOOST_TEST(cells(results.table("records"), {"instruction", "category"}) == "0,2 3,6 -,10 4,2 1,4 2,11");
    BOOST_TEST(results.row("waves")["status"].text() == "complete");
    BOOST_TEST(results.table("instructions").at(0)["code_object"].integer() == 7);
}

BOOST_AUTO_TEST_CASE(rdna_generations) {
    for (const std::uint64_t version : {2, 3, 4}) {
        const bool gfx12 = version == 4;
        const auto instruction = [&](std::uint64_t op) {
            return gfx12 ? 2 | 1 << 3 | op << 12U : 2 | 1 << 4 | op << 13U;
        };
        Nibbles stream;
        stream.add(0x11 | version << 7U, 64).add(9 | 1 << 15 | 0x0C << 16 | 0x11ULL << 32U, 64).add(0x0C, 32);
        stream.add(version == 2 ? 1 | 1 << 14 | 100 << 16 : 1 | 100 << 12, version == 3 ? 48 : 64); // 100 cycles pass
        stream.add(instruction(41), 20).add(instruction(80), 20);                                   // LDS; another SIMD
        stream.add(0x14 | 2 << 5 | 1 << 8, 24).add(3 | 5 << 3, 12);                                 // ready, then VALU
        stream.add(instruction(5), 20).add(0x21 | 0x1110 / 4 << 16, gfx12 ? 72 : 64);               // a jump
        stream.add(0xD | 7 << 4, 12).add(0x15 | 3 << 5, 20);                                        // a wait; the end
        const Results results = decode(
            stream.bytes(),
            address_table({"ds_load_b32 v0, v0", "v_nop", "s_setpc_b64 s[0:1]", "s_nop 0", "s_waitcnt 0", "s_endpgm"}),
            {"--load-address", "0x1000"});
        BOOST_TEST(timed_records(results) == fmt::format("0,5,101,0,1 1,6,{} 2,2,110,0,1 4,9,111,6,7 5,11,118,0,2",
                                                         gfx12 ? "104,5,6" : "103,6,7"));
        BOOST_TEST(results.row("launches")["arch"].text() == fmt::format("gfx{}", version + 8));
    }
}

BOOST_AUTO_TEST_CASE(rdna_context_switches_are_no_waves_and_gfx10_marks_losses) {
    for (const std::uint64_t version : {2, 3, 4}) {
        Nibbles stream;
        stream.add(0x11 | version << 7U, 64).add(9 | 1 << 15 | 0x0C << 16 | 0x11ULL << 32U, 64);
        stream.add(0x0C | 64ULL << 25U, 32).add(3 | 1 << 3, 12);
        stream.add(0x0C | 66ULL << 25U, 32).add(0x0C | 89ULL << 25U, 32); // saved, and restored
        stream.add(0x51 | 1 << 16, 24).add(3 | 1 << 3, 12).add(0x15 | 3 << 5, 20);
        const Results results =
            decode(stream.bytes(), address_table({"v_nop", "v_nop", "s_endpgm"}), {"--load-address", "0x1000"});
        BOOST_TEST(cells(results.table("waves"), {"status", "tokens"}) == "complete,3");
        BOOST_TEST(results.says("tokens were lost") == (version == 2));
    }
}

BOOST_AUTO_TEST_CASE(long_waves_arrive_in_parts_and_sum_the_same_on_any_threads) {
    const Scratch scratch;
    const Arguments command{"sqtt",     scratch.write("a.att.gz", row_sum(4, 6000).bytes()),
                            "--isa",    source_path("examples/sqtt/row_sum.s"),
                            "--format", "json",
                            "--jobs"};
    const auto with_jobs = [&](const char* jobs) {
        Arguments arguments = command;
        arguments.emplace_back(jobs);
        return run(arguments).out;
    };
    const std::string json = with_jobs("1");
    BOOST_TEST((json == with_jobs("5")));
    const Results results(json);
    BOOST_TEST(results.rows("waves", {{"status", "complete"}, {"placed", "48007"}}).size() == 4U);
    BOOST_TEST(cells(results.table("loops"), {"trips", "trips_per_wave", "instructions"}) == "24000,6000,8");
    // Waits last 400 to 560 cycles, each length equally often.
    BOOST_TEST(results.row("instructions", {{"kind", "load"}})["waited_for"].number() == 24000.0 * 480);
}

BOOST_AUTO_TEST_CASE(a_cut_stream_keeps_what_is_sound) {
    const std::string whole = row_sum(4, 10).bytes();
    const Results results = decode(whole.substr(0, (whole.size() / 2) | 1U), row_sum_assembly());
    BOOST_TEST(results.says("cut off inside a token, with 4 waves unfinished"));
    BOOST_TEST(results.rows("waves", {{"status", "truncated"}}).size() == 4U);
    BOOST_TEST(results.table("instructions").at(0)["hits"].integer() == 4);
    BOOST_TEST(results.table("findings").at(0)["line"].integer() == 5);
}

BOOST_AUTO_TEST_CASE(lost_tokens_are_reported) {
    Gfx9Stream stream = row_sum(1, 2);
    stream.lose_tokens(1500);
    const Results results = decode(stream.bytes(), row_sum_assembly());
    BOOST_TEST(results.says("tokens were lost"));
    BOOST_TEST(results.row("waves")["lost_tokens"].integer() == 1);
}

BOOST_AUTO_TEST_CASE(a_listing_of_other_code_is_reported_and_explains_nothing) {
    const std::string stream = row_sum(2, 3, load_address + 0x100).bytes();
    const Results results =
        decode(stream, address_table({"s_load_dword s0, s[0:1], 0", "ds_read_b32 v0, v0", "s_endpgm"}));
    BOOST_TEST(results.says("2 of 2 waves do not match the listing. Wave 0: token 2 (SMEM) does not fit "
                            "`ds_read_b32 v0, v0` at 0x104"));
    BOOST_TEST(results.table("findings").size() == 0U);
    BOOST_TEST(results.row("tree", {{"node", "unplaced"}})["value"].number() > 0.8);
    BOOST_TEST(decode(stream, address_table({"s_endpgm"}), {"--load-address", "0x7f11ffff0000"})
                   .says("it starts at 0x10100, which is not in the listing"));
}

BOOST_AUTO_TEST_CASE(a_stream_with_no_listing_is_summed_by_category) {
    const Outcome outcome = run({"analyze", "-", "--format", "json"}, row_sum(2, 3).bytes());
    const Results results(outcome.out);
    BOOST_TEST(results.says("--isa"));
    BOOST_TEST(results.row("unplaced", {{"category", "FLAT"}})["hits"].integer() == 8);
}

BOOST_AUTO_TEST_CASE(assembly_of_several_kernels_is_told_apart_by_the_tokens) {
    const std::string assembly =
        ".type other,@function\nother:\n s_load_dword s0, s[0:1], 0\n s_endpgm\n" + row_sum_assembly();
    const std::string stream = row_sum(1, 2).bytes();
    const Results results = decode(stream, assembly);
    BOOST_TEST(results.row("waves")["status"].text() == "complete");
    BOOST_TEST(results.row("functions")["symbol"].text() == "row_sum");
    BOOST_TEST(decode(stream, assembly, {"--entry", "other"}).row("waves")["status"].text() == "mismatch");
}

BOOST_AUTO_TEST_CASE(code_objects_are_disassembled, *needs_program("llvm-mc-22") * needs_program("llvm-objdump-22") *
                                                        needs_program("llvm-objdump-19") * needs_program("ld.lld-19")) {
    const Scratch scratch;
    // With its own line directives made comments, the assembly is the source: the load is on line 19.
    const std::string source = replace_all(replace_all(row_sum_assembly(), ".loc", ";"), ".file", ";");
    const std::string assembly = scratch.write("k.s", replace_all(source, "gfx942", "gfx950"));
    const std::string object = scratch.path("9_gfx950_code_object_id_3.out");
    BOOST_REQUIRE(run_program({"llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx950", "-filetype=obj", "-g",
                               assembly, "-o", scratch.path("k.o")})
                      .status == 0);
    BOOST_REQUIRE(run_program({"ld.lld-19", "-shared", "-Ttext=0x1600", scratch.path("k.o"), "-o", object}).status ==
                  0);
    Gfx9Stream stream = row_sum(2, 5);
    stream.announce(3, load_address, 0x4000);
    const std::string trace = scratch.write("9_1_shader_engine_0_1.att", stream.bytes());
    const std::string saved = scratch.write("k.txt", run_program({"llvm-objdump-22", "-d", "-l", object}).out);
    for (const Arguments& arguments :
         {Arguments{"sqtt", trace, "--isa", object}, {"sqtt", trace, "--isa", saved}, {"analyze", scratch.path()}}) {
        const Results results = results_of(arguments);
        BOOST_TEST(results.row("launches")["kernel"].text() == "row_sum");
        BOOST_TEST(cells(results.rows("instructions", {{"kind", "load"}}),
                         {"code_object", "address", "hits", "line"}) == "3,5660,10,19");
    }
    BOOST_TEST(cells(results_of({"sqtt", trace, "--isa", scratch.path("k.o")}).table("waves"), {"status"}) ==
               "complete complete");
    check_refusal({"sqtt", trace, "--isa", object, "--objdump", "llvm-objdump-19"},
                  {"gfx950 is unknown to llvm-objdump-19"});
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused) {
    const Scratch scratch;
    const std::string trace = scratch.write("good.att", row_sum(1, 1).bytes());
    check_refusal({"analyze", scratch.write("empty.att", "")}, {"empty"});
    check_refusal({"analyze", scratch.write("text.att", "this is no trace")}, {"text.att", "header"});
    check_refusal({"sqtt", trace, "--isa", scratch.write("notes.txt", "no code\n")},
                  {"notes.txt", "no AMD GPU instructions"});
    check_refusal({"sqtt", trace, "--isa", build_path("bin/stallscope")}, {"program for the host"});
    check_refusal({"sqtt", trace, "--load-address", "soon"}, {"--load-address"});
}

BOOST_AUTO_TEST_CASE(damaged_streams_never_crash) {
    std::mt19937 random(6);
    const Scratch scratch;
    Arguments arguments{"sqtt", "--isa", source_path("examples/sqtt/row_sum.s"), "-o",
                        scratch.path("out.perfetto.json")};
    for (int trial = 0; trial < 40; ++trial) {
        std::string bytes = row_sum(8, 4).bytes();
        for (int hit = 0; hit < trial * trial; ++hit) {
            bytes[8 + (random() % (bytes.size() - 8))] = static_cast<char>(random());
        }
        if (trial % 2 != 0) {
            bytes.replace(0, 8, Nibbles().add(0x11 | (2 + trial % 3) << 7, 64).bytes());
        }
        arguments.push_back(scratch.write(fmt::format("{}.att", trial), bytes));
    }
    BOOST_TEST(run(arguments).status == 0);
}

} // namespace stallscope::test
