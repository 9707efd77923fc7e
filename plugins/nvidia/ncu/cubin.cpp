#include "cubin.hpp"

#include <elfutils/libdw.h>
#include <gelf.h>

#include <cstring>

namespace stallscope::ncu {
namespace {

/// The line table is not relocated, so every function in it starts at 0. Each gets a slot of addresses to itself.
constexpr unsigned slot_bits = 32;
constexpr unsigned kernel_flag = 0x10;

struct Symbol {
    std::string_view name;
    std::size_t section = 0;
    std::uint64_t offset = 0;
    bool is_function = false;
    bool is_kernel = false;
    std::uint64_t loaded_at = 0; ///< in an image that the driver has relocated
};

struct ElfSection {
    std::string_view name;
    GElf_Shdr header{};
    Elf_Data* data = nullptr;

    std::span<char> bytes() const {
        return data != nullptr && data->d_buf != nullptr ? std::span(static_cast<char*>(data->d_buf), data->d_size)
                                                         : std::span<char>();
    }
};

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
    const char* text = elf_strptr(elf, table, offset);
    return text != nullptr ? text : "";
}

/// By index.
std::vector<ElfSection> read_sections(Elf* elf) {
    std::vector<ElfSection> sections(1);
    std::size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0) {
        return sections;
    }
    for (Elf_Scn* next = nullptr; (next = elf_nextscn(elf, next)) != nullptr;) {
        ElfSection& section = sections.emplace_back();
        if (gelf_getshdr(next, &section.header) != nullptr) {
            section.name = string_at(elf, names, section.header.sh_name);
            section.data = elf_getdata(next, nullptr);
        }
    }
    return sections;
}

const ElfSection* find_section(const std::vector<ElfSection>& sections, std::string_view name) {
    const auto found =
        std::find_if(sections.begin(), sections.end(), [&](const auto& section) { return section.name == name; });
    return found == sections.end() || found->data == nullptr ? nullptr : &*found;
}

/// Profilers up to 2020 kept the image as the driver had loaded it, with each function's address in place of its
/// offset.
void undo_loading(std::vector<Symbol>& symbols, const std::vector<ElfSection>& sections) {
    std::vector<std::uint64_t> bases(sections.size(), UINT64_MAX);
    for (Symbol& symbol : symbols) {
        if (symbol.is_function && symbol.offset > sections[symbol.section].header.sh_size) {
            symbol.loaded_at = symbol.offset;
            bases[symbol.section] = std::min(bases[symbol.section], symbol.offset);
        }
    }
    for (Symbol& symbol : symbols) {
        symbol.offset -= symbol.loaded_at != 0 ? bases[symbol.section] : 0;
    }
}

std::vector<Symbol> read_symbols(Elf* elf, const std::vector<ElfSection>& sections) {
    std::vector<Symbol> symbols;
    const ElfSection* table = find_section(sections, ".symtab");
    for (GElf_Sym symbol;
         table != nullptr && gelf_getsym(table->data, static_cast<int>(symbols.size()), &symbol) != nullptr;) {
        symbols.push_back({string_at(elf, table->header.sh_link, symbol.st_name),
                           symbol.st_shndx < sections.size() ? symbol.st_shndx : 0U, symbol.st_value,
                           GELF_ST_TYPE(symbol.st_info) == STT_FUNC, (symbol.st_other & kernel_flag) != 0});
    }
    undo_loading(symbols, sections);
    return symbols;
}

std::vector<GElf_Rela> line_relocations(const std::vector<ElfSection>& sections) {
    std::vector<GElf_Rela> all;
    const ElfSection* plain = find_section(sections, ".rel.debug_line");
    GElf_Rel rel;
    for (int index = 0; plain != nullptr && gelf_getrel(plain->data, index, &rel) != nullptr; ++index) {
        all.push_back({rel.r_offset, rel.r_info, 0});
    }
    const ElfSection* with_addends = find_section(sections, ".rela.debug_line");
    GElf_Rela rela;
    for (int index = 0; with_addends != nullptr && gelf_getrela(with_addends->data, index, &rela) != nullptr; ++index) {
        all.push_back(rela);
    }
    return all;
}

