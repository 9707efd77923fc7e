// Walks one block of threads through a kernel. Loops make a few trips, and the last stands for the rest.
#include "trips.hpp"

#include <algorithm>
#include <utility>

namespace stallscope::sass {
namespace {

/// The weight of a path that the stand-ins rule out. It is still walked, for what its accesses show.
constexpr double unlikely = 1e-3;
/// Work is counted in operations on a thread's register. Past this much, loops make as few trips as they can.
constexpr std::size_t ample_work = 1'000'000;
/// A loop makes more trips than it must while they cost less than this together.
constexpr std::size_t cheap_work = 40'000;
constexpr std::size_t work_of_an_instruction = 32;
constexpr std::size_t most_trips = 34;
/// For loops that end on data or on a parameter.
constexpr double usual_trips = 8;
/// A loop that ends within this distance of a parameter is the remainder of an unrolled one.
constexpr Word largest_remainder = 64;

/// One execution of an instruction by the block.
struct Visit {
    Index position = 0;
    double scale = 0;
    double runs = 0;
    double threads = 0;
    double warps = 0;
    double transactions = 0; ///< summed over the warps
    double needed = 0;
};

bool differs_in_a_warp(const Value& value, const Lanes& lanes) {
    for (std::size_t thread = 1; value.varies() && thread < lanes.size() * warp_threads; ++thread) {
        const std::size_t lane = thread % warp_threads;
        if (lane != 0 && ((lanes[thread / warp_threads] >> (lane - 1)) & 3U) == 3 &&
            value[thread] != value[thread - 1]) {
            return true;
        }
    }
    return false;
}

class Rehearsal {
public:
    Rehearsal(const Program& program, const Kernel& kernel, const Shape& shape, std::vector<Facts>& facts)
        : program_(program), facts_(facts), threads_(shape.threads()),
          machine_(program, facts, kernel, shape, threads_), waiting_(program.blocks.size()),
          loops_(program.loops.size()), heaviest_(facts.size()) {
        for (Index loop = 0; loop < program.loops.size(); ++loop) {
            exits_.emplace_back(program, loop);
        }
    }

    void run() {
        const auto all = std::make_shared<const Crowd>(std::vector<float>(threads_.count(), 1));
        call(0, {all, 1, machine_.fresh_registers(), {}});
        report(all->warps);
        footprint_.report(facts_);
    }

private:
    struct LoopState {
        Flow again; ///< what jumped back during this trip
        bool is_open = false;
        bool ends_on_data = false;
        double heaviest_entry = 0;
        double trips = NAN; ///< of that entry
    };
    struct Trip {
        Registers registers; ///< at its end
        Value gap{0, opaque};
    };

    bool is_hurried() const { return threads_.work() > ample_work; }

    Flow call(Index routine, Flow flow) {
        Flow returned = std::exchange(waiting_[program_.sink], {});
        calls_.push_back(routine);
        waiting_[program_.routines[routine].entry] = std::move(flow);
        walk(program_.routines[routine].members, none);
        calls_.pop_back();
        std::swap(returned, waiting_[program_.sink]);
        return returned;
    }

    void walk(const std::vector<Index>& members, Index loop) {
        threads_.charge(members.size());
        for (const Index block : members) {
            if (waiting_[block]) {
                program_.blocks[block].loop == loop ? run_block(block) : run_loop(program_.blocks[block].loop);
            }
        }
    }

    void send(Index from, Index to, Flow flow) {
        const Index loop = program_.blocks[to].loop;
        const bool goes_back = loop != none && program_.loops[loop].header == to && program_.is_inside(from, loop);
        if (to != program_.sink || calls_.size() > 1) {
            threads_.charge(4 * flow.registers.size());
            (goes_back ? loops_[loop].again : waiting_[to]).merge(std::move(flow), threads_);
        }
    }

