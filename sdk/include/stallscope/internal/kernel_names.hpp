// When two names mean the same kernel, from the strictest reading to the loosest.
//
// Within one result a kernel is its name in `launches`. Between tools and builds that name varies: it is mangled or
// not, has "4096ul" or "(unsigned long)4096", "(anonymous namespace)" or "<unnamed>". Whatever pairs kernels compares
// these readings in turn.
#pragma once

#include <stallscope/symbols.hpp>
#include <stallscope/text.hpp>

#include <utility>

namespace stallscope {
namespace detail {

inline bool is_word_character(char c) { return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }

} // namespace detail

/// `void blas::saxpy<float>(int, float*)`, or its mangled symbol, taken apart.
struct NameParts {
    explicit NameParts(std::string_view name) {
        const std::string plain = replace_all(
            replace_all(demangled(name).value_or(std::string(name)), "(anonymous namespace)::", ""), "<unnamed>::", "");
        std::string clone;
        std::string* part = &qualified;
        std::size_t depth = 0;
        char before = 0;
        for (const char c : std::string_view(plain).substr(plain.starts_with("void ") ? 5 : 0)) {
            if (depth == 0 && c == ' ' && (qualified.ends_with("::type") || qualified.ends_with("enable_if_t"))) {
                qualified.clear(); // that was the return type
                arguments.clear();
            }
            if (depth == 0) {
                part = c == '<' ? &arguments : &qualified;
                part = c == '(' ? &parameters : part;
                part = c == '[' ? &clone : part;
            }
            *part += c;
            depth += c == '<' || c == '(' || c == '[' ? 1 : 0;
            depth -= depth > 0 && ((c == '>' && before != '-') || c == ')' || c == ']') ? 1 : 0;
            before = c;
        }
        qualified = std::string(trim(qualified));
        qualified.resize(qualified.size() - (qualified.ends_with(".kd") ? 3 : 0));
    }

    /// `saxpy`
    std::string_view bare() const { return std::string_view(qualified).substr(qualified.find_last_of(" :*&") + 1); }

    std::string qualified;  ///< `blas::saxpy`
    std::string arguments;  ///< `<float>`
    std::string parameters; ///< `(int, float*)`
};

/// Tells overloads apart.
inline std::string whole_name(const std::string& name) { return replace_all(demangled(name).value_or(name), " ", ""); }

/// The function's name and the words of its template arguments: equal for one instance, whichever tool printed it.
inline std::string instance_name(std::string_view kernel) {
    const NameParts parts(kernel);
    std::string name(parts.bare());
    std::string_view rest = parts.arguments;
    while (!rest.empty()) {
        const std::string_view word(rest.begin(),
                                    std::find_if_not(rest.begin(), rest.end(), detail::is_word_character));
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

/// Equal for all of a template's instances.
inline std::string bare_name(std::string_view name) { return std::string(NameParts(name).bare()); }

} // namespace stallscope
