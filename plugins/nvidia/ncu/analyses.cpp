#include "analyses.hpp"

#include "sass/facts.hpp"

#include <stallscope/display.hpp>

namespace stallscope::ncu {
namespace {

using sass::Index;

std::vector<Field> code_fields() {
    return {{"code", Type::int64},
            {"address", Type::int64, "address"},
            {"text", Type::text},
            {"file", Type::text},
            {"line", Type::int64, "id"},
            {"opcode", Type::text},
            {"kind", Type::text},
            {"space", Type::text},
            {"bytes", Type::int32, "byte"},
            {"sets", Type::int32},
            {"waits_on", Type::int32},
            {"delay", Type::int8, "cycle"},
            {"target", Type::int64, "address"},
            {"loop", Type::int32, "id"},
            {"depth", Type::int8},
            {"loop_size", Type::int32},
            {"open_loops", Type::int8},
            {"trips", Type::real, "", "assumed"},
            {"runs", Type::real, "", "assumed"},
            {"active", Type::real, "share", "assumed"},
            {"warp_share", Type::real, "share", "assumed"},
            {"role", Type::text},
            {"idiom", Type::text},
            {"invariant", Type::int8},
            {"serial", Type::int8},
            {"divergent", Type::int8},
            {"pattern", Type::text},
            {"stride", Type::real, "byte", "derived"},
            {"misaligned", Type::int8},
            {"transactions_each", Type::real, "", "derived"},
            {"needed_each", Type::real, "", "derived"},
            {"reuse", Type::real, "", "derived"},
            {"sector_use", Type::real, "share", "derived"}};
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

template <class Value> std::optional<Value> only_if(bool is_known, Value value) {
    return is_known ? std::optional(value) : std::nullopt;
}

/// The user's line of each instruction. A system header's code goes to the user's line before it, unless the kernel
/// is a library's; a routine of the compiler's goes to its busiest caller.
std::vector<SourceLine> lines_of(const LoadedKernel& kernel, const sass::Program& program,
                                 const std::vector<sass::Facts>& facts, const SourceFiles& files) {
    std::vector<SourceLine> lines(facts.size());
    SourceLine caller;
    for (std::size_t position = 0; position < lines.size(); ++position) {
        const auto rows =
            kernel.function.section->lines_at(kernel.function.offset + (position * sass::instruction_bytes));
        const SourceLine own = rows.empty() ? SourceLine() : rows.back().where;
        caller = own.known() && !files.is_system(own.file) ? own : caller;
        lines[position] = own.known() && caller.known() ? caller : own;
    }
    std::vector<Index> busiest_call(program.routines.size());
    for (std::size_t routine = 1; routine < busiest_call.size(); ++routine) {
        const auto runs = [&](Index block) { return facts[program.blocks[block].first].runs; };
        busiest_call[routine] = program.blocks[std::ranges::max(program.routines[routine].callers, {}, runs)].last();
    }
    for (const sass::Block& block : program.blocks) {
        if (block.routine != sass::none && program.routines[block.routine].is_compilers) {
            std::fill(lines.begin() + block.first, lines.begin() + block.end,
                      SourceLine(lines[busiest_call[block.routine]]));
        }
    }
    return lines;
}

/// Without the padding after the last instruction that can run.
Index length_of(const sass::Program& program) {
    Index length = 0;
    for (const sass::Block& block : program.blocks) {
        length = block.routine != sass::none ? block.end : length;
    }
    return length;
}

sass::Kernel input_of(const LoadedKernel& kernel) {
    const Cubin::Section& section = *kernel.function.section;
    const std::size_t start = std::min<std::size_t>(kernel.function.offset, section.machine_code.size());
    sass::Kernel input{section.machine_code.substr(start), kernel.cubin->arch(), kernel.cubin->is_debug_build(),
                       section.routines, kernel.cubin->attributes(kernel.function).parameters};
    for (sass::Kernel::Routine& routine : input.routines) {
        routine.offset -= start;
    }
    return input;
}

} // namespace

Analyses::Analyses(Context& context, std::string path, SourceFiles& files)
    : context_(&context), path_(std::move(path)), files_(&files), rows_("code", code_fields()) {
    rows_.describe("keys", Json::list({"code"}));
}

std::optional<std::int64_t> Analyses::code_of(const LoadedKernel& kernel, const sass::Shape& shape,
                                              std::string_view name) {
    const auto [found, is_new] =
        known_.try_emplace({kernel.cubin->hash(), kernel.function.symbol, kernel.address, shape});
    if (is_new && sass::is_known_arch(kernel.cubin->arch())) {
        try {
            add_rows(kernel, shape, name);
            found->second = count_++;
        } catch (const sass::DamagedCode& damage) {
            context_->warn(path_, "the machine code of " + shortened(name, 60) +
                                      " is damaged, and was not analysed: " + damage.what());
        }
    } else if (is_new) {
        context_->note(path_, "machine code for sm_" + std::to_string(kernel.cubin->arch()) +
                                  " is not analysed; sm_70 to sm_121 are");
    }
    return found->second;
}

void Analyses::add_rows(const LoadedKernel& kernel, const sass::Shape& shape, std::string_view name) {
    const sass::Kernel input = input_of(kernel);
    const sass::Program program(input);
    const std::vector<sass::Facts> all_facts = sass::analyse(program, input, shape);
    const std::vector<SourceLine> lines = lines_of(kernel, program, all_facts, *files_);
    lacks_lines_ = lacks_lines_ || std::ranges::none_of(lines, &SourceLine::known);
    const Index length = length_of(program);
    std::size_t unknown = 0;
    for (Index position = 0; position < length; ++position) {
        const sass::Instruction& own = program.instructions[position];
        const sass::Facts& facts = all_facts[position];
        const SourceLine where = lines[position];
        const std::uint64_t offset = position * sass::instruction_bytes;
        const std::uint64_t target =
            kernel.address + offset + sass::instruction_bytes + static_cast<std::uint64_t>(own.jump.value_or(0));
        const Index loop = program.loop_of(position);
        const sass::Loop* const in = loop != sass::none ? &program.loops[loop] : nullptr;
        const bool is_known = own.opcode != nullptr;
        // Reading a parameter is no access to speak of.
        const bool reads_parameter =
            own.space == sass::Space::constant && own.bank == 0 && own.sources[sass::source_a].is_zero();
        const bool is_access = own.is_access() && !reads_parameter;
        const bool is_move = own.is_access() && !is_access;
        const std::string_view opcode = is_known ? own.opcode->name : "";
        unknown += is_known ? 0 : 1;
        if (where.known()) {
            files_->text(where); // so that the file is listed
        }
        rows_.add(count_, kernel.address + offset, sass::text_of(own, offset),
                  unless_empty(where.known() ? std::string_view(files_->path(where.file)) : ""),
                  only_if(where.known(), where.line), unless_empty(opcode.substr(0, opcode.find('.'))),
                  only_if(is_known, name_of(is_move ? sass::Kind::move : own.kind)),
                  unless_empty(is_move ? "" : name_of(facts.space)), only_if(is_access, own.bytes), own.sets(),
                  own.waits_on(), own.delay(), only_if(own.jump.has_value(), target),
                  only_if(in != nullptr, program.loops.size() - loop), in != nullptr ? in->depth : 0,
                  only_if(in != nullptr, in != nullptr ? in->size : 0), facts.open_loops, facts.trips, facts.runs,
                  facts.active, facts.warp_share, unless_empty(name_of(facts.role)), unless_empty(name_of(facts.idiom)),
                  facts.is_invariant, facts.is_serial, facts.is_divergent,
                  unless_empty(is_access ? name_of(facts.pattern) : ""), only_if(is_access, facts.stride),
                  only_if(is_access, facts.is_misaligned), only_if(is_access, facts.transactions),
                  only_if(is_access, facts.needed), facts.reuse, facts.sector_use);
    }
    context_->append(rows_);
    rows_.clear();
    if (unknown != 0) {
        context_->note(path_, shortened(name, 60) + " has " + std::to_string(unknown) + " of unknown kind among its " +
                                  std::to_string(length) + " instructions");
    }
}

std::optional<sass::Shape> shape_of(const std::vector<std::int64_t>& block, const std::vector<std::int64_t>& grid) {
    sass::Shape shape;
    for (std::size_t axis = 0; axis < shape.block.size(); ++axis) {
        const std::int64_t side = axis < block.size() ? block[axis] : 1;
        if (side < 1 || side > std::int64_t{sass::most_block_threads}) {
            return std::nullopt;
        }
        shape.block.at(axis) = static_cast<std::uint32_t>(side);
        if (axis < grid.size() && (grid[axis] == 1 || grid[axis] >= 8)) {
            shape.index.at(axis) = grid[axis] == 1 ? 0 : 3;
        }
    }
    return only_if(block.size() <= shape.block.size() && shape.threads() <= sass::most_block_threads, shape);
}

} // namespace stallscope::ncu
