#include "counter_csv.hpp"

#include "pivot.hpp"

#include <stallscope/trust.hpp>

#include <fmt/core.h>

namespace stallscope::amd {
namespace {

constexpr std::size_t missing = CsvReader::missing;

std::size_t find_any(const CsvRow& header, std::initializer_list<std::string_view> spellings) {
    for (const std::string_view name : spellings) {
        if (header.has(name)) {
            return header.find(name);
        }
    }
    return missing;
}

/// Where a file keeps what describes a dispatch, under any release's names.
struct Layout {
    explicit Layout(const CsvRow& header)
        : kernel(find_any(header, {"Kernel_Name", "KernelName"})),
          process(find_any(header, {"Guid", "Process_Id", "pid"})), id(find_any(header, {"Dispatch_ID", "Index"})),
          gpu(find_any(header, {"GPU_ID", "gpu-id", "Agent_Id"})),
          start(find_any(header, {"Start_Timestamp", "BeginNs"})), end(find_any(header, {"End_Timestamp", "EndNs"})),
          shape{find_any(header, {"Grid_Size", "grd"}),
                find_any(header, {"Workgroup_Size", "wgr"}),
                find_any(header, {"LDS_Per_Workgroup", "lds", "LDS_Block_Size", "Group_Segment_Size"}),
                find_any(header, {"Scratch_Per_Workitem", "scr", "Scratch_Size", "Private_Segment_Size"}),
                find_any(header, {"Arch_VGPR", "vgpr", "VGPR_Count"}),
                find_any(header, {"Accum_VGPR", "Accum_VGPR_Count"}),
                find_any(header, {"SGPR", "SGPR_Count"})},
          grid(axes(header, "Grid_Size")), block(axes(header, "Workgroup_Size")), signal(header.find("sig")) {}

    using Axes = std::array<std::size_t, 3>;
    static Axes axes(const CsvRow& header, const std::string& stem) {
        return {header.find(stem + "_X"), header.find(stem + "_Y"), header.find(stem + "_Z")};
    }

