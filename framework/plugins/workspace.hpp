// What plugin instances work in: the run as a whole, and one dataset within it.
#pragma once

#include "data/selection.hpp"
#include "io/output_file.hpp"
#include "io/scratch_folder.hpp"
#include "io/session.hpp"
#include "plugins/registry.hpp"
#include "plugins/thread_pool.hpp"

namespace stallscope::host {

/// Shared by every plugin instance of one command.
struct Run {
    Run(Registry& plugins, std::size_t jobs, const Limits& limits = {}, std::stop_token stop = {})
        : registry(&plugins), session(limits, std::move(stop)), pool(jobs) {}

    Registry* registry;
    Session session;
    ThreadPool pool;
    Selection selection;
    Json settings = Json::object();
    Outputs outputs;
    ScratchFolder copies;                  ///< of pipes
    std::mutex mutex;                      ///< guards the members below
    std::vector<std::string> option_paths; ///< the values of the steps' options that are paths
    std::vector<std::string> tripped_gates;
    Diagnostics remarks_on_steps;      ///< from trying out their options. Each input's instance makes them again.
    TextMap<std::string> config_lists; ///< by folder, as JSON: each input's plugins ask for the same
    ss_status status = SS_OK;          ///< the worst failure that let the run go on

    void record(ss_status failure) {
        const std::lock_guard lock(mutex);
        status = std::max(status, failure);
    }
};

/// A file or folder to analyse.
struct InputName {
    std::string name; ///< as the user knows it
    std::string path; ///< differs for a pipe, which is read from a copy
    std::size_t index = 0;
    std::size_t count = 1;

    /// A place or message with the copy's path replaced by the name.
    std::string named(std::string_view text) const {
        return copied ? replace_all(text, path, name) : std::string(text);
    }
    bool copied = false;
};

class Instance;

/// One dataset and the plugin instances that work on it.
struct Workspace {
    Run* run = nullptr;
    InputName input{}; ///< empty after the merge
    Dataset dataset{};
    std::function<void(double share_done)> on_progress{};

    std::vector<std::string> tables_to_keep{};
    std::vector<Instance*> instances{}; ///< in pipeline order

    std::mutex mutex{}; ///< guards the dataset and the members below
    std::set<std::string> streamed{};
    std::map<std::pair<std::string, std::uint64_t>, StoredTable> kept_batches{};
};

} // namespace stallscope::host
