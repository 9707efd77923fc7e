#include "strays.hpp"

#include <functional>

namespace stallscope::gpgpusim {
namespace {

/// The waste behind a cause, in a unit that both the lines and the counters have.
struct Waste {
    std::string_view cause;
    std::function<double(std::size_t)> of_line;
    std::function<double(const KernelModel&)> room; ///< the most that any line of this launch can have
    double unseen_room;                             ///< in launches that were filtered out, or have no counters
};

/// Absent figures add nothing.
double sum_of_lines(const Table& lines, const std::function<double(std::size_t)>& figure) {
    double sum = 0;
    for (std::size_t row = 0; row < lines.rows(); ++row) {
        sum += std::fmax(figure(row), 0);
    }
    return sum;
}

double sum_of_launches(const std::vector<KernelModel>& models,
                       const std::function<double(const KernelModel&)>& figure) {
    double sum = 0;
    for (const KernelModel& model : models) {
        sum += std::fmax(figure(model), 0);
    }
    return sum;
}

/// The heaviest line that only the roomiest kernel can hold goes to each of that kernel's launches.
void blame_roomiest(Rows& blame, const Table& lines, const std::vector<KernelModel>& models,
                    const std::map<std::string, KernelCode>& codes, const Waste& waste) {
    std::map<std::string, double> rooms;
    for (const KernelModel& model : models) {
        rooms[model.kernel] += std::fmax(waste.room(model), 0);
    }
    const auto& [kernel, own_room] = *std::ranges::max_element(rooms, {}, [](const auto& one) { return one.second; });
    double other_room = std::fmax(waste.unseen_room, 0);
    for (const auto& [other, room] : rooms) {
        other_room = std::max(other_room, other != kernel ? room : 0);
    }
    const Column owner = lines["kernel"];
    std::optional<std::size_t> guilty;
    double most = other_room;
    for (std::size_t row = 0; row < lines.rows(); ++row) {
        if (const double own = waste.of_line(row); !owner.has(row) && own > most && own <= own_room) {
            guilty = row;
            most = own;
        }
    }
    if (!guilty || codes.contains(kernel)) {
        return;
    }
    const auto [file, line] = place_of(lines, *guilty);
    for (const KernelModel& model : models) {
        if (model.kernel == kernel) {
            blame.add(model.launch, waste.cause, file, line, most);
        }
    }
}

} // namespace

void blame_stray_lines(Context& context, const std::vector<KernelModel>& models,
                       const std::map<std::string, KernelCode>& codes, const Machine& machine) {
    const Table lines = context.table("ptx_lines");
    if (lines.rows() == 0 || std::ranges::all_of(models, [&](auto& model) { return codes.contains(model.kernel); })) {
        return;
    }
    const auto figure = [&](std::string_view name) {
        return [column = lines[name]](std::size_t row) { return column.number(row); };
    };
    const auto threads = figure("count");
    const auto made = figure("gmem_access_generated");
    const auto global_warps = figure("gmem_warp");
    const auto passes = figure("smem_bk_conflicts");
    const auto shared_warps = figure("smem_warp");
    const auto unseen = [&](const auto& of_line, const auto& of_launch) {
        return sum_of_lines(lines, of_line) - sum_of_launches(models, of_launch);
    };

    const double words_each = machine.transaction_bytes / word_bytes;
    const auto excess = [&](std::size_t row) {
        return global_warps(row) > 0 ? made(row) - (threads(row) / words_each) : 0;
    };
    // Lines that need less than a word for each thread hide as much of their kernel's excess.
    const double hidden = sum_of_lines(lines, [&](std::size_t row) { return -excess(row); });
    const auto scattered = [&](std::size_t row) {
        const double widest = threads(row) * widest_access / machine.transaction_bytes;
        return made(row) > std::max(widest, 2 * global_warps(row)) ? excess(row) : 0;
    };
    const auto scatter_room = [&](const KernelModel& model) {
        return std::min(model.transactions, model.transactions - (model.memory_threads / words_each) + hidden);
    };
    const auto conflicts = [&](std::size_t row) { return passes(row) - (machine.warp_parts * shared_warps(row)); };
    const auto counted_threads = [](const KernelModel& model) {
        return model.instructions * model.thread_share * warp_threads;
    };
    Rows blame("blame", {{"launch", Type::int64},
                         {"cause", Type::text},
                         {"file", Type::text},
                         {"line", Type::int64, "id"},
                         {"weight"}});
    // A split takes two threads, and is followed by an instruction with some of them idle.
    for (const Waste& waste :
         {Waste{"uncoalesced-access", scattered, scatter_room, unseen(made, &KernelModel::transactions)},
          Waste{"bank-conflicts", conflicts, &KernelModel::conflict_cycles,
                unseen(conflicts, &KernelModel::conflict_cycles)},
          Waste{"divergence", figure("warp_divergence"), &KernelModel::partial_instructions,
                unseen(threads, counted_threads) / 2}}) {
        blame_roomiest(blame, lines, models, codes, waste);
    }
    if (blame.size() != 0) {
        context.append(blame);
    }
}

} // namespace stallscope::gpgpusim
