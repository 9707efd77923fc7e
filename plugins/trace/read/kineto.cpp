// The PyTorch profiler's JSON, in the spellings of 2021 and of today, from CUDA and ROCm.
#include "formats.hpp"
#include "loose_json.hpp"

namespace stallscope::trace {
namespace {

/// An event's members, as written.
struct Written {
    std::string_view ph, cat, name, pid, tid, ts, dur;
    std::string_view device, stream, correlation, bytes, grid, block, rank;
    std::string_view sizes, types, scalars, stack, group, elements, element_type;
};

using Member = std::pair<std::string_view, std::string_view Written::*>;
constexpr std::array<Member, 6> event_members{{{"ph", &Written::ph},
                                               {"cat", &Written::cat},
                                               {"pid", &Written::pid},
                                               {"tid", &Written::tid},
                                               {"ts", &Written::ts},
                                               {"dur", &Written::dur}}};
constexpr std::array<Member, 16> argument_members{{{"device", &Written::device},
                                                   {"stream", &Written::stream},
                                                   {"correlation", &Written::correlation},
                                                   {"bytes", &Written::bytes},
                                                   {"size", &Written::bytes},
                                                   {"grid", &Written::grid},
                                                   {"block", &Written::block},
                                                   {"rank", &Written::rank},
                                                   {"Input Dims", &Written::sizes},
                                                   {"Input dims", &Written::sizes},
                                                   {"Input type", &Written::types},
                                                   {"Concrete Inputs", &Written::scalars},
                                                   {"Call stack", &Written::stack},
                                                   {"Process Group Name", &Written::group},
                                                   {"In msg nelems", &Written::elements},
                                                   {"dtype", &Written::element_type}}};

template <class Members>
void keep(Written& written, const Members& members, std::string_view key, std::string_view text) {
    for (const auto& [name, member] : members) {
        if (key.size() == name.size() && key[0] == name[0] && key == name) {
            written.*member = text;
            return;
        }
    }
}

std::optional<Kind> kind_of_category(std::string_view category) {
    static const TextMap<Kind> kinds{{"kernel", Kind::kernel},        {"Kernel", Kind::kernel},
                                     {"gpu_memcpy", Kind::copy},      {"Memcpy", Kind::copy},
                                     {"gpu_memset", Kind::fill},      {"Memset", Kind::fill},
                                     {"cuda_runtime", Kind::call},    {"Runtime", Kind::call},
                                     {"cuda_driver", Kind::call},     {"cpu_op", Kind::op},
                                     {"Operator", Kind::op},          {"user_annotation", Kind::range},
                                     {"python_function", Kind::frame}};
    const auto found = kinds.find(category);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

Extent extent_of(std::string_view list) {
    Extent extent{};
    for (std::int64_t& size : extent) {
        list.remove_prefix(std::min(list.size(), list.find_first_of("0123456789")));
        size = whole_number(list);
        list.remove_prefix(std::min(list.size(), list.find(',')));
    }
    return extent;
}

std::string copy_detail(std::string_view name) {
    const std::string_view inward = contains(name, "HtoD") ? to_device : on_device;
    return std::string(contains(name, "DtoH") ? to_host : inward)
        .append(contains(name, "Pageable") ? pageable_mark : "");
}

std::int64_t message_bytes(const Written& written) {
    static const TextMap<std::int64_t> sizes{{"Double", 8},   {"Long", 8}, {"Float", 4}, {"Int", 4}, {"Half", 2},
                                             {"BFloat16", 2}, {"Byte", 1}, {"Char", 1},  {"Bool", 1}};
    const auto size = sizes.find(written.element_type);
    const std::int64_t count = whole_number(written.elements);
    return size != sizes.end() && count >= 0 && count < farthest_time / 8 ? count * size->second : unknown;
}

/// The mask's switch is an attention operator's first boolean argument, bar the efficient kernel's.
bool is_causal(std::string_view name, std::string_view scalars) {
    std::vector<std::string_view> flags;
    for (const std::string_view scalar : split(scalars, '"')) {
        if (scalar == "True" || scalar == "False") {
            flags.push_back(scalar);
        }
    }
    if (contains(name, "_efficient_attention_forward") || name == "aten::_efficient_attention_backward") {
        return contains(scalars, "\"1\""); // custom_mask_type
    }
    const bool follows_log_sum = name.ends_with("efficient_attention") || name.ends_with("cudnn_attention") ||
                                 name.ends_with("cudnn_attention_forward");
    const std::size_t position = follows_log_sum ? 1 : 0;
    return position < flags.size() && flags[position] == "True";
}

class KinetoFile {
public:
    KinetoFile(Context& context, const std::string& path) : json_(context, path) { recording_.path = path; }

    Recording read() {
        char opener = 0;
        json_.hold([&] { opener = json_.peek(); });
        if (opener == '[') {
            read_events();
        } else {
            json_.stream_members([&](std::string_view key) { read_member(key); });
        }
        if (!has_events_) {
            throw InputError(recording_.path, json_.cut_off() ? "the trace is cut off before its first event"
                                                              : "found no \"traceEvents\" in it");
        }
        finish();
        return std::move(recording_);
    }

private:
    void read_member(std::string_view key) {
        if (key == "traceEvents") {
            read_events();
        } else if (key == "baseTimeNanoseconds") {
            json_.hold([&] { recording_.base_time = whole_number(json_.value()); });
        } else if (key == "distributedInfo") {
            json_.hold([&] { rank_ = whole_number(json_.member("rank")); });
        } else if (key == "deviceProperties") {
            json_.hold([&] { json_.items([&] { read_device(); }); });
        } else {
            recording_.is_rocm |= key == "roctracer_version";
            json_.stream_past();
        }
    }

    void read_device() {
        std::map<std::string_view, std::string_view> fields;
        json_.members([&](std::string_view key) { fields[key] = json_.value(); });
        recording_.is_rocm |= fields["warpSize"] == "64" || fields["name"].starts_with("AMD");
        const std::string version = std::string(fields["computeMajor"]).append(fields["computeMinor"]);
        recording_.devices[whole_number(fields["id"])] = {unescaped(fields["name"]),
                                                          version.empty() ? "" : "sm_" + version};
    }

    void read_events() {
        has_events_ = true;
        json_.stream_items([&] {
            Written written;
            if (json_.hold([&] { parse_event(written = {}); })) {
                add_event(written);
            } else if (!json_.cut_off()) {
                ++recording_.damaged;
                json_.find_next_event();
            }
        });
    }

    void parse_event(Written& written) {
        json_.members([&](std::string_view key) {
            if (key == "name") {
                written.name = json_.free_text();
            } else if (key == "args") {
                json_.members([&](std::string_view name) { keep(written, argument_members, name, json_.value()); });
            } else {
                keep(written, event_members, key, json_.value());
            }
        });
    }

    /// Traces repeat few texts very often, so each is converted once.
    template <class Convert> Word once(TextMap<Word>& known, std::string_view written, const Convert& convert) {
        const auto found = known.find(written);
        return found != known.end() ? found->second : known.emplace(written, convert()).first->second;
    }
    Word name_of(std::string_view written) {
        return contains(written, "\\") ? once(escaped_, written, [&] { return recording_.word(unescaped(written)); })
                                       : recording_.word(written);
    }

    void add_event(const Written& written) {
        const std::optional<Kind> kind = written.ph == "X" ? kind_of_category(written.cat) : std::nullopt;
        if (!kind) {
            has_counters_ |= written.cat == "cuda_profiler_range";
            is_legacy_ |= written.pid == "CPU functions";
            return;
        }
        Event event{.start = microseconds_as_ns(written.ts),
                    .duration = microseconds_as_ns(written.dur),
                    .correlation = whole_number(written.correlation),
                    .bytes = whole_number(written.bytes),
                    .name = name_of(written.name),
                    .kind = *kind};
        // A merged file gives every event its rank. In any other, that is just the name of an operator's argument.
        const std::int64_t rank = whole_number(written.rank);
        is_merged_ = is_merged_.value_or(rank >= 0);
        if (*is_merged_ && rank >= 0 && rank < INT32_MAX) {
            event.process = static_cast<std::int32_t>(rank) + 1;
            recording_.processes[event.process] = event.process - 1;
        }
        if (is_work(*kind)) {
            describe_work(event, written);
        } else {
            describe_host(event, written);
        }
        recording_.add(event);
    }

    Word shape_of(const Written& written, bool counts_items) {
        key_.assign(written.grid).append(written.block) += counts_items ? 'i' : 'b';
        return once(shapes_, key_, [&] {
            return recording_.launch_shape(extent_of(written.grid), extent_of(written.block), counts_items);
        });
    }

    void describe_work(Event& event, const Written& written) {
        event.set_gpu(whole_number(written.device.empty() ? written.pid : written.device));
        const std::string_view stream = written.stream.empty() ? written.tid : written.stream;
        event.track = recording_.track("stream", whole_number(stream.substr(stream.rfind(' ') + 1)));
        if (event.kind == Kind::copy) {
            event.detail = recording_.word(copy_detail(written.name));
        } else if (!written.elements.empty()) {
            event.bytes = message_bytes(written);
            event.detail = recording_.word("group " + unescaped(written.group));
        } else if (event.kind == Kind::kernel) {
            event.detail = shape_of(written, false);
        }
    }

    void describe_host(Event& event, const Written& written) {
        event.track = once(threads_, written.tid, [&] { return recording_.word("thread " + unescaped(written.tid)); });
        if (event.kind == Kind::call) {
            recording_.pid = whole_number(written.pid);
            has_calls_ = true;
            recording_.is_rocm |= written.name.starts_with("hip");
            if (!written.grid.empty()) {
                event.detail = shape_of(written, written.name == "hipExtModuleLaunchKernel");
            }
        }
        if (event.kind != Kind::op) {
            return;
        }
        // Until 2022 ranges were filed as operators.
        if (contains_any(written.name, {"#", "nccl:"}) ||
            (written.cat == "Operator" && !contains_any(written.name, {"::", "Backward"}))) {
            event.kind = Kind::range;
        }
        if (!written.sizes.empty()) {
            const bool causal = contains(written.name, "_attention") && is_causal(written.name, written.scalars);
            key_.assign(written.sizes).append(written.types) += causal ? 'c' : ' ';
            event.detail = once(inputs_, key_, [&] {
                return recording_.word(describe_inputs(written.sizes, written.types).append(causal ? causal_mark : ""));
            });
        }
        if (!written.stack.empty()) {
            event.source = once(stacks_, written.stack, [&] {
                const std::vector<std::string_view> frames = split(written.stack, ';');
                const auto own = std::find_if(frames.begin(), frames.end(), is_users_frame);
                return own == frames.end() ? no_word : name_of(*own);
            });
        }
    }

    /// ROCm records a kernel's shape and a copy's size with the call.
    void take_details_from_calls() {
        std::map<std::pair<std::int32_t, std::int64_t>, const Event*> calls;
        for (const Event& event : recording_.events) {
            if (event.kind == Kind::call && (event.detail != no_word || event.bytes != unknown)) {
                calls[{event.process, event.correlation}] = &event;
            }
        }
        for (Event& event : recording_.events) {
            const auto call = is_work(event.kind) ? calls.find({event.process, event.correlation}) : calls.end();
            if (call != calls.end() && event.kind == Kind::kernel && call->second->detail != no_word) {
                event.detail = call->second->detail;
            } else if (call != calls.end() && event.bytes == unknown) {
                event.bytes = call->second->bytes;
            }
        }
    }

    /// CUPTI gives the time 0 to work whose record was incomplete.
    void drop_untimed_work() {
        constexpr std::int64_t a_minute = 60'000'000'000;
        const auto is_early = [](const Event& event) { return event.start != 0 && event.start < a_minute; };
        const auto is_timed = [](const Event& event) { return event.start != 0; };
        const std::deque<Event>& events = recording_.events;
        if (std::none_of(events.begin(), events.end(), is_early) &&
            std::any_of(events.begin(), events.end(), is_timed)) {
            recording_.damaged += std::erase_if(recording_.events, std::not_fn(is_timed));
        }
    }

    void finish() {
        recording_.cut_off = json_.cut_off();
        drop_untimed_work();
        if (rank_ >= 0 && rank_ < INT32_MAX && recording_.processes.contains(0)) {
            recording_.processes[0] = static_cast<std::int32_t>(rank_);
        }
        if (recording_.is_rocm) {
            take_details_from_calls();
            for (auto& [id, device] : recording_.devices) {
                device.arch.clear(); // two digits do not tell gfx940 from gfx942
            }
        }
        if (is_legacy_) {
            recording_.why_no_work = "it is from torch.autograd.profiler; record it with torch.profiler";
        } else if (has_counters_) {
            recording_.why_no_work = "it was recorded with profiler_metrics, which replaces the kernels by counters";
        } else if (recording_.cut_off) {
            recording_.why_no_work = "the GPU's events come late in the file, and were cut off";
        } else if (!has_calls_) {
            recording_.why_no_work =
                "no CUDA or HIP call was recorded either. Put ProfilerActivity.CUDA in `activities`, "
                "and check that the model is on a GPU";
        }
    }

    LooseJson json_;
    Recording recording_;
    TextMap<Word> escaped_, threads_, shapes_, inputs_, stacks_;
    std::string key_;
    std::int64_t rank_ = unknown;
    std::optional<bool> is_merged_; ///< as its first event shows
    bool has_events_ = false;
    bool has_calls_ = false;
    bool has_counters_ = false;
    bool is_legacy_ = false;
};

} // namespace

Recording read_kineto(Context& context, const std::string& path) { return KinetoFile(context, path).read(); }

} // namespace stallscope::trace
