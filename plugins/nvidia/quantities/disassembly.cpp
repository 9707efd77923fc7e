// The text of a report's machine code, from nvdisasm.
#include "steps.hpp"

#include <stallscope/display.hpp>
#include <stallscope/process.hpp>

#include <bit>
#include <map>

namespace stallscope::nvidia {
namespace {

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

} // namespace stallscope::nvidia
