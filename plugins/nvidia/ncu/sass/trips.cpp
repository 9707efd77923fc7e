#include "trips.hpp"

#include <algorithm>
#include <bit>

namespace stallscope::sass {
namespace {

/// A loop makes more trips than it must while they cost less than this together.
constexpr std::size_t cheap_work = 40'000;
constexpr std::size_t most_trips = 34;
/// For loops that end on data or on a parameter.
constexpr double usual_trips = 8;
/// A loop that ends within this distance of a parameter is the remainder of an unrolled one.
constexpr Word largest_remainder = 64;

Word size_of(const Value& gap) { return std::min(gap[0], 0 - gap[0]); }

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

TripCounter::TripCounter(const Program& program, const Machine& machine, Threads& threads, Index loop,
                         LoopRecord& record, Registers at_entry)
    : program_(program), machine_(machine), threads_(threads), is_innermost_(program.loops[loop].is_innermost),
      record_(record), work_before_(threads.work()), made_{{std::move(at_entry), {0, opaque}}} {}

/// Nothing if the two sides of the test do not near each other.
std::optional<TripsLeft> TripCounter::extrapolate(const Lanes& lanes) const {
    const Value& now = gap();
    const Value& before = gap(1);
    const std::uint64_t comparison = program_.instructions[record_.exit.test].bits(76, 3);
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
            const std::int64_t distance = static_cast<std::int32_t>(now[thread]);
            const std::int64_t step = static_cast<std::int32_t>(now[thread] - before[thread]);
            if (step == 0 || distance * step > 0) {
                return std::nullopt;
            }
            const std::int64_t whole = -distance / step;
            const bool ends = satisfies(comparison, distance + (whole * step)) != satisfies(comparison, distance);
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

/// After two trips, that shows by a register of the test that moved evenly from before the first.
bool TripCounter::moves_evenly() const {
    if (count() >= 3) {
        return gap()[0] - gap(1)[0] == gap(1)[0] - gap(2)[0];
    }
    return std::ranges::any_of(program_.instructions[record_.exit.test].sources, [&](const Operand& source) {
        const Index slot = source.is_register() ? machine_.slot_of(source.reg) : none;
        const auto after = [&](std::size_t trip) { return made_[trip].registers[slot][0]; };
        return slot != none && after(2) != after(1) && after(2) - after(1) == after(1) - after(0);
    });
}

TripsLeft TripCounter::guess() {
    record_.is_open = record_.is_open || std::isnan(record_.trips);
    return until(record_.is_open ? usual_trips : record_.trips);
}

/// A loop that overshoots a parameter's stand-in by far, as one over the whole grid does, may well go on in truth.
TripsLeft TripCounter::after_end() {
    if (!gap().has(assumed) || (count() <= 4 && size_of(gap()) < round_size)) {
        return {};
    }
    record_.is_open = true;
    return size_of(gap()) < largest_remainder ? TripsLeft{} : until(usual_trips);
}

std::optional<TripsLeft> TripCounter::forecast(const Lanes& lanes) {
    const bool is_last = count() >= most_trips || (threads_.work() > ample_work && (count() >= 3 || !is_innermost_));
    if (count() < 2 || (gap().has(opaque) && !record_.ends_on_data && record_.exit.to != none)) {
        return is_last ? std::optional(guess()) : std::nullopt;
    }
    if (gap().has(unknown)) {
        record_.is_open = true;
        return guess();
    }
    if (!is_last && !moves_evenly()) {
        return std::nullopt;
    }
    auto left = extrapolate(lanes);
    if (!left) {
        return gap().has(assumed) && size_of(gap()) < largest_remainder ? TripsLeft{} : guess();
    }
    // More trips show more of the reuse between them.
    const std::size_t wanted = gap().has(assumed) ? 8 : count() + left->most;
    const std::size_t work = threads_.work() - work_before_;
    if (!is_last && count() < wanted && wanted <= most_trips && work * wanted < cheap_work * count()) {
        return std::nullopt;
    }
    record_.is_open = record_.is_open || (gap().has(assumed) && left->mean > 2);
    if (gap().has(assumed) && left->mean > usual_trips) { // as if the parameter were a few hundred
        left->mean = until(std::clamp(left->mean / 512, usual_trips, 64.0)).mean;
    }
    return left;
}

std::optional<TripsLeft> TripCounter::after_trip(const Flow& again) {
    const Value* const measured = machine_.gap_at(record_.exit.test);
    made_.push_back({again.registers, measured != nullptr ? *measured : Value{0, opaque}});
    if (count() == 1 && record_.first_gap == 0 && gap().marks == assumed && !gap().varies()) {
        record_.first_gap = size_of(gap());
    }
    if (record_.exit.spins) {
        return TripsLeft{};
    }
    return again ? forecast(again.crowd->lanes) : after_end();
}

void TripCounter::skip(Registers& registers, Word trips) const {
    for (std::size_t slot = 0; trips != 0 && count() >= 2 && slot < registers.size(); ++slot) {
        const Value& before = made_[count() - 1].registers[slot];
        const Word step = registers[slot][0] - before[0];
        if (step != 0 && step == before[0] - made_[count() - 2].registers[slot][0]) {
            const auto further = [trips](Word last, Word previous) { return last + (trips * (last - previous)); };
            registers[slot] = threads_.map(further, registers[slot], before);
        }
    }
}

} // namespace stallscope::sass
