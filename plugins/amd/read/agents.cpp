#include "agents.hpp"

#include <map>

namespace stallscope::amd {
namespace {

enum class Scheme : std::uint8_t { label, node, position };

using Agents = std::vector<const Agent*>;

std::size_t position_of(const Agents& agents, std::optional<std::int64_t> gpu, Scheme scheme) {
    for (std::size_t at = 0; gpu && at < agents.size(); ++at) {
        const auto own = scheme == Scheme::label ? agents[at]->label : agents[at]->node;
        if (scheme == Scheme::position ? std::cmp_equal(at, *gpu) : own == gpu) {
            return at;
        }
    }
    return unmatched;
}

} // namespace

bool is_agent_header(const CsvRow& header) { return header.has("Node_Id") && header.has("Agent_Type"); }

std::vector<Agent> read_agents(CsvReader& csv) {
    std::vector<Agent> agents;
    for (CsvRow row; csv.next(row);) {
        if (equal_ignoring_case(row[csv.find("Agent_Type")], "GPU")) {
            Agent& agent = agents.emplace_back(Agent{std::string(row[csv.find("Guid")])});
            agent.label = csv.integer(row, csv.find("Logical_Node_Id"));
            agent.node = csv.integer(row, csv.find("Node_Id"));
            for (std::size_t column = 0; column < csv.header().size(); ++column) {
                std::string& field = agent.fields[to_lower(csv.header()[column])];
                const auto number = parse_number(row[column], csv.decimal());
                field.clear();
                number ? append_number(field, *number) : void(field = row[column]);
            }
        }
    }
    return agents;
}

std::vector<Agent> read_rocminfo(Context& context, const std::string& path) {
    const std::map<std::string_view, std::string> names{{"Name", "name"},
                                                        {"Marketing Name", "product_name"},
                                                        {"Node", "node_id"},
                                                        {"Chip ID", "device_id"},
                                                        {"Max Clock Freq. (MHz)", "max_engine_clk_fcompute"},
                                                        {"Compute Unit", "cu_count"},
                                                        {"SIMDs per CU", "simd_per_cu"},
                                                        {"Shader Engines", "num_shader_banks"},
                                                        {"Wavefront Size", "wave_front_size"},
                                                        {"Max Waves Per CU", "max_waves_per_cu"}};
    std::vector<Agent> agents;
    LineReader lines(context, path);
    for (std::string_view line; lines.next(line);) {
        const std::size_t colon = line.find(':');
        if (trim(line).starts_with("Agent ") && colon == std::string_view::npos) {
            agents.emplace_back();
        } else if (const auto name = names.find(trim(line.substr(0, colon))); name != names.end() && !agents.empty()) {
            const std::string_view value = line.substr(colon + 1); // such as 64(0x40)
            agents.back().fields.try_emplace(name->second, trim(value.substr(0, value.find("(0x"))));
        }
    }
    std::erase_if(agents, [](Agent& agent) { return !agent.fields["name"].starts_with("gfx"); });
    for (Agent& agent : agents) {
        agent.node = parse_integer(agent.fields["node_id"]);
    }
    return agents;
}

std::vector<const Agent*> identify_gpus(Pass& pass, const std::vector<Agent>& agents) {
    std::vector<const Agent*> found(pass.dispatches.size());
    if (agents.empty()) {
        return found;
    }
    std::map<std::string_view, Agents> by_process;
    Agents all;
    for (const Agent& agent : agents) {
        by_process[agent.process].push_back(&agent);
        all.push_back(&agent);
    }
    const auto agents_of = [&](const Dispatch& dispatch) -> const Agents& {
        const auto own = by_process.find(dispatch.process);
        return own != by_process.end() ? own->second : all;
    };
    const auto fits = [&](Scheme scheme) {
        return std::ranges::all_of(pass.dispatches, [&](const Dispatch& dispatch) {
            return position_of(agents_of(dispatch), dispatch.gpu, scheme) != unmatched;
        });
    };
    constexpr std::array schemes{Scheme::label, Scheme::node, Scheme::position};
    const auto* const fitting = std::find_if(schemes.begin() + (pass.gpus_by_position ? 2 : 0), schemes.end(), fits);
    for (std::size_t row = 0; row < found.size(); ++row) {
        Dispatch& dispatch = pass.dispatches[row];
        const Agents& own = agents_of(dispatch);
        if (const std::size_t at = position_of(own, dispatch.gpu, fitting != schemes.end() ? *fitting : Scheme::node);
            at != unmatched) {
            dispatch.gpu = at;
            found[row] = own[at];
        }
    }
    return found;
}

} // namespace stallscope::amd