    void run_block(Index index) {
        const Block& block = program_.blocks[index];
        Flow flow = std::exchange(waiting_[index], {});
        machine_.enter_block(flow.registers);
        threads_.charge(work_of_an_instruction * (block.end - block.first));
        for (Index position = block.first; position < block.end; ++position) {
            visit(position, machine_.fetch(position), flow);
            machine_.execute();
        }
        if (block.callee != none) {
            flow = after_call(block.callee, std::move(flow));
        }
        if (block.jumps.empty() && block.next != none) {
            send(index, block.next, std::move(flow));
        } else if (block.next != none) {
            const Value taken = machine_.condition();
            branch(index, std::move(flow), taken);
        } else {
            jump(index, flow);
        }
    }

    Flow after_call(Index routine, Flow flow) {
        constexpr std::size_t deepest_call = 8;
        const bool is_skipped = program_.routines[routine].is_slow_path || calls_.size() > deepest_call ||
                                threads_.work() > 4 * ample_work || std::ranges::count(calls_, routine) != 0;
        if (Flow returned = is_skipped ? Flow() : call(routine, flow)) {
            flow.registers = std::move(returned.registers);
        }
        return flow;
    }

    void jump(Index from, const Flow& flow) {
        const Block& block = program_.blocks[from];
        const bool splits = block.jumps.size() > 1 && differs_in_a_warp(machine_.address(), flow.crowd->lanes);
        const auto sides = static_cast<Word>(std::min<std::size_t>(block.jumps.size(), 31));
        for (Word side = 0; side < block.jumps.size(); ++side) {
            Flow part = flow;
            part.scale /= static_cast<double>(block.jumps.size());
            if (splits) {
                part.split({block.last(), 1U << (side % sides), (1U << sides) - 1});
            }
            send(from, block.jumps[side], std::move(part));
        }
    }

    bool is_slow_path(Index index) const {
        const Block& block = program_.blocks[index];
        return block.callee != none && program_.routines[block.callee].is_slow_path && block.end - block.first <= 12;
    }

    bool leaves_loop(Index from, Index to) const {
        const Index loop = program_.blocks[from].loop;
        return loop != none && !program_.is_inside(to, loop);
    }

    /// The share that jumps, where data decides.
    double chance_of_jump(Index from) {
        const Block& block = program_.blocks[from];
        const Index to = block.jumps.front();
        if (is_slow_path(to) != is_slow_path(block.next)) {
            return is_slow_path(to) ? 0 : 1;
        }
        if (leaves_loop(from, to) != leaves_loop(from, block.next)) {
            loops_[block.loop].ends_on_data = true;
            return leaves_loop(from, to) ? unlikely : 1 - unlikely;
        }
        return program_.instructions[block.last()].op == Op::exit ? unlikely : 0.5;
    }

    void branch_on_data(Index from, const Flow& flow, const Value& taken) {
        const Block& block = program_.blocks[from];
        const double chance = chance_of_jump(from);
        const bool splits = chance > 2 * unlikely && chance < 1 - (2 * unlikely) && taken.has(loaded) &&
                            differs_in_a_warp(taken, flow.crowd->lanes);
        for (const bool jumps : {true, false}) {
            Flow part = flow;
            part.scale *= jumps ? chance : 1 - chance;
            if (splits) {
                part.split({block.last(), jumps ? 1U : 2U, 3});
            }
            if (part.scale > 0) {
                send(from, jumps ? block.jumps.front() : block.next, std::move(part));
            }
        }
    }

    void branch(Index from, Flow flow, const Value& taken) {
        const Block& block = program_.blocks[from];
        if (taken.has(unknown)) {
            branch_on_data(from, flow, taken);
            return;
        }
        threads_.charge(taken.varies() ? 4 * threads_.count() : 0);
        std::array to{block.jumps.front(), block.next};
        std::array crowds{part_of(flow.crowd, taken, true), part_of(flow.crowd, taken, false)};
        if (crowds[0] && crowds[1]) {
            send(from, to[0], {crowds[0], flow.scale, flow.registers, flow.splits});
            flow.crowd = crowds[1];
            send(from, to[1], std::move(flow));
            return;
        }
        // A kernel that would end before it has stored anything was misled by a stand-in.
        const bool ends_idle = taken.has(assumed) && crowds[0] && !has_stored_ && flow.scale > 0.5 &&
                               program_.instructions[block.last()].op == Op::exit && block.loop == none;
        if (!crowds[0] || ends_idle) {
            std::swap(to[0], to[1]);
        }
        const bool is_new = to[1] != program_.sink && heaviest_[program_.blocks[to[1]].first] == 0;
        if (taken.has(assumed) && is_new && !leaves_loop(from, to[0]) && !leaves_loop(from, to[1]) &&
            facts_[block.last()].idiom == Idiom::plain) {
            send(from, to[1], {flow.crowd, std::max(flow.scale * unlikely, 1e-30), flow.registers, flow.splits});
        }
        send(from, to[0], std::move(flow));
    }

