// What `ncu` prints without --csv:
//
//     saxpy(int, float *) (4096, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.6
//       Section: GPU Speed Of Light Throughput
//       -------------- ----------- ------------
//       Duration                us        89.73
#include "readings.hpp"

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
        take_heading(heading.text);
    }

    bool take(const TextLine& line) override {
        const std::string_view text = trim(line.text);
        if (text.empty()) {
            if (is_table_over_) {
                ends_.clear();
            }
            return true;
        }
        if (take_advice(line)) {
            return true;
        }
        if (auto ends = column_ends(line.text); !ends.empty()) {
            is_table_over_ = row_.has_value();
            end_row();
            ends_ = std::move(ends);
        } else if (is_plain_heading(line.text)) {
            take_heading(line.text);
        } else if (text.starts_with("Section: ") || text.starts_with("Table Name :")) {
            end_row();
            table_ = text.starts_with('T') ? trim(text.substr(text.find(':') + 1)) : "";
        } else if (line.text.starts_with(' ') && text.starts_with('<') && text.ends_with('>')) {
            take_range(text.substr(1, text.size() - 2));
        } else if (line.text.starts_with('[') && contains(text, "@")) {
            set_process(text);
        } else {
            return take_row(line);
        }
        return true;
    }

    void finish() override {
        readings_.add_advice(advice_);
        end_row();
        readings_.finish();
    }

private:
    struct Row {
        std::string label, unit, value;
        std::size_t line = 0;
    };

    bool take_advice(const TextLine& line) {
        const std::string_view text = trim(line.text);
        if (!advice_.empty() && line.text.starts_with("        ") && !is_plain_heading(text)) {
            advice_.append(" ").append(text);
        } else {
            const bool begins = text.starts_with("OPT  ") || text.starts_with("WRN  ");
            readings_.add_advice(std::exchange(advice_, begins ? text : ""));
        }
        if (!advice_.empty() && line.unterminated && !text.ends_with('.')) {
            file_->context.warn(file_->place(line.number), "the file is cut off here; later sections are missing");
        }
        return !advice_.empty();
    }

    /// From "[1234] name@host".
    void set_process(std::string_view line) {
        line = line.substr(0, line.rfind('@'));
        process_ = trim(line.substr(line.find(']') + 1));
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
            capability_ = integers_in(fact(line, ", CC "));
            return;
        }
        launch_ = read_heading(line);
        launch_->process = process_;
        launch_->nvtx = summarised_ranges_.value_or(std::vector<std::string>());
        launch_->capability = launch_->capability.empty() ? capability_ : launch_->capability;
        is_summary_ = launch_->invocations.has_value();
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
            row_ = {std::string(label), std::string(unit), std::string(is_summary_ ? average(text) : value),
                    line.number};
            fills_label_ = text[ends_[0] - 1] != ' ';
        } else {
            return false;
        }
        return true;
    }

    /// Columns are counted in characters, and a space between digits may take several bytes.
    std::string_view average(std::string_view text) const {
        std::size_t at = 0;
        for (std::size_t characters = 0; at < text.size() && characters < ends_[3]; ++characters) {
            for (++at; at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80U;) {
                ++at;
            }
        }
        return trim(text.substr(at));
    }

    void end_row() {
        if (!row_) {
            return;
        }
        if (launch_) {
            readings_.begin(*std::exchange(launch_, std::nullopt));
        }
        readings_.add(table_, row_->label, row_->unit, row_->value, row_->line);
        row_.reset();
    }

    TextFile* file_;
    Readings readings_;
    std::string process_;
    std::vector<std::int64_t> capability_;
    std::optional<std::vector<std::string>> summarised_ranges_;
    std::optional<Launch> launch_; ///< until its first metric, while its NVTX ranges may still come
    bool is_summary_ = false;
    std::string table_;
    std::vector<std::size_t> ends_; ///< of the open table's columns
    std::optional<Row> row_;
    bool is_table_over_ = false; ///< the last rule came after a row
    std::string advice_;         ///< the open paragraph of a rule
    bool fills_label_ = false;
};

} // namespace

bool is_plain_heading(std::string_view line) {
    line = trim(line);
    if (line == nvtx_heading || (line.starts_with("Device ") && contains(line, ", CC "))) {
        return true;
    }
    const std::size_t start = facts_start(line);
    const std::string_view facts = start == none ? "" : line.substr(start);
    return contains(facts, "nvocation") ||
           (facts.starts_with(", Context ") &&
            (contains(facts, ", Stream ") || contains(facts, ", Device ") || is_digit(facts.back())));
}

std::unique_ptr<Page> plain_page(TextFile& file, const TextLine& heading, std::string_view process_line) {
    return std::make_unique<PlainPage>(file, heading, process_line);
}

} // namespace stallscope::ncu
