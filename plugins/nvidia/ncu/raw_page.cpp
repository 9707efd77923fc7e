// Pages that give each launch's metrics together: a row each, or in the GUI's export a column each.
#include "text.hpp"

namespace stallscope::ncu {
namespace {

/// A launch, and what was wrong with its row.
struct Parsed {
    std::optional<Launch> launch;
    std::size_t line = 0;
    std::string damage;
};

/// Turns rows of one header into launches. `parse` may run on several threads.
class MetricColumns {
public:
    MetricColumns(TextFile& file, const CsvRow& header, const CsvRow& units)
        : file_(&file), launch_(header), width_(header.size()) {
        const bool has_labels = !header.has("Kernel Name");      // only the GUI names a column "Duration"
        std::unordered_map<std::string_view, Unit> parsed_units; // a thousand columns share a few
        metrics_.reserve(width_);
        for (std::size_t column = 0; column < width_; ++column) {
            const Heading heading(header[column]);
            const auto [parsed, is_new] = parsed_units.try_emplace(heading.unit.empty() ? units[column] : heading.unit);
            const Unit& unit = is_new ? parsed->second = printed_unit(parsed->first) : parsed->second;
            const std::string name =
                has_labels ? file.names.metric(heading.name, unit.base) : in_own_case(heading.name);
            if (launch_.includes(column) || name.find('_') == std::string::npos ||
                name.find(' ') != std::string::npos || is_category(name)) {
                continue;
            }
            const std::size_t counter = file.profile.counter(name, unit.base);
            counter_count_ = std::max(counter_count_, counter + 1);
            opcodes_ = name == opcodes_metric ? column : opcodes_;
            if (unit.base.empty() && name.starts_with("gpu__time_duration")) {
                file.context.warn(file.place(header.line), "the export gives no units; taking times as nanoseconds "
                                                           "and sizes as bytes, as --print-units base prints them");
            }
            metrics_.push_back({static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(counter), unit.power,
                                !unit.base.empty(), file.profile.name_of(counter)});
        }
    }

    void observe(const CsvRow& row) const {
        for (const Metric& metric : metrics_) {
            file_->numbers.observe(row[metric.column], metric.power);
        }
    }

    Parsed parse(const CsvRow& row) const {
        const auto is_filled = [](std::string_view cell) { return !cell.empty(); };
        const auto filled_end = std::find_if(row.cells.rbegin(), row.cells.rend(), is_filled).base();
        if (row.size() < width_ || row.open_quote || filled_end > row.cells.begin() + std::ptrdiff_t(width_)) {
            return {std::nullopt, row.line,
                    "a row of " + std::to_string(row.size()) + " cells, where the header has " +
                        std::to_string(width_)};
        }
        Parsed parsed{launch_.read(row), row.line, {}};
        Launch& launch = *parsed.launch;
        launch.counters.assign(counter_count_, absent_number);
        for (const Metric& metric : metrics_) {
            const std::string_view cell = row.cells[metric.column];
            if (const double value = file_->numbers.figure(cell, metric.power); !std::isnan(value)) {
                launch.counters[metric.counter] = value;
            } else if (tells_of_failure(metric.name, cell)) {
                launch.failed = true;
            } else if (parsed.damage.empty() && is_damaged(cell, metric.name, metric.has_unit)) {
                parsed.damage =
                    std::string(metric.name) + ", because \"" + std::string(cell.substr(0, 40)) + "\" is no number";
            }
        }
        launch.opcodes = file_->numbers.named_instances(row[opcodes_]);
        return parsed;
    }

    void add(Parsed parsed) const {
        if (!parsed.damage.empty()) {
            file_->skip(parsed.line, std::move(parsed.damage));
        }
        if (parsed.launch) {
            file_->add(std::move(*parsed.launch));
        }
    }

private:
    /// Small, so that a thousand stay in the processor's first cache.
    struct Metric {
        std::uint32_t column;
        std::uint32_t counter;
        int power;
        bool has_unit;
        std::string_view name;
    };

