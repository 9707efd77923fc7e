#include "capture.hpp"

#include <stallscope/folder.hpp>

#include <fmt/core.h>
#include <malloc.h>

#include <cstring>
#include <filesystem>

namespace stallscope::amd {
namespace {

/// A duration of 0 or less is no measurement. It goes to `recorded_ns`, where the panels find their zeros.
void set_aside_bad_times(Context& context, const std::vector<Dispatch>& dispatches, Rows& launches) {
    const auto warn_of = [&](auto is_bad, std::string_view fault, std::string_view cause) {
        const auto count = std::count_if(dispatches.begin(), dispatches.end(), is_bad);
        if (count != 0) {
            context.warn("", fmt::format("{} of {} dispatches {}, so they have no duration. {}", count,
                                         dispatches.size(), fault, cause));
        }
        return count;
    };
    const auto instant = warn_of([](const Dispatch& one) { return one.duration == 0; }, "end when they start",
                                 "A spreadsheet rounds timestamps: use the files as the profiler wrote them");
    const auto reversed = warn_of([](const Dispatch& one) { return one.duration < 0; }, "end before they start",
                                  "Their timestamps are damaged: profile again");
    if (instant + reversed != 0) {
        ColumnBuilder& recorded = launches.column({"recorded_ns", Type::real, "ns", "measured"});
        for (const Dispatch& one : dispatches) {
            recorded.push(one.duration <= 0 ? one.duration : absent_number);
        }
    }
}

} // namespace

void Capture::add(Pass& pass) {
    for (const Dispatch& dispatch : pass.dispatches) {
        pass.counters[0].push(dispatches_.size());
        dispatches_.push_back(dispatch);
    }
    context_->append(pass.counters);
    pass.counters.clear();
    pass.dispatches.clear();
    // A thousand columns outgrow their buffers together, on any thread, and malloc would keep the old ones.
    malloc_trim(0);
}

void Capture::begin_node(std::string name) { nodes_.push_back({std::move(name), dispatches_.size()}); }

void Capture::finish() {
    machine_.publish(*context_);
    Rows launches("launches", {{"launch", Type::int64},
                               {"kernel", Type::text},
                               {"device", Type::text},
                               {"arch", Type::text},
                               {"duration_ns", Type::real, "ns", "measured"},
                               {"dispatch", Type::int64, "id"},
                               {"dispatch_id", Type::int64, "id"},
                               {"gpu_id", Type::int64, "id"},
                               {"start_ns", Type::real, "ns", "measured"}});
    Timestamp origin = absent_number;
    for (const Dispatch& dispatch : dispatches_) {
        origin = std::fmin(origin, dispatch.start);
    }
    const auto label = [&](std::string_view name) {
        const std::string_view text = machine_.text(name);
        return text.empty() ? std::nullopt : std::optional(text);
    };
    const auto device = label("gpu_model");
    const auto arch = label("gpu_arch");
    for (std::size_t launch = 0; launch < dispatches_.size(); ++launch) {
        const Dispatch& one = dispatches_[launch];
        launches.add(launch, one.kernel, device, arch, one.duration > 0 ? one.duration : absent_number, launch, one.id,
                     one.gpu, static_cast<double>(one.start - origin));
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        ColumnBuilder& names = launches.column({"node", Type::text});
        const std::size_t end = node + 1 < nodes_.size() ? nodes_[node + 1].launch : dispatches_.size();
        names.cells<std::int32_t>().resize(end, names.code_of(nodes_[node].name));
    }
    set_aside_bad_times(*context_, dispatches_, launches);
    context_->append(launches);
}

Pass join_and_report(Context& context, const std::string& place, std::vector<Pass>& passes, JoinKey key) {
    std::size_t most = 0;
    for (const Pass& pass : passes) {
        most = std::max(most, pass.dispatches.size());
    }
    Pass joined = join_passes(passes, key);
    if (joined.dispatches.empty() && most != 0) {
        throw InputError(place, "its passes have no dispatch in common; are they runs of one program?");
    }
    if (joined.dispatches.size() < most) {
        context.warn(place, fmt::format("{} of {} dispatches are not in every pass, and were left out",
                                        most - joined.dispatches.size(), most));
    }
    return joined;
}

Listing::Listing(const std::string& folder) {
    FolderEntries entries = folder_entries(folder);
    files = std::move(entries.files);
    folders = std::move(entries.folders);
    const auto natural = [](const std::string& a, const std::string& b) {
        return strverscmp(a.c_str(), b.c_str()) < 0;
    };
    std::sort(files.begin(), files.end(), natural);
    std::sort(folders.begin(), folders.end(), natural);
    // A file that lies beside its own compressed copy counts once.
    const auto same = [](const std::string& a, const std::string& b) { return plain_name(a) == plain_name(b); };
    files.erase(std::unique(files.begin(), files.end(), same), files.end());
}

std::string Listing::find(std::string_view name) const {
    const auto found =
        std::find_if(files.begin(), files.end(), [&](const std::string& path) { return plain_name(path) == name; });
    return found == files.end() ? "" : *found;
}

bool is_folder(const std::string& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

std::string folder_of(const std::string& path) {
    const std::string parent = std::filesystem::path(path).parent_path().string();
    return parent.empty() ? "." : parent;
}

std::string plain_name(std::string_view path) {
    const std::string name = to_lower(base_name(path));
    return std::string(without_compression_suffix(name));
}

} // namespace stallscope::amd
