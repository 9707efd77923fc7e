// The few shapes that a text report is made of. Pages get users' text raw, and escape it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace stallscope::text {

struct Grid {
    struct Column {
        std::string title;
        bool numeric = false; ///< aligned right and never shortened
        bool code = false;    ///< white space matters
        bool is_bar = false;  ///< only a picture of the column before
        bool is_kernel = false;
    };
    std::vector<Column> columns;
    std::vector<std::vector<std::string>> rows;
};

struct Finding {
    std::string gain; ///< empty if there is no estimate
    std::string range;
    bool worthwhile = false;
    std::string cause;
    std::string place;
    std::string code; ///< the line of source, or the instruction
    std::string evidence;
    std::string advice;
    std::string explanation;
};

enum class Tone : std::uint8_t { neutral, good, bad };

struct TreeLine {
    std::vector<bool> more_follow; ///< for each level below the root down to this node: whether a sibling follows
    std::string value;
    std::string label;
    std::string detail;
    bool is_advice = false;
    bool may_cut_detail = false;
};

class Page {
public:
    Page() = default;
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    Page(Page&&) = delete;
    Page& operator=(Page&&) = delete;
    virtual ~Page() = default;

    /// What puts the whole report in doubt.
    virtual void alert(const std::vector<std::string>& lines) = 0;
    /// A sentence that sums up, such as a verdict.
    virtual void statement(std::string_view text, Tone tone) = 0;
    /// To be copied, and so never broken or shortened.
    virtual void command(std::string_view text) = 0;
    /// A kernel or an input, with a line of facts.
    virtual void subject(std::string_view name, const std::vector<std::string>& facts) = 0;
    virtual void heading(std::string_view title) = 0;
    /// Quieter than the rest.
    virtual void remark(std::string_view text) = 0;
    /// A last remark, set apart.
    virtual void closing(std::string_view text) = 0;
    virtual void bullet(std::string_view text) = 0;
    virtual void grid(const Grid& grid) = 0;
    virtual void findings(const std::vector<Finding>& findings) = 0;
    virtual void tree(const std::vector<TreeLine>& lines) = 0;

    virtual std::string text() const = 0;
};

std::unique_ptr<Page> terminal_page(std::size_t width, bool color);
std::unique_ptr<Page> markdown_page();

} // namespace stallscope::text
