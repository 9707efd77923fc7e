// `--page source --csv` and the GUI's export of it: source lines, instructions, or each line above its instructions.
#include "text.hpp"

#include <map>
#include <set>

namespace stallscope::ncu {
namespace {

constexpr std::size_t missing = CsvReader::missing;

bool is_title(const CsvRow& row) {
    const bool is_named =
        row[0] == "File Path" || row[0] == "File Name" || row[0] == "Function Name" || row[0] == "Kernel Name";
    return is_named && !row[1].empty() && row[2].empty();
}

std::size_t line_column(const CsvRow& header) { return header.find(header.has("Line No") ? "Line No" : "#"); }

bool is_column_header(const CsvRow& row) {
    return row.has("Source") && (row.has("Address") || line_column(row) != missing);
}

/// The profiler quotes every cell, but does not double the quotes inside source text.
std::optional<CsvRow> split_as_printed(std::string_view line, std::size_t width, std::size_t text_column) {
    constexpr std::string_view between = R"(",")";
    if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) {
        return std::nullopt;
    }
    line = line.substr(1, line.size() - 2);
    CsvRow row;
    row.cells.resize(width);
    for (std::size_t taken = 0; taken + 1 < width; ++taken) {
        const bool from_left = taken < text_column;
        const std::size_t at = from_left ? line.find(between) : line.rfind(between);
        if (at == std::string_view::npos) {
            return std::nullopt;
        }
        const std::string_view left = line.substr(0, at);
        const std::string_view right = line.substr(at + between.size());
        row.cells[from_left ? taken : width - 1 - (taken - text_column)] = from_left ? left : right;
        line = from_left ? right : left;
    }
    row.cells[text_column] = line;
    return row;
}

/// For a page that a CSV library has written again.
std::string undoubled(std::string_view text) {
    return contains(replace_all(text, "\"\"", ""), "\"") ? std::string(text) : replace_all(text, "\"\"", "\"");
}

struct Columns {
    Columns(const CsvRow& header, DisplayNames& names)
        : width(header.size()), line(line_column(header)), address(header.find("Address")),
          source(header.find("Source")), assembly(source) {
        for (std::size_t column = 0; column < width; ++column) {
            assembly = equal_ignoring_case(header[column], "Source") ? column : assembly;
            const std::string metric = names.metric(Heading(header[column]).name);
            const auto is_same = [&](const auto& figure) { return figure.second == metric; };
            if (!figure_column(metric).empty() && std::none_of(figures.begin(), figures.end(), is_same)) {
                figures.emplace_back(column, metric);
            }
            memory_type = metric == "memory_type" ? column : memory_type;
            access_type = metric == "memory_access_type" ? column : access_type;
            access_bits = metric == "memory_access_size_type" ? column : access_bits;
        }
        if (address != missing && assembly == source) {
            line = missing; // beside instructions alone, "#" just counts rows
        }
    }

    std::size_t width, line, address, source, assembly;
    std::size_t memory_type = missing, access_type = missing, access_bits = missing;
    std::vector<std::pair<std::size_t, std::string>> figures;
};

class SourcePage : public Page {
public:
    SourcePage(TextFile& file, const TextLine& first, char separator) : file_(&file), separator_(separator) {
        take_heading(CsvLine(first.text, separator).row);
    }

    /// A source line that ended in CR LF keeps its CR, which breaks its row in two.
    bool take(const TextLine& line) override {
        const std::string held = std::exchange(held_, {});
        if (!held.empty() && line.text.starts_with('"') && (line.text.size() == 1 || line.text[1] == separator_)) {
            return take_whole({held + std::string(line.text), line.number, line.unterminated});
        }
        if (!held.empty()) {
            take_whole({held, held_number_, false});
        }
        if (columns_ && !line.unterminated && may_be_broken(line.text)) {
            held_ = line.text;
            held_number_ = line.number;
            return true;
        }
        return take_whole(line);
    }

    void finish() override {
        take({});
        end_kernel();
    }

private:
    struct Row {
        Instruction instruction;
        std::vector<double> values; ///< by `metrics_`
    };

    bool may_be_broken(std::string_view text) const {
        const CsvLine split(text, separator_);
        return parse_integer(split.row[columns_->line]) && split.row.size() < columns_->width &&
               !split_as_printed(text, columns_->width, columns_->source);
    }

    bool take_whole(const TextLine& line) {
        const auto printed = columns_ ? split_as_printed(line.text, columns_->width, columns_->source) : std::nullopt;
        const CsvLine split(line.text, separator_);
        if (take_heading(split.row)) {
            return true;
        }
        const CsvRow& row = printed ? *printed : split.row;
        if (!columns_ || is_raw_header(row) || is_details_header(row)) {
            return false;
        }
        if (line.unterminated && (row.open_quote || row.size() < columns_->width) &&
            (line.text.starts_with('"') || parse_integer(row[0]))) {
            file_->refuse_cut_off(line.number);
        }
        return take_row(row, line.number);
    }

    void end_kernel() {
        if (!rows_.empty()) {
            file_->kernels.push_back({kernel_, code()});
        }
        rows_.clear();
        metrics_.clear();
        files_seen_.clear();
    }

    bool take_heading(const CsvRow& row) {
        if (is_title(row)) {
            take_title(row[0], row[1]);
        } else if (is_column_header(row)) {
            columns_.emplace(row, file_->names);
        } else {
            return false;
        }
        return true;
    }

