// The source with its samples beside it, and the machine code that goes with it.
#include "steps.hpp"

#include <stallscope/display.hpp>
#include <stallscope/process.hpp>

#include <bit>
#include <map>

namespace stallscope::nvidia {
namespace {

/// Copies the rows of `lines`, with the few lines of source between them that have no instructions.
class SourceListing {
public:
    SourceListing(const Table& lines, const Table& source) : lines_(lines), source_text_(source["text"]) {
        for (const Column& column : lines.columns()) {
            if (column.name().starts_with("stall_")) {
                stalls_.push_back(column);
            }
        }
        const Column file = source["file"];
        const Column line = source["line"];
        for (std::size_t row = 0; row < source.rows(); ++row) {
            source_rows_.emplace(std::pair(file.text(row), line.integer(row).value_or(0)), row);
        }
    }

    void add_launch(std::size_t first, std::size_t last) {
        double total = 0;
        for (std::size_t row = first; row < last; ++row) {
            total += std::fmax(samples_.number(row), 0.0);
        }
        for (std::size_t row = first; row < last; ++row) {
            if (row > first && file_.code(row - 1) == file_.code(row)) {
                add_lines_between(row - 1, row);
            }
            rows_.add(launch_.integer(row), file_.text(row), line_.integer(row), text_.text(row),
                      samples_.number(row) / total, main_stall(row), executed_.number(row));
        }
    }

    Rows& rows() { return rows_; }

private:
    void add_lines_between(std::size_t before, std::size_t after) {
        constexpr double widest_gap = 30;
        if (line_.number(after) - line_.number(before) > widest_gap) {
            return;
        }
        for (std::int64_t line = line_.integer(before).value_or(0) + 1; line < line_.integer(after); ++line) {
            if (const auto found = source_rows_.find({file_.text(after), line}); found != source_rows_.end()) {
                rows_.add(launch_.integer(after), file_.text(after), line, source_text_.text(found->second));
            }
        }
    }

    std::optional<std::string_view> main_stall(std::size_t row) const {
        std::optional<std::string_view> reason;
        double most = 0;
        for (const Column& stall : stalls_) {
            if (stall.number(row) > most) {
                most = stall.number(row);
                reason = stall.name().substr(stall.name().find('_') + 1);
            }
        }
        return reason;
    }

    Table lines_;
    Column launch_ = lines_["launch"];
    Column file_ = lines_["file"];
    Column line_ = lines_["line"];
    Column text_ = lines_["text"];
    Column samples_ = lines_["samples"];
    Column executed_ = lines_["inst_executed"];
    std::vector<Column> stalls_;
    Column source_text_;
    std::map<std::pair<std::string_view, std::int64_t>, std::size_t> source_rows_;
    Rows rows_{"listing",
               {{"launch", Type::int64},
                {"file", Type::text},
                {"line", Type::int64, "id"},
                {"text", Type::text},
                {"sample_share", Type::real, "share", "measured"},
                {"main_stall", Type::text},
                {"inst_executed", Type::real, "", "measured"}}};
};

constexpr std::size_t instruction_bytes = 16;

/// The distinct kernels of one architecture, end to end, so that one run of nvdisasm serves them all.
struct Image {
    std::string bytes;
    TextMap<std::size_t> starts; ///< a kernel's code, and the index of its first instruction
    std::vector<std::string> texts;