    std::size_t kernel;
    std::size_t process;
    std::size_t id;
    std::size_t gpu;
    std::size_t start;
    std::size_t end;
    std::array<std::size_t, shape_names.size()> shape;
    Axes grid;
    Axes block;
    std::size_t signal;
};

/// Columns that are neither counters nor needed. The join repeats them with a suffix, as in `obj_18`.
bool is_bookkeeping(std::string_view name) {
    static const std::vector<std::string_view> ignored =
        split(" wave_size obj sig fbar pid tid queue-id queue-index queue_id queue_index kernel_id correlation_id "
              "dispatchns completens durationns xcc_index node guid stream_id process_id thread_id",
              ' ');
    const std::size_t last = name.find_last_not_of("0123456789");
    const std::string stem =
        to_lower(last != std::string_view::npos && name[last] == '_' ? name.substr(0, last) : name);
    return stem.starts_with("unnamed:") || std::find(ignored.begin(), ignored.end(), stem) != ignored.end();
}

/// Restores `TCC_HIT_sum` in a header that was changed to one letter case.
std::string counter_name(std::string_view written) {
    std::string name(written);
    if (name == to_lower(name)) {
        for (char& letter : name) {
            letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        }
    }
    if (name.ends_with("_SUM")) {
        name.replace(name.size() - 3, 3, "sum");
    }
    return name;
}

/// rocprof 1 ends a demangled name with a space, which the CSV reader trims. Unlike padding, it is on one side only.
std::string_view kernel_name(const CsvRow& row, std::size_t column) {
    const std::string_view cell = row[column];
    if (column == 0 || !cell.ends_with(')')) {
        return cell;
    }
    const std::string_view with_neighbours(cell.data() - 1, cell.size() + 2);
    const bool has_space = with_neighbours.ends_with(' ') && !with_neighbours.starts_with(' ');
    return {cell.data(), cell.size() + (has_space ? 1 : 0)};
}

Timestamp timestamp(const CsvReader& csv, const CsvRow& row, std::size_t column) {
    const auto whole = parse_integer(row[column], csv.decimal());
    return whole ? static_cast<Timestamp>(*whole) : csv.number(row, column);
}

/// A spreadsheet saves a number of twelve digits or more as 1.23457E+14. A difference of two such says nothing.
bool is_rounded(std::string_view cell, Timestamp value) {
    constexpr std::size_t enough_digits = 15;
    constexpr Timestamp twelve_digits = 1e11;
    return value >= twelve_digits && cell.find_first_of("eE") < enough_digits;
}

Extent extent_of(const CsvReader& csv, const CsvRow& row, const Layout::Axes& axes, std::size_t product) {
    if (axes[0] == missing) {
        return {csv.number(row, product)};
    }
    return {csv.number(row, axes[0]), csv.number(row, axes[1]), csv.number(row, axes[2])};
}

Dispatch dispatch_of(const CsvReader& csv, const Layout& layout, const CsvRow& row, KernelNames& names) {
    const std::string_view gpu = row[layout.gpu]; // "2", "Agent 2" or "GPU 0"
    const Timestamp start = timestamp(csv, row, layout.start);
    return {.kernel = names.keep(kernel_name(row, layout.kernel)),
            .process = names.keep(row[layout.process]),
            .id = csv.integer(row, layout.id),
            .gpu = parse_integer(gpu.substr(gpu.rfind(' ') + 1), csv.decimal()),
            .grid = extent_of(csv, row, layout.grid, layout.shape[0]),
            .block = extent_of(csv, row, layout.block, layout.shape[1]),
            .start = start,
            .duration = is_rounded(row[layout.start], start)
                            ? 0
                            : static_cast<double>(timestamp(csv, row, layout.end) - start)};
}

Shape shape_of(const CsvReader& csv, const Layout& layout, const CsvRow& row) {
    Shape shape{};
    for (std::size_t at = 0; at < shape.size(); ++at) {
        shape[at] = csv.number(row, layout.shape[at]);
    }
    return shape;
}

/// Profilers end every line. Whether the row ends in a number that has no line end, and may so have lost digits.
bool is_open_ended(const CsvReader& csv, const CsvRow& row) {
    const std::string_view cell = row[row.size() - 1];
    if (!row.unterminated || !parse_number(cell, csv.decimal()) || is_bookkeeping(csv.header()[row.size() - 1])) {
        return false;
    }
    const bool is_quoted = std::string_view(cell.data() - 1, 1) == "\"";
    const std::size_t digit = cell.find_last_not_of('0');
    const bool ends_in_zeros =
        digit + 1 < cell.size() && (digit == missing || cell[digit] == static_cast<char>(csv.decimal()));
    return !is_quoted && !ends_in_zeros;
}

void report_cut(Context& context, std::string_view place, std::string_view column) {
    distrust(context, place,
             fmt::format("the file breaks off in this row's {}, with no line end, so the row was left out. If the "
                         "number is whole, end the line",
                         column));
}

/// A counter's value at the very end of a file. One that lost a digit is at most a tenth of what it was, so the same
/// counter in earlier dispatches of the same kernel and grid can tell. Returns nothing if the row is to be left out.
std::optional<double> vetted(Context& context, std::string_view place, std::string_view counter, double value,
                             std::vector<double> earlier) {
    constexpr double halfway = 3; // to a tenth, as a ratio
    std::erase_if(earlier, [](double one) { return std::isnan(one); });
    std::ranges::sort(earlier);
    if (!earlier.empty() && halfway * value >= earlier.back()) {
        return value;
    }
    if (!earlier.empty() && halfway * value < earlier.front()) {
        report_cut(context, place, counter);
        return std::nullopt;
    }
    context.warn(place, fmt::format("the file ends in this row's {}, with no line end. Nothing shows whether that "
                                    "number is whole, so it alone was left out. If it is, end the line",
                                    counter));
    return absent_number;
}

/// Files that were joined with `cat` repeat their header.
bool is_header_again(const CsvReader& csv, const Layout& layout, const CsvRow& row) {
    return equal_ignoring_case(row[layout.kernel], csv.header()[layout.kernel]);
}

/// Also restores `sig` and `obj`, which one of rocprofv2's writers names in the header and leaves out of the rows.
bool is_whole_dispatch(Context& context, const CsvReader& csv, const Layout& layout, CsvRow& row) {
    if (layout.signal < row.size() && row.size() + 2 == csv.header().size() && !row[layout.signal].starts_with("0x") &&
        (!row.unterminated || parse_number(row[layout.signal + 1], csv.decimal()))) {
        row.cells.insert(row.cells.begin() + static_cast<std::ptrdiff_t>(layout.signal), 2, "");
    }
    if (!is_whole_row(context, csv, row) || is_header_again(csv, layout, row)) {
        return false;
    }
    const std::size_t last = row.size() - 1;
    if (last == layout.end && is_open_ended(csv, row) &&
        timestamp(csv, row, last) < timestamp(csv, row, layout.start)) {
        report_cut(context, csv.place(row), csv.header()[last]);
        return false;
    }
    return true;
}

bool is_level(std::string_view counter) { return counter.starts_with("SQ") && contains(counter, "_LEVEL"); }

class WideReader {
public:
    WideReader(Context& context, CsvReader& csv) : context_(&context), csv_(&csv), layout_(csv.header()) {
        std::vector<bool> taken(csv.header().size());
        for (const std::size_t column : {layout_.kernel, layout_.id, layout_.gpu, layout_.start, layout_.end}) {
            if (column != missing) {
                taken[column] = true;
            }
        }
        for (std::size_t at = 0; at < shape_names.size(); ++at) {
            if (layout_.shape[at] != missing) {
                add_column(layout_.shape[at], shape_names[at]);
                taken[layout_.shape[at]] = true;
            }
        }
        for (std::size_t column = 0; column < taken.size(); ++column) {
            if (!taken[column] && !is_bookkeeping(csv.header()[column])) {
                add_column(column, counter_name(csv.header()[column]));
            }
            // The join keeps each pass's columns together, and numbers those that come again.
            if (const std::string before = counter_name(csv.header()[column - 1]);
                is_level(before) && counter_name(csv.header()[column]).starts_with(level_sum)) {
                add_column(column, before + "_ACCUM");
            }
        }
    }

