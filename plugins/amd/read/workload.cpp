#include "workload.hpp"

#include "counter_csv.hpp"
#include "do_without.hpp"
#include "rocprofv3.hpp"

#include <fmt/core.h>

#include <numeric>

namespace stallscope::amd {
namespace {

bool is_level_file(const std::string& path) {
    const std::string name = plain_name(path);
    return name.starts_with("sq") && name.ends_with(".csv");
}

bool is_pass_file(const std::string& path) {
    const std::string name = plain_name(path);
    return (name.starts_with("pmc_perf_") || name.starts_with("results_")) && name.ends_with(".csv");
}

bool holds_samples(const RecordingFiles& files) { return contains(plain_name(files.place()), "ps_file"); }

class Workload {
public:
    Workload(Capture& capture, const std::string& folder)
        : capture_(&capture), context_(&capture.context()), folder_(folder), listing_(folder),
          first_launch_(capture.dispatches().size()) {}

    void read(const std::string& counters) {
        read_machine();
        std::vector<RecordingFiles> sampled;
        if (std::ranges::any_of(listing_.files,
                                [](const auto& path) { return contains(plain_name(path), "ps_file"); })) {
            std::ranges::copy_if(find_recordings(folder_, 0), std::back_inserter(sampled), holds_samples);
        }
        if (const std::string joined = counters.empty() ? listing_.find("pmc_perf.csv") : counters; !joined.empty()) {
            read_joined(joined);
        } else if (!join_single_passes() && sampled.empty()) {
            read_raw_output();
        }
        read_levels();
        for (const RecordingFiles& files : sampled) {
            add_samples(*capture_, read_recording(*context_, files, capture_->names()));
        }
    }

private:
    void read_machine() {
        const std::string path = listing_.find("sysinfo.csv");
        if (path.empty()) {
            throw InputError(folder_, "sysinfo.csv is missing; the profiler writes it beside its counters");
        }
        Machine machine;
        machine.read_sysinfo(*context_, path);
        if (const std::string peaks = listing_.find("roofline.csv"); !peaks.empty()) {
            do_without(*context_, peaks, [&] { machine.read_peaks(*context_, peaks); });
        }
        if (const std::string options = listing_.find("profiling_config.yaml"); !options.empty()) {
            do_without(*context_, options, [&] { read_options(load_yaml(options), machine); });
        }
        machine_ = capture_->add_machine(std::move(machine));
    }

    void read_options(const Node& options, Machine& machine) {
        join_.key = options["join_type"].text() == "kernel" ? JoinKey::kernel : JoinKey::grid;
        if (const std::string_view policy = options["iteration_multiplexing"].text(); policy.starts_with("kernel")) {
            multiplexed_ = policy == "kernel" ? JoinKey::kernel : JoinKey::grid;
            join_.keeps_all = true;
        }
        std::vector<std::string_view> blocks;
        for (const Node block : options["filter_blocks"]) {
            if (block.key().empty() || block.text() == "metric_id") {
                blocks.push_back(block.key().empty() ? block.text() : block.key());
            }
        }
        if (!blocks.empty()) {
            machine.set("filter_blocks", join(blocks, " "));
        }
    }

    void add(Pass& pass) {
        if (multiplexed_) {
            fill_in(pass, *multiplexed_);
        }
        if (join_.takes_median) {
            number_gpus(pass.dispatches);
        }
        for (Dispatch& dispatch : pass.dispatches) {
            dispatch.machine = machine_;
            dispatch.start = join_.takes_median ? absent_number : dispatch.start; // each pass has its own
        }
        capture_->add(pass);
    }

    Pass read_filled(const std::string& path, const PassSink& sink = {}) {
        CsvReader csv = open_dispatches(*context_, path);
        join_.takes_median = is_long_form(csv.header());
        Pass pass = read_dispatches(*context_, csv, capture_->names(), sink);
        if (pass.dispatches.empty() && capture_->dispatches().size() == first_launch_) {
            throw InputError(path, "found no dispatch below the header");
        }
        return pass;
    }

    void read_joined(const std::string& path) {
        std::vector<Pass> passes;
        passes.push_back(read_filled(path, multiplexed_ ? PassSink() : [&](Pass& rows) { add(rows); }));
        // Later releases give each pass and process of the long form a guid.
        passes = join_.takes_median ? group_by_counters(std::move(passes)) : std::move(passes);
        Pass joined = join_and_report(*context_, path, std::move(passes), join_);
        add(joined);
    }

