#include "flow.hpp"

#include <algorithm>

namespace stallscope::sass {
namespace {

/// A path that is taken this much less often than another changes nothing where they meet.
constexpr double negligible = 0.02;

constexpr std::size_t most_splits = 16;

bool is_closed(const Flow::Split& split) { return split.sides == split.all_sides; }

/// Closed ones are kept, since a side may arrive in several parts.
void merge_splits(std::vector<Flow::Split>& splits, const std::vector<Flow::Split>& more) {
    for (const Flow::Split& split : more) {
        if (const auto same = std::ranges::find(splits, split.at, &Flow::Split::at); same != splits.end()) {
            same->sides |= split.sides;
        } else if (splits.size() < most_splits) {
            splits.push_back(split);
        }
    }
}

} // namespace

Crowd::Crowd(std::vector<float> thread_weights) : weights(std::move(thread_weights)) {
    const float least = static_cast<float>(negligible) * std::ranges::max(weights);
    for (std::size_t first = 0; first < weights.size(); first += warp_threads) {
        float most = 0;
        float sum = 0;
        Word present = 0;
        for (std::size_t thread = first; thread < std::min(first + warp_threads, weights.size()); ++thread) {
            most = std::max(most, weights[thread]);
            sum += weights[thread];
            present |= (weights[thread] > least ? 1U : 0U) << (thread - first);
        }
        lanes.at(first / warp_threads) = present;
        runs += most;
        threads += sum;
        warps += present != 0 ? 1 : 0;
    }
}

std::shared_ptr<const Crowd> part_of(const std::shared_ptr<const Crowd>& crowd, const Value& predicate, bool wanted) {
    if (!predicate.varies()) {
        return (predicate.same != 0) == wanted ? crowd : nullptr;
    }
    std::vector<float> weights = crowd->weights;
    const Word* const words = predicate.threads.get();
    for (std::size_t thread = 0; thread < weights.size(); ++thread) {
        weights[thread] = (words[thread] != 0) == wanted ? weights[thread] : 0;
    }
    if (weights == crowd->weights) {
        return crowd;
    }
    auto part = std::make_shared<const Crowd>(std::move(weights));
    return part->threads > 0 ? part : nullptr;
}

bool Flow::is_split() const { return !std::ranges::all_of(splits, is_closed); }

void Flow::split(const Split& side) {
    const bool is_full = splits.size() >= most_splits / 2;
    std::erase_if(splits, [&](const Split& old) { return old.at == side.at || (is_full && is_closed(old)); });
    if (splits.size() < most_splits) {
        splits.push_back(side);
    }
}

void Flow::merge(Flow other, Threads& threads) {
    if (other.weight() > weight() || !crowd) {
        std::swap(*this, other);
    }
    if (!other) {
        return;
    }
    merge_splits(splits, other.splits);
    const double ratio = other.scale / scale;
    if (other.weight() < negligible * weight() && ratio < negligible) {
        return;
    }
    const bool is_same_crowd = crowd == other.crowd;
    std::vector<float> weights(is_same_crowd ? 0 : threads.count());
    Value from_other;
    bool overlaps = is_same_crowd;
    if (!is_same_crowd) {
        from_other = threads.generate([&](std::size_t thread) {
            const float own = crowd->weights[thread];
            const auto theirs = static_cast<float>(std::min(ratio, 1e12)) * other.crowd->weights[thread];
            weights[thread] = std::min(own + theirs, 1e12F);
            overlaps = overlaps || std::min(own, theirs) > negligible * std::max(own, theirs);
            return theirs > own;
        });
    }
    for (std::size_t slot = 0; slot < registers.size(); ++slot) {
        Value& own = registers[slot];
        const Value& theirs = other.registers[slot];
        if (!own.is(theirs) && !is_same_crowd) {
            own = threads.map([](Word is, Word a, Word b) { return is != 0 ? b : a; }, from_other, own, theirs);
            own.mark(overlaps ? loaded : 0);
        } else if (!own.is(theirs)) { // a thread may come by either path, as its data has it
            own.mark(theirs.marks | loaded);
        }
    }
    if (is_same_crowd) {
        scale += other.scale;
    } else {
        threads.charge(2 * threads.count());
        crowd = std::make_shared<const Crowd>(std::move(weights));
    }
}

} // namespace stallscope::sass
