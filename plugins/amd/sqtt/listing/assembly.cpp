// Listings in text: what llvm-objdump prints, and what a compiler writes with -S.
#include "../../frames.hpp"
#include "listing/listing.hpp"

#include <stallscope/numbers.hpp>

#include <map>

namespace stallscope::sqtt {
namespace {

constexpr auto npos = std::string_view::npos;

std::optional<std::int64_t> hexadecimal(std::string_view digits) {
    return digits.empty() ? std::nullopt : parse_integer("0x" + std::string(digits));
}

std::string_view without_comment(std::string_view line) {
    return trim(line.substr(0, std::min(line.find(';'), line.find("//"))));
}

/// Every mnemonic is lower case with an underscore, but for the exports.
bool is_instruction(std::string_view code) {
    const std::string_view mnemonic = code.substr(0, code.find_first_of(" \t"));
    return mnemonic == "exp" || mnemonic == "export" ||
           (contains(mnemonic, "_") && mnemonic.front() >= 'a' && mnemonic.front() <= 'z' &&
            mnemonic.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == npos);
}

/// In `s_endpgm // 000000001664: BF810000`.
std::optional<std::int64_t> disassembled_address(std::string_view line) {
    const std::size_t comment = line.find("//");
    if (comment == npos) {
        return std::nullopt;
    }
    const std::string_view note = trim(line.substr(comment + 2));
    const std::size_t colon = note.find(':');
    return colon != npos && colon >= 8 ? hexadecimal(note.substr(0, colon)) : std::nullopt;
}

class DisassemblyParser {
public:
    Listing parse(const std::vector<std::string_view>& lines) {
        for (const std::string_view line : lines) {
            if (const std::string_view code = without_comment(line);
                code.starts_with("s_") && contains(code, "branch")) {
                branch_targets_.insert(words(code).back());
            }
        }
        for (const std::string_view line : lines) {
            parse_line(trim(line));
        }
        drop_padding();
        return std::move(listing_);
    }

private:
    void parse_line(std::string_view line) {
        if (line.starts_with("; ")) {
            if (const amd::SourceLine source = amd::own_source(line.substr(2));
                source.line && !contains(source.file, ";")) {
                source_ = line.substr(2);
            }
        } else if (const auto address = disassembled_address(line)) {
            add_instruction(without_comment(line), *address);
        } else if (const std::size_t open = line.find('<'); open != npos && line.ends_with(">:")) {
            const std::string_view name = line.substr(open + 1, line.size() - open - 3);
            if (branch_targets_.contains(name) || name.starts_with("label_") || name.starts_with('.')) {
                listing_.lines.push_back({std::string(name) + ":"});
            } else {
                drop_padding();
                listing_.lines.push_back(heading(name));
                listing_.lines.back().entry = true;
                source_ = {};
            }
        }
    }

    void add_instruction(std::string_view code, std::int64_t address) {
        for (auto line = listing_.lines.rbegin(); line != listing_.lines.rend() && !line->address; ++line) {
            line->address = address;
        }
        listing_.lines.push_back({std::string(code), std::nullopt, address, std::string(source_)});
    }

    void drop_padding() {
        std::vector<Line>& lines = listing_.lines;
        while (!lines.empty() && (lines.back().text == "s_nop 0" || lines.back().text == "s_code_end")) {
            lines.pop_back();
        }
    }

    Listing listing_;
    std::set<std::string_view> branch_targets_;
    std::string_view source_;
};

class CompilerAssemblyParser {
public:
    Listing parse(const std::vector<std::string_view>& lines) {
        for (const std::string_view line : lines) {
            parse_line(without_comment(line));
        }
        mark_entries();
        return std::move(listing_);
    }

private:
    void parse_line(std::string_view code) {
        if (in_metadata_) {
            in_metadata_ = !code.starts_with(".end_amd");
            return;
        }
        if (const std::size_t colon = code.find(':'); colon != npos && colon < code.find_first_of(" \t")) {
            add_label(code.substr(0, colon));
            code = trim(code.substr(colon + 1));
        }
        if (code.starts_with('.')) {
            parse_directive(code);
        } else if (!code.empty() && is_instruction(code) && !contains(code, " = ")) {
            listing_.lines.push_back({replace_all(code, "\t", " "), std::nullopt, std::nullopt, source_});
            realigned_ = false;
        }
    }

    void add_label(std::string_view name) {
        const bool function = functions_.contains(name) || (listing_.lines.empty() && !name.starts_with('.'));
        Line line = function ? heading(name) : Line{};
        line.text = std::string(name) + ":";
        // Where the firmware preloads a kernel's arguments, waves start after the prologue that would load them.
        line.entry = !function && std::exchange(realigned_, false);
        realigned_ = realigned_ && !function;
        listing_.lines.push_back(std::move(line));
    }

    void parse_directive(std::string_view code) {
        const std::vector<std::string_view> parts = words(code);
        const std::string_view name = parts.front();
        const std::string_view operand = parts.size() > 1 ? parts[1].substr(0, parts[1].find(',')) : "";
        const std::vector<std::string_view> quoted = split(code, '"');
        if (name == ".type" && contains(code, "@function")) {
            functions_.insert(operand);
        } else if (name == ".amdhsa_kernel" || name == ".amdgpu_hsa_kernel") {
            kernels_.insert(operand);
        } else if (name == ".amdgpu_metadata" || name == ".amd_kernel_code_t") {
            in_metadata_ = true;
        } else if (name == ".p2align") {
            realigned_ = operand == "8";
        } else if (name == ".amdgcn_target" && contains(code, "--gfx")) {
            const std::string_view chip = code.substr(code.find("--gfx") + 2);
            listing_.chip = chip.substr(0, chip.find_first_of(":\""));
        } else if (name == ".file" && quoted.size() >= 3) {
            const bool in_folder = quoted.size() >= 5 && !quoted[1].empty() && !quoted[3].starts_with('/');
            files_[operand] = in_folder ? std::string(quoted[1]) + "/" + std::string(quoted[3])
                                        : std::string(quoted[quoted.size() >= 5 ? 3 : 1]);
        } else if (name == ".loc" && parts.size() > 2 && files_.contains(operand) && parts[2] != "0") {
            source_ = files_[operand] + ":" + std::string(parts[2]);
        }
    }

    void mark_entries() {
        bool in_kernel = false;
        for (Line& line : listing_.lines) {
            if (!line.symbol.empty()) {
                in_kernel = kernels_.empty() || kernels_.contains(line.symbol);
            }
            line.entry = in_kernel && (line.entry || !line.symbol.empty());
        }
    }

    Listing listing_;
    std::set<std::string_view> functions_;
    std::set<std::string_view> kernels_;
    std::map<std::string_view, std::string> files_;
    std::string source_;
    bool in_metadata_ = false;
    bool realigned_ = false; ///< the next instruction is at a multiple of 256 bytes
};

} // namespace

Listing parse_assembly(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const bool disassembled =
        std::any_of(lines.begin(), lines.end(), [](auto line) { return disassembled_address(line).has_value(); });
    return disassembled ? DisassemblyParser().parse(lines) : CompilerAssemblyParser().parse(lines);
}

} // namespace stallscope::sqtt
