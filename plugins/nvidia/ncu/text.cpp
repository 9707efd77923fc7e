#include "text.hpp"

#include "pasted.hpp"

#include <stallscope/trust.hpp>

namespace stallscope::ncu {
namespace {

struct CsvShape {
    bool (*is_header)(const CsvRow&);
    std::unique_ptr<Page> (*open)(TextFile&, const TextLine&, char);
};
constexpr std::array<CsvShape, 4> csv_shapes{{{is_details_header, details_page},
                                              {is_raw_header, raw_page},
                                              {is_transposed_header, transposed_page},
                                              {is_source_header, source_page}}};

struct CsvHeader {
    const CsvShape* shape = nullptr;
    char separator = ',';
    std::string_view text;
};

std::optional<CsvHeader> find_csv_header(std::string_view line) {
    // A program whose output ends with no line end leaves it in front of the header.
    if (const std::size_t start = line.find(R"("ID","Process ID",)");
        start != std::string_view::npos && !line.substr(0, start).ends_with(',')) {
        line.remove_prefix(start);
    }
    const std::string lower = to_lower(line);
    if (!contains(lower, " name") && !contains(lower, "source") && !contains(lower, "file path") &&
        !contains(lower.substr(0, 8), "id")) {
        return std::nullopt;
    }
    const CsvShape* shape = nullptr;
    const auto separator = header_separator(line, [&](const CsvRow& row) {
        const auto* const found = std::find_if(csv_shapes.begin(), csv_shapes.end(),
                                               [&](const CsvShape& candidate) { return candidate.is_header(row); });
        shape = found != csv_shapes.end() ? found : shape;
        return found != csv_shapes.end();
    });
    return separator ? std::optional(CsvHeader{shape, *separator, line}) : std::nullopt;
}

/// The profiler's own complaints, which say why a file holds no launch.
class Complaints {
public:
    void observe(const TextLine& line) {
        for (auto [mark, first] : {std::pair("==ERROR==", &error_), std::pair("==WARNING==", &warning_)}) {
            const std::size_t start = line.text.find(mark);
            // "No kernels were profiled" comes after lesser warnings.
            if (start != std::string_view::npos && (first->first == 0 || contains(line.text, "No kernels"))) {
                *first = {line.number, std::string(trim(line.text.substr(start, longest_quoted)))};
            }
        }
    }

    void pass_on(TextFile& file) const {
        if (error_.first != 0) {
            distrust(file.context, file.place(error_.first),
                     "the run may be cut off, with launches missing; the profiler said: " + error_.second);
        }
    }

    [[noreturn]] void refuse(const TextFile& file, bool has_header) const {
        if (const auto& [line, text] = error_.first != 0 ? error_ : warning_; line != 0) {
            throw InputError(file.place(line), "holds no launch; the profiler said: " + text);
        }
        if (has_header) {
            throw InputError(file.path, "holds no launch: it has a header, but no figures below it (a source page "
                                        "needs --print-source cuda,sass)");
        }
        throw InputError(file.path, "holds no launch from Nsight Compute; expected a report (ncu -o NAME), or what ncu "
                                    "prints: a details or raw page, or a source page with --csv");
    }

private:
    static constexpr std::size_t longest_quoted = 400;
    std::pair<std::size_t, std::string> error_;
    std::pair<std::size_t, std::string> warning_;
};

std::unique_ptr<Page> page_begun_by(TextFile& file, const TextLine& line, std::string_view process_line,
                                    bool is_first) {
    if (is_plain_heading(line.text) || (is_first && is_plain_table_start(line.text))) {
        return plain_page(file, line, process_line);
    }
    if (const auto header = find_csv_header(line.text)) {
        return header->shape->open(file, {header->text, line.number, line.unterminated}, header->separator);
    }
    return nullptr;
}

} // namespace

void TextFile::refuse_cut_off(std::size_t line) const {
    throw InputError(place(line), "the file is cut off in the middle of this row; export it again, or delete the row");
}

void TextFile::skip(std::size_t line, std::string what) {
    if (skipped_++ == 0) {
        first_skipped_ = {line, std::move(what)};
    }
}

void TextFile::report_skipped() {
    if (skipped_ != 0) {
        distrust(context, place(first_skipped_.first),
                 "skipped " + first_skipped_.second +
                     (skipped_ > 1 ? ", and " + std::to_string(skipped_ - 1) + " more rows or cells" : ""));
    }
}

bool looks_like_export(std::string_view text) {
    constexpr std::size_t enough_of_a_header = 4096;
    const auto lines = split(text, '\n');
    std::string buffer;
    return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
        line = as_printed(line, buffer);
        line.remove_prefix(rank_tag(line).size());
        auto header = find_csv_header(line.substr(0, enough_of_a_header));
        if (!header && line.size() > enough_of_a_header && contains(line, "Kernel Name")) { // its columns were sorted
            header = find_csv_header(line);
        }
        // "ID,0" and "File Name,a" could begin anybody's file.
        const bool is_weak = header && (header->shape->open == transposed_page || header->shape->open == source_page);
        if (is_weak) {
            return contains(text, "__") || contains(text, "Instructions Executed") || contains(text, "Sampl") ||
                   contains(text, "Demangled Name") || contains(text, "Line No");
        }
        return header || is_plain_heading(line) || is_plain_table_start(line);
    });
}

