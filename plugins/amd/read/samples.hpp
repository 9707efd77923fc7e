// PC samples, counted by instruction, dispatch and what the wave was doing.
#pragma once

#include <stallscope/csv.hpp>

#include <map>

namespace stallscope::amd {

struct Samples {
    struct Instruction {
        std::string text;
        std::string source; ///< "path:line", or empty
        std::optional<std::int64_t> address{};
    };
    struct Key {
        std::size_t instruction;
        std::optional<std::int64_t> dispatch;
        std::string state; ///< "ISSUED", the reason for not issuing, or empty where the method records neither

        auto operator<=>(const Key&) const = default;
    };

    std::vector<Instruction> instructions; ///< in the order first sampled
    std::map<Key, std::int64_t> counts;
};

std::string wave_state(bool issued, std::string_view stall_reason);

bool is_sample_header(const CsvRow& header);
Samples read_samples(Context& context, CsvReader& csv);

/// Fills `pc_samples`. `launch_of` gives the launch of a dispatch's id.
void publish_samples(Context& context, const Samples& samples,
                     const std::function<std::optional<std::size_t>(std::optional<std::int64_t>)>& launch_of);

} // namespace stallscope::amd
