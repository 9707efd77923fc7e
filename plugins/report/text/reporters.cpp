// transpose(const float *, float *, int)
// 1.42 ms · Acme A1
//
// Findings
// 1.42×  bank-conflicts  transpose.cu:95
#include "outline.hpp"

#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::text {
namespace {

class TextReporter : public Reporter {
public:
    static Spec spec() {
        return {
            .name = "text", .help = "The answer as plain text; the report that a terminal gets", .suffixes = {".txt"}};
    }

    void report(Context& context, const std::string& path) override {
        constexpr std::int64_t file_width = 120;
        const bool to_file = path != "-";
        const auto page =
            terminal_page(static_cast<std::size_t>(to_file ? file_width : context.setting("width").integer()),
                          !to_file && context.setting("color").flag());
        write_report(context, *page, to_file);
        Output(context, path).write(page->text());
    }
};

class MarkdownReporter : public Reporter {
public:
    static Spec spec() {
        return {.name = "markdown", .help = "The answer as Markdown, such as for a pull request", .suffixes = {".md"}};
    }

    void report(Context& context, const std::string& path) override {
        const auto page = markdown_page();
        write_report(context, *page, true);
        Output(context, path).write(page->text());
    }
};

} // namespace
} // namespace stallscope::text

STALLSCOPE_PLUGINS(stallscope::text::TextReporter, stallscope::text::MarkdownReporter)
