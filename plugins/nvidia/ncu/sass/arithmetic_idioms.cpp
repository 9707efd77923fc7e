// Finds the sequences that the compiler writes for a division, a root or a library function.
#include "facts.hpp"

#include <algorithm>
#include <bit>

namespace stallscope::sass {
namespace {

enum Function : std::uint8_t { reciprocal = 4, inverse_root, long_reciprocal, long_inverse_root, square_root };

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// By the names that the compiler gives its own routines.
Idiom idiom_of_routine(const Routine& routine) {
    const std::string_view name = routine.name;
    if (!routine.is_compilers) {
        return Idiom::plain;
    }
    if (contains(name, "sqrt")) {
        return Idiom::root;
    }
    if (contains(name, "div_s") || contains(name, "div_u") || contains(name, "rem_")) {
        return Idiom::integer_division;
    }
    if (contains(name, "div") || contains(name, "rcp")) {
        return Idiom::float_division;
    }
    return name.starts_with("__internal_") ? Idiom::library_math : Idiom::plain;
}

/// The constants with which sines, exponentials and logarithms reduce their argument.
bool starts_library_function(const Instruction& instruction) {
    constexpr std::array<std::uint32_t, 4> singles{0x3f22f983, 0x3bbb989d, 0xc0d55555, 0x3f2aaaab};
    return std::ranges::any_of(instruction.sources, [&](const Operand& source) {
        if (source.type != Operand::Type::immediate) {
            return false;
        }
        if (instruction.kind == Kind::fp64) { // 1.5 * 2^52 rounds to an integer
            return instruction.op == Op::real_multiply_add && source.value == 0x43380000;
        }
        const bool takes_exponent = source.value == 0xc0d55555 || source.value == 0x3f2aaaab;
        return (takes_exponent ? instruction.op == Op::add : instruction.kind == Kind::fp32) &&
               std::ranges::count(singles, source.value) != 0;
    });
}

class IdiomFinder {
public:
    IdiomFinder(const Program& program, std::vector<Facts>& facts)
        : program_(program), facts_(facts), steps_(facts.size()) {}

    void find() {
        for (Index position = 0; position < facts_.size(); ++position) {
            const Index routine = program_.blocks[program_.block_of[position]].routine;
            const Idiom own =
                routine == none || routine == 0 ? Idiom::plain : idiom_of_routine(program_.routines[routine]);
            own != Idiom::plain ? mark(position, own, 0) : classify(position);
        }
        for (Index block = 0; block < program_.sink; ++block) {
            mark_call(block);
            mark_huge_angles(block);
        }
    }

private:
    const Instruction& at(Index position) const { return program_.instructions[position]; }
    void mark(Index position, Idiom idiom, unsigned step) {
        facts_[position].idiom = idiom;
        steps_[position] = step;
    }
    void claim(Index position, Idiom idiom) {
        if (position != none && facts_[position].idiom == Idiom::plain) {
            facts_[position].idiom = idiom;
        }
    }

    /// The furthest step of this idiom that an instruction reads, or 0.
    unsigned step_read(Index position, Idiom idiom) const {
        unsigned step = 0;
        for (const Index producer : program_.producers[position]) {
            step = producer != none && facts_[producer].idiom == idiom ? std::max(step, steps_[producer]) : step;
        }
        return step;
    }

    void classify(Index position) {
        const Instruction& instruction = at(position);
        if (instruction.op == Op::to_real && instruction.bits(78, 2) == 2) { // only a division rounds its divisor up
            mark(position, Idiom::integer_division, 1);
        } else if (continues_integer_division(position) || continues_refinement(position, Idiom::float_division) ||
                   continues_refinement(position, Idiom::root)) {
            return;
        } else if (instruction.op == Op::check_division) {
            mark(position, Idiom::float_division, 0);
        } else if (instruction.op == Op::function) {
            start_function(position);
        } else if (starts_library_function(instruction) || is_polynomial(position)) {
            mark(position, Idiom::library_math, 1);
        } else if (!continues_library_function(position) && widens(position)) {
            mark(position, Idiom::to_double, 1);
        }
    }

