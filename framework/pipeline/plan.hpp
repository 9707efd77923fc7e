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
    bool always = false; ///< it is written beside the other reports, whichever those are
};

/// A pipeline that is ready to run: its plugins found, its options checked, its params filled in.
struct Plan {
    std::vector<ReadStep> reads;
    std::vector<Step> analyzers;
    std::vector<Step> after_merge;
    std::vector<ReportStep> reports;
    std::string main_table;
    std::vector<std::string> keep;
    /// Set for a user's own pipeline, which may borrow from its readers': the analyzers that it names, even if off.
    std::optional<std::set<std::string>> listed;
};

/// Opens no input. Errors give the file and line.
Plan make_plan(const Pipeline& pipeline, const Arguments& arguments, Mode mode, Run& run);

/// A pipeline that the host runs for a purpose of its own, from `stages/` on the configuration path.
Pipeline stage_pipeline(const Registry& registry, std::string_view name);

/// The tables in one of a step's declarations, such as "makes", with "${option}" filled in.
std::vector<std::string> declared_tables(const Step& step, std::string_view list);

/// A need may list alternatives, as "a|b".
bool meets(const std::set<std::string>& made, std::string_view need);

/// A plugin with its default options.
Step default_step(const PluginInfo& plugin);

/// Creates and destroys the plugin, which is its chance to refuse its options.
void try_out(const Step& step, Run& run);

/// An `InputError` that suggests another name if there is none.
const PluginInfo& require_plugin(Registry& registry, std::string_view name, Kind kind, const std::string& place);

} // namespace stallscope::host