/// Writes each function's slot into the line table, and returns the function of each slot.
std::vector<Symbol> relocate_lines(const std::vector<ElfSection>& sections, const std::vector<Symbol>& symbols) {
    std::vector<Symbol> slots(1); // slot 0 takes whatever has no relocation
    const ElfSection* table = find_section(sections, ".debug_line");
    const std::span<char> bytes = table != nullptr ? table->bytes() : std::span<char>();
    for (const GElf_Rela& relocation : line_relocations(sections)) {
        const std::size_t symbol = GELF_R_SYM(relocation.r_info);
        std::uint64_t address = 0;
        if (symbol >= symbols.size() || !sections[symbols[symbol].section].name.starts_with(".text") ||
            bytes.size() < sizeof address || relocation.r_offset > bytes.size() - sizeof address) {
            continue;
        }
        std::memcpy(&address, &bytes[relocation.r_offset], sizeof address);
        address -= address >= symbols[symbol].loaded_at ? symbols[symbol].loaded_at : 0;
        address += (std::uint64_t{slots.size()} << slot_bits) + static_cast<std::uint64_t>(relocation.r_addend);
        std::memcpy(&bytes[relocation.r_offset], &address, sizeof address);
        slots.push_back(symbols[symbol]);
    }
    return slots;
}

/// The user's own line for each row of a line table: for code inlined from a system header, its caller's.
std::vector<Cubin::LineStart> user_lines(Dwarf_Lines* table, std::size_t count, SourceFiles& files) {
    std::vector<Dwarf_Line*> rows(count);
    for (std::size_t index = 0; index < count; ++index) {
        rows[index] = dwarf_onesrcline(table, index);
    }
    std::vector<Cubin::LineStart> lines(count);
    std::size_t sequence_start = 0;
    for (std::size_t index = 0; index < count; ++index) {
        auto& [address, where] = lines[index];
        bool ends_sequence = false;
        dwarf_lineaddr(rows[index], &address);
        dwarf_lineendsequence(rows[index], &ends_sequence);
        const char* path = dwarf_linesrc(rows[index], nullptr, nullptr);
        if (ends_sequence || path == nullptr) {
            sequence_start = ends_sequence ? index + 1 : sequence_start;
            continue;
        }
        where.file = files.id(path);
        dwarf_lineno(rows[index], &where.line);
        if (Dwarf_Line* context = dwarf_linecontext(table, rows[index]);
            context != nullptr && files.is_system(where.file)) {
            // The compiler counts rows from the start of the sequence, and libdw from the start of the table.
            const auto counted = std::lower_bound(rows.begin(), rows.end(), context, std::less()) - rows.begin();
            const std::size_t caller = sequence_start + static_cast<std::size_t>(counted);
            where = caller < index ? lines[caller].where : where;
        }
    }
    return lines;
}

void read_lines(Elf* elf, const std::vector<Symbol>& slots, SourceFiles& files, std::vector<Cubin::Section>& sections) {
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr), dwarf_end);
    Dwarf_CU* unit = nullptr;
    Dwarf_Lines* table = nullptr;
    std::size_t count = 0;
    for (Dwarf_Off at = 0;
         dwarf && dwarf_next_lines(dwarf.get(), at, &at, &unit, nullptr, nullptr, &table, &count) == 0;) {
        for (const auto& [address, where] : user_lines(table, count, files)) {
            if (const std::size_t slot = address >> slot_bits; slot != 0 && slot < slots.size()) {
                const std::uint64_t offset = slots[slot].offset + address - (std::uint64_t{slot} << slot_bits);
                sections[slots[slot].section].lines.push_back({offset, where});
            }
        }
    }
    for (Cubin::Section& section : sections) {
        // Where one function ends and the next begins, the beginning counts.
        std::stable_sort(section.lines.begin(), section.lines.end(), [](const auto& a, const auto& b) {
            return std::pair(a.offset, a.where.file >= 0) < std::pair(b.offset, b.where.file >= 0);
        });
    }
}

template <class Number> Number number_at(std::string_view bytes, std::size_t offset) {
    Number number = 0;
    if (offset + sizeof number <= bytes.size()) {
        std::memcpy(&number, &bytes[offset], sizeof number);
    }
    return number;
}

/// An attribute is a format, a name and 16 bits: its value, or the length of the value that follows.
template <class Visit> void each_attribute(std::string_view bytes, const Visit& visit) {
    constexpr char has_length = 4;
    for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
        if (bytes[at] == has_length) {
            const std::string_view value = bytes.substr(at + 4, number_at<std::uint16_t>(bytes, at + 2));
            visit(bytes[at + 1], value);
            at += value.size();
        }
    }
}

/// CUDA 12.8 began a version of the format that has it in the second byte of the flags.
unsigned arch_of(Elf* elf) {
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) == nullptr) {
        return 0;
    }
    return (header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8U : 0U)) & 0xffU;
}

