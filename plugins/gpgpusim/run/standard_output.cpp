#include "standard_output.hpp"

#include "launches.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/trust.hpp>

#include <deque>

namespace stallscope::gpgpusim {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Empty if `text` has no `start`.
std::string_view between(std::string_view text, std::string_view start, std::string_view ends) {
    const std::size_t at = text.find(start);
    text = at == none ? std::string_view() : trim(text.substr(at + start.size()));
    return text.substr(0, text.find_first_of(ends));
}

/// Whatever follows the number, such as a unit, is ignored.
double leading_number(std::string_view text) {
    double value = absent_number;
    text = trim(text);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return std::isfinite(value) ? value : absent_number;
}

/// The product of the `(x,y,z)` that follows `label`.
double volume_after(std::string_view line, std::string_view label) {
    double volume = 1;
    for (const std::string_view side : split(between(between(line, label, ")"), "(", ""), ',')) {
        volume *= leading_number(side);
    }
    return volume;
}

/// `name`, or `name[WORD][WORD]`. The program's own `a[12] = 3` is none.
bool is_figure_name(std::string_view text) {
    const auto is_letter = [](char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; };
    const auto fits = [&](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '[' || c == ']'; };
    return !text.empty() && is_letter(text.front()) && std::all_of(text.begin(), text.end(), fits) &&
           is_absent(leading_number(between(text, "[", "]"))) && !is_key_column(text);
}

/// Follows the lines that announce a launch. These may come long before its block.
class Shapes {
public:
    void take(std::string_view line) {
        if (contains(line, "GPGPU-Sim PTX: pushing kernel '")) {
            queued_[std::string(between(line, "kernel '", "'"))].push_back(
                {volume_after(line, "gridDim"), volume_after(line, "blockDim")});
        } else if (line.starts_with("GPGPU-Sim PTX: Kernel '")) {
            Shape& shape = compiled_[std::string(between(line, "Kernel '", "'"))];
            shape.registers = leading_number(between(line, "regs=", ","));
            shape.shared_bytes = leading_number(between(line, "smem=", ","));
        } else if (line.starts_with("GPGPU-Sim uArch: CTA/core =")) {
            blocks_per_core_ = leading_number(between(line, "=", ","));
        } else if (line.starts_with("-kernel name =")) {
            traced_ = between(line, "=", "");
            queued_[traced_].emplace_back();
        } else if (line.starts_with('-') && !queued_[traced_].empty()) {
            take_trace_header(line, queued_[traced_].back());
        }
    }

    Shape next_of(const std::string& kernel) {
        Shape shape;
        if (std::deque<Shape>& queue = queued_[kernel]; !queue.empty()) {
            shape = queue.front();
            queue.pop_front();
            shape.blocks_per_core = blocks_per_core_;
        }
        if (const auto found = compiled_.find(kernel); found != compiled_.end()) {
            shape.registers = found->second.registers;
            shape.shared_bytes = found->second.shared_bytes;
        }
        return shape;
    }

private:
    static void take_trace_header(std::string_view line, Shape& shape) {
        if (line.starts_with("-grid dim")) {
            shape.blocks = volume_after(line, "=");
        } else if (line.starts_with("-block dim")) {
            shape.block_threads = volume_after(line, "=");
        } else if (line.starts_with("-nregs")) {
            shape.registers = leading_number(between(line, "=", ""));
        } else if (line.starts_with("-shmem =")) {
            shape.shared_bytes = leading_number(between(line, "=", ""));
        }
    }

    TextMap<std::deque<Shape>> queued_;
    TextMap<Shape> compiled_;
    std::string traced_;
    double blocks_per_core_ = absent_number;
};

class OutputParser {
public:
    OutputParser(Context& context, const std::string& path)
        : context_(context), lines_(context, path, Input::allow_cut) {}

    StandardOutput parse() {
        for (std::string_view line; lines_.next(line);) {
            if (lines_.unterminated() && in_block_ && !line.empty() &&
                (is_digit(line.back()) || !output_.blocks.back().complete)) {
                stop_early("the file is cut off in this line, which is left out"); // its number may lack digits
                break;
            }
            take(trim(line));
        }
        end_run();
        std::erase_if(output_.blocks, [&](const Block& block) { return !is_usable(block); });
        return std::move(output_);
    }

private:
    void take(std::string_view line) {
        if (is_banner(line) && (has_blocks() || !output_.runs.back().options.empty())) {
            end_run();
            output_.runs.emplace_back();
        }
        shapes_.take(line);
        follow_progress(line);
        if (line.starts_with("kernel_name") && trim(line.substr(0, line.find('='))) == "kernel_name") {
            const std::string kernel(between(line, "=", ""));
            output_.blocks.push_back({kernel, lines_.place(), output_.runs.size() - 1, shapes_.next_of(kernel)});
            running_ = false;
            in_block_ = true;
            channel_.reset();
        } else if (!has_blocks()) {
            take_preamble(line);
        } else if (line.starts_with("gpgpu_simulation_time")) {
            in_block_ = false; // the program's own output follows
        } else if (in_block_) {
            take_figures(line);
        }
    }

    static bool is_banner(std::string_view line) {
        return line.starts_with("Accel-Sim [build") || contains(line, "GPGPU-Sim Simulator Version");
    }
    bool has_blocks() const { return !output_.blocks.empty() && output_.blocks.back().run + 1 == output_.runs.size(); }

