// What `ncu` prints without --csv:
//
//     saxpy(int, float *) (4096, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.6
//       Section: GPU Speed Of Light Throughput
//       -------------- ----------- ------------
//       Duration                us        89.73
#include "pasted.hpp"
#include "readings.hpp"

#include <stallscope/trust.hpp>

#include <set>

namespace stallscope::ncu {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view nvtx_heading = "== NVTX State ==";

/// Where a heading's list of facts begins. Releases before 2023 write "Block Size 256, … 2 invocations" in summaries.
std::size_t facts_start(std::string_view line) {
    std::size_t start = none;
    for (const std::string_view fact : {", Context ", ", Block Size ", ", Device ", ", Invocations "}) {
        const std::size_t at = line.find(fact);
        if (at != none && at + fact.size() < line.size() && is_digit(line[at + fact.size()])) {
            start = std::min(start, at);
        }
    }
    return start;
}

/// The text after `name` up to the next comma.
std::string_view fact(std::string_view facts, std::string_view name) {
    const std::size_t at = facts.find(name);
    const std::string_view rest = at == none ? "" : facts.substr(at + name.size());
    return rest.substr(0, rest.find(','));
}

std::optional<std::int64_t> first_integer(std::string_view text) {
    const auto integers = integers_in(text);
    return integers.empty() ? std::nullopt : std::optional(integers.front());
}

Launch read_heading(std::string_view line) {
    const std::string_view facts = line.substr(facts_start(line));
    std::string_view name = trim(line.substr(0, facts_start(line)));
    Launch launch;
    const std::size_t cross = name.rfind(")x(");
    if (const std::size_t open = name.rfind(" (", cross); cross != none && open != none) {
        launch.grid = integers_in(name.substr(open, cross - open));
        launch.block = integers_in(name.substr(cross));
        name = name.substr(0, open);
    } else if (const std::size_t comma = name.rfind(", ");
               comma != none && integers_in(name.substr(comma)).size() == 5) {
        name = name.substr(0, comma); // before 2023: "2021-Jan-01 12:00:00"
    }
    launch.kernel = name;
    launch.capability = integers_in(fact(facts, ", CC "));
    launch.gpu = first_integer(fact(facts, ", Device "));
    launch.stream = first_integer(fact(facts, ", Stream "));
    launch.invocations =
        first_integer(contains(facts, " invocation") ? facts.substr(facts.rfind(',')) : fact(facts, ", Invocations "));
    return launch;
}

/// The end of each run of dashes, or nothing if the line is no table's rule.
std::vector<std::size_t> column_ends(std::string_view line) {
    std::vector<std::size_t> ends;
    if (line.find_first_not_of("- ") == none) {
        for (std::size_t at = 0; (at = line.find('-', at)) != none;) {
            at = ends.emplace_back(std::min(line.find(' ', at), line.size()));
        }
    }
    return ends;
}

class PlainPage : public Page {
public:
    PlainPage(TextFile& file, const TextLine& heading, std::string_view process_line) : file_(&file), readings_(file) {
        set_process(process_line);
        if (is_plain_heading(heading.text)) {
            take_heading(heading.text);
            return;
        }
        file.context.note(file.place(heading.number), "the line that names the kernel is missing above this one, so "
                                                      "its name, shape and GPU are unknown; copy that line too");
        begin_nameless();
        take_section(trim(heading.text));
    }

    bool take(const TextLine& line) override {
        const std::string_view text = trim(line.text);
        if (text.empty()) {
            if (is_table_over_) {
                ends_.clear();
            }
            return true;
        }
        last_line_ = line.number;
        if (warns_of_debug_build(text)) {
            return take_debug_warning();
        }
        if (take_advice(line)) {
            return true;
        }
        if (auto ends = column_ends(line.text); !ends.empty()) {
            is_table_over_ = row_.has_value();
            end_row();
            ends_ = std::move(ends);
            indent_ = line.text.find('-');
        } else if (is_plain_heading(line.text)) {
            take_heading(line.text);
        } else if (text.starts_with("Section: ") || text.starts_with("Table Name :")) {
            take_section(text);
        } else if (line.text.starts_with(' ') && text.starts_with('<') && text.ends_with('>')) {
            take_range(text.substr(1, text.size() - 2));
        } else if (line.text.starts_with('[') && contains(text, "@")) {
            set_process(text);
        } else {
            return take_collapsed_row(line) || take_row(line);
        }
        return true;
    }

    void finish() override {
        readings_.add_advice(advice_);
        const bool is_table_open = has_sections_ && row_.has_value(); // the raw page has no closing rule
        end_row();
        if (is_table_open || (launch_ && !is_nameless_)) {
            distrust_cut(last_line_);
        }
        readings_.finish();
    }

private:
    void distrust_cut(std::size_t line) {
        distrust(file_->context, file_->place(line), "the text is cut off here, and later figures are missing");
        if (Launch* last = readings_.current()) {
            last->unfinished = true;
        }
    }

