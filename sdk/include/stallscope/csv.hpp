// CSV as people save it: any of four separators, text above the header, empty rows, stray spaces.
#pragma once

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>

#include <bit>
#include <cstring>
#include <functional>

namespace stallscope {

struct CsvRow {
    std::vector<std::string_view> cells; ///< unquoted and trimmed
    std::size_t line = 0;
    bool open_quote = false;   ///< the last cell's quote never closes
    bool unterminated = false; ///< the file ends in this row, with no line end

    /// Empty past the last cell, and so for `CsvReader::missing`.
    std::string_view operator[](std::size_t position) const { return position < cells.size() ? cells[position] : ""; }
    std::size_t size() const { return cells.size(); }

    /// The position of a cell, in any letter case, or `size_t(-1)`.
    std::size_t find(std::string_view name) const {
        auto found = std::find(cells.begin(), cells.end(), name);
        if (found == cells.end()) {
            found =
                std::find_if(cells.begin(), cells.end(), [&](auto cell) { return equal_ignoring_case(cell, name); });
        }
        return found == cells.end() ? std::string_view::npos : static_cast<std::size_t>(found - cells.begin());
    }
    bool has(std::string_view name) const { return find(name) != std::string_view::npos; }
};

struct CsvDialect {
    char separator = ',';
    /// Whether a quoted cell may span lines. Turn it off where other output is mixed in with the rows.
    bool multiline = true;
};

/// Whole rows of CSV text. Cells point into the chunk, and last as long as it stays where it is.
class CsvChunk {
public:
    CsvChunk() = default;
    CsvChunk(std::string text, CsvDialect dialect, std::size_t first_line = 1)
        : text_(std::move(text)), dialect_(dialect), line_(first_line) {}

    /// Skips rows with no content.
    bool next(CsvRow& row) {
        while (offset_ < text_.size()) {
            split_row(row);
            if (std::any_of(row.cells.begin(), row.cells.end(), [](auto cell) { return !cell.empty(); })) {
                return true;
            }
        }
        return false;
    }

    std::string_view unread() const { return std::string_view(text_).substr(offset_); }
    /// The number of the first unread line.
    std::size_t line() const { return line_; }

private:
    // The loops rely on the NUL after the string's end.
    void split_row(CsvRow& row) {
        row.cells.clear();
        row.line = line_;
        row.open_quote = false;
        char* at = text_.data() + offset_;
        char* const end = text_.data() + text_.size();
        const char separator = dialect_.separator;
        for (;; ++at) {
            at = take_plainly_quoted(at, end, separator, row);
            while (*at == ' ') {
                ++at;
            }
            const bool quoted = *at == '"';
            if (quoted) {
                at = take_quoted(at + 1, end, row);
            }
            const char* const start = at;
            while (*at != separator && *at != '\n' && at != end) {
                ++at;
            }
            if (!quoted) {
                row.cells.push_back(trim({start, static_cast<std::size_t>(at - start)}));
            }
            if (*at != separator) {
                break;
            }
        }
        row.unterminated = at == end;
        offset_ = static_cast<std::size_t>(at - text_.data()) + (at == end ? 0 : 1);
        ++line_;
    }

    /// Tests eight bytes at a time, which covers most cells in one step.
    [[gnu::always_inline]] static char* next_quote_or_line_end(char* at, const char* end) {
        constexpr std::uint64_t ones = 0x0101010101010101;
        const auto zero_bytes = [](std::uint64_t bytes) { return (bytes - ones) & ~bytes & (ones << 7U); };
        for (std::uint64_t bytes = 0; std::endian::native == std::endian::little && end - at >= 8; at += 8) {
            std::memcpy(&bytes, at, sizeof bytes);
            if (const std::uint64_t hits = zero_bytes(bytes ^ (ones * '"')) | zero_bytes(bytes ^ (ones * '\n'))) {
                return at + (std::countr_zero(hits) / 8);
            }
        }
        while (*at != '"' && *at != '\n' && at != end) {
            ++at;
        }
        return at;
    }

