#include "trips.hpp"

#include <algorithm>
#include <bit>

namespace stallscope::sass {
namespace {

/// The instruction inside the loop whose outcome a branch follows.
Index decider_of(const Program& program, Index position, Index loop) {
    for (int step = 0; step < 4; ++step) {
        const Instruction& instruction = program.instructions[position];
        const bool passes_on = instruction.kind == Kind::branch || instruction.op == Op::predicate_logic ||
                               (instruction.op == Op::compare && instruction.sources[predicate_k]);
        if (!passes_on) {
            return position;
        }
        Index producer = none;
        for (const Source place : {predicate_i, predicate_j, guard, predicate_k}) {
            const Index own = program.producers[position][place];
            producer = own != none && program.is_inside(program.block_of[own], loop) ? own : producer;
        }
        if (producer == none) {
            break;
        }
        position = producer;
    }
    return none;
}

bool waits_for_others(const Program& program, Index decider) {
    const auto is_shared_state = [&](Index position) {
        if (position == none) {
            return false;
        }
        const Instruction& instruction = program.instructions[position];
        return instruction.op == Op::try_wait ||
               (instruction.kind == Kind::atomic && instruction.opcode->name.ends_with("CAS"));
    };
    return is_shared_state(decider) ||
           (decider != none && std::ranges::any_of(program.producers[decider], is_shared_state));
}

} // namespace

LoopExit::LoopExit(const Program& program, Index loop) {
    for (const Index index : program.loops[loop].blocks) {
        const Block& block = program.blocks[index];
        block.each_successor([&](Index next) {
            if (program.is_inside(next, loop)) {
                return;
            }
            const Index decider = decider_of(program, block.last(), loop);
            const bool counts = decider != none && program.instructions[decider].op == Op::compare;
            if (counts || test == none) {
                const Instruction& jump = program.instructions[block.last()];
                to = next;
                test = counts ? decider : none;
                spins = waits_for_others(program, decider) || (jump.op == Op::jump && jump.bit(84));
            }
        });
    }
}

std::optional<TripsLeft> trips_left(const Instruction& test, const Value& before, const Value& now,
                                    const Lanes& lanes) {
    const std::uint64_t comparison = test.bits(76, 3);
    TripsLeft left;
    double warps = 0;
    double of_threads = 0;
    for (std::size_t warp = 0; warp < lanes.size(); ++warp) {
        if (lanes[warp] == 0) {
            continue;
        }
        std::int64_t most = 0;
        double sum = 0;
        const Word differing = now.varies() ? lanes[warp] : 1;
        for (Word rest = differing; rest != 0; rest &= rest - 1) {
            const std::size_t thread = (warp * warp_threads) + static_cast<std::size_t>(std::countr_zero(rest));
            const std::int64_t gap = static_cast<std::int32_t>(now[thread]);
            const std::int64_t step = static_cast<std::int32_t>(now[thread] - before[thread]);
            if (step == 0 || gap * step > 0) {
                return std::nullopt;
            }
            const std::int64_t whole = -gap / step;
            const bool ends = satisfies(comparison, gap + (whole * step)) != satisfies(comparison, gap);
            const std::int64_t own = ends ? whole : whole + 1;
            most = std::max(most, own);
            sum += static_cast<double>(own);
        }
        of_threads += sum / std::popcount(differing);
        left.mean += static_cast<double>(most);
        left.most = std::max(left.most, static_cast<Word>(most));
        ++warps;
    }
    left.fullness = left.mean > 0 ? of_threads / left.mean : 1;
    left.mean /= std::max(warps, 1.0);
    return left;
}

void skip_trips(Registers& now, const Registers& before, const Registers& earlier, Word trips, Threads& threads) {
    for (std::size_t slot = 0; slot < now.size(); ++slot) {
        const Word step = now[slot][0] - before[slot][0];
        if (step != 0 && step == before[slot][0] - earlier[slot][0]) {
            const auto further = [trips](Word last, Word previous) { return last + (trips * (last - previous)); };
            now[slot] = threads.map(further, now[slot], before[slot]);
        }
    }
}

} // namespace stallscope::sass
