// Joins the recordings of one run into `spans` and `launches`.
#include "recording.hpp"

#include <stallscope/trust.hpp>

#include <fmt/core.h>

namespace stallscope::trace {
namespace {

/// Small enough that the events are freed as fast as the host's table grows.
constexpr std::size_t rows_per_append = 1U << 14U;

/// Keeps the processes that used a GPU, if any did, and lists them in the order of their GPUs.
std::vector<std::int32_t> keep_working_processes(Recording& recording) {
    std::map<std::int32_t, std::int32_t> first_gpu;
    for (const Event& event : recording.events) {
        if (is_work(event.kind)) {
            std::int32_t& gpu = first_gpu.try_emplace(event.process, event.gpu).first->second;
            gpu = std::min(gpu, event.gpu);
        }
    }
    if (!first_gpu.empty() && first_gpu.size() < recording.processes.size()) {
        std::erase_if(recording.processes, [&](const auto& one) { return !first_gpu.contains(one.first); });
        std::erase_if(recording.events, [&](const Event& event) { return !first_gpu.contains(event.process); });
    }
    std::vector<std::int32_t> order;
    order.reserve(recording.processes.size());
    for (const auto& [process, rank] : recording.processes) {
        order.push_back(process);
    }
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return first_gpu[a] < first_gpu[b]; });
    return order;
}

/// A process keeps the rank that it states, unless another has it. The rest get the free ranks in order.
void assign_ranks(Context& context, std::vector<Recording>& recordings) {
    std::map<std::int32_t, std::int64_t> pid_of_rank;
    std::vector<std::pair<std::optional<std::int32_t>*, std::int64_t>> unranked;
    for (Recording& recording : recordings) {
        for (const std::int32_t process : keep_working_processes(recording)) {
            std::optional<std::int32_t>& rank = recording.processes[process];
            const std::int64_t pid = recording.processes.size() == 1 ? recording.pid : unknown;
            if (rank && pid_of_rank.try_emplace(*rank, pid).first->second != pid) {
                context.warn(recording.path,
                             fmt::format("another process is rank {} too, so this one gets a free rank; "
                                         "keep each run in a folder of its own",
                                         *rank));
                rank.reset();
            }
            if (!rank) {
                unranked.emplace_back(&rank, pid);
            }
        }
    }
    std::int32_t next = 0;
    std::map<std::int64_t, std::int32_t> rank_of_pid;
    for (const auto& [rank, pid] : unranked) {
        if (pid == unknown || !rank_of_pid.contains(pid)) {
            while (!pid_of_rank.try_emplace(next, pid).second) {
                ++next;
            }
            rank_of_pid[pid] = next;
        }
        *rank = rank_of_pid[pid];
    }
}

void report_flaws(Context& context, const Recording& recording) {
    if (recording.cut_off) {
        distrust(context, recording.path,
                 fmt::format("the trace is cut off; its {} whole events were read", recording.events.size()));
    }
    if (recording.damaged != 0) {
        context.warn(recording.path, fmt::format("{} events were left out: they are damaged, or their times are "
                                                 "impossible",
                                                 recording.damaged));
    }
    if (std::none_of(recording.events.begin(), recording.events.end(), [](auto& one) { return is_work(one.kind); })) {
        context.warn(recording.path, "the trace holds no GPU work" +
                                         (recording.why_no_work.empty() ? "" : ": " + recording.why_no_work));
    }
}

/// Pushes a recording's words into a text column, hashing each once.
class WordColumn {
public:
    WordColumn(ColumnBuilder& column, const Recording& recording)
        : column_(&column), recording_(&recording), codes_(recording.word_count(), absent_code) {}

    void push(Word word) {
        std::int32_t code = absent_code;
        if (!recording_->text(word).empty()) {
            std::int32_t& known = codes_[static_cast<std::size_t>(word)];
            code = known = known == absent_code ? column_->code_of(recording_->text(word)) : known;
        }
        column_->cells<std::int32_t>().push_back(code);
    }

private:
    ColumnBuilder* column_;
    const Recording* recording_;
    std::vector<std::int32_t> codes_;
};

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// ROCm numbers a GPU among all agents and lists it by another number, but a machine's GPUs are nearly always alike.
const Device& device_of(const Recording& recording, std::int32_t gpu) {
    static const Device nameless;
    const auto found = recording.devices.find(gpu);
    if (found != recording.devices.end()) {
        return found->second;
    }
    const auto like_first = [&](const auto& one) { return one.second.name == recording.devices.begin()->second.name; };
    const bool alike = std::all_of(recording.devices.begin(), recording.devices.end(), like_first);
    return alike && !recording.devices.empty() ? recording.devices.begin()->second : nameless;
}

