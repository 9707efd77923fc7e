// The ranks of a group run its collectives in one order, and leave each at nearly the same moment. That pairs their
// kernels, and shows how far their clocks differ.
#include "timeline.hpp"

#include <stallscope/statistics.hpp>

namespace stallscope::trace {
namespace {

using Sequence = std::vector<Id>;

struct Alignment {
    std::ptrdiff_t shift = 0; ///< the position in the other sequence, less that in the reference
    double offset = 0;        ///< the median difference of the ends
    double scatter = HUGE_VAL;
    std::size_t pairs = 0;
};

/// Calls `visit` with each position of the reference that has a partner of the same name.
template <class Visit>
void each_pair(const Timeline& timeline, const Sequence& reference, const Sequence& other, std::ptrdiff_t shift,
               const Visit& visit) {
    for (std::size_t at = 0; at < reference.size(); ++at) {
        const auto partner = static_cast<std::size_t>(static_cast<std::ptrdiff_t>(at) + shift);
        if (partner < other.size() &&
            timeline.names.code(timeline.row(other[partner])) == timeline.names.code(timeline.row(reference[at]))) {
            visit(at, other[partner]);
        }
    }
}

/// Recordings need not begin at the same collective, so the shift is the one under which the ends agree best.
Alignment align(const Timeline& timeline, const Sequence& reference, const Sequence& other) {
    constexpr std::ptrdiff_t farthest = 32;
    const std::size_t shorter = std::min(reference.size(), other.size());
    const std::ptrdiff_t surplus = std::ssize(other) - std::ssize(reference);
    const std::ptrdiff_t reach = std::min(farthest, std::abs(surplus) + (shorter >= 8 ? 2 : 0));
    Alignment best;
    for (std::ptrdiff_t turn = 0; turn <= 2 * reach; ++turn) {
        const std::ptrdiff_t shift = turn % 2 == 0 ? -turn / 2 : (turn + 1) / 2;
        std::vector<double> differences;
        each_pair(timeline, reference, other, shift, [&](std::size_t at, Id partner) {
            differences.push_back(timeline[partner].end - timeline[reference[at]].end);
        });
        const double offset = median(differences);
        for (double& difference : differences) {
            difference = std::abs(difference - offset);
        }
        const double scatter = median(differences);
        // In a regular loop every shift fits alike; the smaller offset then decides.
        constexpr double offset_weight = 0.001;
        const auto misfit = [](double spread, double distance) {
            return spread + (offset_weight * std::abs(distance));
        };
        if (2 * differences.size() > shorter && misfit(scatter, offset) < 0.5 * misfit(best.scatter, best.offset)) {
            best = {shift, offset, scatter, differences.size()};
        }
    }
    return best;
}

void correct_clocks(Timeline& timeline) {
    for (Span& span : timeline.spans) {
        span.start -= timeline.rank_of(span).clock_offset;
        span.end -= timeline.rank_of(span).clock_offset;
    }
}

} // namespace

void match_collectives(Timeline& timeline) {
    constexpr double clock_noise = 50 * microsecond;
    std::map<std::string_view, std::map<std::size_t, Sequence>> groups; // then by lane
    for (std::size_t lane = 0; lane < timeline.lanes.size(); ++lane) {
        for (const Id id : timeline.lanes[lane].work) {
            if (timeline[id].kind == Kind::collective) {
                groups[timeline.detail(id).starts_with("group ") ? timeline.detail(id) : ""][lane].push_back(id);
            }
        }
    }
    std::vector<bool> is_set(timeline.ranks.size());
    for (const auto& [group, members] : groups) {
        const Sequence& reference = members.begin()->second;
        const auto base = static_cast<std::size_t>(timeline[reference.front()].rank);
        is_set[base] = is_set[base] || members.size() > 1;
        std::vector<Sequence> matched(reference.size());
        for (const auto& [lane, other] : members) {
            const Alignment found = align(timeline, reference, other);
            if (found.pairs != 0) {
                each_pair(timeline, reference, other, found.shift,
                          [&](std::size_t at, Id partner) { matched[at].push_back(partner); });
            }
            const auto rank = static_cast<std::size_t>(timeline.lanes[lane].rank);
            if (!is_set[rank] && rank != base && found.pairs > 1) {
                const bool differs = std::abs(found.offset) > std::max(clock_noise, 5 * found.scatter);
                timeline.ranks[rank].clock_offset =
                    timeline.ranks[base].clock_offset + (differs ? std::round(found.offset) : 0);
                is_set[rank] = true;
            }
        }
        std::copy_if(matched.begin(), matched.end(), std::back_inserter(timeline.collectives),
                     [](const Sequence& one) { return one.size() > 1; });
    }
    correct_clocks(timeline);
    // Kernels that never ran at the same time did not wait for each other.
    std::erase_if(timeline.collectives, [&](const Sequence& kernels) {
        double last_start = -HUGE_VAL;
        for (const Id id : kernels) {
            last_start = std::max(last_start, timeline[id].start);
        }
        return std::count_if(kernels.begin(), kernels.end(), [&](Id id) { return timeline[id].end >= last_start; }) < 2;
    });
}

} // namespace stallscope::trace
