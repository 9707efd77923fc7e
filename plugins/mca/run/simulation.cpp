#include "simulation.hpp"

#include <stallscope/display.hpp>
#include <stallscope/folder.hpp>
#include <stallscope/process.hpp>

#include <filesystem>
#include <iostream>
#include <set>

namespace stallscope::mca {
namespace {

class Simulation {
public:
    Simulation(Context& context, const std::string& path, const Job& job)
        : context_(context), path_(path), job_(job), cpu_(job.cpu), arguments_(job.arguments),
          targets_(context.config("mca", "targets.yaml")), triple_(take_option(arguments_, "mtriple")),
          march_(take_option(arguments_, "march")),
          bottlenecks_(take_flag(arguments_, "bottleneck-analysis") || context.option("bottlenecks").flag()),
          target_(triple_.empty() && march_.empty() ? target_of_cpu(targets_, cpu_)
                                                    : target_of_triple(targets_, march_.empty() ? triple_ : march_)) {}

    Report run(std::string_view text) {
        const std::string name = context_.setting("input").string(path_); // standard input's path is a scratch file's
        assembly_ = split_assembly(is_c_source(path_) ? compile(text) : text, name);
        if (is_c_source(path_)) {
            adopt_source_lines(assembly_, path_);
        }
        drop_metadata(assembly_, is_c_source(path_));
        const bool default_cpu = cpu_.empty();
        choose_target(text);
        prepare_markers();
        const ProcessResult result = call(json_options());
        report_complaints(result.errors);
        Report report = parse_report(result.output, path_ + " (llvm-mca's output)");
        if (bottlenecks_) {
            add_bottleneck_analysis(report);
        }
        trace("SimulationParameters: " + report.parameters);
        if (default_cpu) {
            context_.note("", "no --cpu was given, so " + report.cpu + " is modelled");
        }
        add_places(report);
        return report;
    }

private:
    void trace(std::string_view text) const {
        if (context_.option("verbose").flag()) {
            std::cerr << printable(path_ + ": " + std::string(text)) + "\n";
        }
    }

    ProcessResult start(const Arguments& command, std::string_view input) {
        trace("run: " + command_text(command));
        const double seconds = context_.option("timeout").number();
        ProcessResult result = run_process(command, input, seconds);
        if (result.timed_out) {
            throw InputError(path_, std::string(base_name(command[0])) + " timed out after " + format_number(seconds) +
                                        " s and was stopped; allow more with --timeout");
        }
        return result;
    }

    std::string compile(std::string_view text) {
        Arguments flags = split_arguments(job_.cflags);
        const bool cross = target_ && !is_native(target_) && !has_option(flags, "target");
        Arguments command{program_of(job_.compiler, cross ? "clang" : "cc", "--compiler"), "-g1"};
        if (cross && contains(base_name(command[0]), "clang")) {
            command.push_back("--target=" + (triple_.empty() ? target_["triple"].string() : triple_));
            for (const std::string& flag : target_["cflags"].strings()) {
                command.push_back(replace_all(flag, "CPU", cpu_.empty() ? target_["cpu"].text() : cpu_));
            }
        }
        command.insert(command.end(), flags.begin(), flags.end());
        command.insert(command.end(), {"-S", "-o", "-"});
        std::string input;
        if (const std::string_view name = without_compression_suffix(path_); name == path_) {
            command.push_back(as_argument(path_));
        } else {
            const std::string folder = std::filesystem::absolute(path_).parent_path();
            command.insert(command.end(), {"-iquote", folder, "-x", name.ends_with(".c") ? "c" : "c++", "-"});
            input = "#line 1 \"" + replace_all(replace_all(printable(path_), "\\", "\\\\"), "\"", "\\\"") + "\"\n" +
                    std::string(text);
        }
        ProcessResult result = start(command, input);
        if (!result.succeeded()) {
            const std::vector<std::string_view> lines = split(trim(result.errors), '\n');
            const auto first =
                std::find_if(lines.begin(), lines.end(), [](auto line) { return contains(line, "error"); });
            throw InputError(path_, std::string(base_name(command[0])) +
                                        " failed: " + std::string(first != lines.end() ? *first : lines.front()));
        }
        return std::move(result.output);
    }

