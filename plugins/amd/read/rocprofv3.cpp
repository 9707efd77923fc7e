#include "rocprofv3.hpp"

#include "counter_csv.hpp"
#include "do_without.hpp"

#include <fmt/core.h>

namespace stallscope::amd {
namespace {

/// The first rocprof and early rocprofv3 write no times beside their counters. Returns how many dispatches matched.
std::size_t lend_times(Pass& pass, const Pass& timed) {
    const std::vector<std::size_t> matches = match_dispatches(pass.dispatches, timed.dispatches, JoinKey::grid);
    for (std::size_t row = 0; row < matches.size(); ++row) {
        if (Dispatch& own = pass.dispatches[row]; matches[row] != unmatched && std::isnan(own.duration)) {
            own.start = timed.dispatches[matches[row]].start;
            own.duration = timed.dispatches[matches[row]].duration;
        }
    }
    return matches.size() - static_cast<std::size_t>(std::ranges::count(matches, unmatched));
}

void add_companions(Context& context, Recording& recording, const RecordingFiles& files, KernelNames& names) {
    if (const std::string path = files.of(FileKind::agents); !path.empty() && recording.agents.empty()) {
        do_without(context, path, [&] {
            CsvReader csv(context, path, is_agent_header, "Node_Id and Agent_Type");
            recording.agents = read_agents(csv);
            recording.place = path;
        });
    }
    if (const std::string path = files.of(FileKind::rocminfo); !path.empty() && recording.agents.empty()) {
        recording.agents = read_rocminfo(context, path);
    }
    const std::string trace = files.of(FileKind::trace);
    if (!trace.empty() && recording.pass.dispatches.empty()) {
        recording.pass = read_pass(context, trace, names);
    } else if (!trace.empty() && std::isnan(recording.pass.dispatches.front().duration)) {
        lend_times(recording.pass, read_pass(context, trace, names));
    }
}

/// A recording with no list of agents takes that of the one before, as the first rocprof writes only one.
void assign_machines(Capture& capture, std::vector<Recording>& recordings) {
    const auto has_agents = [](const Recording& recording) { return !recording.agents.empty(); };
    const auto first = std::ranges::find_if(recordings, has_agents);
    if (first == recordings.end()) {
        return;
    }
    const Recording* described = &*first;
    std::map<const Agent*, std::size_t> machines;
    const auto machine_of = [&](const Agent* agent) {
        const auto [known, is_new] = machines.try_emplace(agent);
        if (is_new) {
            Machine machine;
            machine.describe(*agent, described->place);
            known->second = capture.add_machine(std::move(machine));
        }
        return known->second;
    };
    const bool is_described = capture.machines() != 0; // by a sysinfo.csv
    for (Recording& recording : recordings) {
        described = has_agents(recording) ? &recording : described;
        const std::vector<const Agent*> agents = identify_gpus(recording.pass, described->agents);
        for (std::size_t row = 0; !is_described && row < agents.size(); ++row) {
            if (agents[row] != nullptr) {
                recording.pass.dispatches[row].machine = machine_of(agents[row]);
            }
        }
    }
    if (capture.machines() == 0) {
        machine_of(&described->agents.front());
    }
}

} // namespace

Recording read_recording(Context& context, const RecordingFiles& files, KernelNames& names) {
    const std::string counters = files.of(FileKind::counters);
    const std::string database = files.of(FileKind::database);
    const std::string json = files.of(FileKind::json);
    const std::string samples =
        files.of(files.contains(FileKind::stochastic) ? FileKind::stochastic : FileKind::host_trap);
    Recording recording;
    recording.place = files.place();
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
    for (Dispatch& dispatch : recording.pass.dispatches) {
        dispatch.process = dispatch.process.empty() ? names.keep(files.place()) : dispatch.process;
    }
    return recording;
}

Recording read_named_csv(Context& context, const std::string& path, KernelNames& names) {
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
    add_companions(context, recording, find_companions(path), names);
    return recording;
}

std::vector<Recording> read_recordings(Capture& capture, const std::vector<RecordingFiles>& found) {
    std::vector<Recording> recordings;
    for (const RecordingFiles& files : found) {
        const auto read = [&] { recordings.push_back(read_recording(capture.context(), files, capture.names())); };
        const bool is_last_hope = recordings.empty() && &files == &found.back();
        is_last_hope ? read() : do_without(capture.context(), files.place(), read);
    }
    return recordings;
}

void add_recordings(Capture& capture, std::vector<Recording> recordings, const std::string& place) {
    assign_machines(capture, recordings);
    std::vector<Pass> passes;
    for (Recording& recording : recordings) {
        std::vector<Dispatch> sampled =
            recording.samples.counts.empty() ? std::vector<Dispatch>() : recording.pass.dispatches;
        passes.push_back(std::exchange(recording.pass, {}));
        recording.pass.dispatches = std::move(sampled);
    }
    passes = group_by_counters(std::move(passes));
    Pass timed;
    const auto uncounted = std::ranges::find_if(passes, [](Pass& pass) { return pass.counter_names().empty(); });
    if (passes.size() > 1 && uncounted != passes.end()) {
        timed = std::move(*uncounted);
        passes.erase(uncounted);
    }
    std::ranges::for_each(passes, [](Pass& pass) { name_level(pass, ""); });
    Pass joined = join_and_report(capture.context(), place, std::move(passes), {.keeps_all = true});
    if (const std::size_t left = timed.dispatches.size() - lend_times(joined, timed); left != 0) {
        capture.context().note(place, fmt::format("{} dispatches were timed but not counted, and were left out. To see "
                                                  "them, name the file of their run",
                                                  left));
    }
    if (capture.machines() == 0) {
        number_gpus(joined.dispatches);
    }
    if (!joined.dispatches.empty()) {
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
