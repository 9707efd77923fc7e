#include "line_tables.hpp"

#include <stallscope/input.hpp>

#include <set>

namespace stallscope::gpgpusim {
namespace {

/// The lines that have figures, for each CUDA file.
using UsedLines = std::map<std::string, std::set<std::int64_t>>;

/// PTX from another build has other things on the lines that ran.
bool fits(const Ptx& ptx, const Module& module) {
    const auto on_code = std::count_if(module.figures.begin(), module.figures.end(),
                                       [&](const auto& row) { return ptx.code.contains(row.first); });
    return static_cast<double>(on_code) >= 0.95 * static_cast<double>(module.figures.size());
}

const PtxFunction* function_at(const Module& module, std::int64_t line) {
    if (!module.ptx) {
        return nullptr;
    }
    const auto found = module.ptx->code.find(line);
    return found == module.ptx->code.end() ? nullptr : &module.ptx->functions[found->second.function];
}

/// Whose figures a line's are. They add up all launches of a kernel, so they have a launch only if there is just one.
struct Owner {
    std::optional<std::size_t> launch;
    std::optional<std::string> kernel;
    bool selected = false;
};

class PtxTable {
public:
    PtxTable(Context& context, const std::vector<std::string>& columns, const Launches& launches) {
        for (const std::string& name : columns) {
            const std::size_t before = rows_.column_count();
            rows_.column({name, Type::real, "", "measured"});
            if (rows_.column_count() == before) {
                throw InputError("the per-line statistics cannot have a column named \"" + name + "\"");
            }
        }
        for (std::size_t launch = 0; launch < launches.size(); ++launch) {
            Owner& owner = owners_[launches[launch].symbol];
            owner.launch = owner.kernel ? std::nullopt : std::optional(launch);
            owner.kernel = launches[launch].kernel;
            owner.selected = owner.selected || context.selected(launch, launches[launch].kernel);
        }
    }

    /// The lines that ran, and the other lines of their functions.
    void add(const std::string& name, const Module& module) {
        std::set<std::int64_t> lines;
        std::set<const PtxFunction*> ran;
        for (const auto& [line, figures] : module.figures) {
            lines.insert(line);
            ran.insert(function_at(module, line));
        }
        if (module.ptx) {
            for (const auto& [line, code] : module.ptx->code) {
                if (ran.contains(&module.ptx->functions[code.function])) {
                    lines.insert(line);
                }
            }
        }
        for (const std::int64_t line : lines) {
            add_line(name, module, line);
        }
    }

    Rows& rows() { return rows_; }
    const UsedLines& used_lines() const { return used_; }

private:
    static constexpr std::size_t first_figure = 10;

    Owner owner_of(const PtxFunction* function) const {
        if (function != nullptr && function->is_kernel) {
            const auto found = owners_.find(function->name);
            return found != owners_.end() ? found->second : Owner{absent, function->name, true};
        }
        return owners_.size() == 1 ? owners_.begin()->second : Owner{absent, absent, true};
    }

    void add_line(const std::string& name, const Module& module, std::int64_t line) {
        const PtxFunction* function = function_at(module, line);
        const Owner owner = owner_of(function);
        if (!owner.selected) {
            return;
        }
        if (function == nullptr) {
            rows_.add(absent, owner.launch, owner.kernel, name, line);
        } else {
            const PtxLine& code = module.ptx->code.at(line);
            const auto file = module.ptx->file_of(code.location);
            const auto caller = module.ptx->file_of(code.inlined_at);
            rows_.add(absent, owner.launch, owner.kernel, name, line, code.text, file,
                      file ? std::optional(code.location.line) : absent, caller,
                      caller ? std::optional(code.inlined_at.line) : absent);
            if (file) {
                used_[std::string(*file)].insert(code.location.line);
            }
        }
        if (const auto found = module.figures.find(line); found != module.figures.end()) {
            for (std::size_t column = 0; column < found->second.size(); ++column) {
                rows_[first_figure + column].cells<double>().back() = found->second[column];
            }
        }
    }

    Rows rows_{"ptx_lines",
               {{"input", Type::text},
                {"launch", Type::int64},
                {"kernel", Type::text},
                {"ptx_file", Type::text},
                {"ptx_line", Type::int64, "id"},
                {"text", Type::text},
                {"file", Type::text},
                {"line", Type::int64, "id"},
                {"inlined_at_file", Type::text},
                {"inlined_at_line", Type::int64, "id"}}};
    TextMap<Owner> owners_;
    UsedLines used_;
};

/// A lone --source file stands for the lone CUDA file, whatever it is called now.
std::string source_path(const Context& context, const RunFiles& files, const std::string& file, bool only_file) {
    const std::vector<std::string> given = context.option("source").strings();
    return only_file && given.size() == 1 && !is_folder(given[0]) ? given[0] : files.locate(file, given);
}

void add_source_lines(Context& context, const RunFiles& files, const UsedLines& used) {
    constexpr std::int64_t lines_around = 30;
    Rows rows("source_lines",
              {{"input", Type::text}, {"file", Type::text}, {"line", Type::int64, "id"}, {"text", Type::text}});
    for (const auto& [file, numbers] : used) {
        const std::string path = source_path(context, files, file, used.size() == 1);
        if (path.empty()) {
            context.note(file, "this source file was not found, so it has no listing; give it with --source");
            continue;
        }
        LineReader lines(context, path);
        for (std::string_view text; lines.next(text);) {
            const auto line = static_cast<std::int64_t>(lines.line());
            const auto near = numbers.lower_bound(line - lines_around);
            if (near != numbers.end() && *near <= line + lines_around) {
                rows.add(absent, file, line, text);
            }
        }
    }
    context.append(rows);
}

} // namespace

void attach_ptx(Context& context, const RunFiles& files, LineStatistics& statistics) {
    const std::vector<std::string> given = context.option("ptx").strings();
    const bool paired = given.size() == 1 && statistics.modules.size() == 1 && !is_folder(given[0]);
    for (auto& [name, module] : statistics.modules) {
        const std::string path = paired ? given[0] : files.locate(name, given);
        if (path.empty()) {
            context.warn(files.statistics, name + " was not found, so its figures are by PTX line; give it with --ptx");
            continue;
        }
        Ptx ptx = read_ptx(context, path);
        if (!fits(ptx, module)) {
            context.warn(path, "this is not the PTX that ran: the lines in " + files.statistics +
                                   " are not its instructions, so their figures are by PTX line");
            continue;
        }
        if (ptx.files.empty()) {
            context.warn(path, "no .loc and .file lines, so its figures are by PTX line; compile with nvcc -lineinfo");
        }
        module.ptx = std::move(ptx);
    }
}

std::map<std::string, std::vector<double>> totals_by_kernel(const LineStatistics& statistics) {
    std::map<std::string, std::vector<double>> totals;
    for (const auto& [name, module] : statistics.modules) {
        for (const auto& [line, figures] : module.figures) {
            const PtxFunction* function = function_at(module, line);
            std::vector<double>& sums = totals[function != nullptr && function->is_kernel ? function->name : ""];
            sums.resize(figures.size());
            std::transform(sums.begin(), sums.end(), figures.begin(), sums.begin(), std::plus());
        }
    }
    return totals;
}

void add_line_tables(Context& context, const RunFiles& files, const LineStatistics& statistics,
                     const Launches& launches) {
    PtxTable table(context, statistics.columns, launches);
    for (const auto& [name, module] : statistics.modules) {
        table.add(name, module);
    }
    context.append(table.rows());
    add_source_lines(context, files, table.used_lines());
}

} // namespace stallscope::gpgpusim
