// Disassembles a code object with an llvm-objdump that knows its chip.
#include "listing/listing.hpp"

#include <stallscope/input.hpp>
#include <stallscope/process.hpp>

#include <fmt/core.h>
#include <gelf.h>

#include <map>

namespace stallscope::sqtt {
namespace {

constexpr const char* triple = "--triple=amdgcn-amd-amdhsa";

struct CodeObject {
    std::string chip; ///< empty if it is newer than this table
    std::set<std::int64_t> functions;
};

/// By the low byte of the ELF header's flags.
std::string chip_name(unsigned machine) {
    const std::map<unsigned, const char*> names{
        {0x2c, "900"},  {0x2d, "902"},  {0x2e, "904"},  {0x2f, "906"},  {0x30, "908"},  {0x31, "909"},  {0x32, "90c"},
        {0x33, "1010"}, {0x34, "1011"}, {0x35, "1012"}, {0x36, "1030"}, {0x37, "1031"}, {0x38, "1032"}, {0x39, "1033"},
        {0x3d, "1035"}, {0x3e, "1034"}, {0x3f, "90a"},  {0x40, "940"},  {0x41, "1100"}, {0x42, "1013"}, {0x43, "1150"},
        {0x44, "1103"}, {0x45, "1036"}, {0x46, "1101"}, {0x47, "1102"}, {0x48, "1200"}, {0x4a, "1151"}, {0x4b, "941"},
        {0x4c, "942"},  {0x4e, "1201"}, {0x4f, "950"},  {0x55, "1152"}, {0x58, "1153"}};
    const auto found = names.find(machine);
    return found == names.end() ? "" : std::string("gfx") + found->second;
}

CodeObject inspect(std::string& bytes, const std::string& path) {
    static const unsigned version = elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(bytes.data(), bytes.size()), elf_end);
    GElf_Ehdr header{};
    if (version == EV_NONE || !elf || gelf_getehdr(elf.get(), &header) == nullptr) {
        throw InputError(path, "this ELF file is damaged");
    }
    if (header.e_machine != EM_AMDGPU) {
        throw InputError(path, "this is a program for the host; give the GPU's code object, which rocprofv3 saves as "
                               "*_code_object_id_N.out");
    }
    CodeObject object{chip_name(header.e_flags & 0xFFU), {}};
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
        GElf_Shdr about{};
        const bool has_symbols =
            gelf_getshdr(section, &about) != nullptr && (about.sh_type == SHT_SYMTAB || about.sh_type == SHT_DYNSYM);
        Elf_Data* data = has_symbols ? elf_getdata(section, nullptr) : nullptr;
        GElf_Sym symbol{};
        for (int index = 0; data != nullptr && gelf_getsym(data, index, &symbol) != nullptr; ++index) {
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
                object.functions.insert(static_cast<std::int64_t>(symbol.st_value));
            }
        }
    }
    return object;
}

std::vector<std::string> installed_objdumps() {
    constexpr int newest = 30;
    constexpr int oldest = 12;
    std::vector<std::string> names{"/opt/rocm/llvm/bin/llvm-objdump"};
    for (int version = newest; version >= oldest; --version) {
        names.push_back(fmt::format("llvm-objdump-{}", version));
    }
    names.emplace_back("llvm-objdump");
    std::erase_if(names, [](const std::string& name) { return find_program(name).empty(); });
    return names;
}

/// A version that lacks the chip crashes, or prints other instructions; so ask it first.
bool knows_chip(const std::string& objdump, const std::string& file, const std::string& chip) {
    const ProcessResult help = run_process({objdump, "--disassemble", "--stop-address=1", triple, "--mcpu=help", file});
    return contains(help.output + help.errors, " " + chip + " ");
}

std::string choose_objdump(const std::string& wanted, const std::string& file, const std::string& chip,
                           const std::string& path) {
    const std::vector<std::string> candidates = wanted.empty() ? installed_objdumps() : std::vector{wanted};
    for (const std::string& objdump : candidates) {
        if (chip.empty() || knows_chip(objdump, file, chip)) {
            return objdump;
        }
    }
    const std::string problem = candidates.empty() ? "no llvm-objdump is installed"
                                                   : fmt::format("{} is unknown to {}", chip, join(candidates, ", "));
    throw InputError(path, "cannot disassemble this code object: " + problem +
                               ". Install a newer LLVM (Debian's llvm-22 has gfx950), name its llvm-objdump with "
                               "--objdump, or give code.json or a saved disassembly to --isa");
}

/// The arguments of each run. A library holds thousands of kernels, and a trace needs one or two.
std::set<std::vector<std::string>> ranges(const CodeObject& object, const std::set<std::int64_t>& needed) {
    constexpr std::size_t most_runs = 16;
    std::set<std::vector<std::string>> all;
    for (const std::int64_t address : needed) {
        std::vector<std::string> range;
        const auto after = object.functions.upper_bound(address);
        if (after != object.functions.begin()) {
            range.push_back(fmt::format("--start-address={:#018x}", *std::prev(after)));
        }
        if (after != object.functions.end()) {
            range.push_back(fmt::format("--stop-address={:#018x}", *after));
        }
        all.insert(range);
    }
    if (all.empty() || all.size() > most_runs) {
        return {std::vector<std::string>()};
    }
    return all;
}

} // namespace

Listing read_code_object(Context& context, const std::string& path, const Disassembly& how) {
    constexpr double seconds = 600;
    std::string bytes = read_file(context, path, Input::bytes);
    const std::string file = scratch_file(context, "code-object", bytes); // it may have been compressed
    const CodeObject object = inspect(bytes, path);
    const std::string objdump = choose_objdump(how.objdump, file, object.chip, path);
    std::string text;
    for (const std::vector<std::string>& range : ranges(object, how.needed)) {
        std::vector<std::string> command{objdump, "--disassemble", "--disassemble-zeroes", "--line-numbers", file};
        command.insert(command.end(), range.begin(), range.end());
        if (!object.chip.empty()) {
            command.insert(command.end(), {triple, "--mcpu=" + object.chip});
        }
        const ProcessResult result = run_process(command, {}, seconds);
        if (!result.succeeded()) {
            const std::string reason = replace_all(split(result.errors, '\n').front(), file, path);
            throw InputError(path, fmt::format("{} could not disassemble this code object: {}", objdump,
                                               result.timed_out ? "it took too long" : reason));
        }
        text += result.output;
    }
    Listing listing = parse_assembly(text);
    listing.chip = object.chip;
    return listing;
}

} // namespace stallscope::sqtt
