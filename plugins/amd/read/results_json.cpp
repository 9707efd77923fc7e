// rocprofv3's results.json: dispatches, their counters, and PC samples with their addresses.
// It is streamed, since a million samples make a gigabyte.
#include "pivot.hpp"
#include "rocprofv3.hpp"

#include <stallscope/json_stream.hpp>
#include <stallscope/trust.hpp>

namespace stallscope::amd {
namespace {

/// The scalars of one item of a list, by their innermost keys; a handle or an axis also by the key above it.
/// A list of texts has the key "".
using Fields = TextMap<std::string>;

std::string_view field(const Fields& fields, std::string_view name) {
    const auto found = fields.find(name);
    return found == fields.end() ? std::string_view() : found->second;
}

std::optional<std::int64_t> whole(const Fields& fields, std::string_view name) {
    return parse_integer(field(fields, name));
}

double real(const Fields& fields, std::string_view name) {
    return parse_number(field(fields, name)).value_or(absent_number);
}

Extent extent(const Fields& fields, const std::string& name) {
    return {real(fields, name + ".x"), real(fields, name + ".y"), real(fields, name + ".z")};
}

/// Gathers the lists of one process, which come in any order.
class Process {
public:
    explicit Process(Recording& recording) : recording_(&recording), first_agent_(recording.agents.size()) {}

    void take(std::string_view list, const Fields& item) {
        if (list == "pc_sample_stochastic" || list == "pc_sample_host_trap") {
            take_sample(item);
        } else if (list == "pc_sample_instructions") {
            texts_.emplace_back(field(item, ""));
        } else if (list == "pc_sample_comments") {
            sources_.emplace_back(field(item, ""));
        } else if (list == "kernel_symbols") {
            const std::string_view formatted = field(item, "formatted_kernel_name");
            kernels_[whole(item, "kernel_id")] = {
                std::string(formatted.empty() ? field(item, "kernel_name") : formatted), real(item, "arch_vgpr_count"),
                real(item, "accum_vgpr_count"), real(item, "sgpr_count")};
        } else if (list == "kernel_dispatch" || list == "counter_collection") {
            (list == "kernel_dispatch" ? traced_ : counted_).push_back(launch_of(item));
        } else if (list == "counters") {
            counter_names_[std::string(field(item, "id.handle"))] = field(item, "name");
        } else if (list == "agents" && field(item, "name").starts_with("gfx")) {
            recording_->agents.push_back({"", whole(item, "id.handle"), {}, item});
        }
    }

    /// One of the `records` of the dispatch that is being read. A counter has one for each instance of its hardware.
    void take_count(const Fields& record) {
        const auto handle = counter_names_.try_emplace(std::string(field(record, "counter_id.handle"))).first;
        const auto sum = std::ranges::find(sums_, &*handle, &Sum::first);
        (sum != sums_.end() ? *sum : sums_.emplace_back(&*handle, 0)).second +=
            real(record, record.contains("value") ? "value" : "counter_value");
    }

    /// Returns how many sampled addresses have no instruction.
    std::size_t finish(std::string_view process, Pivot& pivot, KernelNames& names) {
        for (std::size_t at = first_agent_; at < recording_->agents.size(); ++at) {
            recording_->agents[at].process = process;
        }
        for (Launch& launch : counted_.empty() ? traced_ : counted_) {
            const Kernel& kernel = kernels_[launch.kernel];
            launch.dispatch.kernel = names.keep(kernel.name);
            launch.dispatch.process = process;
            pivot.select(launch.dispatch, {0, 0, launch.lds, launch.scratch, kernel.vgprs, kernel.agprs, kernel.sgprs});
            for (const auto& [counter, sum] : launch.sums) {
                pivot.add(counter->second.empty() ? "counter_" + counter->first : counter->second, sum);
            }
        }
        std::size_t unlisted = 0;
        for (const auto& [site, position] : positions_) {
            Samples::Instruction& instruction = recording_->samples.instructions[position];
            const auto index = static_cast<std::size_t>(std::get<2>(site));
            instruction.text = index < texts_.size() ? texts_[index] : "(unknown instruction)";
            instruction.source = index < sources_.size() ? sources_[index] : "";
            unlisted += index < texts_.size() ? 0 : 1;
        }
        return unlisted;
    }

private:
    using Sum = std::pair<const TextMap<std::string>::value_type*, double>;
    using Site = std::tuple<std::optional<std::int64_t>, std::optional<std::int64_t>, std::int64_t>;
    struct Kernel {
        std::string name;
        double vgprs = absent_number;
        double agprs = absent_number;
        double sgprs = absent_number;
    };
    struct Launch {
        Dispatch dispatch;
        std::optional<std::int64_t> kernel;
        double lds;
        double scratch;
        std::vector<Sum> sums;
    };

