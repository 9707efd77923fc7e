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
    return name.starts_with("pmc_perf_") && name.ends_with(".csv");
}

bool is_workload(const Listing& listing) {
    return !listing.find("sysinfo.csv").empty() || !listing.find("pmc_perf.csv").empty() ||
           std::any_of(listing.files.begin(), listing.files.end(), is_pass_file);
}

class Workload {
public:
    Workload(Capture& capture, const std::string& folder)
        : capture_(&capture), context_(&capture.context()), folder_(folder), listing_(folder),
          first_launch_(capture.dispatches().size()) {}

    void read(const std::string& counters) {
        read_machine();
        read_profiling_options();
        const std::string joined = counters.empty() ? listing_.find("pmc_perf.csv") : counters;
        const bool has_level_files = joined.empty() ? join_single_passes() : read_joined(joined);
        if (has_level_files) {
            read_levels();
        }
        for (const RecordingFiles& files : find_recordings(folder_, 0)) {
            if (contains(plain_name(files.front()), "ps_file")) {
                add_samples(*capture_, read_recording(*context_, files, capture_->names()));
            }
        }
    }

private:
    void read_machine() {
        const std::string path = listing_.find("sysinfo.csv");
        if (path.empty()) {
            throw InputError(folder_, "sysinfo.csv is missing; the profiler writes it beside pmc_perf.csv");
        }
        Machine machine;
        machine.read_sysinfo(*context_, path);
        if (!capture_->machine().text("gpu_arch").empty()) {
            for (const char* name : {"gpu_arch", "cu_per_gpu", "total_l2_chan"}) {
                if (const std::string_view first = capture_->machine().text(name); first != machine.text(name)) {
                    throw InputError(path, fmt::format("{} is {} here, and {} in the folder before; name one of the "
                                                       "folders, or give each as an input",
                                                       name, machine.text(name), first));
                }
            }
            return;
        }
        capture_->machine() = std::move(machine);
        if (const std::string peaks = listing_.find("roofline.csv"); !peaks.empty()) {
            do_without(*context_, peaks, [&] { capture_->machine().read_peaks(*context_, peaks); });
        }
    }

    void read_profiling_options() {
        const std::string path = listing_.find("profiling_config.yaml");
        if (path.empty()) {
            return;
        }
        do_without(*context_, path, [&] {
            const Node options = load_yaml(path);
            join_key_ = options["join_type"].text() == "kernel" ? JoinKey::kernel : JoinKey::grid;
            std::vector<std::string_view> blocks;
            for (const Node block : options["filter_blocks"]) {
                if (block.key().empty() || block.text() == "metric_id") {
                    blocks.push_back(block.key().empty() ? block.text() : block.key());
                }
            }
            if (!blocks.empty()) {
                capture_->machine().set("filter_blocks", join(blocks, " "));
            }
        });
    }

    Pass read_pass(const std::string& path) {
        CsvReader csv = open_dispatches(*context_, path);
        return read_dispatches(*context_, csv, capture_->names());
    }

    Pass read_filled_pass(const std::string& path) {
        Pass pass = read_pass(path);
        if (pass.dispatches.empty()) {
            throw InputError(path, "found no dispatch below the header");
        }
        return pass;
    }

    /// Returns whether the file is wide: the long form holds its levels itself.
    bool read_joined(const std::string& path) {
        CsvReader csv = open_dispatches(*context_, path);
        Pass rest = read_dispatches(*context_, csv, capture_->names(), [&](Pass& rows) { capture_->add(rows); });
        capture_->add(rest);
        if (capture_->dispatches().size() == first_launch_) {
            throw InputError(path, "found no dispatch below the header");
        }
        return !csv.header().has("Counter_Name");
    }

    bool join_single_passes() {
        std::vector<Pass> passes;
        for (const auto wanted : {is_pass_file, is_level_file}) {
            for (const std::string& path : listing_.files) {
                if (wanted(path)) {
                    do_without(*context_, path, [&] { passes.push_back(read_filled_pass(path)); });
                }
            }
        }
        if (passes.empty()) {
            require_samples();
            return false;
        }
        Pass joined = join_and_report(*context_, folder_, passes, join_key_);
        if (const std::string path = listing_.find("timestamps.csv"); !path.empty()) {
            const Pass timed = read_pass(path);
            const std::vector<std::size_t> matches = match(joined.dispatches, timed, path);
            for (std::size_t row = 0; row < matches.size(); ++row) {
                if (matches[row] != unmatched) {
                    joined.dispatches[row].start = timed.dispatches[matches[row]].start;
                    joined.dispatches[row].duration = timed.dispatches[matches[row]].duration;
                }
            }
        }
        capture_->add(joined);
        return true;
    }

    void require_samples() const {
        const auto holds_samples = [](const std::string& path) { return contains(plain_name(path), "ps_file"); };
        if (std::none_of(listing_.files.begin(), listing_.files.end(), holds_samples)) {
            throw InputError(folder_, "found neither pmc_perf.csv nor single passes such as pmc_perf_0.csv");
        }
    }

    /// By kernel and grid. Files of equal length whose names differ, as after shortening, go by position.
    std::vector<std::size_t> match(const std::vector<Dispatch>& wanted, const Pass& other, const std::string& path) {
        std::vector<std::size_t> matches = match_dispatches(wanted, other.dispatches, join_key_);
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
        const std::vector<Dispatch> own(all.begin() + static_cast<std::ptrdiff_t>(first_launch_), all.end());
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
        Pass level = read_pass(path);
        const std::vector<std::size_t> matches = match(own, level, path);
        std::vector<double>& durations = level.counter("duration_ns");
        for (const Dispatch& dispatch : level.dispatches) {
            durations.push_back(dispatch.duration);
        }
        const std::string_view file = base_name(path);
        const std::string prefix = std::string(file.substr(0, file.find('.'))) + ".";
        for (const std::string& name : level.counter_names()) {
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
    JoinKey join_key_ = JoinKey::grid;
};

} // namespace

std::vector<std::string> find_workloads(const std::string& folder) {
    const Listing listing(folder);
    if (is_workload(listing)) {
        return {folder};
    }
    std::vector<std::string> below = listing.folders;
    std::erase_if(below, [](const std::string& path) { return !is_workload(Listing(path)); });
    return below;
}

void read_workload(Capture& capture, const std::string& folder, const std::string& counters) {
    Workload(capture, folder).read(counters);
}

} // namespace stallscope::amd
