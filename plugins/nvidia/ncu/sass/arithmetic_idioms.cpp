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

/// A library function is inlined, and shows by the constant with which it reduces its argument.
struct LibraryFunction {
    Kind kind;
    std::uint32_t constant;
    unsigned depth; ///< of its chain of instructions from there on
};
constexpr auto library_functions = std::to_array<LibraryFunction>({
    {Kind::fp32, 0x3f22f983, 10},    // sinf, cosf, tanf: 2 / pi
    {Kind::fp32, 0x3bbb989d, 6},     // expf: log2(e) / 252
    {Kind::integer, 0xc0d55555, 15}, // logf: less 2 / 3
    {Kind::integer, 0xc0cafb0d, 30}, // powf, log2f: less the root of 1 / 2
    {Kind::fp64, 0x43380000, 14},    // exp: 1.5 * 2^52, which rounds to an integer
});
/// Versions differ, so a function may go on for this many steps more, if they read nothing from elsewhere.
constexpr unsigned uncertain_steps = 3;

/// 0 if the instruction starts none.
unsigned depth_of_function(const Instruction& instruction) {
    for (const LibraryFunction& function : library_functions) {
        const auto is_constant = [&](const Operand& source) { return source.is_immediate(function.constant); };
        if (function.kind == instruction.kind && std::ranges::any_of(instruction.sources, is_constant)) {
            return function.depth;
        }
    }
    return 0;
}

bool negates(const Instruction& instruction) {
    const auto& sources = instruction.sources;
    const auto is_term = [](const Operand& source) { return source && !source.is_zero(); };
    return std::count_if(sources.begin(), sources.begin() + predicate_i, is_term) == 1 &&
           (instruction.op == Op::add || instruction.op == Op::multiply_add);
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
            if (own != Idiom::plain) {
                mark(position, own, 0);
            } else if (facts_[position].idiom == Idiom::plain) {
                classify(position);
                mark_huge_angles(position);
            }
        }
        for (Index block = 0; block < program_.sink; ++block) {
            mark_call(block);
        }
    }

private:
    /// A library function's steps are numbered so as to end here.
    static constexpr unsigned last_step = 100;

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
        } else if (const unsigned depth = depth_of_function(instruction); depth != 0) {
            start_library_function(position, depth);
        } else if (continues_integer_division(position) || continues_library_function(position) ||
                   continues_refinement(position, Idiom::float_division) ||
                   continues_refinement(position, Idiom::root)) {
            return;
        } else if (instruction.op == Op::check_division) {
            mark(position, Idiom::float_division, 0);
        } else if (instruction.op == Op::function) {
            start_function(position);
        } else if (is_polynomial(position)) {
            start_library_function(position, 0);
        } else if (widens(position)) {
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
        unsigned next = 0;
        if (step == 0 || instruction.space != Space::none || instruction.kind == Kind::branch) {
            return false;
        }
        // Volta has no instruction for the high half of a product alone.
        if (step <= refined && (instruction.op == Op::multiply_high || instruction.op == Op::multiply_wide)) {
            next = step == refined ? quotient : refined;
        } else if (step == quotient && instruction.op == Op::multiply_add && !negates(instruction) &&
                   !instruction.is_guarded()) {
            next = remainder;
        } else if (step < 8 || negates(instruction) || instruction.op == Op::move) {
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

    /// Whether all that it reads of the idiom was computed before its loop.
    bool is_hoisted(Index position, Idiom idiom) const {
        return std::ranges::none_of(program_.producers[position], [&](Index producer) {
            return producer != none && facts_[producer].idiom == idiom &&
                   program_.loop_of(producer) == program_.loop_of(position);
        });
    }

    /// Newton's steps feed on each other: after the first, each reads two earlier results, or negates one to get an
    /// error.
    bool continues_refinement(Index position, Idiom idiom) {
        const Instruction& instruction = at(position);
        const unsigned step = step_read(position, idiom);
        const bool multiplies = instruction.op == Op::real_multiply_add || instruction.op == Op::real_multiply;
        if (step == 0 || !multiplies || is_hoisted(position, idiom) ||
            step > (instruction.kind == Kind::fp64 ? 8 : 5)) {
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
                if (newer == none || older == newer || std::ranges::count(program_.producers[newer], older) == 0 ||
                    coefficient_of(own) == coefficient_of(newer)) {
                    return false;
                }
                chain.at(link + 1) = newer;
            }
        }
        std::ranges::for_each(chain, [&](Index link) { claim(link, Idiom::library_math); });
        return true;
    }
    std::pair<Index, std::uint64_t> coefficient_of(Index position) const {
        return {program_.producers[position][source_c], at(position).sources[source_c].value};
    }
    bool is_coefficient(Index position) const {
        const Index producer = program_.producers[position][source_c];
        return producer == none || at(producer).kind == Kind::move || at(producer).space == Space::constant;
    }

    /// Nothing else reads a function's intermediate results.
    bool continues_library_function(Index position) {
        const Instruction& instruction = at(position);
        const unsigned step = step_read(position, Idiom::library_math);
        if (step == 0 || step >= last_step || instruction.space != Space::none || instruction.op == Op::resize_real) {
            return false;
        }
        const auto is_own = [&](Index producer) {
            return producer == none || facts_[producer].idiom == Idiom::library_math ||
                   at(producer).kind == Kind::move || at(producer).space == Space::constant;
        };
        if (step + uncertain_steps >= last_step && !std::ranges::all_of(program_.producers[position], is_own)) {
            return false;
        }
        mark(position, Idiom::library_math, step + 1);
        return true;
    }
    void start_library_function(Index position, unsigned depth) {
        mark(position, Idiom::library_math, last_step - uncertain_steps - depth);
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
    void mark_huge_angles(Index jump) {
        const Block& block = program_.blocks[program_.block_of[jump]];
        const Index test = program_.producers[jump][guard];
        if (test == none || at(test).op != Op::real_compare || at(jump).op != Op::jump) {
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
                start_library_function(position, 5); // the polynomial is still to come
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