    std::size_t add(const std::string& code) {
        const auto [found, added] = starts.try_emplace(code, bytes.size() / instruction_bytes);
        bytes += added ? code : std::string();
        return found->second;
    }
};

std::optional<std::uint64_t> parse_hex(std::string_view digits) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    return error == std::errc() && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

/// Lines look like "/*0010*/   EXIT ;".
void read_disassembly(Image& image, std::string_view output) {
    image.texts.resize(image.bytes.size() / instruction_bytes);
    for (std::string_view line : split(output, '\n')) {
        line = trim(line);
        const std::size_t close = line.find("*/");
        if (!line.starts_with("/*") || close == std::string_view::npos || close < 2) {
            continue;
        }
        if (const auto offset = parse_hex(line.substr(2, close - 2)); offset && *offset < image.bytes.size()) {
            line.remove_prefix(close + 2);
            image.texts[*offset / instruction_bytes] = trim(line.substr(0, line.rfind(';')));
        }
    }
}

/// A branch names its target by the offset in the image; the listing shows addresses.
std::string relocated(const std::string& text, double shift) {
    const std::size_t last = text.rfind(" 0x");
    const bool branches = contains(text, "BRA") || contains(text, "BSSY") || contains(text, ".REL");
    const auto target = branches && last != std::string::npos ? parse_hex(text.substr(last + 3)) : std::nullopt;
    return target ? text.substr(0, last + 1) + format_value(static_cast<double>(*target) + shift, "address") : text;
}

/// "sm_90" becomes "SM90a": from Hopper on, only that form knows every instruction.
std::string nvdisasm_target(std::string_view arch) {
    const std::string number(arch.substr(std::min<std::size_t>(arch.size(), 3)));
    return "SM" + number + (number.size() > 2 || number == "90" ? "a" : "");
}

std::string machine_code(const Column& low, const Column& high, std::size_t first, std::size_t last) {
    std::string code;
    for (std::size_t row = first; row < last; ++row) {
        for (const Column& word : {low, high}) {
            const auto bytes = std::bit_cast<std::array<char, 8>>(word.integer(row).value_or(0));
            code.append(bytes.data(), bytes.size());
        }
    }
    return code;
}

} // namespace

void add_source_listing(Context& context) {
    const Table lines = context.table("lines");
    if (!lines["text"]) {
        return;
    }
    SourceListing listing(lines, context.table("source"));
    for_each_launch(lines, [&](std::size_t first, std::size_t last) { listing.add_launch(first, last); });
    context.append(listing.rows());
    context.show(View("listing", "source", "listing", "Source")
                     .per_launch()
                     .set("order", 70)
                     .set("text", "text")
                     .set("heat", "sample_share")
                     .set("file", "file")
                     .set("line", "line")
                     .list("columns", {"main_stall", "inst_executed"})
                     .set("titles", Json::object()
                                        .set("sample_share", "samples")
                                        .set("main_stall", "main stall")
                                        .set("inst_executed", "instructions")));
}

void disassemble(Context& context, const std::string& nvdisasm) {
    const Table sass = context.table("sass");
    const Table launches = context.table("launches");
    std::map<std::optional<std::int64_t>, std::string_view> arch_of;
    for (std::size_t row = 0; row < launches.rows(); ++row) {
        arch_of.emplace(launches["launch"].integer(row), launches["arch"].text(row));
    }
    std::map<std::string_view, Image> images;
    std::vector<std::pair<const Image*, std::size_t>> places(sass.rows());
    const Column low = sass["encoding_low"];
    for_each_launch(sass, [&](std::size_t first, std::size_t last) {
        if (low.has(first)) {
            Image& image = images[arch_of[sass["launch"].integer(first)]];
            const std::size_t start = image.add(machine_code(low, sass["encoding_high"], first, last));
            for (std::size_t row = first; row < last; ++row) {
                places[row] = {&image, start + row - first};
            }
        }
    });
    for (auto& [arch, image] : images) {
        const std::string target = nvdisasm_target(arch);
        const ProcessResult run =
            run_process({nvdisasm, "--binary", target, scratch_file(context, "code.bin", image.bytes)});
        if (!run.succeeded()) {
            context.warn({}, "no SASS is shown: nvdisasm failed: " + shortened(trim(run.errors), 200));
            return;
        }
        read_disassembly(image, run.output);
    }
    Rows texts("sass", {{"text", Type::text}});
    const Column address = sass["address"];
    for (std::size_t row = 0; row < places.size(); ++row) {
        const auto [image, at] = places[row];
        const double shift = address.number(row) - static_cast<double>(at * instruction_bytes);
        image != nullptr ? texts.add(relocated(image->texts[at], shift)) : texts.add(absent);
    }
    context.set_columns(texts);
}

void show_machine_code(Context& context) {
    const Table sass = context.table("sass");
    if (!sass["text"] || !sass["samples"]) {
        return;
    }
    View view("listing", "sass", "sass", "SASS");
    view.per_launch().set("order", 71).set("text", "text").set("heat", "samples").set("address", "address");
    if (sass["line"]) {
        view.set("file", "file").set("line", "line");
    }
    if (sass["inst_executed"]) {
        view.list("columns", {"inst_executed"}).set("titles", Json::object().set("inst_executed", "executed"));
    }
    context.show(view);
}

} // namespace stallscope::nvidia
