#include "code.hpp"

#include <map>

namespace stallscope::ncu {
namespace {

constexpr std::string_view sample_count_metric = "smsp__pcsamp_sample_count";

/// Adds a column only where some instruction has a value for it.
template <class Get>
void add_detail(Rows& sass, std::size_t first_row, const Code& code, const Field& field, const Get& get) {
    ColumnBuilder* column = nullptr;
    for (std::size_t position = 0; position < code.instructions.size(); ++position) {
        if (const auto value = get(code.instructions[position])) {
            column = column != nullptr ? column : &sass.column(field);
            column->resize(first_row + position);
            column->push(*value);
        }
    }
}

auto text_of(std::string Instruction::* member) {
    return [member](const Instruction& instruction) {
        const std::string_view text = instruction.*member;
        return text.empty() ? std::nullopt : std::optional(text);
    };
}

auto word_of(std::size_t half) {
    return [half](const Instruction& instruction) {
        return instruction.encoding ? std::optional((*instruction.encoding)[half]) : std::nullopt;
    };
}

/// Where only the samples of each stall reason were collected, their sum is the count of samples.
void add_missing_sample_count(Code& code) {
    Code::Figure total{std::string(sample_count_metric), {}};
    for (const Code::Figure& figure : code.figures) {
        if (figure.metric == total.metric) {
            return;
        }
        if (contains(figure.metric, "pcsamp")) {
            total.values.resize(figure.values.size(), absent_number);
            std::transform(figure.values.begin(), figure.values.end(), total.values.begin(), total.values.begin(),
                           sum_of_present);
        }
    }
    if (!total.values.empty()) {
        code.figures.push_back(std::move(total));
    }
}

std::string some_of(std::vector<std::string> names) {
    constexpr std::size_t most_named = 3;
    if (names.size() > most_named + 1) {
        names[most_named] = "and " + std::to_string(names.size() - most_named) + " more files";
        names.resize(most_named + 1);
    }
    return join(names, ", ");
}

} // namespace

std::string figure_column(std::string_view metric) {
    constexpr std::array<std::string_view, 7> under_own_name{"inst_executed",
                                                             "thread_inst_executed_true",
                                                             "memory_l2_theoretical_sectors_global",
                                                             "memory_l2_theoretical_sectors_global_ideal",
                                                             "memory_l2_theoretical_sectors_local",
                                                             "memory_l1_wavefronts_shared",
                                                             "memory_l1_wavefronts_shared_ideal"};
    if (metric == sample_count_metric) {
        return "samples";
    }
    for (const std::string_view prefix : {"smsp__pcsamp_warps_issue_stalled_", "smsp__pcsamp_warp_stall_"}) {
        if (metric.starts_with(prefix) && !metric.ends_with("_not_issued")) {
            const std::string_view reason = metric.substr(prefix.size());
            return "stall_" + std::string(reason == "no_instructions" ? "no_instruction" : reason);
        }
    }
    const bool kept = std::find(under_own_name.begin(), under_own_name.end(), metric) != under_own_name.end();
    return std::string(kept ? metric : "");
}

CodeTables::CodeTables(Context& context)
    : context_(&context), files_(context), sass_("sass", {{"launch", Type::int64},
                                                          {"address", Type::int64, "address"},
                                                          {"file", Type::text},
                                                          {"line", Type::int32, "id"}}),
      lines_("lines",
             {{"launch", Type::int64}, {"file", Type::text}, {"line", Type::int32, "id"}, {"text", Type::text}}) {}

const Field& CodeTables::field(const std::string& metric) {
    const auto [found, added] = fields_.try_emplace(metric);
    if (added) {
        // Most columns count samples, of which a profiler's buffer holds far fewer than 2^31.
        found->second = {figure_column(metric), contains(metric, "pcsamp") ? Type::int32 : Type::int64, "", "measured"};
    }
    return found->second;
}

/// Compilers before CUDA 11.2 record no caller for inlined code. The user's line before it is the best guess,
/// unless the kernel itself is a library's.
void CodeTables::charge_callers(Code& code) const {
    SourceLine caller;
    for (Instruction& instruction : code.instructions) {
        if (!instruction.address || !instruction.where.known()) {
            continue;
        }
        if (!files_.is_system(instruction.where.file)) {
            caller = instruction.where;
        } else if (!caller.known()) {
            return;
        }
        instruction.where = caller;
    }
}

void CodeTables::add_instructions(std::size_t launch, const Code& code) {
    const std::size_t first_row = sass_[0].size();
    std::pair<std::int32_t, std::int32_t> last_file{-1, absent_code}; // spares hashing its path for every row
    for (const Instruction& instruction : code.instructions) {
        const SourceLine where = instruction.where;
        if (where.known() && where.file != last_file.first) {
            last_file = {where.file, sass_[2].code_of(files_.path(where.file))};
        }
        sass_[0].push(launch);
        sass_[1].push(instruction.address);
        sass_[2].cells<std::int32_t>().push_back(where.known() ? last_file.second : absent_code);
        sass_[3].push(where.known() ? std::optional(where.line) : std::nullopt);
    }
    add_detail(sass_, first_row, code, {"text", Type::text}, text_of(&Instruction::text));
    add_detail(sass_, first_row, code, {"encoding_low", Type::int64, "address"}, word_of(0));
    add_detail(sass_, first_row, code, {"encoding_high", Type::int64, "address"}, word_of(1));
    add_detail(sass_, first_row, code, {"memory_type", Type::text}, text_of(&Instruction::memory_type));
    add_detail(sass_, first_row, code, {"memory_access_type", Type::text}, text_of(&Instruction::memory_access_type));
    add_detail(sass_, first_row, code, {"memory_access_bits", Type::int32},
               [](const Instruction& instruction) { return instruction.memory_access_bits; });
    for (const Code::Figure& figure : code.figures) {
        ColumnBuilder& column = sass_.column(field(figure.metric));
        column.resize(first_row);
        for (const double value : figure.values) {
            column.push(value);
        }
    }
}

void CodeTables::add_lines(std::size_t launch, const Code& code) {
    struct Line {
        SourceLine where;
        std::vector<std::size_t> positions;
    };
    std::map<std::pair<std::string_view, std::int32_t>, Line> members;
    for (std::size_t position = 0; position < code.instructions.size(); ++position) {
        const Instruction& instruction = code.instructions[position];
        const auto join_line = [&](SourceLine where) {
            auto& [line, positions] = members[{files_.path(where.file), where.line}];
            line = where;
            if (positions.empty() || positions.back() != position) {
                positions.push_back(position);
            }
        };
        if (instruction.where.known()) {
            join_line(instruction.where);
            std::for_each(instruction.callers.begin(), instruction.callers.end(), join_line);
        }
    }
    launches_without_lines_ += members.empty() ? 1 : 0;
    const std::size_t first_row = lines_[0].size();
    for (const auto& [place, line] : members) {
        lines_.add(launch, place.first, place.second, files_.text(line.where));
    }
    for (const Code::Figure& figure : code.figures) {
        ColumnBuilder& column = lines_.column(field(figure.metric));
        column.resize(first_row);
        for (const auto& line : members) {
            double total = absent_number;
            for (const std::size_t position : line.second.positions) {
                total = sum_of_present(total, figure.values[position]);
            }
            column.push(total);
        }
    }
}

void CodeTables::add(std::size_t launch, Code& code) {
    constexpr std::size_t rows_per_flush = 8192;
    std::erase_if(code.figures, [&](const Code::Figure& figure) { return field(figure.metric).name.empty(); });
    if (code.instructions.empty()) {
        return;
    }
    ++launches_;
    add_missing_sample_count(code);
    charge_callers(code);
    if (code.instructions.front().address) {
        add_instructions(launch, code);
    }
    add_lines(launch, code);
    if (sass_[0].size() + lines_[0].size() >= rows_per_flush) {
        flush();
    }
}

void CodeTables::flush() {
    for (Rows* rows : {&lines_, &sass_}) {
        if (rows->size() != 0) {
            context_->append(*rows);
            rows->clear();
        }
    }
}

void CodeTables::finish(const std::string& path) {
    flush();
    if (launches_without_lines_ != 0) {
        const std::string which =
            launches_without_lines_ == launches_
                ? ""
                : " for " + std::to_string(launches_without_lines_) + " of " + std::to_string(launches_) + " launches";
        context_->note(path,
                       "no source lines" + which +
                           "; compile with nvcc -lineinfo, and print a source page with --print-source cuda,sass");
    }
    if (const auto missing = files_.publish(); !missing.empty()) {
        context_->note(path, "no source text for " + some_of(missing) +
                                 "; name its folder with --source-root, or profile with ncu --import-source yes");
    }
}

} // namespace stallscope::ncu
