// rocprofv3's results.json: PC samples with their addresses, and the dispatches that they belong to.
// It is streamed, since a million samples make a gigabyte.
#include "rocprofv3.hpp"

#include <stallscope/json_stream.hpp>

namespace stallscope::amd {
namespace {

/// The scalars of one item of a list, by their innermost keys. A list of texts has the key "".
using Fields = TextMap<std::string>;

std::string_view field(const Fields& fields, std::string_view name) {
    const auto found = fields.find(name);
    return found == fields.end() ? std::string_view() : found->second;
}

std::optional<std::int64_t> whole(const Fields& fields, std::string_view name) {
    return parse_integer(field(fields, name));
}

/// Gathers the lists that matter, which come in any order.
class Results {
public:
    void take(std::string_view list, const Fields& item) {
        if (list == "pc_sample_stochastic" || list == "pc_sample_host_trap") {
            take_sample(item);
        } else if (list == "pc_sample_instructions") {
            texts_.emplace_back(field(item, ""));
        } else if (list == "pc_sample_comments") {
            sources_.emplace_back(field(item, ""));
        } else if (list == "kernel_symbols") {
            const std::string_view formatted = field(item, "formatted_kernel_name");
            kernels_[whole(item, "kernel_id")] = formatted.empty() ? field(item, "kernel_name") : formatted;
        } else if (list == "kernel_dispatch") {
            take_dispatch(item);
        } else if (list == "agents" && field(item, "name").starts_with("gfx")) {
            recording_.agents.push_back({whole(item, "handle"), item});
        }
    }

    Recording finish(Context& context, const std::string& path, KernelNames& names) {
        Pivot pivot(Pivot::Repeats::last_wins);
        Shape unknown{};
        unknown.fill(absent_number);
        for (auto& [kernel, dispatch] : dispatches_) {
            dispatch.kernel = names.keep(kernels_[kernel]);
            pivot.select(dispatch, unknown);
        }
        recording_.pass = pivot.finish();
        recording_.place = path;
        std::size_t unlisted = 0;
        for (const auto& [site, position] : positions_) {
            Samples::Instruction& instruction = recording_.samples.instructions[position];
            const auto index = static_cast<std::size_t>(std::get<2>(site));
            instruction.text = index < texts_.size() ? texts_[index] : "(unknown instruction)";
            instruction.source = index < sources_.size() ? sources_[index] : "";
            unlisted += index < texts_.size() ? 0 : 1;
        }
        if (unlisted != 0) {
            context.warn(path, std::to_string(unlisted) +
                                   " sampled addresses have an inst_index outside pc_sample_instructions");
        }
        return std::move(recording_);
    }

private:
    void take_sample(const Fields& item) {
        Samples& samples = recording_.samples;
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

    void take_dispatch(const Fields& item) {
        Dispatch dispatch{.kernel = {}, .id = whole(item, "dispatch_id"), .gpu = whole(item, "handle")};
        const auto start = whole(item, "start_timestamp");
        if (const auto end = whole(item, "end_timestamp"); start && end) {
            dispatch.start = static_cast<Timestamp>(*start);
            dispatch.duration = static_cast<double>(static_cast<Timestamp>(*end) - dispatch.start);
        }
        dispatches_.emplace_back(whole(item, "kernel_id"), dispatch);
    }

    using Site = std::tuple<std::optional<std::int64_t>, std::optional<std::int64_t>, std::int64_t>;

    Recording recording_;
    std::map<Site, std::size_t> positions_;
    std::vector<std::string> texts_;
    std::vector<std::string> sources_;
    std::map<std::optional<std::int64_t>, std::string> kernels_;
    std::vector<std::pair<std::optional<std::int64_t>, Dispatch>> dispatches_;
};

/// Flattens the items of the lists that lie within the outermost list, which is that of the processes.
class Handler {
public:
    Results& results() { return results_; }
    bool recognised() const { return recognised_; }

    void open(bool is_map) {
        is_map_.push_back(is_map);
        if (!is_map && ++lists_ == item_level) {
            list_ = key_;
            list_depth_ = is_map_.size();
        }
    }
    void close() {
        lists_ -= is_map_.back() ? 0 : 1;
        is_map_.pop_back();
        end_of_value();
    }
    void key(std::string_view name) {
        key_ = name;
        recognised_ = recognised_ || name == "rocprofiler-sdk-tool";
    }
    void string(std::string_view text) {
        if (lists_ == item_level) {
            item_.try_emplace(is_map_.back() ? key_ : std::string(), text);
        }
        end_of_value();
    }
    void number(std::string_view digits) { string(digits); }
    void boolean(bool value) { string(value ? "1" : "0"); }
    void null() { string(""); }

private:
    static constexpr int item_level = 2;

    void end_of_value() {
        if (lists_ == item_level && is_map_.size() == list_depth_) {
            results_.take(list_, item_);
            item_.clear();
        }
    }

    Results results_;
    Fields item_;
    std::string list_;
    std::string key_;
    std::vector<bool> is_map_; ///< for each open list or map
    int lists_ = 0;
    std::size_t list_depth_ = 0;
    bool recognised_ = false;
};

} // namespace

Recording read_results_json(Context& context, const std::string& path, KernelNames& names) {
    constexpr std::size_t block_bytes = std::size_t{1} << 18U;
    Input input(context, path);
    Handler handler;
    JsonStream stream(handler, path);
    for (std::string block; input.append_to(block, block_bytes) != 0; block.clear()) {
        stream.feed(block);
    }
    stream.finish();
    if (!handler.recognised()) {
        throw InputError(path, "not the JSON of rocprofv3: it has no \"rocprofiler-sdk-tool\"");
    }
    return handler.results().finish(context, path, names);
}

} // namespace stallscope::amd