    void start_function(Index position) {
        switch (at(position).bits(74, 4)) {
        case reciprocal:
        case long_reciprocal: mark(position, Idiom::float_division, 1); break;
        case inverse_root:
        case long_inverse_root: mark(position, Idiom::root, 1); break;
        case square_root: mark(position, Idiom::root, 0); break;
        default: mark(position, Idiom::library_math, 0);
        }
    }

    /// A reciprocal, refined once; then for each dividend a quotient, a remainder and two corrections.
    bool continues_integer_division(Index position) {
        constexpr unsigned refined = 20, quotient = 30, remainder = 40;
        const unsigned step = step_read(position, Idiom::integer_division);
        const Instruction& instruction = at(position);
        const bool negates = instruction.sources[source_a].is_zero() && !instruction.is_guarded();
        unsigned next = 0;
        if (step == 0 || instruction.space != Space::none || instruction.kind == Kind::branch) {
            return false;
        }
        if (step <= refined && instruction.op == Op::multiply_high) {
            next = step == refined ? quotient : refined;
        } else if (step == quotient && instruction.op == Op::multiply_add && !negates && !instruction.is_guarded()) {
            next = remainder;
        } else if (step < 8 || negates || instruction.op == Op::move) {
            next = step < 8 ? step + 1 : step;
        } else if (step >= remainder && step < remainder + 5 &&
                   (instruction.op == Op::compare || (instruction.is_guarded() && instruction.kind == Kind::integer))) {
            next = step + 1;
        } else {
            return false;
        }
        mark(position, Idiom::integer_division, next);
        for (const Index producer : program_.producers[position]) {
            if (producer != none &&
                (at(producer).op == Op::absolute || (at(producer).op == Op::compare && next > remainder))) {
                claim(producer, Idiom::integer_division);
            }
        }
        return true;
    }

    /// Newton's steps feed on each other: after the first, each reads two earlier results, or negates one to get an
    /// error.
    bool continues_refinement(Index position, Idiom idiom) {
        const Instruction& instruction = at(position);
        const unsigned step = step_read(position, idiom);
        const bool multiplies = instruction.op == Op::real_multiply_add || instruction.op == Op::real_multiply;
        if (step == 0 || !multiplies || step > (instruction.kind == Kind::fp64 ? 8 : 5)) {
            return false;
        }
        const auto is_own = [&](Index producer) { return producer != none && facts_[producer].idiom == idiom; };
        const auto is_minus_one = [](const Operand& term) {
            return term.is_immediate(0xbf800000) || term.is_immediate(0xbff00000);
        };
        const auto& sources = instruction.sources;
        const bool takes_error =
            instruction.op == Op::real_multiply_add && (sources[source_a].negated || sources[source_b].negated ||
                                                        sources[source_c].is_zero() || is_minus_one(sources[source_c]));
        const bool starts = step == 1 && idiom == Idiom::root;
        const bool takes_quotient = instruction.kind == Kind::fp64 && instruction.op == Op::real_multiply && step < 8;
        if (!takes_error && !starts && !takes_quotient &&
            std::ranges::count_if(program_.producers[position], is_own) < 2) {
            return false;
        }
        mark(position, idiom, step + 1);
        return true;
    }

    /// A third step of Horner's rule in FP64, whose coefficients are too long to be recognised by value.
    bool is_polynomial(Index position) {
        std::array<Index, 4> chain{position};
        for (std::size_t link = 0; link < chain.size(); ++link) {
            const Index own = chain.at(link);
            if (own == none || at(own).op != Op::real_multiply_add || at(own).kind != Kind::fp64 ||
                !is_coefficient(own)) {
                return false;
            }
            if (link + 1 < chain.size()) {
                const auto& producers = program_.producers[own];
                const auto [older, newer] = std::minmax(producers[source_a], producers[source_b]);
                if (newer == none || older == newer || std::ranges::count(program_.producers[newer], older) == 0) {
                    return false;
                }
                chain.at(link + 1) = newer;
            }
        }
        std::ranges::for_each(chain, [&](Index link) { claim(link, Idiom::library_math); });
        return true;
    }
    bool is_coefficient(Index position) const {
        const Index producer = program_.producers[position][source_c];
        return producer == none || at(producer).kind == Kind::move || at(producer).space == Space::constant;
    }

