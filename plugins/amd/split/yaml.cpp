#include "yaml.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>
#include <regex.h>

#include <bit>
#include <utility>

namespace stallscope::amd_split {
namespace {

constexpr std::size_t fold_column = 80;
/// A longer key goes on a line of its own, after "? ".
constexpr std::size_t longest_simple_key = 122;

/// Whether YAML 1.1 would read the text, written plain, as something other than a string.
bool reads_as_literal(const std::string& text) {
    struct Pattern {
        regex_t compiled{};
        explicit Pattern(const char* source) { regcomp(&compiled, source, REG_EXTENDED | REG_NOSUB); }
        Pattern(const Pattern&) = delete;
        Pattern& operator=(const Pattern&) = delete;
        ~Pattern() { regfree(&compiled); }
    };
    static const Pattern literals(
        "^(yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF|~|null|Null|NULL|<<|="
        "|[-+]?(0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(:[0-5]?[0-9])*)"
        "|([-+]?[0-9][0-9_]*\\.[0-9_]*|\\.[0-9][0-9_]*)([eE][-+][0-9]+)?"
        "|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\\.[0-9_]*|[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)"
        "|[0-9]{4}-[0-9]{2}-[0-9]{2}"
        "|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt]| +)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(\\.[0-9]*)?"
        "( *(Z|[-+][0-9]{1,2}(:[0-9]{2})?))?)$");
    return regexec(&literals.compiled, text.c_str(), 0, nullptr, 0) == 0;
}

bool is_printable(char32_t c) { return c >= ' ' && c <= '~'; }

bool needs_double_quotes(std::string_view text) {
    const auto special = [](unsigned char byte) { return byte != '\n' && !is_printable(byte); };
    return std::any_of(text.begin(), text.end(), special) || contains(text, " \n") || contains(text, "\n ");
}

bool needs_quotes(const std::string& text) {
    if (text.empty() || text.starts_with(' ') || text.ends_with(' ') || contains(text, "\n")) {
        return true;
    }
    const bool indicator = contains("#,[]{}&*!|>'\"%@`", text.substr(0, 1)) ||
                           (contains("-?", text.substr(0, 1)) && (text.size() == 1 || text[1] == ' '));
    return indicator || text.starts_with("---") || text.starts_with("...") || text.ends_with(':') ||
           contains(text, ": ") || contains(text, " #") || reads_as_literal(text);
}

/// A stray byte stands for itself, since that is how yaml-cpp delivers the escapes \_ and \N.
std::u32string code_points(std::string_view text) {
    std::u32string points;
    int awaited = 0;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (awaited > 0) {
            points.back() = (points.back() << 6U) | (byte & 0x3fU);
            --awaited;
        } else {
            awaited = std::countl_one(byte) - 1;
            points.push_back(awaited > 0 ? byte & (0x3fU >> awaited) : byte);
        }
    }
    return points;
}

/// Empty for a character that stands for itself between double quotes.
std::string escape_of(char32_t c) {
    using namespace std::string_view_literals;
    constexpr auto named = U"\0\a\b\t\n\v\f\r\x1b\"\\\x85\xa0\u2028\u2029"sv;
    constexpr auto letters = "0abtnvfre\"\\N_LP"sv;
    if (const std::size_t position = named.find(c); position != std::u32string_view::npos) {
        return {'\\', letters[position]};
    }
    const auto code = static_cast<std::uint32_t>(c);
    if (code <= 0xff) {
        return is_printable(c) ? "" : fmt::format("\\x{:02X}", code);
    }
    return code <= 0xffff ? fmt::format("\\u{:04X}", code) : fmt::format("\\U{:08X}", code);
}

/// Numbers as Python prints them: 0.50 is 0.5, and +3 is 3.
std::string literal_of(const Node& node) {
    if (!node.is_number()) {
        return node.json().text();
    }
    std::string written = node.string();
    if (written.find_first_not_of("+-.0123456789") != std::string::npos || !std::isfinite(node.number())) {
        return written;
    }
    if (!contains(written, ".")) {
        return written.substr(written.starts_with('+') ? 1 : 0);
    }
    std::string digits = fmt::format("{}", node.number());
    return contains(digits, ".") ? digits : digits.insert(std::min(digits.find('e'), digits.size()), ".0");
}

class Writer {
public:
    std::string finish(const Yaml& map) {
        write_value(map, 0, false);
        return out_.substr(1) + '\n';
    }

private:
    std::size_t column() const { return out_.size() - line_start_; }

