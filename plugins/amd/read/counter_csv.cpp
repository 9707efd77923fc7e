#include "counter_csv.hpp"

#include <fmt/core.h>

namespace stallscope::amd {
namespace {

constexpr std::size_t missing = CsvReader::missing;
constexpr std::string_view breaks_off = "the file breaks off in this row, which was left out";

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
        : kernel(find_any(header, {"Kernel_Name", "KernelName"})), id(find_any(header, {"Dispatch_ID", "Index"})),
          gpu(find_any(header, {"GPU_ID", "gpu-id", "Agent_Id"})),
          start(find_any(header, {"Start_Timestamp", "BeginNs"})), end(find_any(header, {"End_Timestamp", "EndNs"})),
          shape{find_any(header, {"Grid_Size", "grd"}),
                find_any(header, {"Workgroup_Size", "wgr"}),
                find_any(header, {"LDS_Per_Workgroup", "lds", "LDS_Block_Size", "Group_Segment_Size"}),
                find_any(header, {"Scratch_Per_Workitem", "scr", "Scratch_Size", "Private_Segment_Size"}),
                find_any(header, {"Arch_VGPR", "vgpr", "VGPR_Count"}),
                find_any(header, {"Accum_VGPR", "Accum_VGPR_Count"}),
                find_any(header, {"SGPR", "SGPR_Count"})} {}

    std::size_t kernel;
    std::size_t id;
    std::size_t gpu;
    std::size_t start;
    std::size_t end;
    std::array<std::size_t, shape_names.size()> shape;
};

/// Columns that are neither counters nor needed. The join repeats them with a suffix, as in `obj_18`.
bool is_bookkeeping(std::string_view name) {
    constexpr std::array<std::string_view, 18> ignored{"wave_size",
                                                       "obj",
                                                       "sig",
                                                       "fbar",
                                                       "pid",
                                                       "tid",
                                                       "queue-id",
                                                       "queue-index",
                                                       "queue_id",
                                                       "kernel_id",
                                                       "correlation_id",
                                                       "dispatchns",
                                                       "completens",
                                                       "durationns",
                                                       "xcc_index",
                                                       "node",
                                                       "guid",
                                                       ""};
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

/// The kernel's name points into the row.
Dispatch dispatch_of(const CsvReader& csv, const Layout& layout, const CsvRow& row) {
    const std::string_view gpu = row[layout.gpu]; // "2", or "Agent 2"
    const Timestamp start = timestamp(csv, row, layout.start);
    return {.kernel = kernel_name(row, layout.kernel),
            .id = csv.integer(row, layout.id),
            .gpu = parse_integer(gpu.substr(gpu.rfind(' ') + 1), csv.decimal()),
            .grid = csv.number(row, layout.shape[0]),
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

/// A file that is cut inside its last cell still has all its cells. Only an end time shows the cut for certain.
bool is_whole_dispatch(Context& context, const CsvReader& csv, const Layout& layout, const CsvRow& row) {
    if (!is_whole_row(context, csv, row)) {
        return false;
    }
    const std::size_t last = row.size() - 1;
    if (!row.unterminated || !parse_number(row[last], csv.decimal())) {
        return true;
    }
    if (last != layout.end) {
        context.note(csv.place(row),
                     fmt::format("the file has no final line end; if it was cut off, its last {} lacks digits",
                                 csv.header()[last]));
    } else if (dispatch_of(csv, layout, row).duration < 0) {
        context.warn(csv.place(row), std::string(breaks_off));
        return false;
    }
    return true;
}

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
                Dispatch& dispatch = block.dispatches.emplace_back(dispatch_of(*csv_, layout_, row));
                dispatch.kernel = block.names.keep(dispatch.kernel);
                for (const std::size_t source : sources_) {
                    const auto value = parse_number(row[source], csv_->decimal());
                    block.cells.push_back(value ? *value : other_than_number(row, source));
                }
            }
        }
        return block;
    }

