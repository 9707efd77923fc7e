// The reports of `nsys stats`, and rocprofv3's statistics. Standard output may hold several reports in a row.
#include "formats.hpp"
#include "loose_json.hpp"

#include <stallscope/display.hpp>

namespace stallscope::trace {
namespace {

/// "Total Time (ms)" and "TotalDurationNs" as "totaltime" and "totalduration", with the power of ten of their unit.
std::pair<std::string, int> split_heading(std::string_view heading) {
    static const TextMap<int> powers{{"us", 3},  {"µs", 3}, {"μs", 3}, {"ms", 6}, {"s", 9},
                                     {"sec", 9}, {"kb", 3}, {"mb", 6}, {"gb", 9}};
    const std::string lower = replace_all(to_lower(heading), " ", "");
    const std::size_t open = lower.find('(');
    if (open == std::string::npos) {
        return {lower.ends_with("ns") && lower != "operations" ? lower.substr(0, lower.size() - 2) : lower, 0};
    }
    const auto power = powers.find(lower.substr(open + 1, lower.size() - open - 2));
    return {lower.substr(0, open), power == powers.end() ? 0 : power->second};
}

class Header {
public:
    Header() = default;
    explicit Header(const CsvRow& row) : size_(row.size()) {
        for (std::size_t at = 0; at < row.size(); ++at) {
            const auto [name, power] = split_heading(row[at]);
            columns_.try_emplace(name, at, power);
        }
    }
    /// The position and power of the first of these headings.
    std::pair<std::size_t, int> find(std::initializer_list<std::string_view> names) const {
        for (const std::string_view name : names) {
            if (const auto found = columns_.find(name); found != columns_.end()) {
                return found->second;
            }
        }
        return {CsvReader::missing, 0};
    }
    bool has(std::initializer_list<std::string_view> names) const { return find(names).first != CsvReader::missing; }
    bool is_timeline() const { return has({"start"}) && has({"duration"}) && has({"strm"}) && has({"name"}); }
    bool is_summary() const {
        return has({"totaltime", "totalduration"}) && has({"instances", "numcalls", "count", "calls", "operations"}) &&
               has({"name", "operation", "range"}) && has({"min", "minimum"});
    }
    std::size_t size() const { return size_; }

private:
    TextMap<std::pair<std::size_t, int>> columns_;
    std::size_t size_ = 0;
};

bool is_header(const CsvRow& row) {
    const auto names_time = [](std::string_view cell) {
        return cell.size() < 30 && contains_any(to_lower(cell), {"total", "duration"});
    };
    if (row.size() < 6 || std::none_of(row.cells.begin(), row.cells.end(), names_time)) {
        return false;
    }
    const Header header(row);
    return header.is_timeline() || header.is_summary();
}

bool is_underline(std::string_view line) {
    return contains(line, "--  --") && line.find_first_not_of("- ") == std::string_view::npos;
}

/// Cuts a line of an aligned table where its underline has gaps.
CsvRow aligned_row(std::string_view line, std::string_view underline) {
    CsvRow row;
    for (std::size_t at = underline.find('-'); at < line.size();) {
        const std::size_t next = underline.find('-', underline.find(' ', at));
        row.cells.push_back(trim(line.substr(at, next - at)));
        at = next;
    }
    return row;
}

bool has_aligned_table(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    return std::adjacent_find(lines.begin(), lines.end(), [](auto above, auto line) {
               return is_underline(line) && is_header(aligned_row(above, line));
           }) != lines.end();
}

class Reports {
public:
    Reports(Context& context, const std::string& path) : context_(&context) { recording_.path = path; }

    void take(const CsvRow& row, Decimal decimal) {
        row_ = &row;
        decimal_ = decimal;
        if (is_header(row)) {
            header_ = Header(row);
        } else if (row.open_quote || (row.unterminated && row.size() < header_.size())) {
            recording_.cut_off = true;
        } else if (contains_any(row[0],
                                {"Processing [", "SKIPPED:", "** "})) { // the next report may be of another kind
            header_ = {};
        } else if (row.size() >= header_.size() && header_.is_timeline()) {
            add_event();
        } else if (row.size() >= header_.size() && header_.is_summary()) {
            add_total();
        }
    }

    void finish() {
        if (!recording_.events.empty()) {
            std::vector<Recording> recordings;
            recordings.push_back(std::move(recording_));
            write_tables(*context_, std::move(recordings));
            return;
        }
        if (launches_.size() + totals_.size() == 0) {
            throw InputError(recording_.path, "the report has no rows");
        }
        if (recording_.cut_off) {
            context_->warn(recording_.path, "the report is cut off; its whole rows were read");
            launches_.put(launches_.size() - std::min<std::size_t>(launches_.size(), 1), {"unfinished", Type::int8}, 1);
        }
        context_->note(recording_.path,
                       "a summary has no timeline, so it shows no idle time; analyse the trace itself for that");
        context_->append(launches_);
        context_->append(totals_);
        context_->show(View("table", "totals", "totals", "Calls, copies and ranges by total time")
                           .headline()
                           .set("sort", "-total_ns")
                           .set("limit", 8)
                           .list("columns", {"name", "count", "total_ns"}));
    }

private:
    std::string_view cell(std::initializer_list<std::string_view> names) const {
        return (*row_)[header_.find(names).first];
    }
    double number(std::initializer_list<std::string_view> names) const {
        const auto [column, power] = header_.find(names);
        const std::string_view text = (*row_)[column];
        const std::optional<double> value = parse_number(text, decimal_, power);
        if (!value && !means_absent(text) && !equal_ignoring_case(text, "None")) {
            throw InputError(recording_.path + ":" + std::to_string(row_->line),
                             "expected a number, not \"" + shortened(text, 40) + "\"");
        }
        return value.value_or(absent_number);
    }
    std::int64_t whole(std::string_view name) const {
        const double value = number({name});
        return std::abs(value) < static_cast<double>(farthest_time) ? std::llround(value) : unknown;
    }

