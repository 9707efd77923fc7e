// Follows each result forward to what it is for: an address, a loop's control, a test, or the kernel's data.
#include "facts.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

namespace stallscope::sass {
namespace {

enum Use : std::uint8_t { for_address = 1, for_loop = 2, for_test = 4, for_data = 8, for_steering = 16 };
constexpr unsigned purposes = for_address | for_loop | for_test | for_data;

using Uses = std::array<std::uint8_t, register_count>;

class RoleFinder {
public:
    explicit RoleFinder(const Program& program)
        : program_(program), at_entry_(program.blocks.size()), at_return_(program.routines.size()),
          of_result_(program.instructions.size()) {}

    /// What each instruction's results are used for.
    std::vector<std::uint8_t> solve() {
        constexpr int most_passes = 12; // real code settles in a pass for each level of loops, and two more
        for (int pass = 0; pass < most_passes && std::exchange(changed_, false); ++pass) {
            for (Index block = program_.sink; block-- > 0;) {
                visit(block);
            }
        }
        return std::move(of_result_);
    }

private:
    static bool add(Uses& to, const Uses& from) {
        std::uint8_t added = 0;
        for (std::size_t reg = 0; reg < register_count; ++reg) {
            added |= static_cast<std::uint8_t>(from[reg] & ~to[reg]);
            to[reg] |= from[reg];
        }
        return added != 0;
    }

    void visit(Index index) {
        const Block& block = program_.blocks[index];
        if (block.routine == none) {
            return;
        }
        Uses uses{};
        bool controls_loop = false;
        block.each_successor([&](Index to) {
            add(uses, at_entry_[to]);
            controls_loop = controls_loop || (block.loop != none && (to == program_.loops[block.loop].header ||
                                                                     !program_.is_inside(to, block.loop)));
        });
        const Instruction& last = program_.instructions[block.last()];
        if (last.op == Op::return_) {
            add(uses, at_return_[block.routine]);
        } else if (block.callee != none && !program_.routines[block.callee].is_slow_path) {
            changed_ = add(at_return_[block.callee], uses) || changed_;
            add(uses, at_entry_[program_.routines[block.callee].entry]);
        }
        for (Index position = block.end; position-- > block.first;) {
            step_back(position, uses, controls_loop && position == block.last() && !block.jumps.empty());
        }
        changed_ = add(at_entry_[index], uses) || changed_;
    }

    void step_back(Index position, Uses& uses, bool controls_loop) {
        const Instruction& instruction = program_.instructions[position];
        unsigned wanted = 0;
        for (const Operand& result : instruction.results) {
            result.each_register([&](Register reg) {
                wanted |= uses[reg];
                // What a guarded load leaves in place is seldom meant for the same use.
                const unsigned kept = instruction.kind == Kind::load ? unsigned{for_steering} : for_steering | purposes;
                uses[reg] &= static_cast<std::uint8_t>(instruction.is_guarded() ? kept : 0);
            });
        }
        const auto use = [&](Source place, unsigned as) {
            instruction.sources[place].each_register([&](Register reg) { uses[reg] |= static_cast<std::uint8_t>(as); });
        };
        unsigned passed_on = wanted;
        if (instruction.kind == Kind::branch) {
            wanted = controls_loop ? for_loop : for_test;
            passed_on = wanted | for_steering;
        } else if (instruction.kind == Kind::tensor || instruction.kind == Kind::store) {
            wanted = passed_on = for_data;
        }
        if (instruction.is_access() || instruction.space == Space::texture) {
            for (const Source part : {source_a, source_b}) {
                use(part, for_address);
                if (instruction.sources[part].is_register()) { // the low word tells addresses apart
                    uses[instruction.sources[part].reg] |= for_steering;
                }
            }
            use(source_c, instruction.kind == Kind::copy ? for_address : for_data);
            use(source_c, instruction.space == Space::local ? for_steering : 0);
        } else {
            for (const Source place : {source_a, source_b, source_c, predicate_i, predicate_j, predicate_k}) {
                use(place, passed_on);
            }
        }
        use(guard, (controls_loop ? for_loop : for_test) | for_steering);
        use_hidden_predicates(instruction, uses, wanted);
        of_result_[position] |= static_cast<std::uint8_t>(wanted);
    }