    void follow_progress(std::string_view line) {
        if (line.starts_with("launching kernel name:") ||
            (line.starts_with("GPGPU-Sim uArch: Shader") && contains(line, " bind to kernel "))) {
            running_ = true;
        } else if (line.starts_with("GPGPU-Sim") && contains(line, "break due to reaching the maximum")) {
            stop_early("the simulation stopped at its limit (-gpgpu_max_cycle, -gpgpu_max_insn or -gpgpu_max_cta)");
        } else if (line.starts_with("GPGPU-Sim") && contains(line, "deadlock detected")) {
            stop_early("the simulation stopped at a deadlock");
        }
    }

    void stop_early(const std::string& why) {
        if (!std::exchange(stopped_, true)) {
            distrust(context_, lines_.place(),
                     why + "; the run is unfinished, and its figures cover only a part of it");
        }
    }

    void end_run() {
        if (running_) {
            stop_early("the output ends while a kernel is running");
        } else if (has_blocks() && !output_.blocks.back().complete && !output_.blocks.back().kernel.empty()) {
            stop_early("the last kernel's block breaks off");
        }
        const auto has_cycles = [&](const Block& block) {
            return !block.kernel.empty() && !is_absent(output_.figure(block, "gpu_sim_cycle"));
        };
        if (const auto last = std::find_if(output_.blocks.rbegin(), output_.blocks.rend(), has_cycles);
            stopped_ && last != output_.blocks.rend()) {
            last->unfinished = true;
        }
        shapes_ = {};
        in_block_ = running_ = stopped_ = false;
    }

    void take_preamble(std::string_view line) {
        Simulation& run = output_.runs.back();
        if (line.starts_with("Accel-Sim [build")) {
            run.simulator = "Accel-Sim";
        } else if (contains(line, "GPGPU-Sim Simulator Version") && run.simulator == "GPGPU-Sim") {
            run.simulator += " " + std::string(between(line, "Version", " "));
        } else if (const std::size_t help = line.find(" #"); line.starts_with('-') && help != none) {
            const std::size_t space = line.find_first_of(" \t");
            run.options[std::string(line.substr(1, space - 1))] = trim(line.substr(space, help - space));
        }
    }

    void take_figures(std::string_view line) {
        const std::size_t unit_end = line.find("]:");
        const std::string_view unit = line.substr(0, line.find('['));
        const auto index = unit_end == none ? absent : parse_integer(between(line, "[", "]"));
        if (index && unit == "DRAM") {
            channel_ = index;
        } else if (index && is_figure_name(unit)) {
            add_each(split(line.substr(unit_end + 2), ','), '=', unit, *index);
        } else if (line.starts_with("Stall:")) {
            add_each(words(line), ':', "", 0);
        } else if (line.starts_with("====")) {
            channel_.reset();
        } else if (channel_) {
            const bool several = line.find('=') != line.rfind('=');
            add_each(several ? words(line) : std::vector{line}, '=', "DRAM", *channel_);
        } else {
            add_each({line}, '=', "", 0);
        }
    }

    void add_each(const std::vector<std::string_view>& pairs, char sign, std::string_view unit, std::int64_t index) {
        for (const std::string_view pair : pairs) {
            const std::size_t at = pair.find(sign);
            const double value = at == none ? absent_number : leading_number(pair.substr(at + 1));
            if (const std::string_view name = trim(pair.substr(0, at)); !is_absent(value) && is_figure_name(name)) {
                add({std::string(name), std::string(unit), index}, value);
            }
        }
    }

    void add(FigureName name, double value) {
        constexpr std::size_t most_columns = 1000;
        Block& block = output_.blocks.back();
        block.complete = block.complete || name.name == "L2_total_cache_accesses";
        const std::string key = name.qualified() + "@" + std::to_string(name.index);
        auto found = positions_.find(key);
        if (found == positions_.end()) {
            if (columns_.try_emplace(name.qualified(), columns_.size()).first->second >= most_columns) {
                if (!std::exchange(full_, true)) {
                    context_.warn(lines_.place(), "only the first 1000 kinds of figure are kept");
                }
                return;
            }
            found = positions_.emplace(key, output_.names.size()).first;
            output_.names.push_back(std::move(name));
            last_block_.push_back(0);
        }
        if (std::exchange(last_block_[found->second], output_.blocks.size()) != output_.blocks.size()) {
            block.figures.push_back({found->second, value});
        }
    }

    /// Version 3 also prints nameless blocks, for no kernel.
    bool is_usable(const Block& block) {
        if (block.kernel.empty()) {
            return false;
        }
        if (is_absent(output_.figure(block, "gpu_sim_cycle"))) {
            context_.warn(block.place, "this kernel's block has no gpu_sim_cycle, and is skipped");
            return false;
        }
        if (!block.complete) {
            context_.warn(block.place, "this kernel's block breaks off; its other figures are absent");
        }
        return true;
    }

    Context& context_;
    LineReader lines_;
    StandardOutput output_;
    Shapes shapes_;
    TextMap<std::size_t> positions_;
    TextMap<std::size_t> columns_;
    std::vector<std::size_t> last_block_; ///< for each name, so that a block keeps only its first value
    std::optional<std::int64_t> channel_;
    bool in_block_ = false;
    bool running_ = false; ///< a kernel has started since the last block
    bool stopped_ = false;
    bool full_ = false;
};

} // namespace

double StandardOutput::figure(const Block& block, std::string_view name) const {
    for (const Figure& printed : block.figures) {
        if (names[printed.name].name == name && names[printed.name].unit.empty()) {
            return printed.value;
        }
    }
    return absent_number;
}

double Simulation::option(const std::string& name) const {
    const auto found = options.find(name);
    return found == options.end() ? absent_number : leading_number(found->second);
}

StandardOutput read_standard_output(Context& context, const std::string& path) {
    return OutputParser(context, path).parse();
}

} // namespace stallscope::gpgpusim
