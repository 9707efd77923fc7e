#include "ptx.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>

namespace stallscope::gpgpusim {
namespace {

/// From `FILE LINE COLUMN ...`.
Location location_at(std::string_view text) {
    const std::vector<std::string_view> parts = words(text);
    if (parts.size() < 2) {
        return {};
    }
    return {parse_integer(parts[0]).value_or(0), parse_integer(parts[1]).value_or(0)};
}

std::string_view after(std::string_view text, std::string_view word) {
    const std::size_t at = text.find(word);
    return at == std::string_view::npos ? std::string_view() : trim(text.substr(at + word.size()));
}

/// From `name(` or `(return parameter) name(`.
std::string function_name(std::string_view text) {
    if (text.starts_with('(')) {
        text = after(text, ")");
    }
    return std::string(text.substr(0, text.find_first_of("( \t")));
}

class PtxParser {
public:
    void take(std::string_view whole_line, std::int64_t number) {
        const std::string_view line = trim(whole_line.substr(0, whole_line.find("//")));
        const std::string_view first = line.substr(0, line.find_first_of(" \t"));
        if (first == ".file") {
            const std::string_view path = after(whole_line, "\"");
            ptx_.files[location_at(line.substr(first.size())).file] = path.substr(0, path.find('"'));
        } else if (first == ".loc") {
            current_.location = location_at(line.substr(first.size()));
            current_.inlined_at = location_at(after(line, "inlined_at"));
        } else if (first == ".section") {
            in_function_ = false;
        } else if (line.starts_with('.')) {
            begin_function(line);
        } else if (in_function_ && !line.empty() && line != "{" && line != "}" && line != ")") {
            current_.text = line;
            ptx_.code.emplace_hint(ptx_.code.end(), number, current_);
        }
    }

    Ptx finish(const std::string& path) {
        ptx_.path = path;
        return std::move(ptx_);
    }

private:
    void begin_function(std::string_view line) {
        for (const std::string_view word : words(line)) {
            if (word == ".entry" || word == ".func") {
                current_ = {{}, ptx_.functions.size(), {}, {}};
                ptx_.functions.push_back({function_name(after(line, word)), word == ".entry"});
                in_function_ = true;
            }
        }
    }

    Ptx ptx_;
    PtxLine current_;
    bool in_function_ = false;
};

} // namespace

Location Ptx::location_of(std::int64_t ptx_line) const {
    const auto found = code.find(ptx_line);
    return found != code.end() && file_of(found->second.location) ? found->second.location : Location{};
}

std::optional<std::string_view> Ptx::file_of(Location location) const {
    const auto found = files.find(location.file);
    return location.line > 0 && found != files.end() ? std::optional<std::string_view>(found->second) : std::nullopt;
}

Ptx read_ptx(Context& context, const std::string& path) {
    LineReader lines(context, path);
    PtxParser parser;
    for (std::string_view line; lines.next(line);) {
        parser.take(line, static_cast<std::int64_t>(lines.line()));
    }
    return parser.finish(path);
}

} // namespace stallscope::gpgpusim