    Pass read(KernelNames& names, const PassSink& sink) {
        constexpr std::size_t cells_per_flush = std::size_t{1} << 20U;
        csv_->read_parallel([&](CsvChunk& chunk) { return parse(chunk); },
                            [&](const Block& block) {
                                collect(block, names);
                                if (sink && pass_.dispatches.size() * sources_.size() >= cells_per_flush) {
                                    sink(pass_);
                                }
                            });
        return std::move(pass_);
    }

private:
    struct Block {
        KernelNames names;
        std::vector<Dispatch> dispatches;
        std::vector<double> cells; ///< row by row
        std::string open_end;      ///< the last row's place, if its last number may have lost digits
        std::size_t open_column = 0;
    };

    void add_column(std::size_t source, std::string_view name) {
        const std::size_t before = pass_.counters.column_count();
        pass_.counter(name);
        if (pass_.counters.column_count() != before) { // of two columns with one name, the first counts
            sources_.push_back(source);
        }
    }

    /// A column that is not named like a counter may be someone's remarks.
    double other_than_number(const CsvRow& row, std::size_t column) const {
        return contains(csv_->header()[column], "_") ? csv_->number(row, column) : absent_number;
    }

    Block parse(CsvChunk& chunk) const {
        CsvChunk text = std::move(chunk); // freed as soon as it is parsed
        Block block;
        block.cells.reserve(text.unread().size() / 4);
        for (CsvRow row; text.next(row);) {
            if (is_whole_dispatch(*context_, *csv_, layout_, row)) {
                block.dispatches.push_back(dispatch_of(*csv_, layout_, row, block.names));
                for (const std::size_t source : sources_) {
                    const auto value = parse_number(row[source], csv_->decimal());
                    block.cells.push_back(value ? *value : other_than_number(row, source));
                }
                if (is_open_ended(*csv_, row) && row.size() - 1 != layout_.end) {
                    block.open_end = csv_->place(row);
                    block.open_column = row.size() - 1;
                }
            }
        }
        return block;
    }

