#include "samples.hpp"

#include "../frames.hpp"
#include "counter_csv.hpp"

namespace stallscope::amd {

std::string wave_state(bool issued, std::string_view stall_reason) {
    constexpr std::string_view prefix_end = "NOT_ISSUED_REASON_";
    const std::size_t prefix = stall_reason.find(prefix_end);
    return issued ? "ISSUED"
                  : std::string(stall_reason.substr(prefix == std::string_view::npos ? 0 : prefix + prefix_end.size()));
}

bool is_sample_header(const CsvRow& header) { return header.has("Sample_Timestamp") && header.has("Instruction"); }

Samples read_samples(Context& context, CsvReader& csv) {
    const std::size_t text = csv.require("Instruction");
    const std::size_t source = csv.find("Instruction_Comment");
    const std::size_t dispatch = csv.find("Dispatch_Id");
    const std::size_t issued = csv.find("Wave_Issued_Instruction");
    const std::size_t reason = csv.find("Stall_Reason");
    Samples samples;
    TextMap<std::size_t> positions;
    std::string key;
    for (CsvRow row; csv.next(row);) {
        if (!is_whole_row(context, csv, row)) {
            continue;
        }
        key.assign(row[text]).append("\n").append(row[source]);
        const auto [position, added] = positions.try_emplace(key, samples.instructions.size());
        if (added) {
            samples.instructions.push_back({std::string(row[text]), std::string(row[source])});
        }
        ++samples.counts[{position->second, csv.integer(row, dispatch),
                          wave_state(csv.number(row, issued) > 0, row[reason])}];
    }
    return samples;
}

void publish_samples(Context& context, const Samples& samples,
                     const std::function<std::optional<std::size_t>(std::optional<std::int64_t>)>& launch_of) {
    Rows rows("pc_samples", {{"launch", Type::int64},
                             {"address", Type::int64, "address"},
                             {"text", Type::text},
                             {"file", Type::text},
                             {"line", Type::int64, "id"},
                             {"state", Type::text},
                             {"samples", Type::int64, "", "measured"}});
    for (const auto& [key, count] : samples.counts) {
        const Samples::Instruction& instruction = samples.instructions[key.instruction];
        const SourceLine source = own_source(instruction.source);
        rows.add(launch_of(key.dispatch), instruction.address, instruction.text,
                 source.file.empty() ? std::nullopt : std::optional(source.file), source.line,
                 key.state.empty() ? std::nullopt : std::optional(key.state), count);
    }
    context.append(rows);
}

} // namespace stallscope::amd
