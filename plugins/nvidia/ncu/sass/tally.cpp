#include "tally.hpp"

#include <algorithm>

namespace stallscope::sass {

const Crowd* Tally::passing(const Flow& flow, const Value& guard_value) {
    if (guard_value.has(unknown) || (!guard_value.varies() && guard_value.same != 0)) {
        return flow.crowd.get();
    }
    if (last_guard_.of != flow.crowd || !last_guard_.value.is(guard_value)) {
        threads_.charge(guard_value.varies() ? 2 * threads_.count() : 0);
        last_guard_ = {flow.crowd, guard_value, part_of(flow.crowd, guard_value, true)};
    }
    return last_guard_.passing.get();
}

void Tally::add(Index position, const Value& guard_value, const Flow& flow, Machine& machine) {
    const Instruction& instruction = program_.instructions[position];
    const Crowd* const active = instruction.kind == Kind::branch ? flow.crowd.get() : passing(flow, guard_value);
    Visit& added = visits_.emplace_back(
        Visit{position, flow.scale, flow.crowd->runs, active != nullptr ? active->threads : 0, flow.crowd->warps});
    Facts& facts = facts_[position];
    facts.is_divergent = facts.is_divergent || flow.is_split();
    const double weight = active != nullptr ? flow.scale * active->threads : 1e-40;
    const bool is_heaviest = weight > heaviest_[position];
    heaviest_[position] = std::max(heaviest_[position], weight);
    const bool counts = flow.scale > 10 * unlikely && active != nullptr;
    has_stored_ = has_stored_ || (counts && instruction.space != Space::local &&
                                  (instruction.kind == Kind::store || instruction.kind == Kind::atomic));
    if (!instruction.is_access() || (active == nullptr && !is_heaviest)) {
        return;
    }
    const Value address = machine.address();
    if (facts.space == Space::generic && address.has(pointer)) {
        facts.space = Space::global;
    }
    const Lanes& lanes = (active != nullptr ? active : flow.crowd.get())->lanes;
    const AccessCost cost = cost_of_access(instruction, facts.space, address, lanes);
    added.transactions = active != nullptr ? cost.transactions * active->runs : 0;
    added.needed = active != nullptr ? cost.needed * active->runs : 0;
    if (is_heaviest) {
        facts.pattern = cost.pattern;
        facts.stride = cost.stride;
        facts.is_misaligned = cost.is_misaligned;
    }
    // Stand-ins for data scatter a gather as widely as the code lets them, so atomics collide at least this often.
    const bool is_placed =
        cost.pattern == Pattern::gather ? instruction.kind == Kind::atomic : cost.pattern != Pattern::unknown;
    if (facts.space == Space::global && counts && is_placed) {
        threads_.charge(footprint_.add(position, instruction, address, lanes));
    }
}

/// Unrolled code accesses many constant offsets from one address, most of which cost the same.
AccessCost Tally::cost_of_access(const Instruction& instruction, Space space, const Value& address,
                                 const Lanes& lanes) {
    if (space == Space::generic) {
        return {};
    }
    if (space == Space::constant && !address.varies()) {
        return {Pattern::uniform, false, 0, 1, 1};
    }
    const std::array<Word, 3> kind{instruction.opcode->code, instruction.bytes,
                                   static_cast<Word>(instruction.offset) % (space == Space::global ? 32 : 4)};
    for (const KnownCost& known : known_costs_) {
        if (known.kind == kind && known.address.is(address) && known.lanes == lanes) {
            return known.cost;
        }
    }
    threads_.charge(2000);
    KnownCost& added = known_costs_.at(next_known_++ % known_costs_.size());
    added = {kind, address, lanes, cost_of(instruction, space, address, lanes)};
    return added.cost;
}

void Tally::repeat(std::size_t first, double more, double fullness) {
    for (std::size_t index = first; more > 0 && index < visits_.size(); ++index) {
        visits_[index].scale = std::min(visits_[index].scale * (1 + more), 1e18);
        visits_[index].threads *= (1 + (more * fullness)) / (1 + more);
    }
}

void Tally::report(double block_warps) const {
    std::vector<Visit> totals(facts_.size());
    for (const Visit& one : visits_) {
        Visit& total = totals[one.position];
        total.runs += one.scale * one.runs;
        total.threads += one.scale * one.threads;
        total.scale += one.scale * one.runs / one.warps;
        total.transactions += one.scale * one.transactions;
        total.needed += one.scale * one.needed;
    }
    for (Index position = 0; position < facts_.size(); ++position) {
        const Visit& total = totals[position];
        Facts& facts = facts_[position];
        if (!(total.runs > 0)) {
            continue;
        }
        facts.runs = total.runs / block_warps;
        facts.active = total.threads / total.runs / warp_threads;
        facts.warp_share = total.runs / total.scale / block_warps;
        if (program_.instructions[position].is_access()) {
            facts.transactions = total.transactions / total.runs;
            facts.needed = total.needed / total.runs;
        }
    }
    footprint_.report(facts_);
}

} // namespace stallscope::sass
