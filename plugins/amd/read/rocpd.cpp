// rocpd, the SQLite database that rocprofv3 writes by default since ROCm 7. Each release's views have other columns.
#include "pivot.hpp"
#include "rocprofv3.hpp"

#include <stallscope/internal/database.hpp>

namespace stallscope::amd {
namespace {

/// The columns of the views `counters_collection` and `kernels`.
struct At {
    enum : std::uint8_t {
        process,
        id,
        kernel,
        gpu,
        start,
        end,
        grid,
        block = grid + 3,
        lds = block + 3,
        counter = lds + 5,
        value
    };
};

constexpr std::string_view dispatch_columns =
    "guid|pid dispatch_id|id kernel_name|name agent_abs_index|agent_id start end "
    "grid_size_x|grid_x|grid_size grid_size_y|grid_y grid_size_z|grid_z "
    "workgroup_size_x|workgroup_x|workgroup_size workgroup_size_y|workgroup_y workgroup_size_z|workgroup_z "
    "lds_block_size|lds_size scratch_size vgpr_count|arch_vgpr_count accum_vgpr_count sgpr_count "
    "counter_name value|counter_value";

void select_dispatch(Pivot& pivot, const DatabaseRow& row, KernelNames& names) {
    const auto time = [&](int column) -> Timestamp {
        const auto whole = row.integer(column);
        return whole ? static_cast<Timestamp>(*whole) : absent_number;
    };
    const auto extent = [&](int x) { return Extent{row.number(x), row.number(x + 1), row.number(x + 2)}; };
    pivot.select({.kernel = names.keep(row.text(At::kernel)),
                  .process = names.keep(row.text(At::process)),
                  .id = row.integer(At::id),
                  .gpu = row.integer(At::gpu),
                  .grid = extent(At::grid),
                  .block = extent(At::block),
                  .start = time(At::start),
                  .duration = static_cast<double>(time(At::end) - time(At::start))},
                 {0, 0, row.number(At::lds), row.number(At::lds + 1), row.number(At::lds + 2), row.number(At::lds + 3),
                  row.number(At::lds + 4)});
}

std::vector<Agent> read_gpus(Database& database, const std::string& path) {
    std::vector<Agent> agents;
    const auto take = [&](const DatabaseRow& row) {
        if (row.text(0) != "GPU") {
            return;
        }
        Agent& agent = agents.emplace_back(Agent{std::string(row.text(1)), row.integer(2), row.integer(3)});
        const Document details = parse_json(row.text(6).empty() ? "{}" : row.text(6), path);
        for (const Node field : details.root()) {
            if (field.is_number()) {
                agent.fields[to_lower(field.key())] = field.text();
            }
        }
        agent.fields["name"] = row.text(4);
        agent.fields["product_name"] = row.text(5);
    };
    database.each("rocpd_info_agent", "type guid absolute_index id name product_name extdata", take);
    std::ranges::stable_sort(agents, {}, &Agent::label);
    return agents;
}

} // namespace

Recording read_rocpd(Context& context, const std::string& path, KernelNames& names) {
    Database database(context, path);
    Recording recording;
    recording.place = path;
    recording.agents = read_gpus(database, path);
    Pivot pivot(Pivot::Repeats::averaged);
    bool has_counters = false;
    const bool can_count = database.each("counters_collection", dispatch_columns, [&](const DatabaseRow& row) {
        select_dispatch(pivot, row, names);
        pivot.add(row.text(At::counter), row.number(At::value));
        has_counters = true;
    });
    const auto take_traced = [&](const DatabaseRow& row) { select_dispatch(pivot, row, names); };
    const bool is_known = has_counters || database.each("kernels", dispatch_columns, take_traced) || can_count;
    if (database.damaged()) {
        throw InputError(path, "not a sound database: it is cut off or damaged");
    }
    if (!is_known) {
        throw InputError(path,
                         "an SQLite database, but not rocprofv3's: it has no view kernels or counters_collection");
    }
    recording.pass = pivot.finish();
    return recording;
}

} // namespace stallscope::amd
