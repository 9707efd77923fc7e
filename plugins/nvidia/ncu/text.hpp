// Text exports. A file is a series of pages, each begun by its header, with the program's own output anywhere.
#pragma once

#include "cells.hpp"
#include "metric_names.hpp"

namespace stallscope::ncu {

struct TextLine {
    std::string_view text;
    std::size_t number = 0;
    bool unterminated = false;
};

/// A source page's part about one launch. `kernel` is empty where the page does not name it.
struct KernelCode {
    std::string kernel;
    Code code;
};

/// What the pages of one file share.
class TextFile {
public:
    TextFile(Context& host, Profile& into, std::string name)
        : context(host), profile(into), path(std::move(name)), names(host) {}

    void add(Launch launch) {
        launch.debug_build = launch.debug_build || is_debug_build;
        profile.add(std::move(launch));
    }
    std::string place(std::size_t line) const { return path + ":" + std::to_string(line); }
    [[noreturn]] void refuse_cut_off(std::size_t line) const;
    /// Counts a row or cell that was skipped. The first of them is reported.
    void skip(std::size_t line, std::string what);
    void report_skipped();

    Context& context;
    Profile& profile;
    std::string path;
    NumberStyle numbers;
    DisplayNames names;
    std::vector<KernelCode> kernels;
    bool is_debug_build = false;  ///< the profiler said so, and not of which launch
    bool told_of_details = false; ///< that they lack the stall breakdown

private:
    std::size_t skipped_ = 0;
    std::pair<std::size_t, std::string> first_skipped_;
};

class Page {
public:
    Page() = default;
    Page(const Page&) = delete;
    Page(Page&&) = delete;
    Page& operator=(const Page&) = delete;
    Page& operator=(Page&&) = delete;
    virtual ~Page() = default;

    /// False for a line that is not this page's: the program's output, or the next page's header.
    virtual bool take(const TextLine& line) = 0;
    virtual void finish() = 0;
};

/// One line of CSV, split.
class CsvLine {
public:
    CsvLine(std::string_view text, char separator) : chunk_(std::string(text), {separator, false}) { chunk_.next(row); }
    CsvLine(const CsvLine&) = delete;
    CsvLine(CsvLine&&) = delete;
    CsvLine& operator=(const CsvLine&) = delete;
    CsvLine& operator=(CsvLine&&) = delete;
    ~CsvLine() = default;

    CsvRow row;

private:
    CsvChunk chunk_;
};

/// A row per launch: `--page raw --csv` and the GUI's table.
bool is_raw_header(const CsvRow& row);
std::unique_ptr<Page> raw_page(TextFile& file, const TextLine& header, char separator);

/// A row per metric and a column per launch, from the GUI.
bool is_transposed_header(const CsvRow& row);
std::unique_ptr<Page> transposed_page(TextFile& file, const TextLine& header, char separator);

/// A row per launch and metric: the details page and the summaries.
bool is_details_header(const CsvRow& row);
std::unique_ptr<Page> details_page(TextFile& file, const TextLine& header, char separator);

bool is_source_header(const CsvRow& row);
std::unique_ptr<Page> source_page(TextFile& file, const TextLine& header, char separator);

/// What `ncu` prints without `--csv`.
bool is_plain_heading(std::string_view line);
/// The start of its tables, which is all that some people paste.
bool is_plain_table_start(std::string_view line);
/// The profiler's warning about `nvcc -G`.
bool warns_of_debug_build(std::string_view line);
std::unique_ptr<Page> plain_page(TextFile& file, const TextLine& heading, std::string_view process_line);

bool looks_like_export(std::string_view text);

/// Adds the file's launches to the profile, and returns what its source pages hold. Refuses a file with neither.
std::vector<KernelCode> read_text(Context& context, const std::string& path, Profile& profile);

} // namespace stallscope::ncu