    /// These list the names of other metrics.
    static bool is_category(std::string_view name) {
        return name.find(':') != std::string_view::npos &&
               (name.starts_with("breakdown:") || name.starts_with("group:"));
    }

    TextFile* file_;
    LaunchColumns launch_;
    std::size_t width_;
    std::vector<Metric> metrics_;
    std::size_t counter_count_ = 0;
    std::size_t opcodes_ = CsvReader::missing;
};

/// Gathers rows into chunks, which the host's threads split and parse.
class RawPage : public Page {
public:
    RawPage(TextFile& file, const TextLine& header, char separator)
        : file_(&file), separator_(separator), header_(header.text, separator), launch_(header_.row),
          chunks_at_once_(4 * static_cast<std::size_t>(file.context.setting("jobs").integer(1))) {
        header_.row.line = header.number;
        if (header.unterminated) {
            file.refuse_cut_off(header.number);
        }
    }

    bool take(const TextLine& line) override {
        if (line.unterminated && is_cut_off(line.text)) {
            file_->refuse_cut_off(line.number);
        }
        if (!is_launch(line.text)) {
            return !columns_ && take_units(line.text);
        }
        if (!columns_) {
            columns_.emplace(*file_, header_.row, CsvLine(units_, separator_).row);
        }
        if (!file_->numbers.is_settled() && observed_++ < most_observed) {
            columns_->observe(CsvLine(line.text, separator_).row);
        }
        gather(line);
        return true;
    }

    void finish() override {
        parse_gathered();
        add_parsed();
    }

private:
    struct Chunk {
        std::string text;
        std::vector<std::size_t> line_numbers;
    };
    static constexpr std::size_t chunk_bytes = std::size_t{1} << 18U;
    /// Rows with no fraction in any of so many have none later either.
    static constexpr std::size_t most_observed = 200;

    bool is_launch(std::string_view text) const {
        // The profiler's own rows begin `"12","3456","`, and are too long to split twice.
        const std::size_t second = text.find_first_not_of("0123456789", 1);
        if (text.starts_with('"') && second > 1 && second != std::string_view::npos &&
            text.substr(second).starts_with(R"(",")") && text.size() > 3 * header_.row.size()) {
            return true;
        }
        const CsvLine line(text, separator_);
        return launch_.fits(line.row) && !is_raw_header(line.row);
    }

    bool is_cut_off(std::string_view text) const {
        const CsvLine line(text, separator_);
        const bool is_row = text.starts_with('"') || text.starts_with(separator_) || launch_.fits(line.row);
        return is_row && (line.row.open_quote || line.row.size() < header_.row.size() || text.ends_with("\","));
    }

    /// The row of units has no kernel's name. Of several such rows it is the fullest.
    bool take_units(std::string_view text) {
        const auto filled = [](const CsvRow& row) {
            return std::count_if(row.cells.begin(), row.cells.end(), [](auto cell) { return !cell.empty(); });
        };
        const CsvLine units(text, separator_);
        const std::size_t kernel = header_.row.find("Kernel Name");
        if (units.row.size() <= kernel || !units.row[kernel].empty()) {
            return false;
        }
        if (filled(units.row) > filled(CsvLine(units_, separator_).row)) {
            units_ = text;
        }
        return true;
    }

    /// Meanwhile, one thread adds the rows that were parsed before.
    void parse_gathered() {
        std::vector<std::vector<Parsed>> parsed(chunks_.size());
        const std::size_t adding = parsed_.empty() ? 0 : 1;
        file_->context.parallel_for(adding + chunks_.size(), [&](std::size_t task) {
            if (task < adding) {
                add_parsed();
                return;
            }
            Chunk& gathered = chunks_[task - adding];
            CsvChunk chunk(std::move(gathered.text), {separator_, false}, 0);
            for (CsvRow row; chunk.next(row);) {
                row.line = gathered.line_numbers[row.line];
                parsed[task - adding].push_back(columns_->parse(row));
            }
        });
        chunks_.clear();
        parsed_ = std::move(parsed);
    }

