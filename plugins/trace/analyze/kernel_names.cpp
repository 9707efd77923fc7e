// Tools demangle a kernel's name differently: "4096ul" or "(unsigned long)4096", "(anonymous namespace)" or
// "<unnamed>".
#include "analyses.hpp"

#include <stallscope/symbols.hpp>

namespace stallscope::trace {
namespace {

bool is_word_character(char c) { return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }

/// The function's own name, and its template arguments.
std::pair<std::string, std::string> name_and_arguments(std::string_view kernel) {
    const std::string text = replace_all(
        replace_all(demangled(kernel).value_or(std::string(kernel)), "(anonymous namespace)", ""), "<unnamed>", "");
    std::string name;
    std::string arguments;
    int depth = 0;
    bool has_ended = false;
    for (const char c : std::string_view(text).substr(0, text.find(" [clone"))) {
        depth += c == '<' ? 1 : 0;
        if (depth > 0) {
            arguments += c;
        } else if (c == '(' && !name.empty()) {
            break;
        } else if (c == ' ' || c == ':' || c == '*' || c == '&') {
            has_ended = true;
        } else {
            if (std::exchange(has_ended, false)) { // that was a return type or a namespace
                name.clear();
                arguments.clear();
            }
            name += c;
        }
        depth -= c == '>' && depth > 0 ? 1 : 0;
    }
    return {name.ends_with(".kd") ? name.substr(0, name.size() - 3) : name, arguments};
}

} // namespace

std::string bare_name(std::string_view kernel) { return name_and_arguments(kernel).first; }

std::string instance_name(std::string_view kernel) {
    auto [name, arguments] = name_and_arguments(kernel);
    std::string_view rest = arguments;
    while (!rest.empty()) {
        const std::string_view word(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_word_character));
        const std::size_t close = rest.front() == '(' ? rest.find_first_of("()", 1) : std::string_view::npos;
        const bool is_cast =
            close < rest.size() - 1 && rest[close] == ')' && (is_digit(rest[close + 1]) || rest[close + 1] == '-');
        rest.remove_prefix(is_cast ? close + 1 : std::max<std::size_t>(word.size(), 1));
        if (word == "true" || word == "false") {
            name += word == "true" ? " 1" : " 0";
        } else if (!word.empty() && !rest.starts_with("::") && word != "const") {
            name.append(" ").append(is_digit(word.front()) ? word.substr(0, word.find_first_not_of("0123456789"))
                                                           : word);
        }
    }
    return name;
}

} // namespace stallscope::trace
