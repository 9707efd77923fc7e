#include "rocprofv3.hpp"

#include "counter_csv.hpp"

#include <set>

namespace stallscope::amd {
namespace {

constexpr std::string_view counters_ending = "counter_collection.csv";
constexpr std::string_view trace_ending = "kernel_trace.csv";
constexpr std::string_view agents_ending = "agent_info.csv";
constexpr std::string_view stochastic_ending = "pc_sampling_stochastic.csv";
constexpr std::string_view host_trap_ending = "pc_sampling_host_trap.csv";
constexpr std::string_view database_ending = "results.db";
constexpr std::string_view json_ending = "results.json";
constexpr std::array endings{counters_ending,  trace_ending,    agents_ending, stochastic_ending,
                             host_trap_ending, database_ending, json_ending};

/// What comes before the kind in a name of rocprofv3's. The files of one process share it.
std::optional<std::string> prefix_of(const std::string& path) {
    const std::string name = plain_name(path);
    for (const std::string_view ending : endings) {
        if (name.ends_with(ending)) {
            return name.substr(0, name.size() - ending.size());
        }
    }
    return std::nullopt;
}

std::string file_of(const RecordingFiles& files, std::string_view ending) {
    const auto found = std::find_if(files.begin(), files.end(),
                                    [&](const std::string& path) { return plain_name(path).ends_with(ending); });
    return found == files.end() ? "" : *found;
}

Pass read_pass(Context& context, const std::string& path, KernelNames& names) {
    CsvReader csv = open_dispatches(context, path);
    return read_dispatches(context, csv, names);
}

/// Older counter files have no times; the kernel trace of the same run has.
void take_times(Pass& pass, const Pass& trace) {
    std::map<std::optional<std::int64_t>, const Dispatch*> by_id;
    for (const Dispatch& traced : trace.dispatches) {
        by_id[traced.id] = &traced;
    }
    for (Dispatch& dispatch : pass.dispatches) {
        if (const Dispatch* traced = by_id[dispatch.id]) {
            dispatch.start = traced->start;
            dispatch.duration = traced->duration;
        }
    }
}

void add_companions(Context& context, Recording& recording, const RecordingFiles& files, KernelNames& names) {
    if (const std::string path = file_of(files, agents_ending); !path.empty() && recording.agents.empty()) {
        CsvReader csv(context, path, is_agent_header, "Node_Id and Agent_Type");
        recording.agents = read_agents(csv);
        recording.place = path;
    }
    const std::string trace = file_of(files, trace_ending);
    if (!trace.empty() && recording.pass.dispatches.empty()) {
        recording.pass = read_pass(context, trace, names);
    } else if (!trace.empty() && std::isnan(recording.pass.dispatches.front().duration)) {
        take_times(recording.pass, read_pass(context, trace, names));
    }
}

/// Numbers the GPUs by their position among the agents, and returns the agent of the first dispatch.
const Agent* identify_gpus(Recording& recording) {
    const std::vector<Agent>& agents = recording.agents;
    if (agents.empty()) {
        number_gpus(recording.pass.dispatches);
        return nullptr;
    }
    const Agent* first = nullptr;
    for (Dispatch& dispatch : recording.pass.dispatches) {
        const auto agent =
            std::find_if(agents.begin(), agents.end(), [&](const Agent& one) { return one.label == dispatch.gpu; });
        if (agent != agents.end()) {
            dispatch.gpu = agent - agents.begin();
            first = first != nullptr ? first : &*agent;
        }
    }
    return first != nullptr ? first : &agents.front();
}

std::set<std::string> counters_of(Pass& pass) {
    std::set<std::string> names;
    for (const std::string& name : pass.counter_names()) {
        if (std::find(shape_names.begin(), shape_names.end(), name) == shape_names.end()) {
            names.insert(name);
        }
    }
    return names;
}

} // namespace

std::vector<RecordingFiles> find_recordings(const std::string& folder, int depth) {
    const Listing listing(folder);
    std::vector<RecordingFiles> found;
    TextMap<std::size_t> positions;
    for (const std::string& path : listing.files) {
        if (const auto prefix = prefix_of(path)) {
            const std::size_t position = positions.try_emplace(*prefix, found.size()).first->second;
            found.resize(positions.size());
            found[position].push_back(path);
        }
    }
    // Many programs write a results.json, so one counts only with a prefix.
    std::erase_if(found,
                  [](const RecordingFiles& files) { return files.size() == 1 && plain_name(files[0]) == json_ending; });
    for (std::size_t at = 0; depth > 0 && at < listing.folders.size(); ++at) {
        const std::vector<RecordingFiles> below = find_recordings(listing.folders[at], depth - 1);
        found.insert(found.end(), below.begin(), below.end());
    }
    return found;
}

Recording read_recording(Context& context, const RecordingFiles& files, KernelNames& names) {
    const std::string counters = file_of(files, counters_ending);
    const std::string database = file_of(files, database_ending);
    const std::string json = file_of(files, json_ending);
    const std::string stochastic = file_of(files, stochastic_ending);
    const std::string samples = stochastic.empty() ? file_of(files, host_trap_ending) : stochastic;
    Recording recording;
    // The JSON repeats the other files. It adds only the samples' addresses.
    if (!json.empty() && (!samples.empty() || (counters.empty() && database.empty()))) {
        recording = read_results_json(context, json, names);
    } else if (!database.empty() && counters.empty()) {
        recording = read_rocpd(context, database, names);
    }
    if (!counters.empty()) {
        recording.pass = read_pass(context, counters, names);
    }
    if (!samples.empty() && recording.samples.counts.empty()) {
        CsvReader csv(context, samples, is_sample_header, "Sample_Timestamp and Instruction");
        recording.samples = read_samples(context, csv);
    }
    add_companions(context, recording, files, names);
    return recording;
}

Recording read_rocprofv3_csv(Context& context, const std::string& path, KernelNames& names) {
    const auto is_header = [](const CsvRow& row) {
        return is_dispatch_header(row) || is_sample_header(row) || is_agent_header(row);
    };
    CsvReader csv(context, path, is_header, "the columns of a counter file, a kernel trace or PC samples");
    Recording recording;
    recording.place = path;
    if (is_agent_header(csv.header())) {
        recording.agents = read_agents(csv);
        return recording;
    }
    if (is_sample_header(csv.header())) {
        recording.samples = read_samples(context, csv);
    } else {
        recording.pass = read_dispatches(context, csv, names);
    }
    if (const auto prefix = prefix_of(path)) {
        RecordingFiles beside = Listing(folder_of(path)).files;
        std::erase_if(beside, [&](const std::string& other) {
            return prefix_of(other) != prefix || plain_name(other) == plain_name(path);
        });
        add_companions(context, recording, beside, names);
    }
    return recording;
}

void add_recordings(Capture& capture, std::vector<Recording> recordings, const std::string& place) {
    std::vector<std::set<std::string>> counter_sets;
    std::vector<Pass> passes;
    for (Recording& recording : recordings) {
        if (const Agent* agent = identify_gpus(recording);
            agent != nullptr && capture.machine().text("gpu_arch").empty()) {
            capture.machine().describe(*agent, recording.place);
        }
        const std::set<std::string> counters = counters_of(recording.pass);
        const auto same = static_cast<std::size_t>(std::find(counter_sets.begin(), counter_sets.end(), counters) -
                                                   counter_sets.begin());
        if (!recording.pass.dispatches.empty()) {
            if (same == passes.size()) {
                counter_sets.push_back(counters);
                passes.emplace_back();
            }
            passes[same].append(recording.pass);
        }
    }
    if (!passes.empty()) {
        Pass joined = join_and_report(capture.context(), place, passes, JoinKey::grid);
        capture.add(joined);
    }
    for (const Recording& recording : recordings) {
        add_samples(capture, recording);
    }
}

void add_samples(Capture& capture, const Recording& sampled) {
    if (sampled.samples.counts.empty()) {
        return;
    }
    std::vector<Dispatch>& launches = capture.dispatches();
    if (launches.empty()) {
        Pass unnamed;
        unnamed.dispatches.emplace_back().kernel = capture.names().keep("(sampled kernels)");
        capture.add(unnamed);
    }
    const std::vector<Dispatch>& named = sampled.pass.dispatches;
    const std::vector<std::size_t> matches = match_dispatches(named, launches, JoinKey::kernel);
    std::map<std::string_view, std::size_t> first_launches;
    for (std::size_t launch = 0; launch < launches.size(); ++launch) {
        first_launches.try_emplace(launches[launch].kernel, launch);
    }
    std::map<std::optional<std::int64_t>, std::optional<std::size_t>> by_id;
    for (std::size_t at = 0; at < named.size(); ++at) {
        if (const auto first = first_launches.find(named[at].kernel); first != first_launches.end()) {
            by_id[named[at].id] = matches[at] != unmatched ? matches[at] : first->second;
        }
    }
    const bool only_one_kernel = first_launches.size() == 1 && by_id.empty();
    publish_samples(capture.context(), sampled.samples, [&](std::optional<std::int64_t> id) {
        return only_one_kernel ? std::optional<std::size_t>(0) : by_id[id];
    });
}

} // namespace stallscope::amd
