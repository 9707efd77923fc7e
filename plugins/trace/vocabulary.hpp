// The words of the table `spans`, which the readers write and the analyzers read. See docs/traces.md.
#pragma once

#include <stallscope/text.hpp>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <utility>

namespace stallscope::trace {

/// GPU work comes first, and the host's kinds go from the outside in.
enum class Kind : std::uint8_t { kernel, collective, copy_kernel, copy, fill, graph, range, frame, op, call };
inline constexpr std::array<std::string_view, 10> kind_names{"kernel", "collective", "copy-kernel", "copy",     "fill",
                                                             "graph",  "range",      "frame",       "operator", "call"};

constexpr bool is_launch(Kind kind) { return kind <= Kind::copy_kernel; }
constexpr bool is_work(Kind kind) { return kind <= Kind::graph; }
constexpr bool is_copy(Kind kind) { return kind == Kind::copy || kind == Kind::copy_kernel; }

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return contains(text, part); });
}

inline Kind kind_of_kernel(std::string_view name) {
    if (name.starts_with("__amd_rocclr_copyBuffer") || name.starts_with("MEMORY_COPY_")) {
        return Kind::copy_kernel;
    }
    return contains_any(to_lower(name), {"nccl", "rccl", "cross_device_reduce"}) ? Kind::collective : Kind::kernel;
}

// A copy's `detail` is a direction, then perhaps one of the two marks.
inline constexpr std::string_view to_device = "host to device";
inline constexpr std::string_view to_host = "device to host";
inline constexpr std::string_view on_device = "device to device";
inline constexpr std::string_view pageable_mark = ", pageable";
inline constexpr std::string_view fault_mark = ", page fault";
/// Ends the `detail` of an attention operator with a causal mask.
inline constexpr std::string_view causal_mark = " causal";

/// The two parts of a kernel's `detail`, "grid 64x1x1, block 128x1x1". Empty for any other text.
inline std::pair<std::string_view, std::string_view> grid_and_block(std::string_view detail) {
    constexpr std::string_view first = "grid ";
    constexpr std::string_view second = ", block ";
    const std::size_t middle = detail.find(second);
    if (!detail.starts_with(first) || middle == std::string_view::npos) {
        return {};
    }
    return {detail.substr(first.size(), middle - first.size()), detail.substr(middle + second.size())};
}

/// Whether a Python frame, "file.py(12): function", is in the user's code and not in Python or its packages.
inline bool is_users_frame(std::string_view frame) {
    const std::string_view file = frame.substr(0, frame.find("): "));
    return file.size() < frame.size() && !file.starts_with("torch/") && !file.starts_with("torch\\") &&
           !file.starts_with("triton/") && !file.starts_with('<') &&
           !contains_any(file, {"-packages", "lib/python", "/torch/", "torchinductor_", "threading.py", "contextlib.py",
                                "runpy.py", "functools.py"});
}

} // namespace stallscope::trace