    void choose_target(std::string_view text) {
        const Node by_code = target_of_code(targets_, assembly_);
        const bool named = !triple_.empty() || !march_.empty();
        if (by_code["triple"].text() == target_["triple"].text() || (!target_ && !named)) {
            target_ = by_code; // which also tells the syntax
        }
        const bool is_mach_o = contains(text, "__TEXT,") && target_["mach_o_triple"];
        triple_ = named ? triple_ : target_[is_mach_o ? "mach_o_triple" : "triple"].string();
        if (const std::size_t at = text.find("amdhsa--gfx"); cpu_.empty() && at != std::string_view::npos) {
            const std::string_view rest = text.substr(text.find("gfx", at));
            cpu_ = rest.substr(0, rest.find_first_of(":\"' \n"));
        } else if (cpu_.empty()) {
            cpu_ = target_ && !is_native(target_) ? target_["cpu"].string() : "native";
        }
    }

    void prepare_markers() {
        if (target_["machine"].text() == "aarch64") {
            if (const auto place = rewrite_slash_markers(assembly_); place && !is_c_source(path_)) {
                context_.warn(place->text(), "on AArch64, llvm-mca before 22 ignores LLVM-MCA markers in // comments; "
                                             "they were passed to it as # comments");
            }
        }
        if (const auto place = stray_end_marker(assembly_)) {
            context_.warn(place->text(), "LLVM-MCA-END has no LLVM-MCA-BEGIN; llvm-mca ignores the code after it");
        }
        const bool loops = context_.option("loops").flag();
        if (loops && !has_markers(assembly_)) {
            mark_loops(assembly_);
        }
        if ((loops || is_c_source(path_)) && !has_markers(assembly_)) {
            context_.note(path_, std::string(loops ? "no loop was found" : "no markers and no --loops") +
                                     ", so all the code is taken as the body of one loop");
        }
    }

    /// A few iterations of the timeline show the dependency chains, at almost no cost.
    Arguments json_options() const {
        constexpr std::size_t long_file = 2000;
        Arguments options{"-json"};
        const std::string iterations = assembly_.size() > long_file ? "2" : "4";
        for (const std::string& option : {std::string("timeline"), "timeline-max-iterations=" + iterations,
                                          std::string("timeline-max-cycles=1000000"), std::string("dispatch-stats")}) {
            if (!has_option(arguments_, split(option, '=').front())) {
                options.push_back("-" + option);
            }
        }
        return options;
    }

    ProcessResult call(const Arguments& options) {
        Arguments command{program_of(context_.option("binary").string(), "llvm-mca", "--llvm-mca-binary"),
                          "-mcpu=" + cpu_};
        for (const auto& [option, value] : {std::pair{"-mtriple=", triple_}, {"-march=", march_}}) {
            if (!value.empty()) {
                command.push_back(option + value);
            }
        }
        for (const std::string& argument : target_["args"].strings()) {
            if (!has_option(arguments_, split(argument, '=').front().substr(1))) {
                command.push_back(argument);
            }
        }
        command.insert(command.end(), arguments_.begin(), arguments_.end());
        command.insert(command.end(), options.begin(), options.end());
        const std::string text = text_of(assembly_);
        const bool as_on_disk = file_holds(path_, text);
        command.push_back(as_on_disk ? as_argument(path_) : "-");
        ProcessResult result = start(command, as_on_disk ? "" : text + "\n");
        if (!result.succeeded() || trim(result.output).empty()) {
            fail(result);
        }
        return result;
    }

    AssemblyLine* line_of(const Complaint& complaint) {
        return complaint.line >= 1 && complaint.line <= assembly_.size() ? &assembly_[complaint.line - 1] : nullptr;
    }

    [[noreturn]] void fail(const ProcessResult& result) {
        if (contains(result.errors, "is not a recognized processor")) {
            const std::string target = march_.empty() ? "-mtriple=" + triple_ : "-march=" + march_;
            throw InputError(path_, "llvm-mca knows no CPU \"" + cpu_ + "\" for this code; llvm-mca " +
                                        (triple_.empty() && march_.empty() ? "" : target + " ") +
                                        "-mcpu=help lists them");
        }
        const std::string prefix = "llvm-mca -mcpu=" + cpu_ + " failed";
        for (const Complaint& complaint : complaints_in(result.errors)) {
            if (const AssemblyLine* line = line_of(complaint); complaint.is_error) {
                throw InputError(line != nullptr ? line->place.text() : path_, prefix + ": " + complaint.message);
            }
        }
        const std::string first(split(trim(result.errors), '\n').front());
        throw InputError(path_, prefix + " with status " + std::to_string(result.exit_status) +
                                    (first.empty() ? " and no output" : ": " + shortened(first, 300)));
    }

