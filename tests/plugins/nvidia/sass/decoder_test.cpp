// The decoder against the vendor's disassembler.
#include "toolkit.hpp"

#include "plugins/nvidia/ncu/sass/instruction.hpp"

#include <stallscope/text.hpp>

#include <filesystem>
#include <set>

using namespace stallscope;
using namespace stallscope::test;

namespace {

using Words = std::multiset<std::string>;

std::string_view without_guard(std::string_view text) {
    return text.substr(text.starts_with('@') ? text.find(' ') + 1 : 0);
}
std::string_view mnemonic(std::string_view text) {
    return without_guard(text).substr(0, without_guard(text).find(' '));
}

/// The registers and predicates that a text names, with their signs. A descriptor is not followed.
Words registers_in(std::string_view text) {
    Words found;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t end =
            std::min(std::min(text.find_first_of(" ,.[]+|@(", at), text.find("-0x", at)), text.size());
        const std::string word = replace_all(text.substr(at, end - at), "~", "-");
        const std::size_t digits = word.find_first_not_of("-!URP");
        if (digits != std::string::npos && digits > 0 && (word[digits - 1] == 'R' || word[digits - 1] == 'P') &&
            word.find_first_not_of("0123456789", digits) == std::string::npos &&
            !text.substr(0, at).ends_with("desc[")) {
            found.insert((text.substr(0, at).ends_with("-|") ? "-" : "") + word);
        }
        at = end;
    }
    return found;
}

/// The number that ends an address, or a jump.
std::string last_number(std::string_view text, bool of_address) {
    text = text.substr(0, of_address ? text.rfind(']') : text.size());
    const std::size_t start = text.find_last_of("[+- ");
    const std::string_view number = text.substr(text[start] == '-' ? start : start + 1);
    return contains(number, "0x") && number != "0x0" ? std::string(number) : "";
}

unsigned bytes_named(std::string_view name) {
    const auto parts = split(name, '.');
    const auto has = [&](std::initializer_list<std::string_view> any) {
        return std::ranges::find_first_of(parts, any) != parts.end();
    };
    if (has({"256"})) {
        return 32;
    }
    if (has({"128", "4", "F32x4"})) {
        return 16;
    }
    if (has({"64", "F64", "S64", "2", "F32x2"})) {
        return 8;
    }
    return has({"U8", "S8"}) ? 1 : (has({"U16", "S16"}) ? 2 : 4);
}

/// What differs, if anything.
std::string difference(const sass::Instruction& instruction, const std::string& ours, std::string_view theirs) {
    const std::string_view own_name = mnemonic(ours).substr(0, mnemonic(ours).find('.'));
    const std::string_view name = mnemonic(theirs).substr(0, mnemonic(theirs).find('.'));
    const bool is_family = (own_name == "UTCMMA" && name.starts_with("UTC")) ||
                           name.starts_with(std::string(own_name) + "_") || name == "CGAERRBAR";
    if (own_name != name && !is_family) {
        return "name";
    }
    if (instruction.is_access() && instruction.bytes != bytes_named(mnemonic(theirs))) {
        return "width";
    }
    if ((instruction.is_access() || (instruction.jump && !contains(theirs, "`"))) &&
        last_number(ours, instruction.is_access()) != last_number(theirs, instruction.is_access())) {
        return "offset";
    }
    // Only what addresses, tests and plain arithmetic are made of is decoded whole.
    const bool is_whole = instruction.kind == sass::Kind::integer || instruction.is_real() ||
                          instruction.op == sass::Op::move || instruction.op == sass::Op::jump ||
                          (instruction.is_access() && !contains(ours, ".CAS") && instruction.kind != sass::Kind::copy);
    const Words named = registers_in(theirs);
    const Words found = registers_in(ours);
    return (is_whole ? named == found : std::ranges::includes(named, found)) ? "" : "registers";
}

struct Tally {
    std::size_t all = 0;
    std::size_t unknown = 0;
    std::size_t wrong = 0;
};