    void collect(const Block& block, KernelNames& names) {
        for (Dispatch dispatch : block.dispatches) {
            dispatch.kernel = names.keep(dispatch.kernel);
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
    }

    Context* context_;
    CsvReader* csv_;
    Layout layout_;
    std::vector<std::size_t> sources_; ///< the file's column for each counter of the pass
    Pass pass_;
};

Pass read_long(Context& context, CsvReader& csv, KernelNames& names) {
    const Layout layout(csv.header());
    const std::size_t counter = csv.require("Counter_Name");
    const std::size_t value = csv.require("Counter_Value");
    const bool from_rocprofv3 = is_rocprofv3_header(csv.header());
    Pivot pivot(from_rocprofv3 ? Pivot::Repeats::averaged : Pivot::Repeats::last_wins);
    std::array<std::string, 5> selected;
    const std::array<std::size_t, 5> telling{layout.id, layout.gpu, layout.start, layout.end, layout.kernel};
    for (CsvRow row; csv.next(row);) {
        if (!is_whole_dispatch(context, csv, layout, row) || row[counter] == csv.header()[counter]) {
            continue;
        }
        const auto same = [&](std::size_t column, const std::string& cell) { return row[column] == cell; };
        if (selected.back().empty() || !std::equal(telling.begin(), telling.end(), selected.begin(), same)) {
            std::transform(telling.begin(), telling.end(), selected.begin(), [&](auto at) { return row[at]; });
            Dispatch dispatch = dispatch_of(csv, layout, row);
            dispatch.kernel = names.keep(dispatch.kernel);
            pivot.select(dispatch, shape_of(csv, layout, row));
        }
        pivot.add(row[counter], csv.number(row, value));
    }
    Pass pass = pivot.finish();
    if (!from_rocprofv3) {
        number_gpus(pass.dispatches);
        for (Dispatch& dispatch : pass.dispatches) {
            dispatch.start = absent_number; // each pass has its own
        }
    }
    return pass;
}

Pass read_trace(Context& context, CsvReader& csv, KernelNames& names) {
    const Layout layout(csv.header());
    const auto axes = [&](const std::string& stem) {
        return std::array{csv.find(stem + "_X"), csv.find(stem + "_Y"), csv.find(stem + "_Z")};
    };
    const std::array sizes{axes("Grid_Size"), axes("Workgroup_Size")};
    Pivot pivot(Pivot::Repeats::last_wins);
    for (CsvRow row; csv.next(row);) {
        if (is_whole_dispatch(context, csv, layout, row)) {
            Shape shape = shape_of(csv, layout, row);
            for (std::size_t at = 0; at < sizes.size(); ++at) {
                const auto [x, y, z] = sizes[at];
                shape[at] = csv.number(row, x) * csv.number(row, y) * csv.number(row, z);
            }
            Dispatch dispatch = dispatch_of(csv, layout, row);
            dispatch.kernel = names.keep(dispatch.kernel);
            dispatch.grid = shape[0];
            dispatch.id = dispatch.id.value_or(row.line);
            pivot.select(dispatch, shape);
        }
    }
    return pivot.finish();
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
    if (std::all_of(row.cells.begin(), row.cells.end(), means_absent)) {
        return false;
    }
    const std::size_t expected = csv.header().size();
    const auto last_filled =
        std::find_if(row.cells.rbegin(), row.cells.rend(), [](auto cell) { return !cell.empty(); });
    const auto filled = static_cast<std::size_t>(row.cells.rend() - last_filled);
    const bool short_row = row.size() < expected && !csv.header()[row.size()].empty();
    if (row.unterminated && (short_row || (row.open_quote && row.size() == expected))) {
        context.warn(csv.place(row), std::string(breaks_off));
        return false;
    }
    if (short_row || filled > expected) {
        throw InputError(csv.place(row), fmt::format("this row has {} cells, and the header {}", row.size(), expected));
    }
    return true;
}

Pass read_dispatches(Context& context, CsvReader& csv, KernelNames& names, const PassSink& sink) {
    if (csv.header().has("Counter_Name")) {
        return read_long(context, csv, names);
    }
    return csv.header().has("Grid_Size_X") ? read_trace(context, csv, names)
                                           : WideReader(context, csv).read(names, sink);
}

} // namespace stallscope::amd