/// A function's attributes and shared memory are in sections that are named after it, as its code is.
void join_sections(const std::vector<ElfSection>& named, std::vector<Cubin::Section>& sections) {
    std::unordered_map<std::string_view, std::size_t> index_of;
    for (std::size_t index = 0; index < named.size(); ++index) {
        index_of.emplace(named[index].name, index);
    }
    for (std::size_t index = 0; index < named.size(); ++index) {
        const std::string_view name = named[index].name;
        const std::size_t dot = name.find('.', std::string_view(".nv.").size());
        const bool is_info = name.starts_with(".nv.info.");
        if (!is_info && !name.starts_with(".nv.shared.")) {
            continue;
        }
        const auto code = index_of.find(".text" + std::string(name.substr(dot)));
        if (code != index_of.end() && is_info) {
            sections[code->second].attributes = sections[index].machine_code;
        } else if (code != index_of.end()) {
            sections[code->second].shared_bytes = named[index].header.sh_size;
        }
    }
}

} // namespace

std::span<const Cubin::LineStart> Cubin::Section::lines_at(std::uint64_t offset) const {
    const auto after =
        std::partition_point(lines.begin(), lines.end(), [&](const LineStart& line) { return line.offset <= offset; });
    const auto first = std::partition_point(
        lines.begin(), after, [&](const LineStart& line) { return line.offset < std::prev(after)->offset; });
    return {first, after};
}

Cubin::Cubin(std::string image, std::size_t image_hash, SourceFiles& files)
    : image_(std::move(image)), hash_(image_hash) {
    [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image_.data(), image_.size()), elf_end);
    if (!elf || elf_kind(elf.get()) != ELF_K_ELF) {
        return;
    }
    const auto sections = read_sections(elf.get());
    const auto symbols = read_symbols(elf.get(), sections);
    for (const ElfSection& section : sections) {
        const std::size_t start = std::min<std::size_t>(section.header.sh_offset, image_.size());
        sections_.emplace_back().machine_code = std::string_view(image_).substr(start, section.header.sh_size);
        common_attributes_ = section.name == ".nv.info" ? sections_.back().machine_code : common_attributes_;
    }
    join_sections(sections, sections_);
    arch_ = arch_of(elf.get());
    // Only -G says which register holds each variable. Some compilers write .debug_info for optimised code too.
    is_debug_build_ = find_section(sections, ".nv_debug_info_reg_sass") != nullptr;
    for (std::size_t index = 0; index < symbols.size(); ++index) {
        const Symbol& symbol = symbols[index];
        if (!symbol.is_function || symbol.section == 0) {
            continue;
        }
        const auto [kept, is_new] =
            functions_.emplace(symbol.name, Function{&sections_[symbol.section], symbol.offset, index});
        sections_[symbol.section].routines.push_back({symbol.offset, kept->first});
        if (symbol.is_kernel && is_new) {
            kernels_.emplace_back(kept->first);
        }
    }
    if (const auto slots = relocate_lines(sections, symbols); slots.size() > 1) {
        read_lines(elf.get(), slots, files, sections_);
    }
}

std::optional<Cubin::Function> Cubin::function(std::string_view mangled_name) const {
    const auto found = functions_.find(mangled_name);
    return found == functions_.end() ? std::nullopt : std::optional(found->second);
}

Cubin::Attributes Cubin::attributes(const Function& function) const {
    enum Name : char {
        most_threads = 0x05,
        parameter_bank = 0x0a,
        required_block = 0x10,
        parameter = 0x17,
        registers = 0x2f
    };
    Attributes found;
    std::uint32_t first_parameter = 0;
    each_attribute(function.section->attributes, [&](char name, std::string_view value) {
        const auto word = [&](std::size_t index) { return number_at<std::uint32_t>(value, 4 * index); };
        switch (name) {
        case most_threads: found.most_threads = word(0) * word(1) * word(2); break;
        case required_block: found.required_block = {word(0), word(1), word(2)}; break;
        case parameter_bank: first_parameter = word(1) & 0xffffU; break;
        case parameter: found.parameters.push_back({word(1) >> 16U, word(2) >> 18U}); break;
        default: break;
        }
    });
    for (auto& one : found.parameters) {
        one.offset += first_parameter;
    }
    std::ranges::sort(found.parameters, {}, &sass::Kernel::Parameter::offset);
    each_attribute(common_attributes_, [&](char name, std::string_view value) {
        if (name == registers && number_at<std::uint32_t>(value, 0) == function.symbol) {
            found.registers = number_at<std::uint32_t>(value, 4);
        }
    });
    return found;
}

} // namespace stallscope::ncu
