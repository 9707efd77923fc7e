// Walks one block of threads through a kernel. Loops make a few trips, and the last stands for the rest.
#include "tally.hpp"

#include <algorithm>
#include <utility>

namespace stallscope::sass {
namespace {

constexpr std::size_t work_of_an_instruction = 32;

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
    Rehearsal(const Program& program, const Kernel& kernel, const Shape& shape, std::vector<Facts>& facts,
              const Windows& windows)
        : program_(program), facts_(facts), threads_(shape.threads()),
          machine_(program, facts, kernel, shape, threads_, windows), tally_(program, threads_, facts),
          waiting_(program.blocks.size()), again_(program.loops.size()) {
        for (Index loop = 0; loop < program.loops.size(); ++loop) {
            loops_.push_back({LoopExit(program, loop)});
        }
    }

    std::vector<LoopRecord> run() {
        const auto all = std::make_shared<const Crowd>(std::vector<float>(threads_.count(), 1));
        call(0, {all, 1, machine_.fresh_registers(), {}});
        tally_.report(all->warps);
        return std::move(loops_);
    }

private:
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
            (goes_back ? again_[loop] : waiting_[to]).merge(std::move(flow), threads_);
        }
    }

    void run_block(Index index) {
        const Block& block = program_.blocks[index];
        Flow flow = std::exchange(waiting_[index], {});
        machine_.enter_block(flow.registers);
        threads_.charge(work_of_an_instruction * (block.end - block.first));
        for (Index position = block.first; position < block.end; ++position) {
            tally_.add(position, machine_.fetch(position), flow, machine_);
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
        const Value choice = block.jumps.size() > 1 ? machine_.address() : Value{};
        if (choice.varies() && !choice.has(unknown)) {
            switch_by_thread(from, flow, choice);
            return;
        }
        const bool splits = differs_in_a_warp(choice, flow.crowd->lanes);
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

    /// `choice` is each thread's offset in the table of cases. Which case lies there is not known, only that they
    /// differ.
    void switch_by_thread(Index from, const Flow& flow, const Value& choice) {
        const std::vector<Index>& cases = program_.blocks[from].jumps;
        for (std::size_t side = 0; side < cases.size(); ++side) {
            const Value takes = threads_.map([&](Word offset) { return offset / 4 % cases.size() == side; }, choice);
            if (auto crowd = part_of(flow.crowd, takes, true)) {
                send(from, cases[side], {std::move(crowd), flow.scale, flow.registers, flow.splits});
            }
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
        const bool ends_idle = taken.has(assumed) && crowds[0] && !tally_.has_stored() && flow.scale > 0.5 &&
                               program_.instructions[block.last()].op == Op::exit && block.loop == none;
        if (!crowds[0] || ends_idle) {
            std::swap(to[0], to[1]);
        }
        const bool is_new = to[1] != program_.sink && !tally_.has_seen(program_.blocks[to[1]].first);
        if (taken.has(assumed) && is_new && !leaves_loop(from, to[0]) && !leaves_loop(from, to[1]) &&
            facts_[block.last()].idiom == Idiom::plain) {
            send(from, to[1], {flow.crowd, std::max(flow.scale * unlikely, 1e-30), flow.registers, flow.splits});
        }
        send(from, to[0], std::move(flow));
    }

    void run_loop(Index loop) {
        const Index header = program_.loops[loop].header;
        LoopRecord& record = loops_[loop];
        const auto runs_of = [](const Flow& flow) { return flow.scale * flow.crowd->runs; };
        const double weight = waiting_[header].weight();
        const double entering = runs_of(waiting_[header]);
        TripCounter counter(program_, machine_, threads_, loop, record, waiting_[header].registers);
        double runs = 0;
        for (std::optional<TripsLeft> left; !left;) {
            const std::size_t first_visit = tally_.size();
            const double trip_runs = runs_of(waiting_[header]);
            walk(program_.loops[loop].members, loop);
            Flow again = std::exchange(again_[loop], {});
            left = counter.after_trip(again);
            runs += trip_runs;
            if (!left) {
                waiting_[header] = std::move(again);
                continue;
            }
            // Threads that have left do not make the remaining trips.
            const double more = left->mean * (again ? runs_of(again) / trip_runs : 1);
            runs += trip_runs * more;
            tally_.repeat(first_visit, more, left->fullness);
            if (again && record.exit.to != none) {
                counter.skip(again.registers, left->most);
                send(header, record.exit.to, std::move(again));
            }
        }
        if (weight > record.heaviest_entry) {
            record.heaviest_entry = weight;
            record.trips = runs / entering;
        }
    }

    const Program& program_;
    std::vector<Facts>& facts_;
    Threads threads_;
    Machine machine_;
    Tally tally_;
    std::vector<Flow> waiting_; ///< at each block
    std::vector<Flow> again_;   ///< what jumped back to each loop's header during this trip
    std::vector<LoopRecord> loops_;
    std::vector<Index> calls_;
};

/// A thread that loops over one parameter twice, one loop in the other, goes over a filter's window, which is small.
Windows find_windows(const Program& program, const std::vector<LoopRecord>& loops) {
    Windows windows;
    const auto stand_in_of = [&](Index loop) {
        return loop == none || !loops[loop].is_open ? 0 : (loops[loop].first_gap + (round_size / 2)) / round_size;
    };
    for (Index loop = 0; loop < loops.size(); ++loop) {
        const Word size = stand_in_of(loop);
        if (size != 0 && program.loops[loop].is_innermost && size == stand_in_of(program.loops[loop].parent)) {
            // Stand-ins are odd multiples, so an even one is from minus a radius to plus it.
            windows.emplace((size % 2 == 0 ? size / 2 : size) * round_size, size % 2 == 0 ? 3 : 7);
        }
    }
    return windows;
}

} // namespace

void rehearse(const Program& program, const Kernel& kernel, const Shape& shape, std::vector<Facts>& facts) {
    std::vector<Facts> before = facts;
    std::vector<LoopRecord> loops = Rehearsal(program, kernel, shape, facts, {}).run();
    if (const Windows windows = find_windows(program, loops); !windows.empty()) {
        facts = std::move(before);
        loops = Rehearsal(program, kernel, shape, facts, windows).run();
    }
    for (Index position = 0; position < facts.size(); ++position) {
        Index loop = program.loop_of(position);
        facts[position].trips = loop != none ? loops[loop].trips : NAN;
        for (; loop != none; loop = program.loops[loop].parent) {
            facts[position].open_loops += loops[loop].is_open ? 1 : 0;
        }
    }
}

} // namespace stallscope::sass
