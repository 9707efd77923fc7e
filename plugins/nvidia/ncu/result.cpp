#include "result.hpp"

namespace stallscope::ncu {
namespace {

namespace kernel_field {
constexpr Tag thread = 1, mangled = 5, function = 6, demangled = 7, grid = 10, block = 11, renamed = 31;
} // namespace kernel_field

namespace nvtx_field {
constexpr Tag threads = 2, started_domains = 3, scope = 5;
constexpr Tag thread_id = 1, pushed_domains = 2; // of a thread
constexpr Tag ranges = 3;                        // of a domain
constexpr Tag pushed_name = 1, started_name = 2; // of a range
} // namespace nvtx_field

/// Start/end ranges, then the push/pop stack of the launching thread, as the profiler lists them.
std::vector<std::string> open_ranges(std::string_view state, std::uint64_t launching_thread) {
    std::vector<std::string> names;
    const auto names_in = [&names](Tag name) {
        return [&names, name](std::string_view domain) {
            each_field(domain, nvtx_field::ranges, [&](auto range) { names.emplace_back(bytes_field(range, name)); });
        };
    };
    each_field(state, nvtx_field::started_domains, names_in(nvtx_field::started_name));
    const bool is_process_wide = number_field(state, nvtx_field::scope) == 1U;
    each_field(state, nvtx_field::threads, [&](std::string_view thread) {
        if (is_process_wide || number_field(thread, nvtx_field::thread_id) == launching_thread) {
            each_field(thread, nvtx_field::pushed_domains, names_in(nvtx_field::pushed_name));
        }
    });
    return names;
}

std::vector<std::int64_t> shape(std::string_view message) {
    std::vector<std::int64_t> sides;
    for (const Tag axis : {1U, 2U, 3U}) {
        sides.push_back(static_cast<std::int64_t>(number_field(message, axis).value_or(0)));
    }
    return sides;
}

std::string_view kernel_name(std::string_view message) {
    for (const Tag tag : {kernel_field::renamed, kernel_field::demangled, kernel_field::function}) {
        if (const std::string_view name = bytes_field(message, tag); !name.empty()) {
            return name;
        }
    }
    return bytes_field(message, kernel_field::mangled);
}

} // namespace

Result describe_result(const ResultKind& kind, std::string_view message, std::string_view process) {
    constexpr Tag process_id = 1, process_name = 3;
    Result result;
    Launch& launch = result.launch;
    launch.kernel = kind.is_kernel() ? kernel_name(message) : kind.name;
    launch.process = base_name(bytes_field(process, process_name));
    launch.process_id = number_field(process, process_id);
    launch.stream = kind.stream == 0 ? std::nullopt : number_field(message, kind.stream);
    launch.nvtx = open_ranges(bytes_field(message, kind.nvtx), number_field(message, kernel_field::thread).value_or(0));

    const std::uint64_t owner = number_field(process, process_id).value_or(0);
    if (kind.is_kernel()) {
        launch.grid = shape(bytes_field(message, kernel_field::grid));
        launch.block = shape(bytes_field(message, kernel_field::block));
        result.code.mangled_name = bytes_field(message, kernel_field::mangled);
        result.code.modules.push_back({number_field(bytes_field(message, kind.modules), 1).value_or(0), owner});
    } else {
        for (protozero::pbf_reader reader(message.data(), message.size());
             reader.next(kind.modules, protozero::pbf_wire_type::varint);) {
            result.code.modules.push_back({reader.get_uint64(), owner});
        }
    }
    return result;
}

} // namespace stallscope::ncu