namespace {

/// Lines, with a launch's row in one piece even if a quoted name in it has a line break. One inside it is kept as `\n`.
class RowReader {
public:
    RowReader(Context& context, const std::string& path) : lines_(context, path) {}

    bool next(TextLine& line) {
        if (!std::exchange(held_, false) && !lines_.next(text_)) {
            return false;
        }
        line = {text_, lines_.line(), lines_.unterminated()};
        if (text_.ends_with('"') || !starts_as_launch(text_) || !has_odd_quotes(text_)) {
            return true;
        }
        constexpr int most_breaks = 8;
        joined_ = text_;
        for (int breaks = 0; breaks < most_breaks && has_odd_quotes(joined_) && lines_.next(text_); ++breaks) {
            held_ = starts_as_launch(text_) || text_.starts_with("=="); // the row was cut, not continued
            if (held_) {
                break;
            }
            const bool ends_cell = text_.starts_with('"') && !text_.starts_with("\"\"");
            joined_.append(ends_cell ? "" : "\\n").append(text_);
            line.unterminated = lines_.unterminated();
        }
        line.text = joined_;
        return true;
    }

private:
    static bool has_odd_quotes(std::string_view text) { return std::count(text.begin(), text.end(), '"') % 2 != 0; }
    static bool starts_as_launch(std::string_view text) {
        const std::size_t end = text.find_first_not_of("\"0123456789");
        return end != std::string_view::npos && contains(",;\t", text.substr(end, 1)) &&
               std::any_of(text.begin(), text.begin() + end, is_digit);
    }

    LineReader lines_;
    std::string_view text_;
    std::string joined_;
    bool held_ = false; ///< `text_` was read ahead
};

} // namespace

std::vector<KernelCode> read_text(Context& context, const std::string& path, Profile& profile) {
    const std::size_t launches_before = profile.entries().size();
    TextFile file(context, profile, path);
    RowReader lines(context, path);
    std::unique_ptr<Page> page;
    Complaints complaints;
    std::string process_line;
    std::string rank;
    std::string buffer;
    for (TextLine line; lines.next(line);) {
        line.text = as_printed(line.text, buffer);
        const std::string_view tag = rank_tag(line.text);
        line.text.remove_prefix(tag.size());
        if (page && trim(tag) == rank && page->take(line)) {
            continue;
        }
        complaints.observe(line);
        if (warns_of_debug_build(line.text)) {
            file.is_debug_build = true;
        } else if (auto next = page_begun_by(file, line, process_line, !page)) {
            if (page && trim(tag) != rank) {
                throw InputError(file.place(line.number),
                                 "the figures of several ranks are mixed here; give each a report of its own, with ncu "
                                 "-o NAME.%q{SLURM_PROCID} or the like");
            }
            if (page) {
                page->finish();
            }
            page = std::move(next);
            rank = trim(tag);
        } else if (line.text.starts_with('[') && contains(line.text, "@")) {
            process_line = line.text;
        }
    }
    if (page) {
        page->finish();
    }
    file.report_skipped();
    if (profile.entries().size() == launches_before && file.kernels.empty()) {
        complaints.refuse(file, page != nullptr);
    }
    complaints.pass_on(file);
    return std::move(file.kernels);
}

} // namespace stallscope::ncu