    /// The quick way through a run of cells such as `"12.5",`, which is all that some profilers write.
    static char* take_plainly_quoted(char* at, const char* end, char separator, CsvRow& row) {
        while (*at == '"') {
            char* const close = next_quote_or_line_end(at + 1, end);
            if (*close != '"' || close[1] != separator || is_space(at[1]) || is_space(close[-1])) {
                break;
            }
            row.cells.emplace_back(at + 1, close - at - 1);
            at = close + 2;
        }
        return at;
    }

    /// Undoubles quotes in place, and returns the position after the closing one.
    char* take_quoted(char* at, const char* end, CsvRow& row) {
        char* const start = at;
        at = next_quote_or_line_end(at, end);
        char* out = at;
        for (; *at != '"' || at[1] == '"'; *out++ = *at++) {
            if (at == end || (*at == '\n' && !dialect_.multiline)) {
                row.open_quote = true;
                break;
            }
            line_ += *at == '\n' ? 1 : 0;
            at += *at == '"' ? 1 : 0;
        }
        row.cells.push_back(trim({start, static_cast<std::size_t>(out - start)}));
        return row.open_quote ? at : at + 1;
    }

    std::string text_;
    CsvDialect dialect_;
    std::size_t offset_ = 0;
    std::size_t line_ = 1;
};

using CsvHeaderTest = std::function<bool(const CsvRow&)>;

/// The separator with which this line is the header that `is_header` looks for. The one giving most cells wins.
inline std::optional<char> header_separator(std::string_view line, const CsvHeaderTest& is_header) {
    std::optional<char> best;
    std::size_t most = 0;
    CsvRow row;
    for (const char separator : {',', ';', '\t', '|'}) {
        if (separator == ',' || line.find(separator) != std::string_view::npos) {
            CsvChunk chunk(std::string(line), {separator, false});
            if (chunk.next(row) && row.size() > most && is_header(row)) {
                best = separator;
                most = row.size();
            }
        }
    }
    return best;
}

/// For `Reader::recognise`: whether a line of the text is such a header.
inline bool has_csv_header(std::string_view text, const CsvHeaderTest& is_header) {
    const auto lines = split(text, '\n');
    return std::any_of(lines.begin(), lines.end(), [&](auto line) { return header_separator(line, is_header); });
}

/// Finds the header, then gives the rows below it: one by one, or in chunks parsed in parallel.
class CsvReader {
public:
    static constexpr std::size_t missing = std::string_view::npos;

    /// `expected` completes "found no header with …", for a file in which no line passes `is_header`.
    CsvReader(Context& context, const std::string& path, const CsvHeaderTest& is_header, std::string_view expected,
              bool multiline = true)
        : context_(&context), lines_(context, path) {
        std::string_view line;
        while (lines_.line() < limit("preamble-lines") && lines_.next(line)) {
            if (const auto separator = header_separator(line, is_header)) {
                dialect_ = {*separator, multiline};
                *header_text_ = CsvChunk(std::string(line), dialect_, lines_.line());
                header_text_->next(header_);
                read_chunk(*chunk_);
                guess_decimal();
                return;
            }
        }
        const bool gave_up = lines_.line() >= limit("preamble-lines");
        throw InputError(path, "found no header with " + std::string(expected) +
                                   (gave_up ? "; the lines above one would be " + past_limit("preamble-lines") : ""));
    }

    const CsvRow& header() const { return header_; }
    /// A column's position, in any letter case, or `missing`.
    std::size_t find(std::string_view name) const { return header_.find(name); }
    std::size_t require(std::string_view name) const {
        if (!header_.has(name)) {
            throw InputError(place(header_), "the column \"" + std::string(name) + "\" is missing");
        }
        return find(name);
    }
    std::string place(const CsvRow& row) const { return lines_.input().place(row.line); }
    CsvDialect dialect() const { return dialect_; }

    /// As the first rows show it. Where they read both ways, semicolons mean a decimal comma, with a warning.
    Decimal decimal() const { return decimal_; }

    /// A cell as a number: NaN if it is absent, an `InputError` if it is something else.
    double number(const CsvRow& row, std::size_t column) const {
        const auto value = parse_number(row[column], decimal_);
        if (!value) {
            require_absent(row, column, "a number");
        }
        return value.value_or(absent_number);
    }
    std::optional<std::int64_t> integer(const CsvRow& row, std::size_t column) const {
        const auto value = parse_integer(row[column], decimal_);
        if (!value) {
            require_absent(row, column, "a whole number");
        }
        return value;
    }

