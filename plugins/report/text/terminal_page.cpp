#include "page.hpp"
#include "shared/names.hpp"

#include <stallscope/display.hpp>

namespace stallscope::text {
namespace {

enum class Style : std::uint8_t { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

constexpr std::size_t gap = 2;

std::string spaces(std::size_t count) {
    std::string text;
    return text.append(count, ' ');
}

std::string padded(const std::string& text, std::size_t width, bool to_right) {
    const std::string fill = spaces(width - std::min(width, character_count(text)));
    return to_right ? fill + text : text + fill;
}

class TerminalPage : public Page {
public:
    TerminalPage(std::size_t width, bool color) : width_(width), color_(color) {}

    void alert(const std::vector<std::string>& lines) override {
        for (const std::string& line : lines) {
            wrap("", "  ", line, Style::yellow);
        }
    }

    void statement(std::string_view text, Tone tone) override {
        const Style toned = tone == Tone::good ? Style::green : Style::red;
        if (text_.size() != end_of_lead_in_) {
            blank_line();
        }
        wrap("", "", text, tone == Tone::neutral ? Style::bold : toned);
        end_of_lead_in_ = text_.size();
    }

    void command(std::string_view text) override { text_ += styled(printable(text), Style::cyan) + "\n"; }

    void subject(std::string_view name, const std::vector<std::string>& facts) override {
        blank_line();
        text_ += styled(shortened(printable(name), width_), Style::bold) + "\n";
        remark(join(facts, " · "));
    }

    void heading(std::string_view title) override {
        blank_line();
        wrap("", "", title, Style::bold);
        end_of_lead_in_ = text_.size();
    }

    void remark(std::string_view text) override { wrap("", "", text, Style::faint); }
    void closing(std::string_view text) override {
        blank_line();
        remark(text);
    }
    void bullet(std::string_view text) override { wrap("- ", "  ", text, Style::plain); }

    void grid(const Grid& grid) override {
        std::vector<std::vector<std::string>> lines(1);
        for (const Grid::Column& column : grid.columns) {
            lines.front().push_back(column.title);
        }
        lines.insert(lines.end(), grid.rows.begin(), grid.rows.end());
        std::vector<std::size_t> widths(grid.columns.size());
        for (auto& line : lines) {
            for (std::size_t at = 0; at < widths.size(); ++at) {
                line[at] = printable(line[at]);
                widths[at] = std::max(widths[at], character_count(line[at]));
            }
        }
        shrink(widths, grid);
        for (std::size_t at = 0; at < widths.size(); ++at) {
            if (!grid.columns[at].numeric && !grid.columns[at].code) {
                keep_apart(lines, at, widths[at]);
            }
        }
        for (const std::vector<std::size_t>& shown : parts_of(grid, widths)) {
            print_columns(grid, lines, widths, shown);
        }
    }

    void findings(const std::vector<Finding>& findings) override {
        std::size_t gain_width = 1;
        for (const Finding& finding : findings) {
            gain_width = std::max(gain_width, character_count(finding.gain));
        }
        const std::string indent = spaces(gain_width + gap);
        for (const Finding& finding : findings) {
            const std::string cause = shortened(printable(finding.cause), room_after(indent.size()));
            const std::string place =
                shortened(printable(finding.place), room_after(indent.size() + cause.size() + gap));
            text_ += styled(padded(finding.gain.empty() ? "?" : finding.gain, gain_width, true),
                            finding.worthwhile ? Style::green : Style::faint) +
                     spaces(gap) + styled(cause, Style::bold) + (place.empty() ? "" : spaces(gap)) +
                     styled(place, Style::cyan);
            const std::string range = finding.range.empty() ? "" : "likely " + finding.range;
            const bool is_beside =
                !range.empty() && indent.size() + character_count(cause + place + range) + (2 * gap) <= width_;
            text_ += (is_beside ? spaces(gap) + styled(range, Style::faint) : "") + "\n";
            wrap(indent, indent, is_beside ? "" : range, Style::faint);
            wrap(indent + "│ ", indent, shortened(printable(finding.code), room_after(indent.size() + gap)),
                 Style::cyan);
            wrap(indent, indent, finding.evidence, Style::plain);
            wrap(indent + "→ ", indent + "  ", finding.advice, Style::plain);
            for (const std::string_view line : split(finding.explanation, '\n')) {
                wrap(indent, indent + "  ", line, Style::faint);
            }
        }
    }

    void tree(const std::vector<TreeLine>& lines) override {
        for (const TreeLine& line : lines) {
            std::string branch;
            std::string trunk;
            const std::size_t levels = std::min(line.more_follow.size(), width_ / 6);
            for (std::size_t level = 0; level < levels; ++level) {
                branch = trunk + (line.more_follow[level] ? "├─ " : "└─ ");
                trunk += line.more_follow[level] ? "│  " : "   ";
            }
            if (line.is_advice) {
                wrap(branch + "→ ", trunk + "  ", line.label + " " + line.detail, Style::faint);
            } else {
                print_node(branch, trunk, line);
            }
        }
    }

