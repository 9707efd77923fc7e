// Finds how a kernel moves its data and runs its loops: spills, copies to shared memory, retries, rolled loops.
#include "trips.hpp"

#include <algorithm>

namespace stallscope::sass {
namespace {

std::vector<Index> instructions_of(const Program& program, const Loop& loop) {
    std::vector<Index> positions;
    for (const Index block : loop.blocks) {
        for (Index position = program.blocks[block].first; position < program.blocks[block].end; ++position) {
            positions.push_back(position);
        }
    }
    return positions;
}

void claim(Facts& facts, Idiom idiom) { facts.idiom = facts.idiom == Idiom::plain ? idiom : facts.idiom; }

/// The global load whose result a store writes, perhaps converted or replaced by 0 out of bounds.
Index load_behind(const Program& program, const std::vector<Facts>& facts, Index position, int steps) {
    const Instruction& instruction = program.instructions[position];
    if (instruction.kind == Kind::load) {
        return facts[position].space == Space::global ? position : none;
    }
    const bool passes_on = instruction.kind == Kind::store || instruction.kind == Kind::move ||
                           instruction.kind == Kind::conversion || instruction.op == Op::select ||
                           instruction.op == Op::permute;
    for (unsigned place = instruction.kind == Kind::store ? source_c : source_a;
         passes_on && steps > 0 && place <= source_c; ++place) {
        const Index producer = program.producers[position].at(place);
        if (const Index load = producer == none ? none : load_behind(program, facts, producer, steps - 1);
            load != none) {
            return load;
        }
    }
    return none;
}

/// A trip round a loop with a barrier, and the arithmetic done up to each of its instructions.
class TileLoop {
public:
    TileLoop(const Program& program, std::vector<Facts>& facts, std::vector<Index> positions)
        : program_(program), facts_(facts), positions_(std::move(positions)), done_{0} {
        std::ranges::sort(positions_);
        for (const Index position : positions_) {
            const Instruction& instruction = program.instructions[position];
            const bool computes = instruction.is_real() || instruction.kind == Kind::tensor ||
                                  (instruction.kind == Kind::load && instruction.space == Space::shared);
            done_.push_back(done_.back() + (computes ? facts[position].runs : 0));
        }
    }

    void mark_copies() {
        Index full_wait = none;
        bool keeps_copies_in_flight = false;
        for (const Index position : positions_) {
            const Instruction& instruction = program_.instructions[position];
            if (instruction.op == Op::await_count && instruction.bits(44, 3) == 0) {
                full_wait = instruction.bits(38, 6) == 0 ? position : full_wait;
                keeps_copies_in_flight = keeps_copies_in_flight || instruction.bits(38, 6) != 0;
            }
        }
        for (const Index position : positions_) {
            const Instruction& instruction = program_.instructions[position];
            if (instruction.kind == Kind::store && instruction.space == Space::shared) {
                mark_store(position);
            } else if (instruction.kind == Kind::copy && full_wait != none && !keeps_copies_in_flight &&
                       !overlaps(position, full_wait)) {
                claim(facts_[position], Idiom::staged_copy);
            }
        }
    }

private:
    /// Whether much of a trip's arithmetic lies between the two, going round if need be.
    bool overlaps(Index from, Index to) const {
        const auto done_at = [&](Index position) {
            return done_[static_cast<std::size_t>(std::ranges::lower_bound(positions_, position) - positions_.begin())];
        };
        return done_at(to) - done_at(from) + (to < from ? done_.back() : 0) > 0.2 * done_.back();
    }

    void mark_store(Index store) {
        const Index load = load_behind(program_, facts_, store, 3);
        if (load == none) {
            return;
        }
        const bool is_ahead = !std::ranges::binary_search(positions_, load) || overlaps(load, store);
        claim(facts_[store], is_ahead ? Idiom::prefetch : Idiom::staged_copy);
        claim(facts_[load], is_ahead ? Idiom::prefetch : Idiom::staged_copy);
    }

    const Program& program_;
    std::vector<Facts>& facts_;
    std::vector<Index> positions_;
    std::vector<double> done_;
};

void mark_loop(const Program& program, Index index, std::vector<Facts>& facts) {
    constexpr Index largest_rolled = 32;
    const Loop& loop = program.loops[index];
    const std::vector<Index> positions = instructions_of(program, loop);
    const auto has = [&](Kind kind) {
        return std::ranges::any_of(positions,
                                   [&](Index position) { return program.instructions[position].kind == kind; });
    };
    const bool spins = LoopExit(program, index).spins;
    if (has(Kind::barrier)) {
        TileLoop(program, facts, positions).mark_copies();
    }
    const bool retries = spins && loop.is_innermost && has(Kind::atomic);
    const bool is_rolled = !spins && loop.is_innermost && loop.size <= largest_rolled;
    for (const Index position : positions) {
        if (retries || (is_rolled && facts[position].role == Role::loop)) {
            claim(facts[position], retries ? Idiom::retry_loop : Idiom::rolled_loop);
        }
    }
}

} // namespace

void find_structural_idioms(const Program& program, std::vector<Facts>& facts) {
    for (Index loop = 0; loop < program.loops.size(); ++loop) {
        mark_loop(program, loop, facts);
    }
    const auto is_indexed = [](const Instruction& instruction) {
        return instruction.space == Space::local &&
               (instruction.sources[source_a].reg != stack_pointer || instruction.sources[source_b].is_register());
    };
    bool has_array = false;
    for (Index position = 0; position < facts.size(); ++position) {
        has_array = has_array || (facts[position].idiom == Idiom::plain && is_indexed(program.instructions[position]));
    }
    for (Index position = 0; position < facts.size(); ++position) {
        const Instruction& instruction = program.instructions[position];
        if (instruction.space == Space::local) { // an array's constant indices look like spills
            claim(facts[position], has_array ? Idiom::indexed_array : Idiom::spill);
        } else if (instruction.kind == Kind::copy) {
            claim(facts[position], Idiom::async_copy);
        }
    }
}

} // namespace stallscope::sass
