#include "command.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/process.hpp>

#include <filesystem>
#include <fnmatch.h>
#include <fstream>
#include <set>
#include <sys/utsname.h>

namespace stallscope::mca {
namespace {

bool is_option(std::string_view argument, std::string_view name) {
    const std::size_t dashes = argument.find_first_not_of('-');
    return (dashes == 1 || dashes == 2) && split(argument.substr(dashes), '=').front() == name;
}

bool matches(const Arguments& patterns, const std::string& word) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const std::string& pattern) { return fnmatch(pattern.c_str(), word.c_str(), 0) == 0; });
}

/// The words of the first instructions.
Arguments sample_words(const Assembly& assembly) {
    constexpr std::size_t enough = 120;
    Arguments found;
    for (auto line = assembly.begin(); line != assembly.end() && found.size() < enough; ++line) {
        std::string text = to_lower(instruction_of(line->text));
        std::replace_if(text.begin(), text.end(), [](char c) { return contains(",()[]{}+*", {&c, 1}); }, ' ');
        for (const std::string_view word : words(text)) {
            found.emplace_back(word);
        }
    }
    return found;
}

std::string find_versioned(const std::string& name) {
    constexpr int oldest = 13; // the first whose llvm-mca writes this JSON
    constexpr int newest = 60;
    std::string path = find_program(name);
    for (int version = newest; path.empty() && version >= oldest; --version) {
        path = find_program(name + "-" + std::to_string(version));
    }
    return path;
}

} // namespace

Arguments split_arguments(std::string_view text) {
    Arguments arguments;
    bool in_word = false;
    char quote = 0;
    for (const char c : text) {
        if (quote == 0 && is_space(c)) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            arguments.emplace_back();
        }
        if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            arguments.back() += c;
        }
    }
    if (quote != 0) {
        throw InputError("a quote is not closed in: " + std::string(text));
    }
    return arguments;
}

std::string command_text(const Arguments& arguments) {
    Arguments shown;
    for (const std::string& argument : arguments) {
        const bool plain =
            !argument.empty() && argument.find_first_of(" \t\n\"'\\$`&|;<>()*?[]{}#~!") == std::string::npos;
        shown.push_back(plain ? argument : "'" + replace_all(argument, "'", R"('\'')") + "'");
    }
    return join(shown, " ");
}

bool has_option(const Arguments& arguments, std::string_view name) {
    return std::any_of(arguments.begin(), arguments.end(),
                       [&](const std::string& argument) { return is_option(argument, name); });
}

std::string take_option(Arguments& arguments, std::string_view name) {
    std::string value;
    Arguments others;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (!is_option(arguments[at], name)) {
            others.push_back(arguments[at]);
        } else if (const std::size_t sign = arguments[at].find('='); sign != std::string::npos) {
            value = arguments[at].substr(sign + 1);
        } else if (++at < arguments.size()) {
            value = arguments[at];
        }
    }
    arguments = std::move(others);
    return value;
}

bool take_flag(Arguments& arguments, std::string_view name) {
    return std::erase_if(arguments, [&](const std::string& argument) { return is_option(argument, name); }) != 0;
}

std::string as_argument(const std::string& path) {
    return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

bool file_holds(const std::string& path, std::string_view text) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored) || path.starts_with("/dev/")) {
        return false;
    }
    std::string bytes(text.size() + 1, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return std::string_view(bytes.data(), static_cast<std::size_t>(file.gcount())) == text;
}

std::string program_of(const std::string& chosen, const std::string& usual, std::string_view flag) {
    const std::string path = !chosen.empty() ? find_program(chosen) : find_versioned(usual);
    if (path.empty()) {
        throw InputError(!chosen.empty() ? std::string(flag) + ": there is no program \"" + chosen + "\""
                                         : usual + " is not on PATH; install it, or name it with " + std::string(flag));
    }
    return path;
}

std::vector<Complaint> complaints_in(std::string_view errors) {
    std::vector<Complaint> complaints;
    std::set<std::string_view> seen;
    for (const std::string_view text : split(errors, '\n')) {
        const std::size_t error = text.find("error: ");
        const std::size_t at = std::min(error, text.find("warning: "));
        if (at != std::string_view::npos && seen.insert(text).second) {
            const std::vector<std::string_view> place = split(text.substr(0, at), ':'); // FILE:LINE:COLUMN:
            const auto line = place.size() >= 4 ? parse_integer(place[place.size() - 3]) : std::nullopt;
            complaints.push_back({static_cast<std::size_t>(line.value_or(0)),
                                  std::string(text.substr(text.find(' ', at) + 1)), at == error});
        } else if (at == std::string_view::npos && text.starts_with("note: ") && !complaints.empty()) {
            complaints.back().message += " " + join(words(text.substr(text.find(' '))), " ");
        }
    }
    return complaints;
}

Node target_of_cpu(const Node& targets, const std::string& cpu) {
    for (const Node target : targets) {
        if (matches(target["cpus"].strings(), cpu)) {
            return target;
        }
    }
    return {};
}

Node target_of_triple(const Node& targets, std::string_view triple) {
    const std::string arch = replace_all(replace_all(triple, "arm64", "aarch64"), "x86-64", "x86_64");
    for (const Node target : targets) {
        if (split(target["triple"].text(), '-').front() == split(arch, '-').front()) {
            return target;
        }
    }
    return {};
}

Node target_of_code(const Node& targets, const Assembly& assembly) {
    const Arguments sample = sample_words(assembly);
    Node best;
    std::ptrdiff_t most = 0;
    for (const Node target : targets) {
        const Arguments patterns = target["tokens"].strings();
        const auto count = std::count_if(sample.begin(), sample.end(),
                                         [&](const std::string& word) { return matches(patterns, word); });
        if (count > most) {
            most = count;
            best = target;
        }
    }
    return best;
}

bool is_native(const Node& target) {
    utsname system{};
    return uname(&system) == 0 && target["machine"].text() == system.machine;
}

} // namespace stallscope::mca