    /// Below a launch's heading it is about that launch.
    bool take_debug_warning() {
        if (launch_) {
            launch_->debug_build = true;
        }
        return launch_.has_value();
    }

    void begin_nameless() {
        is_nameless_ = true;
        sections_.clear();
        launch_.emplace().kernel = "kernel of " + std::string(base_name(file_->path));
    }

    void take_section(std::string_view text) {
        end_row();
        has_sections_ = true;
        table_ = text.starts_with('T') ? trim(text.substr(text.find(':') + 1)) : "";
        if (is_nameless_ && text.starts_with('S') && !sections_.emplace(text).second) { // the next launch
            begin_nameless();
            sections_.emplace(text);
        }
    }

    bool continues_advice(const TextLine& line) const {
        const std::string_view text = trim(line.text);
        const bool begins_other = text.starts_with("Section: ") || text.starts_with("---") ||
                                  text.starts_with("OPT ") || text.starts_with("WRN ") || text.starts_with("INF ") ||
                                  text.starts_with('[');
        return !advice_.empty() && (is_collapsed_ ? !begins_other : line.text.starts_with("        ")) &&
               !is_plain_heading(text);
    }

    bool take_advice(const TextLine& line) {
        const std::string_view text = trim(line.text);
        if (continues_advice(line)) {
            advice_.append(" ").append(text);
        } else {
            const bool begins = text.starts_with(is_collapsed_ ? "OPT " : "OPT  ") ||
                                text.starts_with(is_collapsed_ ? "WRN " : "WRN  ");
            readings_.add_advice(std::exchange(advice_, begins ? text : ""));
        }
        if (!advice_.empty() && line.unterminated && !text.ends_with('.')) {
            distrust_cut(line.number);
        }
        return !advice_.empty();
    }

    /// From "[1234] name@host".
    void set_process(std::string_view line) {
        line = line.substr(0, line.rfind('@'));
        process_ = trim(line.substr(line.find(']') + 1));
        process_id_ = first_integer(line.substr(0, line.find(']')));
        summarised_gpu_ = {};
    }

    /// "0,name" below a launch's heading. "name" or "7, name" above the kernels of a summary per NVTX range.
    void take_range(std::string_view text) {
        const std::size_t digits = text.find_first_not_of("0123456789");
        const bool is_numbered = digits != 0 && digits != none && text[digits] == ',';
        const std::string_view name = trim(text.substr(is_numbered ? digits + 1 : 0));
        if (launch_ && is_numbered) {
            launch_->nvtx.emplace_back(name);
        } else if (!launch_ && summarised_ranges_) {
            summarised_ranges_->emplace_back(name);
        }
    }

    void take_heading(std::string_view line) {
        end_row();
        ends_.clear();
        table_.clear();
        if (trim(line) == nvtx_heading) {
            summarised_ranges_.emplace();
            return;
        }
        if (trim(line).starts_with("Device ")) { // the summary per GPU names it once, above its kernels
            summarised_gpu_ = {first_integer(line), integers_in(fact(line, ", CC "))};
            return;
        }
        launch_ = read_heading(line);
        launch_->process = process_;
        launch_->nvtx = summarised_ranges_.value_or(std::vector<std::string>());
        launch_->process_id = process_id_;
        is_summary_ = launch_->invocations.has_value();
        is_nameless_ = false;
        if (is_summary_ && !launch_->gpu && launch_->capability.empty()) {
            std::tie(launch_->gpu, launch_->capability) = summarised_gpu_;
        }
    }

    /// A row that is printed as it should be reaches the table's right edge.
    bool take_collapsed_row(const TextLine& line) {
        const std::string_view text = trim(line.text);
        if (ends_.size() != (is_summary_ ? 5 : 3) || is_table_over_ || line.text.size() >= ends_.back() ||
            line.unterminated || contains(text, "  ")) {
            return false;
        }
        is_collapsed_ = is_collapsed_ || text.starts_with("Metric Name Metric Unit");
        const bool is_label_first = line.text.find(text) <= indent_;
        auto row = is_label_first && (is_collapsed_ || indent_ <= 1) ? collapsed_row(text, is_summary_) : std::nullopt;
        if (!row) {
            return false;
        }
        end_row();
        row_ = std::move(row);
        row_->line = line.number;
        fills_label_ = false;
        is_collapsed_ = true;
        return true;
    }

