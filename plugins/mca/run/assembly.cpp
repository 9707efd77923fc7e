#include "assembly.hpp"

#include <stallscope/numbers.hpp>

#include <map>
#include <utility>

namespace stallscope::mca {
namespace {

constexpr std::size_t none = std::string_view::npos;

struct Marker {
    bool begins;
    std::string_view name;
    std::size_t comment; ///< where the comment starts in its line
};

std::optional<Marker> marker_of(std::string_view line) {
    const std::size_t at = line.find("LLVM-MCA-");
    const std::size_t sign = at == none || at == 0 ? none : line.find_last_not_of(" \t", at - 1);
    if (sign == none || !contains("#;/", line.substr(sign, 1))) {
        return std::nullopt;
    }
    const std::size_t comment = line[sign] == '/' && sign > 0 ? sign - 1 : sign;
    for (const std::string_view word : {"LLVM-MCA-BEGIN", "LLVM-MCA-END"}) {
        if (line.substr(at).starts_with(word)) {
            return Marker{word.ends_with("BEGIN"), trim(line.substr(at + word.size())), comment};
        }
    }
    return std::nullopt;
}

std::string_view first_word(std::string_view text) {
    const std::string_view before_space = text.substr(0, text.find(' '));
    return before_space.substr(0, before_space.find('\t'));
}

/// Empty if the line starts with none.
std::string_view label_of(std::string_view line) {
    const std::string_view word = first_word(trim(line));
    const std::size_t colon = word.find(':');
    return colon == none || word.find_first_of("#;/%") < colon ? std::string_view() : word.substr(0, colon);
}

/// `#` also starts an immediate on AArch64, but never one with a space after it.
std::string_view without_comment(std::string_view line) {
    line = trim(line);
    const std::size_t comment = std::min({line.find("//"), line.find("/*"), line.find("# "), line.find(';')});
    return line.starts_with('#') ? std::string_view() : trim(line.substr(0, comment));
}

/// llvm-mca adds and drops suffixes: `add` for `addq`, `v_add_f32_e32` for `v_add_f32`.
bool same_mnemonic(std::string_view printed, std::string_view written) {
    const std::string a = to_lower(first_word(trim(printed)));
    const std::string b = to_lower(first_word(written));
    return a.starts_with(b) || b.starts_with(a);
}

bool is_local(std::string_view label) {
    constexpr std::array<std::string_view, 5> prefixes{".", "LBB", "Ltmp", "Lloh", "Lfunc"}; // Mach-O's have no dot
    return is_digit(label.front()) ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return label.starts_with(prefix); });
}

struct Loop {
    std::size_t label;
    std::size_t branch;
    std::string function;
};

std::vector<Loop> innermost_loops(const Assembly& assembly) {
    std::vector<Loop> loops;
    TextMap<std::size_t> labels;
    std::string function = "loop";
    for (std::size_t at = 0; at < assembly.size(); ++at) {
        if (const std::string_view label = label_of(assembly[at].text); !label.empty()) {
            labels[std::string(label)] = at;
            function = is_local(label) ? function : label;
        }
        const std::string_view instruction = instruction_of(assembly[at].text);
        if (instruction.starts_with("ret")) {
            labels.clear(); // a jump back over a return joins a shared exit
        }
        std::string_view target = instruction.substr(instruction.find_last_of(" \t,") + 1);
        target.remove_suffix(target.ends_with('b') && is_digit(target.front()) ? 1 : 0);
        const auto found = labels.find(target);
        const bool calls = instruction.starts_with("call") || first_word(instruction) == "bl";
        if (found == labels.end() || calls) {
            continue;
        }
        if (loops.empty() || loops.back().branch < found->second) {
            loops.push_back({found->second, at, function});
        } else if (loops.back().label <= found->second) { // another path through the same loop, such as an `if`
            loops.back().branch = at;
        }
    }
    return loops;
}

} // namespace

Assembly split_assembly(std::string_view text, const std::string& path) {
    Assembly assembly;
    for (const std::string_view line : split(text, '\n')) {
        // Spaces after a marker would be part of the region's name, and keep its END from matching.
        const std::size_t length = marker_of(line) ? line.find_last_not_of(" \t") + 1 : line.size();
        assembly.push_back(
            {std::string(line.substr(0, length)), {path, static_cast<std::int64_t>(assembly.size() + 1)}});
    }
    return assembly;
}

std::string text_of(const Assembly& assembly) {
    std::string text;
    for (const AssemblyLine& line : assembly) {
        text.append(&line == &assembly.front() ? "" : "\n").append(line.text);
    }
    return text;
}

std::string_view instruction_of(std::string_view line) {
    line = without_comment(line);
    for (std::string_view label; !(label = label_of(line)).empty();) {
        line = trim(line.substr(label.size() + 1));
    }
    const bool assigns = trim(line.substr(first_word(line).size())).starts_with('=');
    return line.starts_with('.') || assigns ? std::string_view() : line;
}