    bool join_single_passes() {
        std::vector<Pass> passes;
        for (const auto wanted : {is_pass_file, is_level_file}) {
            for (const std::string& path : listing_.files) {
                if (wanted(path)) {
                    do_without(*context_, path, [&] { name_level(passes.emplace_back(read_filled(path)), path); });
                }
            }
        }
        if (passes.empty()) {
            return false;
        }
        Pass joined = join_and_report(*context_, folder_, std::move(passes), join_);
        if (const std::string path = listing_.find("timestamps.csv"); !path.empty()) {
            const Pass timed = read_pass(*context_, path, capture_->names());
            const std::vector<std::size_t> matches = match(joined.dispatches, timed, path);
            for (std::size_t row = 0; row < matches.size(); ++row) {
                if (matches[row] != unmatched) {
                    joined.dispatches[row].start = timed.dispatches[matches[row]].start;
                    joined.dispatches[row].duration = timed.dispatches[matches[row]].duration;
                }
            }
        }
        add(joined);
        return true;
    }

    /// rocprofv3's own files stay where the profiler was stopped, or was told to keep them.
    void read_raw_output() {
        const std::vector<RecordingFiles> found = find_recordings(folder_);
        if (found.empty()) {
            throw InputError(folder_, "found no counters: neither pmc_perf.csv, nor passes such as "
                                      "results_pmc_perf_0.csv or pmc_perf_0.csv");
        }
        add_recordings(*capture_, read_recordings(*capture_, found), folder_);
        std::for_each(capture_->dispatches().begin() + static_cast<std::ptrdiff_t>(first_launch_),
                      capture_->dispatches().end(), [&](Dispatch& dispatch) { dispatch.machine = machine_; });
    }

    /// By kernel and grid. Files of equal length whose names differ, as after shortening, go by position.
    std::vector<std::size_t> match(const std::vector<Dispatch>& wanted, const Pass& other, const std::string& path) {
        std::vector<std::size_t> matches = match_dispatches(wanted, other.dispatches, join_.key);
        const auto lost = std::count(matches.begin(), matches.end(), unmatched);
        if (lost != 0 && wanted.size() == other.dispatches.size()) {
            std::iota(matches.begin(), matches.end(), 0);
            context_->warn(
                path,
                fmt::format("{} dispatches have another kernel or grid here; rows were matched by position", lost));
        } else if (lost != 0) {
            context_->warn(path, fmt::format("{} of {} dispatches are not in this file", lost, wanted.size()));
        }
        return matches;
    }

    /// Each level file's columns go to `pass_counters` as FILE.COUNTER, because they are of a run of their own.
    void read_levels() {
        const std::vector<Dispatch>& all = capture_->dispatches();
        if (std::ranges::none_of(listing_.files, is_level_file)) {
            return;
        }
        std::vector<Dispatch> own(all.begin() + static_cast<std::ptrdiff_t>(first_launch_), all.end());
        std::ranges::for_each(own, [](Dispatch& dispatch) { dispatch.machine.reset(); });
        Rows rows("pass_counters", {{"launch", Type::int64}});
        for (std::size_t row = 0; row < own.size(); ++row) {
            rows.add(first_launch_ + row);
        }
        for (const std::string& path : listing_.files) {
            if (is_level_file(path)) {
                do_without(*context_, path, [&] { add_level(rows, own, path); });
            }
        }
        context_->append(rows);
    }

    void add_level(Rows& rows, const std::vector<Dispatch>& own, const std::string& path) {
        Pass level = read_pass(*context_, path, capture_->names());
        const std::vector<std::size_t> matches = match(own, level, path);
        std::vector<double>& durations = level.counter("duration_ns");
        for (const Dispatch& dispatch : level.dispatches) {
            durations.push_back(dispatch.duration);
        }
        const std::string_view file = base_name(path);
        const std::string prefix = replace_all(file.substr(0, file.find('.')), "_ACCUM", "") + ".";
        for (const std::string& name : level.column_names()) {
            const std::vector<double> values = std::move(level.counter(name));
            std::vector<double>& cells = rows.column({prefix + name, Type::real, "", "measured"}).cells<double>();
            cells.resize(matches.size());
            std::transform(matches.begin(), matches.end(), cells.begin(),
                           [&](std::size_t row) { return row == unmatched ? absent_number : values[row]; });
        }
    }

    Capture* capture_;
    Context* context_;
    std::string folder_;
    Listing listing_;
    std::size_t first_launch_;
    std::size_t machine_ = 0;
    Join join_;
    std::optional<JoinKey> multiplexed_;
};

} // namespace

void read_workload(Capture& capture, const std::string& folder, const std::string& counters) {
    Workload(capture, folder).read(counters);
}

} // namespace stallscope::amd