    /// A launch has a part for each of its files, so the next launch begins where the name changes or a file repeats.
    void take_title(std::string_view title, std::string_view name) {
        if (title.starts_with("File")) {
            where_ = {file_->profile.code().files().id(name), 0};
            return;
        }
        if (title == "Kernel Name" || name != kernel_ || files_seen_.contains(where_.file)) {
            end_kernel();
        }
        kernel_ = name;
        files_seen_.insert(where_.file);
    }

    bool take_row(const CsvRow& row, std::size_t number) {
        const Columns& columns = *columns_;
        const auto has_figure = [&](const auto& figure) { return !means_absent(row[figure.first]); };
        const bool has_figures = std::any_of(columns.figures.begin(), columns.figures.end(), has_figure);
        if (const auto address = read_address(row[columns.address])) {
            add(row, address, number);
        } else if (const auto line = parse_integer(row[columns.line]); line && std::in_range<std::int32_t>(*line)) {
            SourceFiles& files = file_->profile.code().files();
            where_ = {where_.file >= 0 ? where_.file : files.id("source"), static_cast<std::int32_t>(*line)};
            if (!row[columns.source].empty() && row[columns.source] != "<Unable to open source file>") {
                files.set_line(where_, undoubled(row[columns.source]));
            }
            if (columns.address == missing && has_figures) {
                add(row, std::nullopt, number);
            }
        } else if (columns.line == 0 && row[0].empty() && !row[columns.source].empty() && !has_figures) {
            take_title("File Name", row[columns.source]); // as the GUI names it
        } else {
            return row[columns.address] == "...";
        }
        return true;
    }

    static std::optional<std::uint64_t> read_address(std::string_view cell) {
        const std::string digits = replace_all(cell.substr(cell.starts_with("0x") ? 2 : 0), " ", "");
        std::uint64_t address = 0;
        const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), address, 16);
        return error == std::errc() && stop == digits.data() + digits.size() ? std::optional(address) : std::nullopt;
    }

    void add(const CsvRow& row, std::optional<std::uint64_t> address, std::size_t number) {
        const Columns& columns = *columns_;
        const auto word = [&](std::size_t column) {
            return std::string(means_absent(row[column]) ? "" : trim(row[column]));
        };
        Row& added = rows_.emplace_back();
        added.instruction = {address,
                             columns.line == missing ? SourceLine() : where_,
                             std::nullopt,
                             word(columns.assembly),
                             word(columns.memory_type),
                             word(columns.access_type),
                             parse_integer(row[columns.access_bits]),
                             {}};
        for (const auto& [column, metric] : columns.figures) {
            const std::string_view cell = row[column];
            file_->numbers.observe(cell);
            const double value = cell.empty() ? 0 : file_->numbers.figure(cell); // the GUI leaves a zero blank
            if (std::isnan(value) && is_garbled(cell)) {
                file_->skip(number, metric + ", because \"" + std::string(cell.substr(0, 40)) + "\" is no count");
            }
            const std::size_t position = metrics_.try_emplace(metric, metrics_.size()).first->second;
            added.values.resize(metrics_.size(), absent_number);
            added.values[position] = value;
        }
    }

    /// An inlined instruction is listed under each line in its chain of calls. It belongs to the innermost of the
    /// user's, which is the one with the fewest instructions.
    void keep_each_instruction_once() {
        std::map<SourceLine, std::size_t> sizes;
        for (const Row& row : rows_) {
            ++sizes[row.instruction.where];
        }
        const SourceFiles& files = file_->profile.code().files();
        const auto rank = [&](const Instruction& instruction) {
            const SourceLine where = instruction.where;
            return std::tuple(instruction.address, !where.known() || files.is_system(where.file), sizes[where]);
        };
        std::stable_sort(rows_.begin(), rows_.end(),
                         [&](const Row& a, const Row& b) { return rank(a.instruction) < rank(b.instruction); });
        // The page lists some instructions of a header's line under that line alone. They go where the last one went.
        std::map<SourceLine, SourceLine> callers;
        std::vector<Row> kept;
        for (Row& row : rows_) {
            SourceLine& where = row.instruction.where;
            if (kept.empty() || !row.instruction.address ||
                kept.back().instruction.address != row.instruction.address) {
                where = callers.contains(where) ? callers[where] : where;
                kept.push_back(std::move(row));
            } else if (where.known() && files.is_system(where.file)) {
                callers[where] = kept.back().instruction.where;
            } else if (where.known()) {
                kept.back().instruction.callers.push_back(where);
            }
        }
        rows_ = std::move(kept);
    }

    Code code() {
        keep_each_instruction_once();
        Code code;
        code.figures.resize(metrics_.size());
        for (const auto& [metric, position] : metrics_) {
            code.figures[position].metric = metric;
        }
        for (Row& row : rows_) {
            code.instructions.push_back(std::move(row.instruction));
            row.values.resize(metrics_.size(), absent_number);
            for (std::size_t position = 0; position < metrics_.size(); ++position) {
                code.figures[position].values.push_back(row.values[position]);
            }
        }
        return code;
    }

    TextFile* file_;
    char separator_;
    std::optional<Columns> columns_;
    SourceLine where_;
    std::string held_; ///< what may be the first half of a row
    std::size_t held_number_ = 0;

    std::string kernel_;
    std::set<std::int32_t> files_seen_;
    TextMap<std::size_t> metrics_;
    std::vector<Row> rows_;
};

} // namespace

bool is_source_header(const CsvRow& row) { return is_title(row) || is_column_header(row); }

std::unique_ptr<Page> source_page(TextFile& file, const TextLine& header, char separator) {
    return std::make_unique<SourcePage>(file, header, separator);
}

} // namespace stallscope::ncu