    void collect(const Block& block, KernelNames& names) {
        for (Dispatch dispatch : block.dispatches) {
            dispatch.kernel = names.keep(dispatch.kernel);
            dispatch.process = names.keep(dispatch.process);
            pass_.dispatches.push_back(dispatch);
        }
        const std::size_t width = sources_.size();
        for (std::size_t column = 0; column < width; ++column) {
            std::vector<double>& cells = pass_.counters[column + 1].cells<double>();
            const std::size_t first = cells.size();
            cells.resize(first + block.dispatches.size());
            for (std::size_t row = 0; row < block.dispatches.size(); ++row) {
                cells[first + row] = block.cells[(row * width) + column];
            }
        }
        if (!block.open_end.empty()) {
            vet_last_row(block.open_end, block.open_column);
        }
    }

    std::optional<double> last_number(std::string_view place, std::size_t source) {
        const auto column = static_cast<std::size_t>(std::ranges::find(sources_, source) - sources_.begin());
        if (column == sources_.size()) { // it tells which dispatch this is
            report_cut(*context_, place, csv_->header()[source]);
            return std::nullopt;
        }
        const std::vector<double>& cells = pass_.counters[column + 1].cells<double>();
        std::vector<double> earlier;
        for (std::size_t row = 0; row + 1 < cells.size(); ++row) {
            if (pass_.dispatches[row].is_like(pass_.dispatches.back())) {
                earlier.push_back(cells[row]);
            }
        }
        return vetted(*context_, place, csv_->header()[source], cells.back(), std::move(earlier));
    }

    void vet_last_row(std::string_view place, std::size_t source) {
        const std::optional<double> value = last_number(place, source);
        for (std::size_t column = 0; column < sources_.size(); ++column) {
            std::vector<double>& own = pass_.counters[column + 1].cells<double>();
            if (!value) {
                own.pop_back();
            } else if (sources_[column] == source) { // a level's sum has two names
                own.back() = *value;
            }
        }
        if (!value) {
            pass_.dispatches.pop_back();
        }
    }

