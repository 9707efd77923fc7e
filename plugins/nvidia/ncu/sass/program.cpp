#include "program.hpp"

#include <algorithm>
#include <map>

namespace stallscope::sass {
namespace {

constexpr unsigned deepest_loop = 64;
constexpr std::size_t most_cases = 256;

Index count_of(const auto& list) { return static_cast<Index>(list.size()); }

Index target_of(const Program& program, Index position) {
    constexpr auto width = static_cast<std::int64_t>(instruction_bytes);
    const std::int64_t jump = *program.instructions[position].jump;
    const std::int64_t target = position + 1 + (jump / width);
    if (jump % width != 0 || target < 0 || target >= std::ssize(program.instructions)) {
        throw DamagedCode("instruction " + std::to_string(position) + " jumps out of the kernel");
    }
    return static_cast<Index>(target);
}

void check_opcodes(std::vector<Instruction>& instructions) {
    const auto unknown = std::ranges::count(instructions, nullptr, &Instruction::opcode);
    if (instructions.empty() || 4 * unknown > std::ssize(instructions)) {
        throw DamagedCode(std::to_string(unknown) + " of its " + std::to_string(instructions.size()) +
                          " instructions are unknown");
    }
    for (Instruction& instruction : instructions) {
        // Compilers leave a long loop by a call that skips the jump back, and never returns.
        if (instruction.op == Op::call && instruction.is_guarded() && *instruction.jump == instruction_bytes) {
            instruction.op = Op::jump;
        }
    }
}

bool ends_block(const Instruction& instruction) {
    return instruction.kind == Kind::branch && instruction.op != Op::converge;
}

void split_into_blocks(Program& program) {
    const Index count = count_of(program.instructions);
    std::vector<bool> starts(count + 1);
    starts[0] = true;
    for (Index position = 0; position < count; ++position) {
        if (ends_block(program.instructions[position])) {
            starts[position + 1] = true;
        }
        if (program.instructions[position].jump) {
            starts[target_of(program, position)] = true;
        }
    }
    for (Index position = 0; position < count; ++position) {
        if (starts[position]) {
            program.blocks.emplace_back().first = position;
        }
        program.blocks.back().end = position + 1;
        program.block_of.push_back(count_of(program.blocks) - 1);
    }
    program.sink = count_of(program.blocks);
    Block& sink = program.blocks.emplace_back();
    sink.first = sink.end = count;
}

bool may_fall_through(const Instruction& instruction) {
    const bool tests_convergence = instruction.op == Op::jump && instruction.bit(33);
    return instruction.is_guarded() || tests_convergence || instruction.sources[predicate_i].is_register() ||
           instruction.sources[predicate_j].is_register();
}

void link_blocks(Program& program, const Kernel& kernel) {
    std::map<std::uint64_t, std::string_view> names;
    for (const Kernel::Routine& routine : kernel.routines) {
        names.emplace(routine.offset, routine.name);
    }
    std::map<Index, Index> routine_at{{0, 0}};
    program.routines.emplace_back();
    for (Index index = 0; index < program.sink; ++index) {
        Block& block = program.blocks[index];
        const Instruction& last = program.instructions[block.last()];
        const Index target = last.jump ? program.block_of[target_of(program, block.last())] : program.sink;
        const bool leaves = ends_block(last) && last.op != Op::call && last.op != Op::call_absolute;
        block.next = !leaves || may_fall_through(last) ? index + 1 : none;
        if (leaves && last.op != Op::jump_indirect) {
            block.jumps.push_back(target);
        } else if (last.op == Op::call) {
            const auto [found, added] = routine_at.try_emplace(target, count_of(program.routines));
            if (added) {
                Routine& routine = program.routines.emplace_back();
                routine.entry = target;
                routine.name = names[program.blocks[target].first * instruction_bytes];
                routine.name.remove_prefix(routine.name.rfind('$') + 1);
                routine.is_compilers = routine.name.starts_with("__cuda_") || routine.name.starts_with("__internal_");
                routine.is_slow_path =
                    routine.is_compilers &&
                    std::ranges::any_of(std::array{"slowpath", "mediumpath", "_full", "_trap"}, [&](const char* mark) {
                        return routine.name.find(mark) != std::string_view::npos;
                    });
            }
            block.callee = found->second;
            program.routines[block.callee].callers.push_back(index);
        }
    }
}

/// A switch's table is not in the code. Its cases are the blocks after it that nothing else leads to.
void link_switches(Program& program) {
    std::vector<bool> is_reached(program.blocks.size());
    for (Index index = 0; index < program.sink; ++index) {
        program.blocks[index].each_successor([&](Index to) { is_reached[to] = true; });
    }
    for (const Routine& routine : program.routines) {
        is_reached[routine.entry] = true;
    }
    Block* last_switch = nullptr;
    for (Index index = 0; index < program.sink; ++index) {
        Block& block = program.blocks[index];
        if (!is_reached[index] && last_switch != nullptr && last_switch->jumps.size() < most_cases &&
            block.next != program.sink) {
            last_switch->jumps.push_back(index);
        }
        last_switch = program.instructions[block.last()].op == Op::jump_indirect ? &block : last_switch;
    }
}

/// Returns the blocks that can be reached, in reverse postorder within each routine.
std::vector<Index> rank_blocks(Program& program) {
    std::vector<Index> order;
    for (Index routine = 0; routine < program.routines.size(); ++routine) {
        const auto start = std::ssize(order);
        std::vector<std::pair<Index, bool>> stack{{program.routines[routine].entry, false}};
        while (!stack.empty()) {
            const auto [index, is_done] = stack.back();
            stack.pop_back();
            Block& block = program.blocks[index];
            if (is_done) {
                order.push_back(index);
            } else if (block.routine == none && index != program.sink) {
                block.routine = routine;
                stack.emplace_back(index, true);
                const auto pushed = std::ssize(stack);
                block.each_successor([&](Index to) { stack.emplace_back(to, false); });
                std::sort(stack.begin() + pushed, stack.end()); // so that ranks follow addresses where they can
            }
        }
        std::reverse(order.begin() + start, order.end());
    }
    for (Index rank = 0; rank < order.size(); ++rank) {
        Block& block = program.blocks[order[rank]];
        block.rank = rank;
        block.each_successor([&](Index to) { program.blocks[to].predecessors.push_back(order[rank]); });
    }
    return order;
}

Index outermost(const Program& program, Index loop) {
    for (unsigned depth = 0; program.loops[loop].parent != none; loop = program.loops[loop].parent) {
        if (++depth > deepest_loop) {
            throw DamagedCode("its loops are nested more than " + std::to_string(deepest_loop) + " deep");
        }
    }
    return loop;
}

/// Walks back from the jumps to a header. Loops inside are already known.
void gather_loop(Program& program, Index header) {
    const auto is_after = [&](Index block) {
        return program.blocks[block].rank >= program.blocks[header].rank &&
               program.blocks[block].routine == program.blocks[header].routine;
    };
    std::vector<Index> waiting;
    const auto add_predecessors = [&](Index block) {
        std::ranges::copy_if(program.blocks[block].predecessors, std::back_inserter(waiting), is_after);
    };
    add_predecessors(header);
    if (waiting.empty()) {
        return;
    }
    const Index loop = count_of(program.loops);
    program.loops.emplace_back().header = header;
    program.blocks[header].loop = loop;
    while (!waiting.empty()) {
        const Index block = waiting.back();
        waiting.pop_back();
        if (program.blocks[block].loop == none) {
            program.blocks[block].loop = loop;
            add_predecessors(block);
        } else if (const Index inner = outermost(program, program.blocks[block].loop); inner != loop) {
            program.loops[inner].parent = loop;
            program.loops[loop].is_innermost = false;
            add_predecessors(program.loops[inner].header);
        }
    }
}

void find_loops(Program& program, const std::vector<Index>& order) {
    std::for_each(order.rbegin(), order.rend(), [&](Index block) { gather_loop(program, block); });
    for (Index loop = count_of(program.loops); loop-- > 0;) {
        const Index parent = program.loops[loop].parent;
        outermost(program, loop);
        program.loops[loop].depth = parent == none ? 1 : program.loops[parent].depth + 1;
    }
    for (const Index index : order) {
        const Block& block = program.blocks[index];
        const auto join = [&](Index loop) {
            (loop == none ? program.routines[block.routine].members : program.loops[loop].members).push_back(index);
        };
        join(block.loop);
        if (block.loop != none && program.loops[block.loop].header == index) {
            join(program.loops[block.loop].parent);
        }
        for (Index loop = block.loop; loop != none; loop = program.loops[loop].parent) {
            program.loops[loop].blocks.push_back(index);
            program.loops[loop].size += block.end - block.first;
        }
    }
}

void find_producers(Program& program) {
    std::array<Index, register_count> writer{};
    writer.fill(none);
    program.producers.resize(program.instructions.size());
    for (Index position = 0; position < program.instructions.size(); ++position) {
        const Instruction& instruction = program.instructions[position];
        for (std::size_t place = 0; place < source_count; ++place) {
            const Operand& source = instruction.sources[place];
            program.producers[position][place] = source.is_register() ? writer[source.reg] : none;
        }
        for (const Operand& result : instruction.results) {
            result.each_register([&](Register reg) { writer[reg] = position; });
        }
    }
}

} // namespace

Program::Program(const Kernel& kernel) : instructions(decode(kernel.machine_code, kernel.arch)) {
    check_opcodes(instructions);
    split_into_blocks(*this);
    link_blocks(*this, kernel);
    link_switches(*this);
    find_loops(*this, rank_blocks(*this));
    find_producers(*this);
}

bool Program::is_inside(Index block, Index loop) const {
    Index inner = blocks[block].loop;
    while (inner < loop) {
        inner = loops[inner].parent;
    }
    return inner == loop;
}

} // namespace stallscope::sass
