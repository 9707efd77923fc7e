#include "facts.hpp"

namespace stallscope::sass {

std::vector<Facts> analyse(const Program& program, const Kernel& kernel, const Shape& shape) {
    std::vector<Facts> facts(program.instructions.size());
    for (std::size_t position = 0; position < facts.size(); ++position) {
        facts[position].space = program.instructions[position].space;
    }
    find_roles(program, facts);
    find_arithmetic_idioms(program, facts);
    rehearse(program, kernel, shape, facts);
    find_structural_idioms(program, facts);
    for (std::size_t position = 0; kernel.is_debug_build && position < facts.size(); ++position) {
        facts[position].idiom = Idiom::unoptimised;
    }
    return facts;
}

std::string_view name_of(Role role) {
    constexpr auto names = std::to_array<std::string_view>({"", "address", "loop", "test", "data"});
    return names.at(static_cast<std::size_t>(role));
}

std::string_view name_of(Pattern pattern) {
    constexpr auto names = std::to_array<std::string_view>({"", "uniform", "contiguous", "strided", "row", "gather"});
    return names.at(static_cast<std::size_t>(pattern));
}

std::string_view name_of(Idiom idiom) {
    constexpr auto names = std::to_array<std::string_view>(
        {"", "integer-division", "float-division", "root", "library-math", "to-double", "spill", "indexed-array",
         "staged-copy", "prefetch", "async-copy", "retry-loop", "rolled-loop", "unoptimised"});
    return names.at(static_cast<std::size_t>(idiom));
}

} // namespace stallscope::sass
