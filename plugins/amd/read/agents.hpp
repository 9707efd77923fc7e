// The GPUs that a profiler lists beside its dispatches.
#pragma once

#include "pass.hpp"

#include <stallscope/csv.hpp>

namespace stallscope::amd {

struct Agent {
    std::string process;                 ///< empty if the list serves every process
    std::optional<std::int64_t> label{}; ///< what dispatches call it, by default
    std::optional<std::int64_t> node{};  ///< and with --agent-index absolute, or in older files
    TextMap<std::string> fields{};       ///< under the names of agent_info.csv, in lower case
};

bool is_agent_header(const CsvRow& header);
std::vector<Agent> read_agents(CsvReader& csv);
/// The output of rocminfo, which the first rocprof saves as NAME.sysinfo.txt.
std::vector<Agent> read_rocminfo(Context& context, const std::string& path);

/// Numbers the GPUs by their position among their process's agents. Returns each dispatch's agent, or null.
std::vector<const Agent*> identify_gpus(Pass& pass, const std::vector<Agent>& agents);

} // namespace stallscope::amd
