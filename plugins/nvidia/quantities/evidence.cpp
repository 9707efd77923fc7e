// Nsight Compute's figures for each instruction, in the neutral terms of docs/evidence.md.
#include "steps.hpp"

#include <array>

namespace stallscope::nvidia {
namespace {

/// The kind of each stall reason, as configs/nvidia/quantities.yaml has it for a whole launch. The rest are `other`.
constexpr std::array stall_kinds = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"selected", "issue"},
    {"not_selected", "ready"},
    {"long_scoreboard", "memory"},
    {"lg_throttle", "memory_queue"},
    {"drain", "memory_queue"},
    {"short_scoreboard", "shared"},
    {"mio_throttle", "shared_queue"},
    {"wait", "dependency"},
    {"math_pipe_throttle", "pipe"},
    {"tex_throttle", "pipe"},
    {"dispatch_stall", "pipe"},
    {"barrier", "barrier"},
    {"membar", "fence"},
    {"no_instruction", "fetch"},
    {"branch_resolving", "branch"},
    {"gmma", "tensor"},
    {"sleeping", "sleep"},
});

void copy_column(Rows& rows, const Field& field, const Column& from) {
    if (from) {
        ColumnBuilder& column = rows.column(field);
        for (std::size_t row = 0; row < from.size(); ++row) {
            column.push(from, row);
        }
    }
}

void add_stalls(Rows& rows, const Table& table) {
    constexpr std::string_view prefix = "stall_";
    for (const Column& reason : table.columns()) {
        if (!reason.name().starts_with(prefix)) {
            continue;
        }
        const auto* const known = std::ranges::find_if(
            stall_kinds, [&](const auto& entry) { return entry.first == reason.name().substr(prefix.size()); });
        const std::string name = std::string(prefix).append(known != stall_kinds.end() ? known->second : "other");
        ColumnBuilder& kind = rows.column({name, Type::int32, "", "measured"});
        kind.resize(table.rows());
        std::vector<std::int32_t>& cells = kind.cells<std::int32_t>();
        for (std::size_t row = 0; row < cells.size(); ++row) {
            if (const auto samples = reason.integer(row)) {
                const std::int64_t sum = std::max(cells[row], 0) + std::clamp<std::int64_t>(*samples, 0, INT32_MAX);
                cells[row] = static_cast<std::int32_t>(std::min<std::int64_t>(sum, INT32_MAX));
            }
        }
    }
}

/// A copy to shared memory, or a whole line, has both sectors and passes. Its `transactions` are then the sectors.
void add_transactions(Rows& rows, const Table& table) {
    const Column sectors = table["memory_l2_theoretical_sectors_global"];
    const Column needed_sectors = table["memory_l2_theoretical_sectors_global_ideal"];
    const Column passes = table["memory_l1_wavefronts_shared"];
    const Column needed_passes = table["memory_l1_wavefronts_shared_ideal"];
    const Column threads = table["thread_inst_executed_true"];
    if (!sectors && !passes) {
        return;
    }
    ColumnBuilder& made = rows.column({"transactions", Type::real, "", "measured"});
    ColumnBuilder& needed = rows.column({"needed", Type::real, "", "measured"});
    ColumnBuilder& conflicts = rows.column({"conflicts", Type::real, "", "measured"});
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const bool is_shared = passes.number(row) > 0 && !(sectors.number(row) > 0);
        // Neither counter sees local or constant memory, and both then say 0.
        const bool is_counted = is_shared || sectors.number(row) > 0 || threads.number(row) == 0;
        made.push(is_counted ? (is_shared ? passes : sectors).number(row) : absent_number);
        needed.push(is_counted ? (is_shared ? needed_passes : needed_sectors).number(row) : absent_number);
        conflicts.push(passes.number(row) - std::min(needed_passes.number(row), passes.number(row)));
    }
}

} // namespace

void add_instructions(Context& context) {
    const bool by_line = context.table("sass").rows() == 0;
    const Table table = context.table(by_line ? "lines" : "sass");
    if (table.rows() == 0) {
        return;
    }
    Rows rows("instructions");
    copy_column(rows, {"launch", Type::int64}, table["launch"]);
    copy_column(rows, {"address", Type::int64, "address"}, table["address"]);
    copy_column(rows, {"text", Type::text}, by_line ? Column() : table["text"]);
    copy_column(rows, {"file", Type::text}, table["file"]);
    copy_column(rows, {"line", Type::int64, "id"}, table["line"]);
    copy_column(rows, {"hits", Type::int64, "", "measured"}, table["inst_executed"]);
    copy_column(rows, {"threads", Type::int64, "", "measured"}, table["thread_inst_executed_true"]);
    copy_column(rows, {"samples", Type::int32, "", "measured"}, table["samples"]);
    add_transactions(rows, table);
    add_stalls(rows, table);
    context.append(std::move(rows.describe("listing", "sass")));
}

} // namespace stallscope::nvidia
