#include "captures.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/numbers.hpp>

#include <filesystem>
#include <tuple>
#include <utility>

namespace stallscope::sqtt {
namespace {

namespace fs = std::filesystem;

std::optional<std::int64_t> number_after(std::string_view name, std::string_view marker) {
    const std::size_t at = name.rfind(marker);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    name.remove_prefix(at + marker.size());
    return parse_integer(name.substr(0, name.find_first_not_of("0123456789")));
}

/// `<any text>_<gpu>_shader_engine_<se>_<dispatch>.att`, or rocprofv2's `<any text>_se<n>.att`.
struct StreamName {
    explicit StreamName(std::string_view path) {
        const std::string name = plain_name(path);
        if (const std::size_t marker = name.rfind("_shader_engine_"); marker != std::string_view::npos) {
            run = name.substr(0, marker);
            gpu = number_after("_" + run, "_");
            se = number_after(name, "_shader_engine_");
            dispatch = number_after(name, "_");
        } else {
            se = number_after(name, "_se");
            run = name.substr(0, name.rfind(se ? "_se" : ".att"));
        }
    }

    std::string run;
    std::optional<std::int64_t> gpu, se, dispatch;
};

/// From `[stats_]ui_output_agent_<gpu>_dispatch_<n>`.
Capture named_after(std::string_view path) {
    const std::string name = plain_name(path);
    return {number_after(name, "agent_"), number_after(name, "dispatch_"), {}, {}, {}};
}

/// Puts each file with the others of its dispatch.
class Search {
public:
    std::vector<Capture> run(const fs::path& root) {
        visit(root, 0);
        for (const fs::path& path : stats_) {
            Capture& capture = partner(named_after(path.string()), path.parent_path());
            capture.stats = path.string();
        }
        std::map<std::tuple<fs::path, std::string, std::optional<std::int64_t>>, std::vector<Stream>> groups;
        for (const fs::path& path : streams_) {
            const StreamName name(path.string());
            groups[{path.parent_path(), name.run, name.dispatch}].push_back({path.string(), name.se.value_or(0)});
        }
        for (auto& [key, streams] : groups) {
            const StreamName name(streams.front().path);
            std::stable_sort(streams.begin(), streams.end(), [](const auto& a, const auto& b) { return a.se < b.se; });
            partner({name.gpu, name.dispatch, {}, {}, {}}, std::get<0>(key)).streams = streams;
        }
        place_renamed_folders();
        std::stable_sort(found_.begin(), found_.end(), [](const Found& a, const Found& b) {
            return std::tie(a.capture.dispatch, a.capture.gpu) < std::tie(b.capture.dispatch, b.capture.gpu);
        });
        std::vector<Capture> captures;
        captures.reserve(found_.size());
        for (Found& found : found_) {
            captures.push_back(std::move(found.capture));
        }
        return captures;
    }

private:
    struct Found {
        fs::path run; ///< the folder that rocprofv3 was told to write to
        Capture capture;
        bool is_merged = false;
    };

    void visit(const fs::path& folder, int depth) {
        constexpr int deepest = 3;
        constexpr std::size_t most_folders = 20000; // `analyze` shows the reader any folder, however large
        if (!file_in(folder.string(), "filenames.json").empty()) {
            std::error_code ignored;
            found_.push_back({folder.parent_path(), named_after(fs::weakly_canonical(folder, ignored).string())});
            found_.back().capture.folder = folder.string();
            return;
        }
        const FolderEntries entries = folder_entries(folder);
        for (const std::string& path : entries.files) {
            const std::string name = plain_name(path);
            if (has_stream_name(name)) {
                streams_.emplace_back(path);
            } else if (contains(name, "stats_ui_output") && name.ends_with(".csv")) {
                stats_.emplace_back(path);
            }
        }
        for (const std::string& path : entries.folders) {
            if (depth < deepest && ++folders_ < most_folders) {
                visit(path, depth + 1);
            }
        }
    }

    static bool is_of_run(const fs::path& folder, const fs::path& run) {
        return run == folder || run == folder.parent_path();
    }