    void add_event() {
        const std::string_view name = cell({"name"});
        const std::string lower = to_lower(name);
        Event event{.start = whole("start"),
                    .duration = whole("duration"),
                    .correlation = whole("corrid"),
                    .bytes = whole("bytes"),
                    .track = recording_.track("stream", whole("strm")),
                    .name = recording_.word(name),
                    .kind = Kind::kernel};
        const std::string_view device = cell({"device"});
        const std::size_t open = device.rfind('(');
        event.set_gpu(whole_number(device.substr(open + 1)));
        recording_.devices[event.gpu].name = trim(device.substr(0, open));
        if (lower.starts_with("[cuda") && contains(lower, "memset")) {
            event.kind = Kind::fill;
        } else if (lower.starts_with("[cuda") && contains(lower, "memcpy")) {
            const std::string_view inward = contains_any(lower, {"htod", "host-to-device"}) ? to_device : on_device;
            const bool pageable = cell({"srcmemkd"}) == "Pageable" || cell({"dstmemkd"}) == "Pageable";
            const std::string_view mark = pageable ? pageable_mark : "";
            event.kind = Kind::copy;
            event.detail =
                recording_.word(std::string(contains_any(lower, {"dtoh", "device-to-host"}) ? to_host : inward)
                                    .append(contains(lower, "unified") ? fault_mark : mark));
        } else {
            event.detail = recording_.launch_shape({whole("grdx"), whole("grdy"), whole("grdz")},
                                                   {whole("blkx"), whole("blky"), whole("blkz")});
        }
        recording_.add(event);
    }

    void add_total() {
        const std::string_view name = cell({"name", "operation", "range"});
        const double count = number({"instances", "numcalls", "count", "calls", "operations"});
        const double total = number({"totaltime", "totalduration"});
        const bool of_kernels = header_.has({"calls"}) ? contains(base_name(recording_.path), "kernel_stats")
                                                       : header_.has({"instances"}) && !header_.has({"range"}) &&
                                                             !name.starts_with("[CUDA");
        if (!(count > 0) || name.empty() || equal_ignoring_case(name, "Total")) {
            return;
        }
        if (of_kernels) {
            launches_.add(launches_.size(), name, total / count, count, number({"med"}), number({"min", "minimum"}),
                          number({"max", "maximum"}), number({"stddev"}));
        } else {
            totals_.add(absent, name, count, total);
        }
    }

    Context* context_;
    Header header_;
    const CsvRow* row_ = nullptr;
    Decimal decimal_ = Decimal::point;
    Recording recording_;
    Rows launches_{"launches",
                   {{"launch", Type::int64},
                    {"kernel", Type::text},
                    {"duration_ns", Type::real, "ns", "measured"},
                    {"invocations", Type::int64},
                    {"median_ns", Type::real, "ns", "measured"},
                    {"min_ns", Type::real, "ns", "measured"},
                    {"max_ns", Type::real, "ns", "measured"},
                    {"stddev_ns", Type::real, "ns", "measured"},
                    {"device", Type::text},
                    {"arch", Type::text}}};
    Rows totals_{"totals",
                 {{"input", Type::text},
                  {"name", Type::text},
                  {"count", Type::int64},
                  {"total_ns", Type::real, "ns", "measured"}}};
};

void read_aligned(Context& context, const std::string& path, Reports& reports) {
    LineReader lines(context, path);
    std::string above;
    std::string underline;
    for (std::string_view line; lines.next(line); above = line) {
        if (is_underline(line)) {
            underline = line;
            const CsvRow header = aligned_row(above, underline);
            reports.take(header, Decimal::point);
            underline = is_header(header) ? underline : "";
        } else if (trim(line).empty()) {
            underline.clear();
        } else if (!underline.empty()) {
            CsvRow row = aligned_row(line, underline);
            row.line = lines.line();
            reports.take(row, Decimal::point);
        }
    }
}

} // namespace

bool holds_summaries(std::string_view text) {
    return contains_any(to_lower(text), {"total time", "totaldurationns", "strm"}) &&
           (has_csv_header(text, is_header) || has_aligned_table(text));
}

void read_summaries(Context& context, const std::string& path) {
    std::string head;
    Input(context, path).append_to(head, std::size_t{1} << 20U);
    Reports reports(context, path);
    if (has_aligned_table(head)) {
        read_aligned(context, path, reports);
    } else {
        CsvReader csv(context, path, is_header, "the columns of an `nsys stats` report", false);
        reports.take(csv.header(), csv.decimal());
        for (CsvRow row; csv.next(row);) {
            reports.take(row, csv.decimal());
        }
    }
    reports.finish();
}

} // namespace stallscope::trace
