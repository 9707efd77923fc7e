// What a report says about a launch, apart from its metrics.
#pragma once

#include "modules.hpp"
#include "profile.hpp"
#include "wire.hpp"

namespace stallscope::ncu {

/// The field numbers of one kind of result. 0 where it has no such field.
struct ResultKind {
    std::string_view name; ///< what the profiler calls a result that is not one kernel
    Tag count;             ///< in the block's header
    Tag metrics, nvtx, stream, modules;

    bool is_kernel() const { return name.empty(); }
};

/// In their order within a block.
inline constexpr std::array<ResultKind, 4> result_kinds{
    {{"", 2, 13, 21, 23, 15}, {"range", 7, 4, 10, 0, 15}, {"cmdlist", 8, 4, 10, 12, 17}, {"graph", 9, 4, 10, 12, 17}}};

struct Result {
    Launch launch;
    CodeRecord code;
};

/// `process` is the message of that name in the block's header.
Result describe_result(const ResultKind& kind, std::string_view message, std::string_view process);

} // namespace stallscope::ncu
