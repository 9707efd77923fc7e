#include "cubin_reader.hpp"

#include "analyses.hpp"
#include "sass/instruction.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/symbols.hpp>
#include <stallscope/trust.hpp>
#include <stallscope/unread.hpp>

#include <filesystem>

namespace stallscope::ncu {
namespace {

bool is_cubin(std::string_view bytes) {
    constexpr std::size_t machine_at = 18;
    constexpr std::string_view cuda_machine("\xbe\0", 2);
    return bytes.starts_with("\177ELF") && bytes.size() > machine_at &&
           bytes.substr(machine_at).starts_with(cuda_machine);
}

/// The limits of a multiprocessor, from the CUDA programming guide. Each has 65,536 registers.
struct Multiprocessor {
    unsigned first_arch;
    double warps, blocks, shared_kib, fp64_slowdown;
};

const Multiprocessor& multiprocessor_of(unsigned arch) {
    static constexpr auto all = std::to_array<Multiprocessor>({
        {120, 48, 24, 100, 64},
        {110, 48, 24, 228, 64},
        {103, 64, 32, 228, 64},
        {90, 64, 32, 228, 2},
        {89, 48, 24, 100, 64},
        {88, 48, 16, 100, 64},
        {87, 48, 16, 164, 64},
        {86, 48, 16, 100, 64},
        {80, 64, 32, 164, 2},
        {75, 32, 16, 64, 32},
        {0, 64, 32, 96, 2},
    });
    return *std::ranges::find_if(all, [&](const Multiprocessor& one) { return arch >= one.first_arch; });
}

/// Shared memory that is sized at the launch is not in the cubin.
void add_quantities(Rows& rows, std::size_t launch, const LoadedKernel& kernel, const sass::Shape& shape) {
    const Multiprocessor& limits = multiprocessor_of(kernel.cubin->arch());
    const auto known_registers = kernel.cubin->attributes(kernel.function).registers;
    const double registers = known_registers ? std::max(*known_registers, 1U) : absent_number;
    const auto shared = static_cast<double>(kernel.function.section->shared_bytes);
    const double block_warps = std::ceil(static_cast<double>(shape.threads()) / sass::warp_threads);
    // Each of four schedulers has its own registers, and gives them out eight at a time.
    const double by_registers = block_warps * std::floor(4 * std::floor(64 / std::ceil(registers / 8)) / block_warps);
    const double by_shared =
        block_warps * std::min(limits.blocks, std::floor(1024 * limits.shared_kib / std::max(shared, 1.0)));
    const double by_blocks = block_warps * limits.blocks;
    const double by_warps = block_warps * std::floor(limits.warps / block_warps);
    rows.add(launch, limits.fp64_slowdown, shape.threads(), sass::warp_threads, registers, shared, limits.warps,
             by_registers, by_shared < by_blocks ? by_shared : absent_number, by_blocks,
             std::fmin(by_registers, std::min(by_shared, by_warps)));
}

/// The block that the kernel requires, or else a usual one with an axis for each thread index that it reads.
std::vector<std::int64_t> likely_block(const LoadedKernel& kernel) {
    constexpr std::uint64_t thread_y = 0x22, thread_z = 0x23;
    const Cubin::Attributes attributes = kernel.cubin->attributes(kernel.function);
    if (const auto& sides = attributes.required_block) {
        return {sides->begin(), sides->end()};
    }
    const auto code = sass::decode(kernel.function.section->machine_code, kernel.cubin->arch());
    const auto reads = [&](std::uint64_t index) {
        return std::ranges::any_of(code, [&](const sass::Instruction& one) {
            return one.op == sass::Op::special_register && one.bits(72, 8) == index;
        });
    };
    const std::int64_t threads = attributes.most_threads.value_or(256);
    const std::int64_t depth = reads(thread_z) && threads % 64 == 0 ? 2 : 1;
    const std::int64_t width = reads(thread_y) && threads % 32 == 0 ? 32 : threads / depth;
    return {width, width > 0 ? threads / width / depth : 0, depth};
}

std::string text_of(const sass::Shape& shape, std::string_view separator) {
    std::vector<std::string> sides;
    sides.reserve(shape.block.size());
    for (const std::uint32_t side : shape.block) {
        sides.push_back(std::to_string(side));
    }
    return join(sides, separator);
}

std::vector<Field> quantity_fields() {
    std::vector<Field> fields{{"launch", Type::int64}};
    for (const std::string name :
         {"fp64_slowdown", "block_threads", "warp_threads", "registers", "shared_bytes", "warps_max",
          "warps_by_registers", "warps_by_shared", "warps_by_blocks", "warps_limit"}) {
        fields.push_back({name, Type::real, name == "shared_bytes" ? "byte" : "", "derived"});
    }
    return fields;
}

void check_contents(const Cubin& cubin, const std::string& path) {
    if (cubin.kernels().empty()) {
        throw InputError(path,
                         "holds no kernel: it is damaged, or was compiled from a file with no __global__ function");
    }
    if (!sass::is_known_arch(cubin.arch())) {
        throw InputError(path,
                         "holds code for sm_" + std::to_string(cubin.arch()) + "; compile for one of sm_70 to sm_121");
    }
}

} // namespace

CubinReader::CubinReader(Context& context) {
    check_source_roots(context);
    if (const Node option = context.option("block")) {
        const std::string given = option.string();
        const std::string sides = replace_all(replace_all(given, "x", ","), "X", ",");
        for (const std::string_view side : split(sides, ',')) {
            block_.push_back(parse_integer(trim(side)).value_or(0));
        }
        if (block_.empty() || !shape_of(block_, {})) {
            throw InputError(
                "--block: \"" + given +
                "\" is no block; give up to three sides, such as 256 or 32,8,1, with at most 1024 threads in all");
        }
    }
}

Spec CubinReader::spec() {
    return {.name = "cubin",
            .help = "Compiled CUDA kernels (nvcc -cubin), for what their machine code alone shows",
            .options = {{"block", "text", "the threads of a block along each axis, such as 32,8,1"},
                        {"source_root", "path[]", "folders to search for source files, before the cubin's own"}},
            .makes = {"launches", "quantities", "code", "source"},
            .pipeline = "cubin"};
}

Match CubinReader::recognise(const Probe& probe) {
    if (probe.bytes.starts_with("\x50\xed\x55\xba")) {
        return unread("this is a CUDA fat binary; give a cubin, from nvcc -cubin or cuobjdump -xelf all");
    }
    return is_cubin(probe.bytes) ? Match::certain : Match::unknown;
}

void CubinReader::read(Context& context, const std::string& path) {
    std::string image = read_file(context, path, Input::bytes);
    if (!is_cubin(image)) {
        throw InputError(path, "is no cubin; make one with nvcc -cubin -lineinfo -arch=sm_90");
    }
    SourceFiles files(context);
    files.look_beside(path);
    const Cubin cubin(std::move(image), 0, files);
    check_contents(cubin, path);
    Analyses analyses(context, path, files);
    Rows launches("launches", {{"launch", Type::int64},
                               {"kernel", Type::text},
                               {"device", Type::text},
                               {"arch", Type::text},
                               {"duration_ns", Type::real, "ns", "measured"},
                               {"block", Type::text},
                               {"code", Type::int64},
                               {"debug_build", Type::int8}});
    Rows quantities("quantities", quantity_fields());
    for (std::size_t launch = 0; launch < cubin.kernels().size(); ++launch) {
        const std::string_view symbol = cubin.kernels()[launch];
        const std::string name = demangled(symbol).value_or(std::string(symbol));
        const LoadedKernel kernel{&cubin, *cubin.function(symbol), 0};
        const bool is_wanted = context.selected(launch, name);
        const auto shape =
            shape_of(block_.empty() ? likely_block(kernel) : block_, {}).value_or(sass::Shape{{256, 1, 1}});
        if (is_wanted && block_.empty() && !cubin.attributes(kernel.function).required_block) {
            context.note(path, "taking blocks of " + text_of(shape, ",") +
                                   " threads; give the launch's own with --block X,Y,Z");
        }
        launches.add(launch, name, absent, "sm_" + std::to_string(cubin.arch()), absent, text_of(shape, "x"),
                     is_wanted ? analyses.code_of(kernel, shape, name) : std::nullopt, cubin.is_debug_build());
        add_quantities(quantities, launch, kernel, shape);
    }
    context.append(launches.describe("keys", Json::list({"code"})));
    context.append(quantities);
    if (cubin.is_debug_build()) {
        distrust(
            context, path,
            "this was compiled in debug mode (-G), which turns optimisation off; build with -lineinfo in place of -G");
    }
    if (analyses.lacks_lines()) {
        context.note(path, "no source lines; compile with nvcc -lineinfo");
    }
    if (const auto missing = files.publish(); !missing.empty()) {
        context.note(path, "no source text for " + missing.front() + "; name its folder with --source-root");
    }
}

} // namespace stallscope::ncu