/// Of the output of `nvdisasm -hex`.
Tally compare(std::string_view listing, unsigned arch) {
    Tally tally;
    std::set<std::string> shown;
    const auto lines = split(listing, '\n');
    const auto hex_after = [](std::string_view line, std::string_view mark) {
        return std::stoull(std::string(line.substr(line.find(mark) + mark.size(), 16)), nullptr, 16);
    };
    for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
        const std::string_view line = lines[index];
        if (!contains(line, ";") || !contains(line, "/* 0x")) {
            continue;
        }
        const std::size_t start = line.find("*/") + 2;
        const std::string_view theirs = trim(line.substr(start, line.find(';') - start));
        const auto instruction = sass::decode(hex_after(line, "/* 0x"), hex_after(lines[index + 1], "/* 0x"), arch);
        const std::string ours = text_of(instruction, hex_after(line, "/*"));
        const std::string fault = instruction.opcode == nullptr ? "unknown" : difference(instruction, ours, theirs);
        ++tally.all;
        tally.unknown += fault == "unknown" ? 1 : 0;
        tally.wrong += !fault.empty() && fault != "unknown" ? 1 : 0;
        if (!fault.empty() && shown.insert(fault + std::string(mnemonic(ours))).second) {
            BOOST_TEST_MESSAGE(fault << " on sm_" << arch << ": " << ours << " for " << theirs << std::hex << " ("
                                     << instruction.high << " " << instruction.low << ")" << std::dec);
        }
    }
    return tally;
}

} // namespace

BOOST_AUTO_TEST_CASE(an_unknown_instruction_is_never_guessed) {
    const std::uint64_t add = 0x0000000e0a0a7235; // IADD on sm_120, HFMA2 on sm_80, and nothing on sm_70
    BOOST_TEST(text_of(sass::decode(add, 0x78e0000, 120), 0) == "IADD R10, R10, R14");
    BOOST_TEST(sass::decode(add, 0, 80).opcode->name == "HFMA2.MMA");
    const sass::Instruction unknown = sass::decode(add, 0, 70);
    BOOST_TEST(unknown.opcode == nullptr);
    BOOST_TEST(!unknown.results[0]);
    BOOST_TEST(text_of(unknown, 0) == "unknown opcode 0x235");
}

BOOST_AUTO_TEST_CASE(recorded_disassembly_of_every_architecture) {
    for (const unsigned arch : {70U, 75U, 80U, 89U, 90U, 100U, 120U}) {
        const Tally tally = compare(read_whole(sass_data("sm_" + std::to_string(arch) + ".txt.gz")), arch);
        BOOST_TEST(tally.all > 100U);
        BOOST_TEST(tally.unknown + tally.wrong == 0U, "sm_" << arch << " differs; see --log_level=message");
    }
}

BOOST_AUTO_TEST_CASE(what_nvcc_builds_for_each_architecture, *needs_nvcc() * needs_program(nvdisasm())) {
    const Scratch scratch;
    for (const std::string arch : {"75", "86", "90a", "100a", "121"}) {
        const std::string cubin = compile(scratch, source_path("tests/plugins/nvidia/sass/variety.cu"), arch);
        const Tally tally =
            compare(run_program({nvdisasm(), "-hex", "-c", cubin}).out, static_cast<unsigned>(std::stoul(arch)));
        BOOST_TEST(tally.all > 2000U);
        BOOST_TEST(tally.unknown + tally.wrong == 0U, "sm_" << arch << " differs; see --log_level=message");
    }
}

// STALLSCOPE_LISTINGS names a folder of your own `nvdisasm -hex` listings, such as library86.txt for sm_86.
BOOST_AUTO_TEST_CASE(further_listings, *boost::unit_test::precondition([](auto) {
                         return std::getenv("STALLSCOPE_LISTINGS") != nullptr;
                     })) {
    const char* folder = std::getenv("STALLSCOPE_LISTINGS");
    for (const auto& entry : std::filesystem::directory_iterator(folder != nullptr ? folder : "")) {
        if (const std::string name = entry.path().stem(); entry.path().extension() == ".txt") {
            const auto arch = static_cast<unsigned>(std::stoul(name.substr(name.find_last_not_of("0123456789") + 1)));
            const Tally tally = compare(read_whole(entry.path()), arch);
            BOOST_TEST_MESSAGE(name << ": " << tally.all << " instructions, " << tally.unknown << " unknown, "
                                    << tally.wrong << " wrong");
            BOOST_TEST(tally.wrong == 0U);
        }
    }
}
