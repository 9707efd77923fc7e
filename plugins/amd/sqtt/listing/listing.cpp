#include "listing/listing.hpp"

#include "../../frames.hpp"

#include <stallscope/csv.hpp>
#include <stallscope/symbols.hpp>

#include <fmt/core.h>

#include <map>

namespace stallscope::sqtt {
namespace {

using amd::own_source;
using amd::SourceLine;

std::optional<std::int64_t> number_of(Node node) {
    return node.is_number() ? std::optional(node.integer()) : std::nullopt;
}

/// In rocprofv3's files a heading is a comment, with the demangled name in place of the source.
void recognise_heading(Line& line) {
    if (line.text.starts_with("; ") && line.address) {
        line.symbol = line.text.substr(2);
        line.name = std::exchange(line.source, {});
        line.entry = true;
    }
}

/// In rocprofv2's files it is a label that is not the compiler's own.
void recognise_label(Line& line) {
    const std::string_view code = trim(std::string_view(line.text).substr(0, line.text.find(';')));
    if (code.ends_with(':') && !code.starts_with('.') && !code.starts_with("label") && !code.starts_with("BB")) {
        const Line named = heading(code.substr(0, code.size() - 1));
        line.symbol = named.symbol;
        line.name = named.name;
    }
}

/// Code with no symbol is listed in order of first execution.
void sort_by_address(Listing& listing) {
    const auto key = [](const Line& line) { return std::tuple(line.code_object, line.address, line.symbol.empty()); };
    if (std::all_of(listing.lines.begin(), listing.lines.end(), [](const Line& line) { return line.address; })) {
        std::stable_sort(listing.lines.begin(), listing.lines.end(),
                         [&](const Line& a, const Line& b) { return key(a) < key(b); });
    }
}

Line code_json_row(Node row, std::size_t position) {
    constexpr std::size_t rocprofv2_fields = 8;
    if (!row.is_list() || row.size() < rocprofv2_fields) {
        row.fail("row " + std::to_string(position) + " of \"code\" is not a list of 8 or more values");
    }
    Line line{std::string(trim(row.at(0).text()))};
    line.source = row.at(3).is_string() ? row.at(3).string() : "";
    line.hits = number_of(row.at(6));
    line.latency = number_of(row.at(7));
    if (row.size() == rocprofv2_fields) {
        line.number = static_cast<std::int64_t>(position);
        recognise_label(line);
        return line;
    }
    line.number = row.at(2).integer();
    line.code_object = number_of(row.at(4));
    line.address = number_of(row.at(5));
    line.stall = number_of(row.at(8));
    line.idle = number_of(row.at(9));
    recognise_heading(line);
    return line;
}

/// The first column with one of these names, however its words are cased or parted.
std::size_t column_of(const CsvRow& header, std::initializer_list<std::string_view> names) {
    for (std::size_t column = 0; column < header.size(); ++column) {
        std::string name = to_lower(header[column]);
        std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-'; });
        if (std::find(names.begin(), names.end(), name) != names.end()) {
            return column;
        }
    }
    return CsvReader::missing;
}

bool is_stats_header(const CsvRow& row) {
    return row.has("Instruction") && column_of(row, {"hitcount"}) != CsvReader::missing;
}
bool is_address_table_header(const CsvRow& row) { return row.has("vaddr") && row.has("instruction"); }

/// rocprofv3's and rocprofv2's statistics, or just addresses and instructions.
Listing read_table(Context& context, const std::string& path, const CsvHeaderTest& is_header) {
    CsvReader csv(context, path, is_header, "the columns Instruction and Hitcount");
    const CsvRow& header = csv.header();
    const std::size_t text = csv.require("Instruction");
    const std::size_t code_object = column_of(header, {"codeobj"});
    const std::size_t address = column_of(header, {"vaddr", "addr"});
    const std::size_t source = column_of(header, {"source", "c++reference"});
    const std::array counts{column_of(header, {"hitcount"}), column_of(header, {"latency", "cycles"}),
                            csv.find("Stall"), csv.find("Idle")};
    Listing listing;
    for (CsvRow row; csv.next(row);) {
        const bool short_row = row.size() + (source == CsvReader::missing ? 0 : 1) < header.size();
        if (row.open_quote || (row.unterminated && short_row)) {
            context.warn(csv.place(row), "the file is cut off in this row, which is left out");
            break;
        }
        if (row[text].empty()) {
            continue;
        }
        Line line{std::string(row[text]), csv.integer(row, code_object), csv.integer(row, address),
                  std::string(row[source])};
        line.hits = csv.integer(row, counts[0]);
        line.latency = csv.integer(row, counts[1]);
        line.stall = csv.integer(row, counts[2]);
        line.idle = csv.integer(row, counts[3]);
        recognise_heading(line);
        recognise_label(line);
        listing.lines.push_back(std::move(line));
    }
    sort_by_address(listing);
    return listing;
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

} // namespace

bool Listing::has_addresses() const {
    return std::any_of(lines.begin(), lines.end(), [](const Line& line) { return line.address; });
}

std::string Listing::kernel(const std::optional<Location>& start) const {
    const auto name_of = [&](const Line* function) -> std::string {
        if (function != nullptr) {
            return function->title();
        }
        const bool no_symbol = !lines.empty() && lines.front().symbol.empty() && lines.front().address;
        return no_symbol ? fmt::format("(kernel at {:#x})", *lines.front().address) : "";
    };
    const Line* function = nullptr;
    const Line* busiest = nullptr;
    std::vector<const Line*> kernels;
    double cycles = 0;
    double most = 0;
    for (const Line& line : lines) {
        if (!line.symbol.empty()) {
            function = &line;
            cycles = 0;
            kernels.insert(kernels.end(), line.entry ? 1 : 0, &line);
        }
        if (start && line.address == start->address &&
            (!line.code_object || !start->code_object || line.code_object == start->code_object)) {
            return name_of(function);
        }
        cycles += static_cast<double>(line.latency.value_or(0));
        if (cycles > most) {
            most = cycles;
            busiest = function;
        }
    }
    if (busiest == nullptr && kernels.size() == 1) {
        busiest = kernels.front();
    }
    return name_of(busiest);
}

void Listing::forget_totals() {
    for (Line& line : lines) {
        line.hits = line.latency = line.stall = line.idle = std::nullopt;
    }
}

void Listing::add_source_text(Context& context, const std::function<std::string(std::string_view file)>& copy_of) {
    std::map<std::string_view, std::vector<Line*>> by_file;
    for (Line& line : lines) {
        by_file[own_source(line.source).file].push_back(&line);
    }
    for (const auto& [file, users] : by_file) {
        const std::string copy = file.empty() ? "" : copy_of(file);
        const std::string text = copy.empty() ? "" : read_file(context, copy);
        const std::vector<std::string_view> source = split(text, '\n');
        for (Line* line : users) {
            if (const auto number = own_source(line->source).line; number > 0 && number <= std::ssize(source)) {
                line->source_text = source[static_cast<std::size_t>(*number - 1)];
            }
        }
    }
}

void Listing::send(Context& context, std::int64_t launch, int gfx) const {
    Rows rows("listing", {{"launch", Type::int64},
                          {"gfx", Type::int8},
                          {"text", Type::text},
                          {"code_object", Type::int64, "id"},
                          {"address", Type::int64, "address"},
                          {"entry", Type::int8},
                          {"symbol", Type::text},
                          {"name", Type::text},
                          {"file", Type::text},
                          {"line", Type::int64, "id"},
                          {"frames", Type::text},
                          {"source_text", Type::text},
                          {"hits", Type::int64},
                          {"latency", Type::int64, "cycle"},
                          {"stall", Type::int64, "cycle"},
                          {"idle", Type::int64, "cycle"}});
    for (const Line& line : lines) {
        const SourceLine own = own_source(line.source);
        rows.add(launch, gfx != 0 ? std::optional(gfx) : absent, line.text, line.code_object, line.address, line.entry,
                 unless_empty(line.symbol), unless_empty(line.name), unless_empty(own.file), own.line,
                 contains(line.source, " -> ") ? unless_empty(line.source) : absent, unless_empty(line.source_text),
                 line.hits, line.latency, line.stall, line.idle);
    }
    if (!lines.empty()) {
        context.emit(static_cast<std::uint64_t>(launch), {rows.view()});
    }
}

Line heading(std::string_view symbol) {
    Line line{"; " + std::string(symbol)};
    line.symbol = symbol;
    line.name = demangled(symbol).value_or("");
    return line;
}

bool is_stats_csv(std::string_view text) { return has_csv_header(text.substr(0, 4096), is_stats_header); }

Listing read_stats_csv(Context& context, const std::string& path) { return read_table(context, path, is_stats_header); }

Listing read_code_json(Context& context, const std::string& path) {
    const Document document = load_json(context, path);
    const Node root = document.root();
    bool has_code = false; // an empty capture has it, with the value null
    for (const Node member : root) {
        has_code = has_code || member.key() == "code";
    }
    if (!has_code) {
        throw InputError(path, "this JSON has no \"code\", so it is not the code.json of a thread trace");
    }
    Listing listing;
    for (const Node row : root["code"]) {
        listing.lines.push_back(code_json_row(row, listing.lines.size()));
    }
    sort_by_address(listing);
    return listing;
}

Listing read_listing(Context& context, const std::string& path, const Disassembly& how) {
    constexpr std::size_t probe_bytes = 4096;
    std::string start;
    Input(context, path, Input::bytes).append_to(start, probe_bytes);
    if (start.starts_with("\177ELF")) {
        return read_code_object(context, path, how);
    }
    if (start.starts_with("__CLANG_OFFLOAD_BUNDLE__") || start.starts_with("CCOB")) {
        throw InputError(path, "this is an offload bundle; take the code object out with clang-offload-bundler");
    }
    start.clear();
    Input(context, path).append_to(start, probe_bytes);
    if (trim(start).starts_with('{')) {
        return read_code_json(context, path);
    }
    if (is_stats_csv(start)) {
        return read_stats_csv(context, path);
    }
    if (has_csv_header(start, is_address_table_header)) {
        return read_table(context, path, is_address_table_header);
    }
    return parse_assembly(Input(context, path).rest());
}

} // namespace stallscope::sqtt