    bool take_row(const TextLine& line) {
        const std::string_view text = line.text;
        if (ends_.size() != (is_summary_ ? 5 : 3)) {
            return false;
        }
        if (line.unterminated && text.size() < ends_.back() && text.starts_with("  ")) {
            file_->refuse_cut_off(line.number);
        }
        const auto part = [&](std::size_t from, std::size_t to) {
            return trim(text.substr(std::min(from, text.size()), to - from));
        };
        const auto has_gap = [&](std::size_t at) { return at >= text.size() || text[at] == ' '; };
        if (!has_gap(ends_[0]) || !has_gap(ends_[1])) {
            return false;
        }
        const std::string_view label = part(0, ends_[0]);
        const std::string_view unit = part(ends_[0], ends_[1]);
        const std::string_view value = part(ends_[1], none);
        // Long values wrap onto further lines, and before 2023 long names did.
        if (row_ && label.empty() && unit.empty()) {
            row_->value.append(" ").append(value);
        } else if (row_ && value.empty() && unit.empty() && fills_label_ && !contains(label, " ") &&
                   !contains(label, "__")) {
            row_->label += label;
        } else if (text.size() >= ends_.back() && label != "Metric Name" && (unit.empty() || !is_digit(unit.front()))) {
            end_row();
            row_ = {std::string(label), std::string(unit), std::string(value), {}, {}, line.number};
            if (is_summary_) {
                row_->least = characters(text, ends_[1], ends_[2]);
                row_->greatest = characters(text, ends_[2], ends_[3]);
                row_->value = characters(text, ends_[3], none);
            }
            fills_label_ = text[ends_[0] - 1] != ' ';
        } else {
            return false;
        }
        return true;
    }

    /// Columns are counted in characters, and a space between digits may take several bytes.
    static std::string_view characters(std::string_view text, std::size_t from, std::size_t to) {
        const auto byte_of = [&](std::size_t character) {
            std::size_t at = 0;
            for (std::size_t passed = 0; at < text.size() && passed < character; ++passed) {
                for (++at; at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80U;) {
                    ++at;
                }
            }
            return at;
        };
        return trim(text.substr(byte_of(from), byte_of(to) - byte_of(from)));
    }

    void end_row() {
        if (!row_) {
            return;
        }
        if (launch_) {
            readings_.begin(*std::exchange(launch_, std::nullopt));
        }
        readings_.add(table_, row_->label, row_->unit, row_->value, row_->line);
        if (!row_->least.empty()) {
            readings_.add_extremes(row_->least, row_->greatest, row_->line);
        }
        row_.reset();
    }

    TextFile* file_;
    Readings readings_;
    std::string process_;
    std::optional<std::int64_t> process_id_;
    std::pair<std::optional<std::int64_t>, std::vector<std::int64_t>> summarised_gpu_; ///< its number and capability
    std::optional<std::vector<std::string>> summarised_ranges_;
    std::optional<Launch> launch_; ///< until its first metric, while its NVTX ranges may still come
    bool is_summary_ = false;
    bool has_sections_ = false;
    std::string table_;
    std::vector<std::size_t> ends_; ///< of the open table's columns
    std::size_t indent_ = 0;
    std::optional<PlainRow> row_;
    bool is_table_over_ = false; ///< the last rule came after a row
    std::string advice_;         ///< the open paragraph of a rule
    bool fills_label_ = false;
    bool is_collapsed_ = false; ///< each run of spaces has become one
    bool is_nameless_ = false;
    std::set<std::string> sections_; ///< of a launch without a heading
    std::size_t last_line_ = 0;
};

} // namespace

bool is_plain_heading(std::string_view line) {
    line = trim(line);
    if (line == nvtx_heading || (line.starts_with("Device ") && contains(line, ", CC "))) {
        return true;
    }
    if (!contains(line, ", Context ") && !contains(line, "nvocation")) { // quick, for a long row of CSV
        return false;
    }
    const std::size_t start = facts_start(line);
    const std::string_view facts = start == none ? "" : line.substr(start);
    return contains(facts, "nvocation") ||
           (facts.starts_with(", Context ") &&
            (contains(facts, ", Stream ") || contains(facts, ", Device ") || is_digit(facts.back())));
}

bool is_plain_table_start(std::string_view line) {
    line = trim(line);
    return line.starts_with("Section: GPU Speed Of Light") || line == "Section: Command line profiler metrics" ||
           (line.starts_with("Metric Name ") && join(words(line), " ") == "Metric Name Metric Unit Metric Value");
}

bool warns_of_debug_build(std::string_view line) { return contains(line, "kernel was compiled in debug mode"); }

std::unique_ptr<Page> plain_page(TextFile& file, const TextLine& heading, std::string_view process_line) {
    return std::make_unique<PlainPage>(file, heading, process_line);
}

} // namespace stallscope::ncu
