// Nsight Compute's figures for each instruction, in the neutral terms of docs/evidence.md.
#include "instruction.hpp"
#include "steps.hpp"

#include <array>
#include <map>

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
    if (!sectors && !passes) {
        return;
    }
    ColumnBuilder& made = rows.column({"transactions", Type::real, "", "measured"});
    ColumnBuilder& needed = rows.column({"needed", Type::real, "", "measured"});
    ColumnBuilder& conflicts = rows.column({"conflicts", Type::real, "", "measured"});
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const bool is_shared = passes.number(row) > 0 && !(sectors.number(row) > 0);
        made.push((is_shared ? passes : sectors).number(row));
        needed.push((is_shared ? needed_passes : needed_sectors).number(row));
        conflicts.push(passes.number(row) - std::min(needed_passes.number(row), passes.number(row)));
    }
}

class CodeWriter {
public:
    explicit CodeWriter(const Table& sass) : sass_(sass) {}

    void add(std::int64_t code, std::size_t first, std::size_t last) {
        std::vector<Instruction> instructions;
        for (std::size_t row = first; row < last; ++row) {
            instructions.push_back(low_.has(row) ? decode(static_cast<std::uint64_t>(*low_.integer(row)),
                                                          static_cast<std::uint64_t>(high_.integer(row).value_or(0)))
                                                 : parse(text_.text(row)));
        }
        const auto [routines, caller] = appended_routines(instructions, first);
        for (std::size_t row = first; row < last; ++row) {
            const Instruction& own = instructions[row - first];
            const std::size_t place = row >= routines ? caller : row;
            rows_.add(code, address_.integer(row), unless_empty(text_.text(row)), unless_empty(file_.text(place)),
                      line_.integer(place), unless_empty(own.kind), unless_empty(own.space),
                      own.space.empty() ? absent_number : bits_.number(row) / 8, own.sets, own.waits_on);
        }
    }

    Rows& rows() { return rows_; }

private:
    static std::optional<std::string_view> unless_empty(std::string_view text) {
        return text.empty() ? std::nullopt : std::optional(text);
    }

    /// The compiler appends routines such as a division's slow path. They have no line, so they inherit the last one.
    /// Gives their first row and that of their busiest caller.
    std::pair<std::size_t, std::size_t> appended_routines(const std::vector<Instruction>& code,
                                                          std::size_t first) const {
        const std::size_t last = first + code.size();
        std::size_t start = last;
        while (start > first && code[start - 1 - first].name != "EXIT" &&
               line_.integer(start - 1) == line_.integer(last - 1)) {
            --start;
        }
        std::pair found(last, last);
        double most_calls = 0;
        for (std::size_t row = first; row < start; ++row) {
            if (code[row - first].name == "CALL" && executed_.number(row) > most_calls) {
                most_calls = executed_.number(row);
                found = {start, row};
            }
        }
        return found;
    }

    Table sass_;
    Column address_ = sass_["address"];
    Column text_ = sass_["text"];
    Column file_ = sass_["file"];
    Column line_ = sass_["line"];
    Column low_ = sass_["encoding_low"];
    Column high_ = sass_["encoding_high"];
    Column bits_ = sass_["memory_access_bits"];
    Column executed_ = sass_["inst_executed"];
    Rows rows_{"code",
               {{"code", Type::int64},
                {"address", Type::int64, "address"},
                {"text", Type::text},
                {"file", Type::text},
                {"line", Type::int64, "id"},
                {"kind", Type::text},
                {"space", Type::text},
                {"bytes", Type::int32, "byte"},
                {"sets", Type::int32},
                {"waits_on", Type::int32}}};
};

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

void add_code(Context& context) {
    const Table sass = context.table("sass");
    const Table launches = context.table("launches");
    const std::array columns{launches["launch"], launches["kernel"], launches["code"], sass["launch"], sass["address"]};
    const Column& kernel = columns[1];
    std::unordered_map<std::optional<std::int64_t>, std::size_t> row_of;
    Rows keys("launches", {{"code", Type::int64}});
    std::int64_t next = 0;
    for (std::size_t row = 0; row < launches.rows(); ++row) {
        row_of.emplace(columns[0].integer(row), row);
        keys.add(columns[2].integer(row));
        next = std::max(next, columns[2].integer(row).value_or(-1) + 1);
    }
    CodeWriter writer(sass);
    std::map<std::tuple<std::int32_t, std::optional<std::int64_t>, std::size_t>, std::int64_t> known;
    for_each_launch(sass, [&](std::size_t first, std::size_t last) {
        const auto launch = row_of.find(columns[3].integer(first));
        if (launch == row_of.end() || columns[2].has(launch->second)) {
            return;
        }
        const auto [code, is_new] =
            known.try_emplace({kernel.code(launch->second), columns[4].integer(first), last - first}, next);
        if (is_new) {
            writer.add(next++, first, last);
        }
        keys[0].cells<std::int64_t>()[launch->second] = code->second;
    });
    if (!known.empty()) {
        context.append(writer.rows().describe("keys", Json::list({"code"})));
        context.set_columns(keys);
        keys.clear();
        context.append(keys.describe("keys", Json::list({"code"})));
    }
}

} // namespace stallscope::nvidia