    void take_sample(const Fields& item) {
        Samples& samples = recording_->samples;
        const auto address = whole(item, "code_object_offset");
        const Site site{whole(item, "code_object_id"), address, whole(item, "inst_index").value_or(-1)};
        const auto [position, added] = positions_.try_emplace(site, samples.instructions.size());
        if (added) {
            samples.instructions.push_back({"", "", address});
        }
        const bool issued = whole(item, "wave_issued").value_or(0) != 0;
        ++samples
              .counts[{position->second, whole(item, "dispatch_id"), wave_state(issued, field(item, "stall_reason"))}];
    }

    Launch launch_of(const Fields& item) {
        Dispatch dispatch{.id = whole(item, "dispatch_id"),
                          .gpu = whole(item, "agent_id.handle"),
                          .grid = extent(item, "grid_size"),
                          .block = extent(item, "workgroup_size")};
        const auto start = whole(item, "start_timestamp");
        if (const auto end = whole(item, "end_timestamp"); start && end) {
            dispatch.start = static_cast<Timestamp>(*start);
            dispatch.duration = static_cast<double>(static_cast<Timestamp>(*end) - dispatch.start);
        }
        return {dispatch, whole(item, "kernel_id"), real(item, "group_segment_size"),
                real(item, "private_segment_size"), std::exchange(sums_, {})};
    }

    Recording* recording_;
    std::size_t first_agent_;
    std::map<Site, std::size_t> positions_;
    std::vector<std::string> texts_;
    std::vector<std::string> sources_;
    std::map<std::optional<std::int64_t>, Kernel> kernels_;
    TextMap<std::string> counter_names_; ///< by handle
    std::vector<Sum> sums_;
    std::vector<Launch> traced_;
    std::vector<Launch> counted_;
};

/// Flattens the items of the lists within the outermost list, which is that of the processes, and those of their lists.
class Handler {
public:
    explicit Handler(KernelNames& names) : names_(&names) {}

    void open(bool is_map) {
        open_.push_back({is_map, open_.empty() || open_.back().is_map ? key_ : std::string()});
        lists_ += is_map ? 0 : 1;
    }
    void close() {
        lists_ -= open_.back().is_map ? 0 : 1;
        open_.pop_back();
        end_of_value();
    }
    void key(std::string_view name) {
        key_ = name;
        recognised_ = recognised_ || name == "rocprofiler-sdk-tool";
    }
    void string(std::string_view text) {
        const bool is_part = key_ == "handle" || key_.size() == 1;
        if (lists_ == 1 && key_ == "pid") {
            pid_ = text;
        } else if (lists_ == 2 || lists_ == 3) {
            const Open& inside = open_.back();
            const std::string name = is_part ? inside.key + "." + key_ : key_;
            (lists_ == 2 ? item_ : record_).try_emplace(inside.is_map ? name : "", text);
        }
        end_of_value();
    }
    void number(std::string_view digits) { string(digits); }
    void boolean(bool value) { string(value ? "1" : "0"); }
    void null() { string(""); }

    Recording finish(Context& context, const std::string& path) {
        if (!recognised_) {
            throw InputError(path, "not the JSON of rocprofv3: it has no \"rocprofiler-sdk-tool\"");
        }
        if (unlisted_ != 0) {
            context.warn(path, std::to_string(unlisted_) +
                                   " sampled addresses have an inst_index outside pc_sample_instructions");
        }
        recording_.pass = pivot_.finish();
        recording_.place = path;
        return std::move(recording_);
    }

private:
    struct Open {
        bool is_map;
        std::string key;
    };

    void end_of_value() {
        if (open_.empty() || open_.back().is_map) {
            return;
        }
        if (lists_ == 1) {
            const std::string name = pid_.empty() ? std::to_string(processes_) : pid_;
            unlisted_ += std::exchange(process_, Process(recording_)).finish(names_->keep(name), pivot_, *names_);
            ++processes_;
        } else if (lists_ == 2) {
            process_.take(open_.back().key, item_);
            item_.clear();
        } else if (lists_ == 3) {
            if (open_.back().key == "records") {
                process_.take_count(record_);
            }
            record_.clear();
        }
    }

    KernelNames* names_;
    Recording recording_;
    Process process_{recording_};
    Pivot pivot_{Pivot::Repeats::averaged};
    Fields item_;
    Fields record_;
    std::string key_;
    std::string pid_;
    std::vector<Open> open_;
    int lists_ = 0;
    std::size_t processes_ = 0;
    std::size_t unlisted_ = 0;
    bool recognised_ = false;
};

} // namespace

Recording read_results_json(Context& context, const std::string& path, KernelNames& names) {
    constexpr std::size_t block_bytes = std::size_t{1} << 18U;
    Input input(context, path, Input::text | Input::allow_cut);
    Handler handler(names);
    JsonStream stream(handler, path);
    for (std::string block; input.append_to(block, block_bytes) != 0; block.clear()) {
        stream.feed(block);
    }
    try {
        stream.finish();
    } catch (const InputError& error) { // all text was sound, so only its end is missing
        distrust(context, error.place(), "the JSON is cut off; its whole records were read");
    }
    return handler.finish(context, path);
}

} // namespace stallscope::amd