    /// LLVM 14 leaves out a line that it cannot parse, and ends with status 0.
    void report_complaints(std::string_view errors) {
        for (const Complaint& complaint : complaints_in(errors)) {
            AssemblyLine* line = line_of(complaint);
            if (line != nullptr && complaint.is_error) {
                line->dropped = true;
                context_.warn(line->place.text(), "llvm-mca dropped \"" + join(words(line->text), " ") +
                                                      "\", and its figures leave that out: " + complaint.message);
            } else {
                context_.warn(line != nullptr ? line->place.text() : path_, "llvm-mca: " + complaint.message);
            }
        }
    }

    void add_bottleneck_analysis(Report& report) {
        const ProcessResult result = call({"-bottleneck-analysis"});
        if (contains(result.errors, "not supported for in-order")) {
            context_.note(path_, "llvm-mca has no bottleneck analysis for " + report.cpu + ", which runs in order");
        }
        add_bottlenecks(report, result.output);
    }

    void add_places(Report& report) const {
        const auto lines = region_lines(assembly_);
        for (std::size_t at = 0; lines.size() == report.regions.size() && at < lines.size(); ++at) {
            std::vector<Instruction>& instructions = report.regions[at].instructions;
            std::vector<std::string_view> printed;
            printed.reserve(instructions.size());
            for (const Instruction& instruction : instructions) {
                printed.push_back(instruction.text);
            }
            const std::vector<Place> places = align(printed, lines[at]);
            for (std::size_t index = 0; index < places.size(); ++index) {
                instructions[index].place = places[index];
            }
        }
    }

    Context& context_;
    const std::string& path_;
    const Job& job_;
    std::string cpu_;
    Arguments arguments_;
    Node targets_;
    std::string triple_;
    std::string march_;
    bool bottlenecks_;
    Node target_;
    Assembly assembly_;
};

/// The option's distinct values; only the first unless `all`.
Arguments choices(const Node& option, const std::string& usual, bool all) {
    Arguments distinct;
    for (const std::string& value : option.strings()) {
        if ((all || distinct.empty()) && std::ranges::find(distinct, value) == distinct.end()) {
            distinct.push_back(value);
        }
    }
    return distinct.empty() ? Arguments{usual} : distinct;
}

std::vector<Job> with_each_compilation(const Context& context, const std::vector<Job>& runs, bool compiled) {
    const Arguments compilers = choices(context.option("compiler"), "", compiled);
    const Arguments flag_sets = choices(context.option("cflags"), "-O2", compiled);
    std::vector<Job> jobs;
    for (const std::string& compiler : compilers) {
        for (const std::string& flags : flag_sets) {
            for (const Job& run : runs) {
                Arguments label{compilers.size() > 1 ? compiler : "", flag_sets.size() > 1 ? flags : "",
                                command_text(run.arguments)};
                std::erase(label, "");
                jobs.push_back({run.cpu, run.arguments, compiler, flags, join(label, " ")});
            }
        }
    }
    return jobs;
}

} // namespace

std::vector<Job> jobs_of(const Context& context, bool compiled) {
    Arguments cpus;
    for (const std::string& list : context.option("cpu").strings()) {
        for (const std::string_view cpu : split(list, ',')) {
            cpus.push_back(to_lower(trim(cpu)));
        }
    }
    std::vector<Job> jobs;
    std::set<std::pair<std::string, Arguments>> seen;
    for (const std::string& text :
         context.option("args").size() != 0 ? context.option("args").strings() : Arguments{""}) {
        Arguments arguments = split_arguments(text);
        take_flag(arguments, "json");
        if (has_option(arguments, "o")) {
            throw InputError(
                "--args cannot have -o: llvm-mca's output is read, and stallscope's own -o saves the results");
        }
        const std::string own_cpu = take_option(arguments, "mcpu");
        for (const std::string& cpu : cpus.empty() ? Arguments{own_cpu} : cpus) {
            if (seen.emplace(cpu, arguments).second) {
                jobs.push_back({cpu, arguments});
            }
        }
    }
    return with_each_compilation(context, jobs, compiled);
}

bool is_c_source(std::string_view path) {
    const Arguments endings{".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
    return std::any_of(endings.begin(), endings.end(),
                       [&](const std::string& ending) { return without_compression_suffix(path).ends_with(ending); });
}

Report simulate(Context& context, const std::string& path, std::string_view text, const Job& job) {
    Report report = Simulation(context, path, job).run(text);
    report.options = job.label;
    return report;
}

} // namespace stallscope::mca
