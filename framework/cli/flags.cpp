#include "cli/flags.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

#include <filesystem>

namespace stallscope::host {
namespace {

bool looks_like_flag(std::string_view word) { return word.size() > 1 && word.starts_with('-') && !parse_number(word); }

/// Whether a word is one more value of a flag that takes many, rather than an input or the next flag.
bool continues(const Flag& flag, const std::string& word) {
    std::error_code ignored;
    if (flag.numeric || looks_like_flag(word)) {
        return parse_number(word).has_value();
    }
    return flag.value_name == "PATH" || !std::filesystem::exists(word, ignored);
}

/// Finds the flag in `-j`, `--jobs=4` or `-j4`, with any value that is attached.
std::optional<Occurrence> match(const std::string& word, const std::vector<Flag>& flags) {
    const std::size_t equals = word.find('=');
    for (const Flag& flag : flags) {
        if (const std::string spelling = word.substr(0, equals); flag.is(spelling)) {
            Occurrence found{flag, spelling, {}};
            if (equals != std::string::npos) {
                found.values.push_back(word.substr(equals + 1));
            }
            return found;
        }
    }
    for (const Flag& flag : flags) {
        if (!flag.value_name.empty() && flag.is(word.substr(0, 2)) && parse_number(word.substr(2))) {
            return Occurrence{flag, word.substr(0, 2), {word.substr(2)}};
        }
    }
    return std::nullopt;
}

} // namespace

bool Flag::is(std::string_view spelling) const {
    return std::find(spellings.begin(), spellings.end(), spelling) != spellings.end();
}

std::string Flag::synopsis() const {
    return join(spellings, ", ") + (value_name.empty() ? "" : " ") + value_name + (many ? "..." : "");
}

Flag flag_of(const Param& param) {
    const std::map<std::string, std::string> value_names{
        {"bool", ""}, {"integer", "N"}, {"number", "X"}, {"path", "PATH"}, {"text", "TEXT"}};
    std::string help = param.help;
    if (!param.choices.empty()) {
        help += " (" + join(param.choices, ", ") + ")";
    }
    if (const Node fallback = param.declaration["default"]; fallback && param.type != "bool") {
        const std::string shown = join(fallback.strings(), " ");
        help += shown.empty() ? "" : " [default: " + shown + "]";
    }
    return {.spellings = param.flags,
            .value_name = value_names.at(param.type),
            .help = help,
            .many = param.many,
            .numeric = param.type == "integer" || param.type == "number",
            .common = false,
            .choices = param.choices};
}

std::vector<Flag> flags_of(const Pipeline& pipeline) {
    std::vector<Flag> flags;
    for (const Param& param : pipeline.params()) {
        if (!param.flags.empty()) {
            flags.push_back(flag_of(param));
        }
    }
    return flags;
}

std::vector<std::string> CommandLine::values(std::string_view spelling) const {
    std::vector<std::string> all;
    for (const Occurrence& occurrence : occurrences) {
        if (occurrence.flag.common && occurrence.flag.is(spelling)) {
            all.insert(all.end(), occurrence.values.begin(), occurrence.values.end());
        }
    }
    return all;
}

bool CommandLine::has(std::string_view spelling) const { return !values(spelling).empty(); }

void CommandLine::refuse_unknown(const std::vector<Flag>& flags) const {
    if (unknown.empty()) {
        return;
    }
    std::vector<std::string> known;
    for (const Flag& flag : flags) {
        known.insert(known.end(), flag.spellings.begin(), flag.spellings.end());
    }
    const std::string spelling = unknown.front().substr(0, unknown.front().find('='));
    const std::string hint = suggestion(spelling, known);
    throw InputError("unknown flag " + spelling + hint.substr(0, hint.find(" (available")) + " (see --help)");
}

CommandLine split_command_line(const std::vector<std::string>& words, const std::vector<Flag>& flags) {
    CommandLine line;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--") {
            line.positionals.insert(line.positionals.end(), word + 1, words.end());
            break;
        }
        std::optional<Occurrence> found = looks_like_flag(*word) ? match(*word, flags) : std::nullopt;
        if (!found) {
            (looks_like_flag(*word) ? line.unknown : line.positionals).push_back(*word);
            continue;
        }
        const Flag& flag = found->flag;
        if (found->values.empty()) {
            if (!flag.value_name.empty() && word + 1 == words.end()) {
                throw InputError(*word, "a value must follow: " + flag.synopsis());
            }
            found->values.push_back(flag.value_name.empty() ? "true" : *++word);
        }
        while (flag.many && word + 1 != words.end() && continues(flag, word[1])) {
            found->values.push_back(*++word);
        }
        line.occurrences.push_back(std::move(*found));
    }
    return line;
}

} // namespace stallscope::host