    void start_line(std::size_t indent) {
        out_ += '\n';
        line_start_ = out_.size();
        out_.append(indent, ' ');
    }

    /// `indent` is that of a map's keys, a list's dashes or a scalar's further lines. After "- " the first of them
    /// is `on_this_line`.
    void write_value(const Yaml& value, std::size_t indent, bool on_this_line) {
        if (value.children.empty()) {
            out_.empty() ? start_line(0) : out_.push_back(' ');
            write_leaf(value, indent);
            return;
        }
        for (const Yaml& child : value.children) {
            std::exchange(on_this_line, false) ? out_.push_back(' ') : start_line(indent);
            if (value.kind == Yaml::Kind::list) {
                out_ += '-';
                write_value(child, indent + 2, true);
            } else {
                write_member(child, indent);
            }
        }
    }

    void write_member(const Yaml& member, std::size_t indent) {
        const std::string& key = member.key;
        if (key.empty() || code_points(key).size() > longest_simple_key || contains(key, "\n")) {
            out_ += "? ";
            write_text(key, indent + 2, true);
            start_line(indent);
            out_ += ':';
            write_value(member, indent + 2, true);
            return;
        }
        write_text(key, indent, false);
        out_ += ':';
        write_value(member, member.kind == Yaml::Kind::list ? indent : indent + 2, false);
    }

    void write_leaf(const Yaml& value, std::size_t indent) {
        switch (value.kind) {
        case Yaml::Kind::text: write_text(value.text, indent, true); break;
        case Yaml::Kind::literal: out_ += value.text; break;
        case Yaml::Kind::list: out_ += "[]"; break;
        case Yaml::Kind::map: out_ += "{}"; break;
        }
    }

    void write_text(const std::string& text, std::size_t indent, bool may_fold) {
        if (needs_double_quotes(text)) {
            out_ += '"';
            write_escaped(code_points(text), indent, may_fold);
            out_ += '"';
        } else if (needs_quotes(text)) {
            out_ += '\'';
            write_words(replace_all(text, "'", "''"), indent, may_fold);
            out_ += '\'';
        } else {
            write_words(text, indent, may_fold);
        }
    }

    void write_words(std::string_view text, std::size_t indent, bool may_fold) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            const bool last = at + 1 == text.size();
            const bool lone_space = text[at] == ' ' && at > 0 && !last && text[at - 1] != ' ' && text[at + 1] != ' ';
            if (lone_space && may_fold && column() > fold_column) {
                start_line(indent);
                continue;
            }
            out_ += text[at];
            // A reader folds one line break away, so a run of them gets one more.
            if (text[at] == '\n' && (last || text[at + 1] != '\n')) {
                start_line(indent);
            }
        }
    }

    void write_escaped(const std::u32string& text, std::size_t indent, bool may_fold) {
        bool follows_escape = false;
        for (std::size_t at = 0; at < text.size(); ++at) {
            const std::string escape = escape_of(text[at]);
            const bool escaped = !escape.empty();
            out_ += escape;
            const bool candidate =
                may_fold && at > 0 && at + 1 < text.size() && (escaped || follows_escape || text[at] == ' ');
            if (candidate && column() > fold_column + (escaped ? 1 : 0)) {
                out_ += '\\';
                start_line(indent);
                out_ += text[escaped ? at + 1 : at] == ' ' ? "\\" : "";
            }
            if (!escaped) {
                out_ += static_cast<char>(text[at]);
            }
            follows_escape = escaped;
        }
    }

    std::string out_;
    std::size_t line_start_ = 0;
};

} // namespace

Yaml Yaml::of(const Node& node) {
    if (!node.is_list() && !node.is_map()) {
        return node.is_string() ? of(node.text()) : Yaml{Kind::literal, literal_of(node)};
    }
    Yaml copy{node.is_list() ? Kind::list : Kind::map};
    for (const Node child : node) {
        copy.set(child.key(), of(child));
    }
    return copy;
}

Yaml Yaml::wrap(std::string_view key, Yaml value) {
    Yaml map;
    map.set(key, std::move(value));
    return map;
}

void Yaml::set(std::string_view name, Yaml value) {
    value.key = name;
    children.push_back(std::move(value));
}

const Yaml* Yaml::find(std::string_view name) const {
    const auto found = std::find_if(children.begin(), children.end(), [&](const Yaml& one) { return one.key == name; });
    return found == children.end() ? nullptr : &*found;
}

std::string write_yaml(const Yaml& map) { return Writer().finish(map); }

} // namespace stallscope::amd_split