    /// Cells last until the next call.
    bool next(CsvRow& row) {
        while (!chunk_->next(row)) {
            if (!read_chunk(*chunk_)) {
                return false;
            }
        }
        return true;
    }

    /// Runs `parse(CsvChunk&)` over the remaining rows on the host's threads, and passes each result to `collect`
    /// in file order. Chunks do not depend on the number of threads, and only a few are in memory at a time.
    template <class Parse, class Collect> void read_parallel(const Parse& parse, const Collect& collect) {
        using Part = std::invoke_result_t<Parse, CsvChunk&>;
        const auto most = 4 * static_cast<std::size_t>(context_->setting("jobs").integer(1));
        std::vector<CsvChunk> chunks;
        chunks.push_back(std::exchange(*chunk_, {}));
        for (std::vector<std::optional<Part>> parts; !chunks.empty() || !parts.empty();) {
            std::vector<CsvChunk> following;
            std::vector<std::optional<Part>> parsed(chunks.size());
            context_->parallel_for(chunks.size() + 2, [&](std::size_t task) {
                if (task == 0) {
                    for (auto& part : parts) {
                        collect(std::move(*part));
                    }
                } else if (task == 1) {
                    for (CsvChunk chunk; following.size() < most && read_chunk(chunk);) {
                        following.push_back(std::exchange(chunk, {}));
                    }
                } else {
                    parsed[task - 2].emplace(parse(chunks[task - 2]));
                }
            });
            chunks = std::move(following);
            parts = std::move(parsed);
        }
    }

private:
    bool read_chunk(CsvChunk& chunk) {
        constexpr std::size_t chunk_bytes = std::size_t{1} << 19U;
        const std::size_t first_line = lines_.line() + 1;
        std::string text;
        if (!lines_.append_lines(text, chunk_bytes)) {
            return false;
        }
        // An odd number of quotes means that the chunk ends inside a cell, or else that one quote is stray.
        const auto odd = [](std::string_view part) { return std::count(part.begin(), part.end(), '"') % 2 != 0; };
        std::string_view line;
        for (bool open = dialect_.multiline && odd(text); open && text.size() < 4 * chunk_bytes && lines_.next(line);) {
            text.append(line) += '\n';
            open = !odd(line);
        }
        chunk = CsvChunk(std::move(text), dialect_, first_line);
        return true;
    }

    void guess_decimal() {
        constexpr std::size_t sample_bytes = std::size_t{1} << 16U;
        const std::string_view text = chunk_->unread();
        CsvChunk sample(std::string(text.substr(0, text.find('\n', sample_bytes))), dialect_);
        DecimalGuess guess;
        for (CsvRow row; sample.next(row);) {
            for (const std::string_view cell : row.cells) {
                guess.observe(cell);
            }
        }
        decimal_ = guess.decided().value_or(dialect_.separator == ';' ? Decimal::comma : Decimal::point);
        if (!guess.decided() && !guess.ambiguous().empty()) {
            context_->warn(lines_.input().path(), "\"" + guess.ambiguous() + "\" reads two ways; taking \"" +
                                                      static_cast<char>(decimal_) + "\" as the decimal mark");
        }
    }

    void require_absent(const CsvRow& row, std::size_t column, const char* expected) const {
        if (!means_absent(row[column])) {
            throw InputError(place(row), std::string(header_[column]) + ": expected " + expected + ", not \"" +
                                             std::string(row[column].substr(0, 60)) + "\"");
        }
    }

    Context* context_;
    LineReader lines_;
    CsvDialect dialect_;
    Decimal decimal_ = Decimal::point;
    // On the heap, so that cells survive a move of the reader.
    std::unique_ptr<CsvChunk> header_text_ = std::make_unique<CsvChunk>();
    std::unique_ptr<CsvChunk> chunk_ = std::make_unique<CsvChunk>();
    CsvRow header_;
};

} // namespace stallscope