    void add_parsed() {
        for (std::vector<Parsed>& rows : std::exchange(parsed_, {})) {
            for (Parsed& row : rows) {
                columns_->add(std::move(row));
            }
        }
    }

    void gather(const TextLine& line) {
        if (chunks_.empty() || chunks_.back().text.size() + line.text.size() >= chunk_bytes) {
            if (chunks_.size() >= chunks_at_once_ && (file_->numbers.is_settled() || observed_ >= most_observed)) {
                parse_gathered();
            }
            chunks_.emplace_back().text.reserve(chunk_bytes);
        }
        chunks_.back().text.append(line.text) += '\n';
        chunks_.back().line_numbers.push_back(line.number);
    }

    TextFile* file_;
    char separator_;
    CsvLine header_;
    LaunchColumns launch_;
    std::string units_;
    std::optional<MetricColumns> columns_; ///< from the first launch on
    std::size_t chunks_at_once_;
    std::vector<Chunk> chunks_;
    std::vector<std::vector<Parsed>> parsed_;
    std::size_t observed_ = 0;
};

class TransposedPage : public Page {
public:
    TransposedPage(TextFile& file, const TextLine& header, char separator)
        : file_(&file), separator_(separator), first_line_(header.number) {
        lines_.emplace_back(header.text, separator);
    }

    bool take(const TextLine& line) override {
        const CsvRow& row = lines_.emplace_back(line.text, separator_).row;
        if (line.unterminated && (row.open_quote || row.size() == 1)) {
            file_->refuse_cut_off(line.number);
        }
        if (row.size() < 2 || is_transposed_header(row) || is_raw_header(row) || is_details_header(row)) {
            lines_.pop_back();
            return false;
        }
        return true;
    }

    void finish() override {
        const CsvRow header = column(0);
        if (!LaunchColumns(header).has_kernel()) {
            return; // the program printed something like "ID,7"
        }
        const MetricColumns metrics(*file_, header, CsvRow());
        const CsvRow& ids = lines_.front().row;
        for (std::size_t position = 1; !ids[position].empty(); ++position) {
            metrics.observe(column(position));
        }
        for (std::size_t position = 1; !ids[position].empty(); ++position) {
            metrics.add(metrics.parse(column(position)));
        }
    }

private:
    CsvRow column(std::size_t position) const {
        CsvRow cells;
        cells.line = first_line_;
        for (const CsvLine& line : lines_) {
            cells.cells.push_back(line.row[position]);
        }
        return cells;
    }

    TextFile* file_;
    char separator_;
    std::size_t first_line_;
    std::deque<CsvLine> lines_;
};

} // namespace

bool is_raw_header(const CsvRow& row) {
    const auto is_metric = [](std::string_view cell) {
        return (contains(cell, "__") && !contains(cell, "(")) || equal_ignoring_case(Heading(cell).name, "Duration");
    };
    // A source page begins with the row "Kernel Name",NAME.
    const bool has_more = row.has("ID") || (row.has("Kernel Name") && (!row[2].empty() || contains(row[1], ".")));
    return has_more && LaunchColumns(row).has_kernel() && !row.has("Metric Name") &&
           (row.has("Process ID") || std::any_of(row.cells.begin(), row.cells.end(), is_metric));
}

std::unique_ptr<Page> raw_page(TextFile& file, const TextLine& header, char separator) {
    return std::make_unique<RawPage>(file, header, separator);
}

bool is_transposed_header(const CsvRow& row) {
    return row.find("ID") == 0 && parse_integer(row[1]) &&
           std::all_of(row.cells.begin() + 1, row.cells.end(),
                       [](auto cell) { return cell.empty() || parse_integer(cell); });
}

std::unique_ptr<Page> transposed_page(TextFile& file, const TextLine& header, char separator) {
    return std::make_unique<TransposedPage>(file, header, separator);
}

} // namespace stallscope::ncu
