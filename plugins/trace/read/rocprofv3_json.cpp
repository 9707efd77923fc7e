// rocprofv3's results.json.
#include "formats.hpp"
#include "loose_json.hpp"

namespace stallscope::trace {
namespace {

/// A record of any list. Names are looked up at the end, since their tables may come after it.
struct Record {
    std::int64_t start = unknown, end = unknown, thread = unknown, correlation = unknown, kind = unknown;
    std::int64_t operation = unknown, stream = unknown, queue = unknown, kernel = unknown, bytes = unknown;
    std::int64_t from = unknown, to = unknown;
    Word shape = no_word;
};

class ResultsFile {
public:
    ResultsFile(Context& context, const std::string& path) : json_(context, path) { recording_.path = path; }

    Recording read() {
        json_.stream_members([&](std::string_view key) {
            if (key == "rocprofiler-sdk-tool") {
                json_.stream_items([&] { read_process(); });
            } else {
                json_.stream_past();
            }
        });
        recording_.cut_off = json_.cut_off();
        recording_.why_no_work = "record it with `rocprofv3 --runtime-trace`";
        return std::move(recording_);
    }

private:
    using Fields = std::map<std::string_view, std::string_view>;

    template <class Parse, class Take> void each_item(const Parse& parse, const Take& take) {
        json_.stream_items([&] {
            if (json_.hold(parse)) {
                take();
            } else if (!json_.cut_off()) {
                ++recording_.damaged;
                json_.stream_past();
            }
        });
    }
    template <class Take> void each_object(const Take& take) {
        Fields fields;
        each_item(
            [&] {
                fields.clear();
                json_.members(
                    [&](std::string_view key) { fields[key] = key == "id" ? json_.member("handle") : json_.value(); });
            },
            [&] { take(fields); });
    }

    void read_process() {
        json_.stream_members([&](std::string_view key) {
            if (key == "agents") {
                each_object([&](Fields& agent) {
                    if (agent["type"] == "1") { // a CPU
                        return;
                    }
                    recording_.devices[whole_number(agent["id"])] = {unescaped(agent["product_name"]),
                                                                     unescaped(agent["name"])};
                });
            } else if (key == "kernel_symbols") {
                each_object([&](Fields& symbol) {
                    kernels_[whole_number(symbol["kernel_id"])] =
                        recording_.word(unescaped(symbol["formatted_kernel_name"]));
                });
            } else if (key == "strings") {
                json_.stream_members([&](std::string_view list) { read_strings(list); });
            } else if (key == "buffer_records") {
                json_.stream_members([&](std::string_view list) { read_records(list); });
            } else {
                json_.stream_past();
            }
        });
        add_records();
    }

    void read_strings(std::string_view list) {
        if (list == "marker_api") {
            each_object([&](Fields& marker) { markers_[whole_number(marker["key"])] = unescaped(marker["value"]); });
        } else if (list == "buffer_records") {
            std::vector<std::string> names;
            each_item(
                [&] {
                    names.clear();
                    json_.members([&](std::string_view key) {
                        if (key == "operations") {
                            json_.items([&] { names.emplace_back(json_.value()); });
                        } else {
                            json_.value();
                        }
                    });
                },
                [&] { operations_.push_back(names); });
        } else {
            json_.stream_past();
        }
    }

    void read_records(std::string_view list) {
        if (list != "kernel_dispatch" && list != "memory_copy" && !list.ends_with("_api")) {
            json_.stream_past();
            return;
        }
        std::deque<Record>& records = records_[std::string(list)];
        Record record;
        each_item(
            [&] {
                record = {};
                json_.members([&](std::string_view key) { read_field(record, key); });
            },
            [&] { records.push_back(record); });
    }

    void read_field(Record& record, std::string_view key) {
        static const TextMap<std::int64_t Record::*> numbers{
            {"start_timestamp", &Record::start}, {"end_timestamp", &Record::end},
            {"thread_id", &Record::thread},      {"kind", &Record::kind},
            {"operation", &Record::operation},   {"bytes", &Record::bytes}};
        static const TextMap<std::int64_t Record::*> handles{
            {"stream_id", &Record::stream}, {"src_agent_id", &Record::from}, {"dst_agent_id", &Record::to}};
        if (const auto number = numbers.find(key); number != numbers.end()) {
            record.*number->second = whole_number(json_.value());
        } else if (const auto handle = handles.find(key); handle != handles.end()) {
            record.*handle->second = whole_number(json_.member("handle"));
        } else if (key == "correlation_id") {
            record.correlation = whole_number(json_.member("internal"));
        } else if (key == "dispatch_info") {
            read_dispatch(record);
        } else {
            json_.value();
        }
    }

    void read_dispatch(Record& record) {
        Extent grid{};
        Extent block{};
        json_.members([&](std::string_view key) {
            if (key == "grid_size" || key == "workgroup_size") {
                Extent& extent = key == "grid_size" ? grid : block;
                json_.members([&](std::string_view axis) {
                    extent[std::min<std::size_t>(std::string_view("xyz").find(axis), 2)] = whole_number(json_.value());
                });
            } else if (key == "agent_id" || key == "queue_id") {
                (key == "agent_id" ? record.to : record.queue) = whole_number(json_.member("handle"));
            } else if (const std::string_view text = json_.value(); key == "kernel_id") {
                record.kernel = whole_number(text);
            }
        });
        record.shape = recording_.launch_shape(grid, block, true);
    }

    std::string_view operation_of(const Record& record) const {
        const auto kind = static_cast<std::size_t>(record.kind);
        const auto operation = static_cast<std::size_t>(record.operation);
        return kind < operations_.size() && operation < operations_[kind].size() ? operations_[kind][operation]
                                                                                 : std::string_view();
    }

    void add_record(const std::string& list, const Record& record) {
        Event event{.correlation = record.correlation, .bytes = record.bytes, .process = process_};
        event.set_times(record.start, record.end);
        event.track = list.ends_with("_api") ? recording_.track("thread", record.thread)
                                             : rocprofv3_track(recording_, record.stream, record.queue);
        if (list == "kernel_dispatch") {
            event.kind = Kind::kernel;
            event.set_gpu(record.to);
            event.name =
                kernels_.contains(record.kernel) ? kernels_[record.kernel] : recording_.track("kernel", record.kernel);
            event.detail = record.shape;
            recording_.add(event);
        } else if (list == "memory_copy") {
            add_rocprofv3_copy(recording_, event, operation_of(record), record.from, record.to);
        } else {
            const auto text = list == "marker_api" ? markers_.find(record.correlation) : markers_.end();
            add_rocprofv3_region(recording_, event, list, text != markers_.end() ? text->second : operation_of(record));
        }
    }

    void add_records() {
        for (auto& [list, records] : records_) {
            for (; !records.empty(); records.pop_front()) {
                add_record(list, records.front());
            }
        }
        ++process_;
        kernels_.clear();
        markers_.clear();
        operations_.clear();
    }

    LooseJson json_;
    Recording recording_;
    std::int32_t process_ = 0;
    std::map<std::int64_t, Word> kernels_;
    std::map<std::int64_t, std::string> markers_; ///< by correlation
    std::vector<std::vector<std::string>> operations_;
    std::map<std::string, std::deque<Record>> records_;
};

} // namespace

Recording read_rocprofv3_json(Context& context, const std::string& path) { return ResultsFile(context, path).read(); }

} // namespace stallscope::trace