    std::string text() const override { return text_; }

private:
    std::size_t room_after(std::size_t used) const { return width_ - std::min(used, width_ - 1); }

    std::string styled(const std::string& text, Style style) const {
        if (!color_ || style == Style::plain || text.empty()) {
            return text;
        }
        return "\x1b[" + std::to_string(static_cast<int>(style)) + "m" + text + "\x1b[0m";
    }

    void blank_line() { text_ += text_.empty() ? "" : "\n"; }

    void wrap(const std::string& first, const std::string& rest, std::string_view text, Style style) {
        const std::string* prefix = &first;
        for (const std::string& line : wrapped(printable(text), room_after(character_count(rest)))) {
            text_ += *prefix + styled(line, style) + "\n";
            prefix = &rest;
        }
    }

    void print_node(const std::string& branch, const std::string& trunk, const TreeLine& line) {
        const std::string value = shortened(printable(line.value), width_ / 3) + (line.value.empty() ? "" : " ");
        std::size_t used = character_count(branch + value);
        const std::string label = shortened(printable(line.label), room_after(used));
        used += character_count(label) + gap;
        constexpr std::size_t least_room = 24;
        const bool cut = line.may_cut_detail && used + least_room <= width_;
        const std::string detail = shortened(printable(line.detail), cut ? width_ - used : SIZE_MAX);
        const bool beside = !detail.empty() && used + character_count(detail) <= width_;
        text_ += branch + styled(value, Style::bold) + label +
                 (beside ? spaces(gap) + styled(detail, Style::faint) : "") + "\n";
        if (!beside) {
            wrap(trunk + "  ", trunk + "  ", line.detail, Style::faint);
        }
    }

    /// Shortens a column's names so that they still differ.
    static void keep_apart(std::vector<std::vector<std::string>>& lines, std::size_t column, std::size_t width) {
        std::vector<std::string> names;
        names.reserve(lines.size());
        for (const auto& line : lines) {
            names.push_back(line[column]);
        }
        const TextMap<std::string> short_ones = report::short_names(std::move(names), width);
        for (auto& line : lines) {
            line[column] = std::string(report::short_name(short_ones, line[column]));
        }
    }

    /// Takes from the widest text columns until the grid fits, as far as they stay readable.
    void shrink(std::vector<std::size_t>& widths, const Grid& grid) const {
        constexpr std::size_t narrowest = 18;
        const auto total = [&](std::size_t cap) {
            std::size_t sum = 0;
            for (std::size_t at = 0; at < widths.size(); ++at) {
                sum += gap + (grid.columns[at].numeric ? widths[at] : std::min(widths[at], cap));
            }
            return sum;
        };
        const std::size_t widest_in_parts = (width_ - gap) / 2;
        std::size_t cap = width_;
        while (cap > narrowest && total(cap) > width_ + gap) {
            --cap;
        }
        const bool fits = total(cap) <= width_ + gap;
        for (std::size_t at = 0; at < widths.size(); ++at) {
            if (!fits || !grid.columns[at].numeric) {
                widths[at] = std::min(widths[at], fits ? cap : widest_in_parts);
            }
        }
    }

    /// Columns that do not fit go on below, beside those that name the row. A bar that does not fit is left out.
    std::vector<std::vector<std::size_t>> parts_of(const Grid& grid, const std::vector<std::size_t>& widths) const {
        if (widths.empty()) {
            return {};
        }
        const bool has_line = widths.size() > 1 && grid.columns[1].title == "line";
        const auto naming = has_line ? std::vector<std::size_t>{0, 1} : std::vector<std::size_t>{0};
        const std::size_t naming_width = widths[0] + (has_line ? gap + widths[1] : 0);
        std::vector parts(1, naming);
        for (std::size_t used = naming_width, next = naming.size(); next < widths.size(); ++next) {
            if (used + gap + widths[next] > width_ && parts.back().size() > naming.size()) {
                if (grid.columns[next].is_bar) {
                    continue;
                }
                parts.push_back(naming);
                used = naming_width;
            }
            used += gap + widths[next];
            parts.back().push_back(next);
        }
        return parts;
    }

    void print_columns(const Grid& grid, const std::vector<std::vector<std::string>>& lines,
                       const std::vector<std::size_t>& widths, const std::vector<std::size_t>& shown) {
        for (const auto& line : lines) {
            std::string out;
            for (const std::size_t at : shown) {
                out += padded(shortened(line[at], widths[at]), widths[at], grid.columns[at].numeric) + spaces(gap);
            }
            out.erase(out.find_last_not_of(' ') + 1);
            if (const bool is_header = &line == &lines.front(); !is_header || !out.empty()) {
                text_ += styled(out, is_header ? Style::faint : Style::plain) + "\n";
            }
        }
    }

    std::size_t width_;
    bool color_;
    std::string text_;
    std::size_t end_of_lead_in_ = 0; ///< of the last heading or statement
};

} // namespace

std::unique_ptr<Page> terminal_page(std::size_t width, bool color) {
    return std::make_unique<TerminalPage>(width, color);
}

} // namespace stallscope::text