    Context* context_;
    CsvReader* csv_;
    Layout layout_;
    std::vector<std::size_t> sources_; ///< the file's column for each counter of the pass
    Pass pass_;
};

/// The counter's value in a row that has no line end. Returns nothing if the row is to be left out.
std::optional<double> last_value(Context& context, const CsvReader& csv, const CsvRow& row, const Pivot& pivot,
                                 KernelNames& names) {
    const Layout layout(csv.header());
    const std::size_t last = row.size() - 1;
    const std::size_t column = csv.find("Counter_Value");
    const double value = csv.number(row, column);
    if (last == layout.end || !is_open_ended(csv, row)) {
        return value;
    }
    const Dispatch dispatch = dispatch_of(csv, layout, row, names);
    if (last == column) {
        const std::string_view counter = row[csv.find("Counter_Name")];
        return vetted(context, csv.place(row), counter, value, pivot.values_like(dispatch, counter));
    }
    if (last == layout.grid[2] && (row[last] == "1" || pivot.has_like(dispatch))) {
        return value;
    }
    report_cut(context, csv.place(row), csv.header()[last]);
    return std::nullopt;
}

/// A row per dispatch and counter, or a kernel trace, which has no counter.
Pass read_long(Context& context, CsvReader& csv, KernelNames& names) {
    const Layout layout(csv.header());
    const std::size_t counter = csv.find("Counter_Name");
    const std::size_t value = counter == missing ? missing : csv.require("Counter_Value");
    // rocprof-compute's file holds its passes one after another; rocprofv3's, its runs.
    const bool holds_passes = counter != missing && !is_rocprofv3_header(csv.header());
    Pivot pivot(holds_passes ? Pivot::Repeats::last_wins : Pivot::Repeats::averaged);
    const std::array telling{layout.process, layout.id, layout.gpu, layout.start, layout.end, layout.kernel};
    std::array<std::string, telling.size()> selected;
    std::size_t run = 1;
    bool gpus_by_position = false;
    for (CsvRow row; csv.next(row);) {
        if (!holds_passes && is_header_again(csv, layout, row)) {
            ++run;
            selected.back().clear();
        }
        if (!is_whole_dispatch(context, csv, layout, row)) {
            continue;
        }
        const std::optional<double> number =
            row.unterminated ? last_value(context, csv, row, pivot, names) : csv.number(row, value);
        if (!number) {
            continue;
        }
        const auto same = [&](std::size_t column, const std::string& cell) { return row[column] == cell; };
        if (selected.back().empty() || !std::equal(telling.begin(), telling.end(), selected.begin(), same)) {
            std::transform(telling.begin(), telling.end(), selected.begin(), [&](auto at) { return row[at]; });
            Dispatch dispatch = dispatch_of(csv, layout, row, names);
            if (run > 1 && !csv.header().has("Guid")) { // containers give every run the same process id
                dispatch.process = names.keep(fmt::format("{} (run {})", dispatch.process, run));
            }
            dispatch.id = counter == missing ? dispatch.id.value_or(row.line) : dispatch.id;
            gpus_by_position = row[layout.gpu].starts_with("GPU");
            pivot.select(dispatch, shape_of(csv, layout, row));
        }
        if (counter != missing) {
            pivot.add(row[counter], *number);
        }
    }
    Pass pass = pivot.finish();
    pass.gpus_by_position = gpus_by_position;
    return pass;
}

} // namespace

bool is_dispatch_header(const CsvRow& header) {
    return find_any(header, {"Kernel_Name", "KernelName"}) != missing &&
           find_any(header, {"Grid_Size", "grd", "Grid_Size_X"}) != missing;
}

bool is_rocprofv3_header(const CsvRow& header) { return header.has("Agent_Id"); }

CsvReader open_dispatches(Context& context, const std::string& path) {
    return {context, path, is_dispatch_header, "Kernel_Name and Grid_Size"};
}

bool is_whole_row(Context& context, const CsvReader& csv, const CsvRow& row) {
    if (std::all_of(row.cells.begin(), row.cells.end(), means_absent) || (row.size() == 1 && row[0] == "```")) {
        return false;
    }
    const std::size_t expected = csv.header().size();
    const auto last_filled =
        std::find_if(row.cells.rbegin(), row.cells.rend(), [](auto cell) { return !cell.empty(); });
    const auto filled = static_cast<std::size_t>(row.cells.rend() - last_filled);
    const bool short_row = row.size() < expected && !csv.header()[row.size()].empty();
    if (row.unterminated && (short_row || (row.open_quote && row.size() == expected))) {
        distrust(context, csv.place(row), "the file breaks off in this row, which was left out");
        return false;
    }
    if (short_row || filled > expected) {
        throw InputError(csv.place(row), fmt::format("this row has {} cells, and the header {}", row.size(), expected));
    }
    return true;
}

bool is_long_form(const CsvRow& header) { return header.has("Counter_Name"); }

void name_level(Pass& pass, std::string_view path) {
    std::vector<std::string> levels = pass.counter_names();
    if (std::ranges::find(levels, level_sum) == levels.end()) {
        return;
    }
    std::erase_if(levels, [](const std::string& name) { return !is_level(name); });
    if (const std::string_view file = base_name(path); levels.empty() && contains(file, "SQ")) {
        const std::string_view from = file.substr(file.find("SQ"));
        levels.push_back(replace_all(from.substr(0, from.find('.')), "_ACCUM", ""));
    }
    if (levels.size() == 1 && !levels[0].ends_with("_ACCUM")) {
        const std::vector<double> sums = pass.counter(level_sum);
        pass.counter(levels[0] + "_ACCUM") = sums;
    }
}

Pass read_dispatches(Context& context, CsvReader& csv, KernelNames& names, const PassSink& sink) {
    return is_long_form(csv.header()) || csv.header().has("Grid_Size_X") ? read_long(context, csv, names)
                                                                         : WideReader(context, csv).read(names, sink);
}

Pass read_pass(Context& context, const std::string& path, KernelNames& names) {
    CsvReader csv = open_dispatches(context, path);
    return read_dispatches(context, csv, names);
}

} // namespace stallscope::amd