void write_launches(Context& context, const Recording& recording, std::int64_t shift) {
    std::vector<const Event*> kernels;
    for (const Event& event : recording.events) {
        if (is_launch(event.kind)) {
            kernels.push_back(&event);
        }
    }
    std::stable_sort(kernels.begin(), kernels.end(), [](auto* a, auto* b) { return a->start < b->start; });
    Rows rows("launches", {{"launch", Type::int64},
                           {"device", Type::text},
                           {"arch", Type::text},
                           {"duration_ns", Type::real, "ns", "measured"},
                           {"start_ns", Type::real, "ns", "measured"},
                           {"process_rank", Type::int32, "id"},
                           {"gpu", Type::int32, "id"},
                           {"grid", Type::text},
                           {"block", Type::text}});
    Rows names("launches", {{"kernel", Type::text}});
    WordColumn name(names[0], recording);
    std::size_t launch = context.table("launches").rows();
    for (const Event* kernel : kernels) {
        const Device& device = device_of(recording, kernel->gpu);
        const auto [grid, block] = grid_and_block(recording.text(kernel->detail));
        rows.add(launch++, unless_empty(device.name), unless_empty(device.arch), kernel->duration,
                 kernel->start + shift, recording.processes.at(kernel->process), kernel->gpu, unless_empty(grid),
                 unless_empty(block));
        name.push(kernel->name);
    }
    rows.column({"kernel", Type::text}) = std::move(names[0]);
    if (recording.cut_off && !kernels.empty()) {
        rows.put(kernels.size() - 1, {"unfinished", Type::int8}, 1);
    }
    context.append(std::move(rows));
}

void write_spans(Context& context, Recording& recording, std::int64_t shift, bool is_cut_off) {
    Rows rows("spans");
    rows.describe("keys", Json::list({"span", "parent"}))
        .describe("platform", recording.is_rocm ? "rocm" : "cuda")
        .describe("cut_off", is_cut_off);
    rows.column({"input", Type::text});
    ColumnBuilder& span = rows.column({"span", Type::int32, "id"});
    ColumnBuilder& rank = rows.column({"process_rank", Type::int32, "id"});
    ColumnBuilder& gpu = rows.column({"gpu", Type::int32, "id"});
    WordColumn track(rows.column({"track", Type::text}), recording);
    ColumnBuilder& kind = rows.column({"kind", Type::text});
    WordColumn name(rows.column({"name", Type::text}), recording);
    ColumnBuilder& start = rows.column({"start_ns", Type::int64, "ns", "measured"});
    ColumnBuilder& duration = rows.column({"duration_ns", Type::int64, "ns", "measured"});
    ColumnBuilder& correlation = rows.column({"correlation", Type::int64, "id"});
    ColumnBuilder& bytes = rows.column({"bytes", Type::int64, "byte", "measured"});
    WordColumn detail(rows.column({"detail", Type::text}), recording);
    WordColumn source(rows.column({"source", Type::text}), recording);
    for (const std::string_view word : kind_names) { // so that a kind's code is its number
        kind.code_of(word);
    }
    for (std::size_t row = context.table("spans").rows(); !recording.events.empty(); recording.events.pop_front()) {
        const Event& event = recording.events.front();
        span.push(row++);
        rank.push(recording.processes.at(event.process));
        gpu.push(event.gpu);
        track.push(event.track);
        kind.cells<std::int32_t>().push_back(static_cast<std::int32_t>(event.kind));
        name.push(event.name);
        start.push(event.start + shift);
        duration.push(event.duration);
        correlation.push(event.correlation);
        bytes.push(event.bytes);
        detail.push(event.detail);
        source.push(event.source);
        if (span.size() == rows_per_append) {
            context.append(rows);
            rows.clear();
        }
    }
    context.append(rows);
}

/// Streams of different GPUs may have one number, so a track names its GPU.
void name_gpu_tracks(Recording& recording) {
    std::map<std::pair<std::int32_t, Word>, Word> named;
    for (Event& event : recording.events) {
        if (is_work(event.kind)) {
            const auto [found, is_new] = named.try_emplace({event.gpu, event.track});
            if (is_new) {
                found->second = recording.word(fmt::format("GPU {} {}", event.gpu, recording.text(event.track)));
            }
            event.track = found->second;
        }
    }
}

} // namespace

void write_tables(Context& context, std::vector<Recording> recordings, bool with_launches) {
    assign_ranks(context, recordings);
    const bool is_cut_off = std::any_of(recordings.begin(), recordings.end(), [](auto& one) { return one.cut_off; });
    std::int64_t origin = 2 * farthest_time;
    for (Recording& recording : recordings) {
        report_flaws(context, recording);
        recording.base_time = std::clamp<std::int64_t>(recording.base_time, 0, farthest_time);
        for (const Event& event : recording.events) {
            origin = std::min(origin, recording.base_time + event.start);
        }
    }
    for (Recording& recording : recordings) {
        if (with_launches) {
            write_launches(context, recording, recording.base_time - origin);
        }
        name_gpu_tracks(recording);
        write_spans(context, recording, recording.base_time - origin, is_cut_off);
    }
}

} // namespace stallscope::trace