void adopt_source_lines(Assembly& assembly, const std::string& source) {
    TextMap<std::string> files;
    Place place{source, 0};
    for (AssemblyLine& line : assembly) {
        const std::vector<std::string_view> parts = words(line.text);
        const std::string_view directive = parts.empty() || !label_of(line.text).empty() ? "" : parts[0];
        if (const auto quoted = split(line.text, '"');
            directive == ".file" && parts.size() >= 3 && quoted.size() >= 3) {
            const std::string_view name = quoted[quoted.size() - 2];
            files[std::string(parts[1])] = base_name(name) == base_name(source) ? source : name;
        } else if (directive == ".loc" && parts.size() >= 3) {
            const auto file = files.find(parts[1]);
            place = {file != files.end() ? file->second : source, parse_integer(parts[2]).value_or(0)};
        }
        line.place = place;
    }
}

void drop_metadata(Assembly& assembly, bool compiled) {
    bool in_metadata = false;
    for (AssemblyLine& line : assembly) {
        const std::string_view directive = label_of(line.text).empty() ? first_word(trim(line.text)) : "";
        if (directive == ".section" || directive == ".text" || directive.ends_with("amdgpu_metadata")) {
            in_metadata = directive == ".amdgpu_metadata" || contains(line.text, ".debug_");
        }
        const bool debug = directive == ".loc" || directive == ".file" || directive == ".end_amdgpu_metadata";
        const bool needless = directive.starts_with('.') && directive != ".intel_syntax" && directive != ".arch";
        if (in_metadata || debug || (compiled && needless)) {
            line.text.clear();
        }
    }
}

bool has_markers(const Assembly& assembly) {
    return std::any_of(assembly.begin(), assembly.end(),
                       [](const AssemblyLine& line) { return marker_of(line.text).has_value(); });
}

std::optional<Place> rewrite_slash_markers(Assembly& assembly) {
    std::optional<Place> first;
    for (AssemblyLine& line : std::exchange(assembly, {})) {
        const auto marker = marker_of(line.text);
        if (marker && line.text.substr(marker->comment).starts_with("//")) {
            if (const std::string code = line.text.substr(0, marker->comment); !trim(code).empty()) {
                assembly.push_back({code, line.place}); // `#` starts a comment only at the start of a line
            }
            line.text = "#" + line.text.substr(marker->comment + 2);
            first = first.value_or(line.place);
        }
        assembly.push_back(std::move(line));
    }
    return first;
}

std::optional<Place> stray_end_marker(const Assembly& assembly) {
    for (const AssemblyLine& line : assembly) {
        if (const auto marker = marker_of(line.text)) {
            return marker->begins ? std::nullopt : std::optional(line.place);
        }
    }
    return std::nullopt;
}

void mark_loops(Assembly& assembly) {
    Assembly marked;
    std::size_t next = 0;
    const auto copy_until = [&](std::size_t end) {
        for (; next < end; ++next) {
            marked.push_back(assembly[next]);
        }
    };
    for (const Loop& loop : innermost_loops(assembly)) {
        copy_until(loop.label);
        marked.push_back({"# LLVM-MCA-BEGIN " + loop.function, assembly[loop.label].place});
        copy_until(loop.branch + 1);
        marked.push_back({"# LLVM-MCA-END", assembly[loop.branch].place});
    }
    copy_until(assembly.size());
    assembly = std::move(marked);
}

std::vector<std::vector<const AssemblyLine*>> region_lines(const Assembly& assembly) {
    std::vector<std::vector<const AssemblyLine*>> regions;
    std::map<std::string_view, std::size_t> open;
    const auto begin = [&](std::string_view name) {
        open[name] = regions.size();
        regions.emplace_back();
    };
    if (!has_markers(assembly) || stray_end_marker(assembly)) {
        begin("");
    }
    for (const AssemblyLine& line : assembly) {
        if (!line.dropped && !instruction_of(line.text).empty()) {
            for (const auto& [name, position] : open) {
                regions[position].push_back(&line);
            }
        }
        if (const auto marker = marker_of(line.text); marker && marker->begins) {
            begin(marker->name);
        } else if (marker && open.erase(marker->name) == 0 && open.size() == 1) {
            open.clear();
        }
    }
    std::erase_if(regions, [](const auto& lines) { return lines.empty(); });
    return regions;
}

std::vector<Place> align(const std::vector<std::string_view>& printed, const std::vector<const AssemblyLine*>& lines) {
    constexpr std::size_t farthest = 3;
    std::vector<Place> places(printed.size());
    std::size_t next = 0;
    for (std::size_t at = 0; at < printed.size(); ++at) {
        for (std::size_t line = next; line < std::min(next + farthest, lines.size()); ++line) {
            if (printed.size() == lines.size() || same_mnemonic(printed[at], instruction_of(lines[line]->text))) {
                places[at] = lines[line]->place;
                next = line + 1;
                break;
            }
        }
    }
    return places;
}

} // namespace stallscope::mca