    /// These two move predicates that no operand names.
    static void use_hidden_predicates(const Instruction& instruction, Uses& uses, unsigned& wanted) {
        if (instruction.op == Op::unpack_predicates) {
            wanted = for_test | for_steering;
            instruction.sources[source_a].each_register([&](Register reg) { uses[reg] |= for_test | for_steering; });
        }
        for (unsigned bit = 0; instruction.op == Op::pack_predicates && bit < 7; ++bit) {
            if (((instruction.sources[source_b].value >> bit) & 1U) != 0) {
                uses[first_predicate + bit] |= static_cast<std::uint8_t>(wanted);
            }
        }
    }

    const Program& program_;
    std::vector<Uses> at_entry_;
    std::vector<Uses> at_return_;
    std::vector<std::uint8_t> of_result_;
    bool changed_ = true;
};

Role role_of(const Instruction& instruction, unsigned uses, bool is_in_loop) {
    const bool is_parameter = instruction.space == Space::constant && instruction.bank == 0;
    const bool moves_data = instruction.space != Space::none && !is_parameter;
    const bool is_indexing = instruction.kind == Kind::integer || instruction.kind == Kind::move || is_parameter;
    if ((moves_data && (uses & for_address) == 0) || (!is_indexing && (uses & for_data) != 0)) {
        return Role::data;
    }
    if ((uses & for_loop) != 0 && is_in_loop) {
        return Role::loop;
    }
    if ((uses & for_address) != 0) {
        return Role::address;
    }
    if ((uses & for_data) != 0) {
        return Role::data;
    }
    return (uses & purposes) != 0 ? Role::test : Role::unknown;
}

bool may_be_invariant(const Instruction& instruction, bool loop_synchronises) {
    switch (instruction.kind) {
    case Kind::load: return instruction.space == Space::constant || !loop_synchronises;
    case Kind::move: return instruction.op != Op::special_register || instruction.bits(72, 8) < 0x28;
    case Kind::integer:
    case Kind::special:
    case Kind::conversion: return true;
    default: return instruction.is_real();
    }
}

/// An instruction is invariant if all that it reads comes from outside the loop, or from other such instructions.
void find_invariants(const Program& program, Index loop, std::vector<Facts>& facts) {
    std::bitset<register_count> varies;
    bool synchronises = false;
    const auto each_instruction = [&](const auto& visit) {
        for (const Index block : program.loops[loop].blocks) {
            for (Index position = program.blocks[block].first; position < program.blocks[block].end; ++position) {
                visit(position, program.instructions[position]);
            }
        }
    };
    each_instruction([&](Index, const Instruction& instruction) {
        synchronises = synchronises || instruction.kind == Kind::barrier || instruction.kind == Kind::fence;
        for (const Operand& result : instruction.results) {
            result.each_register([&](Register reg) { varies[reg] = true; });
        }
    });
    each_instruction([&](Index position, const Instruction& instruction) {
        bool is_invariant = program.loop_of(position) == loop && may_be_invariant(instruction, synchronises);
        for (const Operand& source : instruction.sources) {
            source.each_register([&](Register reg) { is_invariant = is_invariant && !varies[reg]; });
        }
        // Where paths meet, a register may hold what only some trips moved or wrote there.
        const bool is_on_one_path =
            instruction.is_guarded() || (instruction.kind == Kind::move && program.loops[loop].blocks.size() > 1);
        for (const Operand& result : instruction.results) {
            result.each_register([&](Register reg) { varies[reg] = !is_invariant || is_on_one_path; });
        }
        if (program.loop_of(position) == loop) {
            facts[position].is_invariant = is_invariant && instruction.kind != Kind::move;
        }
    });
}

void find_chains(const Program& program, std::vector<Facts>& facts) {
    Index previous = none;
    for (Index position = 0; position < facts.size(); ++position) {
        const Instruction& instruction = program.instructions[position];
        const bool computes = instruction.is_real() || instruction.kind == Kind::integer ||
                              instruction.kind == Kind::special || instruction.kind == Kind::conversion;
        if (computes && facts[position].role == Role::data) {
            const auto& producers = program.producers[position];
            facts[position].is_serial = previous != none && std::ranges::count(producers, previous) != 0;
            previous = position;
        }
    }
}

} // namespace

void find_roles(const Program& program, std::vector<Facts>& facts) {
    const std::vector<std::uint8_t> uses = RoleFinder(program).solve();
    for (Index position = 0; position < facts.size(); ++position) {
        facts[position].role =
            role_of(program.instructions[position], uses[position], program.loop_of(position) != none);
        facts[position].steers = (uses[position] & for_steering) != 0;
    }
    for (Index loop = 0; loop < program.loops.size(); ++loop) {
        find_invariants(program, loop, facts);
    }
    find_chains(program, facts);
}

} // namespace stallscope::sass