    const std::shared_ptr<const Crowd>& passing(const Flow& flow, const Value& guard_value) {
        if (guard_value.has(unknown) || (!guard_value.varies() && guard_value.same != 0)) {
            return flow.crowd;
        }
        if (last_guard_.of != flow.crowd || !last_guard_.value.is(guard_value)) {
            threads_.charge(guard_value.varies() ? 2 * threads_.count() : 0);
            last_guard_ = {flow.crowd, guard_value, part_of(flow.crowd, guard_value, true)};
        }
        return last_guard_.passing;
    }

    void visit(Index position, const Value& guard_value, const Flow& flow) {
        const Instruction& instruction = program_.instructions[position];
        const Crowd* const active =
            instruction.kind == Kind::branch ? flow.crowd.get() : passing(flow, guard_value).get();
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
        const Value address = machine_.address();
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
    AccessCost cost_of_access(const Instruction& instruction, Space space, const Value& address, const Lanes& lanes) {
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

    Value gap_of(Index loop) const {
        const Value* gap = exits_[loop].test == none ? nullptr : machine_.gap_at(exits_[loop].test);
        return gap != nullptr ? *gap : Value{0, opaque};
    }

    /// How many trips are left after these, or nothing if another must show it.
    std::optional<TripsLeft> forecast(Index loop, const std::vector<Trip>& made, const Flow& again, std::size_t work) {
        const std::size_t count = made.size() - 1;
        LoopState& state = loops_[loop];
        const Value& gap = made.back().gap;
        const bool is_last =
            count >= most_trips || (is_hurried() && (count >= 3 || !program_.loops[loop].is_innermost));
        const auto guess = [&] {
            state.is_open = state.is_open || std::isnan(state.trips);
            return TripsLeft{std::max(0.0, (state.is_open ? usual_trips : state.trips) - static_cast<double>(count)),
                             0};
        };
        if (exits_[loop].spins) {
            return TripsLeft{};
        }
        if (count < 2 || (gap.has(opaque) && !state.ends_on_data && exits_[loop].to != none)) {
            return is_last ? std::optional(guess()) : std::nullopt;
        }
        const Value& before = made[count - 1].gap;
        const auto left = gap.has(opaque)
                              ? std::nullopt
                              : trips_left(program_.instructions[exits_[loop].test], before, gap, again.crowd->lanes);
        if (gap.has(unknown)) {
            state.is_open = true;
            return guess();
        }
        const bool is_even =
            count >= 3 ? gap[0] - before[0] == before[0] - made[count - 2].gap[0] : is_counter(loop, made);
        if (!is_even && !is_last) {
            return std::nullopt;
        }
        if (!left) {
            return gap.has(assumed) && std::min(gap[0], 0 - gap[0]) < largest_remainder ? TripsLeft{} : guess();
        }
        const std::size_t wanted = gap.has(assumed) ? 8 : count + left->most;
        if (!is_last && count < wanted && wanted <= most_trips && work * wanted < cheap_work * count) {
            return std::nullopt;
        }
        if (gap.has(assumed) && left->mean > usual_trips) { // as if the parameter were a few hundred
            state.is_open = true;
            return TripsLeft{
                std::max(0.0, std::clamp(left->mean / 512, usual_trips, 64.0) - static_cast<double>(count)), left->most,
                left->fullness};
        }
        return left;
    }

    /// Whether the test reads a register that moved evenly from before the first trip to after the second.
    bool is_counter(Index loop, const std::vector<Trip>& made) const {
        const auto& sources = program_.instructions[exits_[loop].test].sources;
        return std::ranges::any_of(sources, [&](const Operand& source) {
            const Index slot = source.is_register() ? machine_.slot_of(source.reg) : none;
            if (slot == none) {
                return false;
            }
            const Word step = made[2].registers[slot][0] - made[1].registers[slot][0];
            return step != 0 && step == made[1].registers[slot][0] - made[0].registers[slot][0];
        });
    }

    void run_loop(Index loop) {
        const Index header = program_.loops[loop].header;
        LoopState& state = loops_[loop];
        const double entry = waiting_[header].weight();
        const double entering = waiting_[header].scale * waiting_[header].crowd->runs;
        const std::size_t work_before = threads_.work();
        std::vector<Trip> made{{waiting_[header].registers}};
        double runs = 0;
        for (bool goes_on = true; goes_on;) {
            const std::size_t first_visit = visits_.size();
            const double trip_runs = waiting_[header].scale * waiting_[header].crowd->runs;
            walk(program_.loops[loop].members, loop);
            Flow again = std::exchange(state.again, {});
            made.push_back({again.registers, gap_of(loop)});
            const auto left = again ? forecast(loop, made, again, threads_.work() - work_before) : end_of(loop, made);
            goes_on = !left;
            // Threads that have left do not make the remaining trips.
            const double more = goes_on ? 0 : left->mean * (again ? again.scale * again.crowd->runs / trip_runs : 1);
            runs += trip_runs * (1 + more);
            for (std::size_t index = first_visit; more > 0 && index < visits_.size(); ++index) {
                visits_[index].scale = std::min(visits_[index].scale * (1 + more), 1e18);
                visits_[index].threads *= (1 + (more * left->fullness)) / (1 + more);
            }
            if (goes_on) {
                waiting_[header] = std::move(again);
            } else if (again && exits_[loop].to != none) {
                leave(loop, made, std::move(again), left->most);
            }
        }
        if (entry > state.heaviest_entry) {
            state.heaviest_entry = entry;
            state.trips = runs / entering;
        }
    }

    /// A loop that overshoots a parameter's stand-in by far, as one over the whole grid does, may well go on in truth.
    TripsLeft end_of(Index loop, const std::vector<Trip>& made) {
        const Value& gap = made.back().gap;
        const auto count = static_cast<double>(made.size() - 1);
        if (!gap.has(assumed) || (count <= 4 && std::min(gap[0], 0 - gap[0]) < most_block_threads * 4)) {
            return {};
        }
        loops_[loop].is_open = true;
        return {std::max(0.0, usual_trips - count), 0};
    }

    void leave(Index loop, const std::vector<Trip>& made, Flow flow, Word skipped) {
        if (made.size() > 2 && skipped != 0) {
            skip_trips(flow.registers, made[made.size() - 2].registers, made[made.size() - 3].registers, skipped,
                       threads_);
        }
        send(program_.loops[loop].header, exits_[loop].to, std::move(flow));
    }

    void report(double block_warps) {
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
            Index loop = program_.loop_of(position);
            facts.trips = loop != none ? loops_[loop].trips : NAN;
            for (; loop != none; loop = program_.loops[loop].parent) {
                facts.open_loops += loops_[loop].is_open ? 1 : 0;
            }
        }
    }

    struct KnownCost {
        std::array<Word, 3> kind{};
        Value address;
        Lanes lanes{};
        AccessCost cost;
    };
    struct Guard {
        std::shared_ptr<const Crowd> of;
        Value value;
        std::shared_ptr<const Crowd> passing;
    };

    const Program& program_;
    std::vector<Facts>& facts_;
    Threads threads_;
    Machine machine_;
    std::vector<Flow> waiting_; ///< at each block
    std::vector<LoopState> loops_;
    std::vector<LoopExit> exits_;
    std::vector<Index> calls_;
    std::vector<Visit> visits_;
    std::vector<double> heaviest_; ///< the visit of each instruction that its pattern comes from
    Footprint footprint_;
    Guard last_guard_;
    std::array<KnownCost, 16> known_costs_;
    std::size_t next_known_ = 0;
    bool has_stored_ = false;
};

} // namespace

void rehearse(const Program& program, const Kernel& kernel, const Shape& shape, std::vector<Facts>& facts) {
    Rehearsal(program, kernel, shape, facts).run();
}

} // namespace stallscope::sass