    /// Arithmetic on nothing but the function's own results, its argument and constants.
    bool continues_library_function(Index position) {
        constexpr unsigned longest = 20;
        const Instruction& instruction = at(position);
        const unsigned step = step_read(position, Idiom::library_math);
        if (step == 0 || step > longest || instruction.space != Space::none || instruction.op == Op::resize_real) {
            return false;
        }
        const auto is_own = [&](Index producer) {
            return producer == none || facts_[producer].idiom == Idiom::library_math ||
                   at(producer).kind == Kind::move || at(producer).space == Space::constant;
        };
        // The argument comes in again with the parts of a constant.
        const bool reduces = step <= 6 && instruction.op == Op::real_multiply_add &&
                             std::ranges::any_of(instruction.sources, [](const Operand& source) {
                                 return source.type == Operand::Type::immediate;
                             });
        if (!reduces && !std::ranges::all_of(program_.producers[position], is_own)) {
            return false;
        }
        mark(position, Idiom::library_math, step + 1);
        return true;
    }

    /// A conversion between FP32 and FP64, or FP64 arithmetic on what was FP32.
    bool widens(Index position) const {
        const Instruction& instruction = at(position);
        if (instruction.op == Op::resize_real) {
            return instruction.results[0].words == 2 || instruction.sources[source_b].words == 2;
        }
        return instruction.kind == Kind::fp64 && step_read(position, Idiom::to_double) != 0;
    }

    /// The call of one of the compiler's routines, with the branch round it.
    void mark_call(Index index) {
        const Block& block = program_.blocks[index];
        const Idiom idiom = block.callee == none ? Idiom::plain : idiom_of_routine(program_.routines[block.callee]);
        if (idiom == Idiom::plain) {
            return;
        }
        claim(block.last(), idiom);
        if (!program_.routines[block.callee].is_slow_path || block.predecessors.size() != 1) {
            return;
        }
        const Block& before = program_.blocks[block.predecessors.front()];
        if (before.jumps.size() != 1 || before.jumps.front() == program_.sink || block.end - block.first > 12) {
            return;
        }
        for (Index position = block.first; position < block.end; ++position) {
            claim(position, idiom);
        }
        claim(before.last(), idiom);
        claim(program_.producers[before.last()][guard], idiom);
        for (Index position = before.first; position < before.end; ++position) {
            claim(at(position).op == Op::converge ? position : none, idiom);
        }
        const Index after = program_.blocks[before.jumps.front()].first;
        claim(at(after).op == Op::converge ? after : none, idiom);
    }

    /// sinf and cosf hold the reduction of huge angles inline, with its loop and its array in local memory.
    void mark_huge_angles(Index index) {
        const Block& block = program_.blocks[index];
        const Index test = program_.producers[block.last()][guard];
        if (test == none || at(test).op != Op::real_compare || at(block.last()).op != Op::jump) {
            return;
        }
        const auto is_bound = [&](float bound) {
            return at(test).sources[source_b].is_immediate(std::bit_cast<std::uint32_t>(bound));
        };
        constexpr Index longest = 200;
        const Index end = program_.blocks[block.jumps.front()].first;
        if ((is_bound(105615) || is_bound(48039)) && end - block.last() < longest) {
            claim(test, Idiom::library_math);
            for (Index position = block.last(); position < end; ++position) {
                facts_[position].idiom = Idiom::library_math;
            }
        }
    }

    const Program& program_;
    std::vector<Facts>& facts_;
    std::vector<unsigned> steps_; ///< how far into its sequence each instruction is; 0 if nothing continues it
};

} // namespace

void find_arithmetic_idioms(const Program& program, std::vector<Facts>& facts) { IdiomFinder(program, facts).find(); }

} // namespace stallscope::sass