    /// The capture of that dispatch in the file's run, or else a new one.
    Capture& partner(const Capture& named, const fs::path& folder) {
        for (auto& [run, capture, is_merged] : found_) {
            if (is_of_run(folder, run) && capture.streams.empty() && capture.dispatch &&
                capture.dispatch == named.dispatch && capture.gpu == named.gpu) {
                return capture;
            }
        }
        return found_.emplace_back(Found{folder, named}).capture;
    }

    /// A renamed folder is of the dispatch that lacks one, if that leaves no choice.
    void place_renamed_folders() {
        const auto is_renamed = [](const Found& one) {
            return !one.capture.dispatch && !one.capture.folder.empty() && one.capture.streams.empty();
        };
        for (Found& renamed : found_) {
            if (!is_renamed(renamed)) {
                continue;
            }
            const auto is_rival = [&](const Found& other) { return is_renamed(other) && other.run == renamed.run; };
            const auto lacks_folder = [&](const Found& other) {
                return other.capture.folder.empty() && !other.is_merged && is_of_run(other.run, renamed.run);
            };
            const auto candidates = std::ranges::count_if(found_, lacks_folder);
            if (candidates == 1 && std::ranges::count_if(found_, is_rival) == 1) {
                std::ranges::find_if(found_, lacks_folder)->capture.folder = std::exchange(renamed.capture.folder, {});
                renamed.is_merged = true;
            }
            renamed.capture.may_repeat = candidates != 0;
        }
        std::erase_if(found_, [](const Found& one) { return one.is_merged; });
    }

    std::vector<Found> found_;
    std::vector<fs::path> stats_;
    std::vector<fs::path> streams_;
    std::size_t folders_ = 0;
};

} // namespace

std::vector<Capture> find_captures(const std::string& folder) {
    const fs::path root(folder);
    return Search().run(root.has_filename() ? root : root.parent_path());
}

Capture capture_of_stream(const std::string& path) {
    const StreamName name(path);
    Capture capture{name.gpu, name.dispatch, {}, {{path, name.se.value_or(0)}}, {}};
    if (name.gpu && name.dispatch) {
        const std::string output =
            "ui_output_agent_" + std::to_string(*name.gpu) + "_dispatch_" + std::to_string(*name.dispatch);
        const fs::path beside = folder_of(path);
        for (const fs::path& run : {(beside / "..").lexically_normal(), beside}) {
            if (is_folder((run / output).string())) {
                capture.folder = (run / output).string();
            }
            if (const std::string stats = file_in(run.string(), "stats_" + output + ".csv"); !stats.empty()) {
                capture.stats = stats;
            }
        }
    }
    return capture;
}

Capture capture_of_stats(const std::string& path) {
    Capture capture = named_after(path);
    capture.stats = path;
    return capture;
}

std::map<std::int64_t, std::string> code_objects_beside(const std::string& stream) {
    // Several processes may share the folder, and each numbers its objects from 1.
    const std::string run = StreamName(stream).run;
    const std::string process = run.substr(0, run.rfind('_') + 1);
    std::map<std::int64_t, std::string> objects;
    for (const std::string& path : folder_entries(folder_of(stream)).files) {
        const auto id = code_object_id(path);
        if (id && (!objects.contains(*id) || plain_name(path).starts_with(process))) {
            objects[*id] = path;
        }
    }
    return objects;
}

std::string listing_beside(const std::string& stream) {
    const std::string stem(base_name(stream).substr(0, StreamName(stream).run.size()));
    for (const char* ending : {".isa.tsv", ".hsaco", ".co", ".s"}) {
        if (std::string path = file_in(folder_of(stream), stem + ending); !path.empty()) {
            return path;
        }
    }
    return {};
}

std::optional<std::int64_t> code_object_id(std::string_view path) {
    return number_after(plain_name(path), "code_object_id_");
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool has_stream_name(std::string_view path) { return plain_name(path).ends_with(".att"); }

std::string folder_of(const std::string& path) {
    const fs::path parent = fs::path(path).parent_path();
    return parent.empty() ? "." : parent.string();
}

std::string file_in(const std::string& folder, std::string_view name) {
    for (const char* ending : {"", ".gz", ".zst"}) {
        std::error_code ignored;
        if (const fs::path path = fs::path(folder) / (std::string(base_name(name)) + ending);
            fs::is_regular_file(path, ignored)) {
            return path.string();
        }
    }
    return {};
}

} // namespace stallscope::sqtt
