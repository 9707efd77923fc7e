#include "kernel_name.hpp"

#include <stallscope/internal/kernel_names.hpp>

#include <array>

namespace stallscope::diff {
namespace {

template <class Take> void for_each_word(std::string_view text, bool splits_at_underscore, const Take& take) {
    const auto is_letter = [&](char c) {
        return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') || static_cast<unsigned char>(c) >= 0x80 ||
               (c == '_' && !splits_at_underscore);
    };
    for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
        if (at == text.size() || !is_letter(text[at])) {
            if (at > start) {
                take(text.substr(start, at - start));
            }
            start = at + 1;
        }
    }
}

bool is_setting(std::string_view word) {
    static constexpr std::array<std::string_view, 25> types{
        "bool",   "true",   "false",  "char",     "short",    "int",           "long",       "signed", "unsigned",
        "const",  "float",  "float2", "float4",   "double",   "double2",       "half",       "half2",  "Half",
        "half_t", "__half", "c10",    "BFloat16", "_Float16", "__nv_bfloat16", "bfloat16_t",
    };
    return is_digit(word.front()) || std::ranges::find(types, word) != types.end();
}

bool names_an_operation(const KernelName& name) {
    const std::string text = to_lower(name.bare + name.arguments);
    constexpr std::array<std::string_view, 10> marks{"elementwise", "functor",  "lambda", "for_each", "parallel",
                                                     "::kernel<",   "kernel2<", "op<",    "op>",      "op,"};
    return !name.arguments.empty() &&
           std::ranges::any_of(marks, [&](std::string_view mark) { return contains(text, mark); });
}

} // namespace

KernelName::KernelName(const std::string& name) {
    const NameParts parts(name);
    bare = parts.qualified;
    arguments = parts.arguments;
    for_each_word(bare, true, [&](std::string_view word) { words.emplace_back(word); });
    for_each_word(arguments, false,
                  [&](std::string_view word) { (is_setting(word) ? settings : words).emplace_back(word); });
    for_each_word(parts.parameters, false, [&](std::string_view word) { settings.emplace_back(word); });
    takes_operation = names_an_operation(*this);
}

} // namespace stallscope::diff
