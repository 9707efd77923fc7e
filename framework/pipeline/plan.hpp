#pragma once

#include "pipeline/bindings.hpp"
#include "plugins/instance.hpp"

namespace stallscope::host {

struct ReadStep {
    std::vector<Step> readers; ///< each input goes to the one that knows it best
    std::vector<std::string> paths;
    bool wants_paths = false; ///< it has no `path`, and takes the command line's inputs
};

struct ReportStep {
    Step step;
    std::string path;
};

/// A pipeline that is ready to run: its plugins found, its options checked, its params filled in.
struct Plan {
    std::vector<ReadStep> reads;
    std::vector<Step> analyzers;
    std::vector<Step> after_merge;
    std::vector<ReportStep> reports;
    std::string main_table;
    std::vector<std::string> keep;
};

/// Opens no input. Errors give the file and line.
Plan make_plan(const Pipeline& pipeline, const Arguments& arguments, Mode mode, Run& run);

/// A plugin with its default options.
Step default_step(const PluginInfo& plugin);

/// Creates and destroys the plugin, which is its chance to refuse its options.
void try_out(const Step& step, Run& run);

/// An `InputError` that suggests another name if there is none.
const PluginInfo& require_plugin(Registry& registry, std::string_view name, Kind kind, const std::string& place);

} // namespace stallscope::host
