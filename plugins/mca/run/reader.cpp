// Runs llvm-mca on an assembly, C or C++ file for each CPU and set of options, or reads its saved JSON.
#include "simulation.hpp"
#include "tables.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/input.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::mca {
namespace {

bool is_json(std::string_view text) {
    text = trim(text);
    return text.starts_with('{') && trim(text.substr(1)).starts_with('"');
}

/// Most lines that are no label, comment or directive read `mnemonic operand, operand`.
bool looks_like_assembly(std::string_view text) {
    std::size_t lines = 0;
    std::size_t fitting = 0;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view instruction = instruction_of(line);
        const std::size_t space = instruction.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.");
        lines += instruction.empty() ? 0 : 1;
        if (space != std::string_view::npos && space > 0 && is_space(instruction[space]) && !is_digit(instruction[0])) {
            const std::vector<std::string_view> operands = split(instruction.substr(space), ',');
            fitting += operands.size() > 1 && words(operands[0]).size() == 1 ? 1 : 0;
        }
    }
    return fitting * 2 > lines;
}

class McaReader : public Reader {
public:
    static Spec spec() {
        return {.name = "mca",
                .help = "Assembly, C and C++ through llvm-mca, or the saved output of llvm-mca -json",
                .options = {{"cpu", "text[]", "The CPUs to model; by default this machine's"},
                            {"args", "text[]", "Sets of options for llvm-mca"},
                            {"binary", "text", "The llvm-mca to run; by default the one on PATH"},
                            {"loops", "bool", "Where a file has no markers, make each innermost loop a region", false},
                            {"bottlenecks", "bool", "Add llvm-mca's bottleneck analysis, from a second run", false},
                            {"compiler", "text[]", "The compilers for C and C++ files; by default cc"},
                            {"cflags", "text[]", "Sets of their flags; by default -O2"},
                            {"timeout", "number", "Seconds that each child process may take", 60},
                            {"verbose", "bool", "Print each command and its simulation parameters", false}},
                .makes = {"launches", "counters", "regions", "pressure", "region_instructions", "instruction_pressure",
                          "instruction_stages", "instruction_spans"},
                .pipeline = "mca"};
    }

    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            return Match::unknown;
        }
        if (is_json(probe.text)) {
            return contains(probe.text, "\"CodeRegions\"") ? Match::certain : Match::unknown;
        }
        const std::string name = to_lower(without_compression_suffix(probe.path));
        if (name.ends_with(".s") || name.ends_with(".asm") || is_c_source(probe.path)) {
            return Match::likely;
        }
        return contains(probe.text, "LLVM-MCA-BEGIN") || looks_like_assembly(probe.text) ? Match::plausible
                                                                                         : Match::unknown;
    }

    explicit McaReader(Context& context) {
        for (const Job& job : jobs_of(context, true)) {
            split_arguments(job.cflags);
        }
        if (context.option("timeout").number() <= 0) {
            throw InputError("--timeout must be more than 0 seconds");
        }
        if (context.option("binary")) {
            program_of(context.option("binary").string(), "llvm-mca", "--llvm-mca-binary");
        }
    }

    void read(Context& context, const std::string& path) override {
        const std::string text = read_file(context, path);
        if (is_json(text)) {
            add_tables(context, {parse_report(text, path)}, false, false);
            return;
        }
        jobs_ = jobs_of(context, is_c_source(path));
        const auto varies = [&](auto member) {
            return std::any_of(jobs_.begin(), jobs_.end(),
                               [&](const Job& job) { return job.*member != jobs_.front().*member; });
        };
        add_tables(context, simulate_all(context, path, text), varies(&Job::cpu), varies(&Job::label));
    }

private:
    /// A CPU that cannot run the file does not lose the others.
    std::vector<Report> simulate_all(Context& context, const std::string& path, std::string_view text) const {
        std::vector<std::optional<Report>> reports(jobs_.size());
        std::vector<std::optional<InputError>> failures(jobs_.size());
        context.parallel_for(jobs_.size(), [&](std::size_t job) {
            try {
                reports[job] = simulate(context, path, text, jobs_[job]);
            } catch (const InputError& error) {
                failures[job] = error;
            }
        });
        std::vector<Report> made;
        for (std::size_t job = 0; job < jobs_.size(); ++job) {
            if (reports[job]) {
                made.push_back(std::move(*reports[job]));
            } else if (made.empty() && job + 1 == jobs_.size()) {
                throw InputError(*failures[job]);
            } else {
                context.error(failures[job]->place(), failures[job]->what());
            }
        }
        return made;
    }

    std::vector<Job> jobs_;
};

} // namespace
} // namespace stallscope::mca

STALLSCOPE_PLUGINS(stallscope::mca::McaReader)
