#include "page.hpp"
#include "shared/names.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <cctype>
#include <utility>

namespace stallscope::text {
namespace {

constexpr std::size_t longest_name = 200;
constexpr std::size_t longest_kernel = 72; ///< in a table, beside figures that must stay in sight

/// Text that no renderer takes for markup, a link or a mention.
std::string escaped(std::string_view raw) {
    const std::string text = printable(raw);
    const auto in_word = [&](std::size_t at) {
        const auto is_letter = [&](std::size_t other) {
            return other < text.size() && std::isalnum(static_cast<unsigned char>(text[other])) != 0;
        };
        return is_letter(text.find_last_not_of('_', at)) && is_letter(text.find_first_not_of('_', at));
    };
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        switch (const char c = text[at]) {
        case '<': out += "&lt;"; break;
        case '>': out += "&gt;"; break;
        case '&': out += "&amp;"; break;
        case '@': out += "@&#8203;"; break;
        case '_': out += in_word(at) ? "_" : "\\_"; break;
        default: out.append(contains("\\`*[]|~$#", {&c, 1}) ? "\\" : "") += c;
        }
    }
    return out;
}

class MarkdownPage : public Page {
public:
    void alert(const std::vector<std::string>& lines) override {
        std::string quote = lines.empty() ? "" : "> [!WARNING]";
        for (const std::string& line : lines) {
            quote += (&line == lines.data() ? "\n> " : "\n>\n> ") + escaped(line);
        }
        block(quote);
    }
    void statement(std::string_view text, Tone /*tone*/) override { block("**" + escaped(trim(text)) + "**"); }
    void command(std::string_view text) override { block("    " + printable(text)); }
    void subject(std::string_view name, const std::vector<std::string>& facts) override {
        block("## " + escaped(shortened(name, longest_name)));
        block(escaped(join(facts, " · ")));
    }
    void heading(std::string_view title) override { block("### " + escaped(title)); }
    void remark(std::string_view text) override { block(escaped(text)); }
    void closing(std::string_view text) override { block("<sub>" + escaped(text) + "</sub>"); }
    void bullet(std::string_view text) override {
        text_ += (std::exchange(in_list_, true) ? "- " : "\n- ") + escaped(text) + "\n";
    }

    void grid(const Grid& grid) override {
        std::vector<std::string> texts;
        for (const auto& row : grid.rows) {
            for (std::size_t at = 0; at < row.size(); ++at) {
                texts.push_back(grid.columns[at].is_kernel ? row[at] : "");
            }
        }
        const TextMap<std::string> short_ones = report::short_names(std::move(texts), longest_kernel);
        std::string table = "|";
        std::string rule = "\n|";
        for (const Grid::Column& column : grid.columns) {
            table += " " + escaped(column.title) + " |";
            rule += column.numeric ? "--:|" : "---|";
        }
        table += rule;
        for (const auto& row : grid.rows) {
            table += "\n|";
            for (std::size_t at = 0; at < row.size(); ++at) {
                const std::string_view text =
                    grid.columns[at].is_kernel ? report::short_name(short_ones, row[at]) : row[at];
                const std::string cell = escaped(shortened(trim(text), 2 * longest_name));
                table += grid.columns[at].code && !cell.empty() ? " <code>" + cell + "</code> |" : " " + cell + " |";
            }
        }
        block(table);
    }

    void findings(const std::vector<Finding>& findings) override {
        std::vector<std::string> items;
        for (const Finding& finding : findings) {
            std::string item = "1. **" + escaped(finding.cause) + "**";
            item += finding.gain.empty() ? "" : ": " + finding.gain;
            item += finding.range.empty() ? "" : " (likely " + finding.range + ")";
            item += finding.place.empty() ? "" : " at " + escaped(finding.place);
            item += finding.code.empty() ? ""
                                         : "\n   - <code>" + escaped(shortened(finding.code, longest_name)) + "</code>";
            const std::string details = finding.evidence + "\n" + finding.advice + "\n" + finding.explanation;
            for (const std::string_view line : split(details, '\n')) {
                item += trim(line).empty() ? "" : "\n   - " + escaped(trim(line));
            }
            items.push_back(std::move(item));
        }
        block(join(items, "\n"));
    }

    void tree(const std::vector<TreeLine>& lines) override {
        std::vector<std::string> items;
        items.reserve(lines.size());
        for (const TreeLine& line : lines) {
            const std::string value = line.value.empty() ? "" : "**" + escaped(line.value) + "** ";
            items.push_back(fmt::format("{:{}}- {}{}{}", "", 2 * line.more_follow.size(), line.is_advice ? "→ " : value,
                                        escaped(line.label),
                                        line.detail.empty() ? "" : " (" + escaped(line.detail) + ")"));
        }
        block(join(items, "\n"));
    }

    std::string text() const override { return text_; }

private:
    void block(const std::string& text) {
        if (!text.empty()) {
            text_ += (text_.empty() ? "" : "\n") + text + "\n";
            in_list_ = false;
        }
    }

    std::string text_;
    bool in_list_ = false;
};

} // namespace

std::unique_ptr<Page> markdown_page() { return std::make_unique<MarkdownPage>(); }

} // namespace stallscope::text
