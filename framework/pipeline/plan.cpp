#include "pipeline/plan.hpp"

#include <stallscope/suggest.hpp>

#include <fmt/core.h>

namespace stallscope::host {
namespace {

/// The tables in one of a step's declarations, with "${option}" filled in.
std::vector<std::string> declared_tables(const Step& step, std::string_view list) {
    const Document options = parse_json(step.options);
    std::vector<std::string> tables;
    for (const std::string& name : step.plugin->spec[list].strings()) {
        const bool from_option = name.starts_with("${") && name.ends_with('}');
        for (std::string& table :
             from_option ? options[name.substr(2, name.size() - 3)].strings() : std::vector{name}) {
            tables.push_back(std::move(table));
        }
    }
    return tables;
}

class Planner {
public:
    Planner(const Pipeline& pipeline, const Arguments& arguments, Mode mode, Run& run)
        : pipeline_(&pipeline), bindings_(pipeline, arguments, mode), mode_(mode), run_(&run) {}

    Plan plan() {
        const Pipeline& file = *pipeline_;
        for (const std::string& folder : bindings_.paths(file["plugin_path"])) {
            run_->registry->add_folder(folder, Origin::pipeline);
        }
        plan_.main_table = join(bindings_.texts(file["main_table"]), "");
        plan_.keep = bindings_.texts(file["keep"]);
        if (file["read"].size() == 0) {
            made_.insert("*"); // a stage that the host feeds
        }
        for_each_step("read", &Planner::add_read);
        for_each_step("analyze", &Planner::add_analyzer);
        for (const Step& step : plan_.after_merge) {
            check_tables(step);
        }
        if (mode_ != Mode::analyze) {
            for_each_step("report", &Planner::add_report);
        }
        return std::move(plan_);
    }

private:
    void for_each_step(std::string_view stage, void (Planner::*add)(const Node&)) {
        for (const Node step : (*pipeline_)[stage]) {
            enabled_ = bindings_.enables(step);
            if (enabled_ || mode_ <= Mode::run) { // a user's own file is checked whole
                (this->*add)(step);
            }
        }
    }

    void add_read(const Node& node) {
        std::vector<const PluginInfo*> readers;
        for (const std::string& name : bindings_.texts(node["use"])) {
            if (name == "auto") {
                readers = run_->registry->all(Kind::reader);
                break;
            }
            readers.push_back(&require_plugin(*run_->registry, name, Kind::reader, node["use"].place()));
        }
        if (readers.empty()) {
            node["use"].fail("names no reader");
        }
        check_option_names(node, readers);
        ReadStep read{{}, bindings_.paths(node["path"]), !node["path"]};
        for (const PluginInfo* reader : readers) {
            read.readers.push_back(configure(*reader, node));
            check_tables(read.readers.back());
            own_pipelines_.insert(reader->spec["pipeline"].string());
        }
        if (enabled_) {
            plan_.reads.push_back(std::move(read));
        }
    }

    void add_analyzer(const Node& node) {
        const Step step = single_step(node, Kind::analyzer);
        if (!step.plugin->after_merge()) {
            check_tables(step);
        }
        if (enabled_) {
            (step.plugin->after_merge() ? plan_.after_merge : plan_.analyzers).push_back(step);
        }
    }

    void add_report(const Node& node) {
        const Step step = single_step(node, Kind::reporter);
        check_tables(step);
        const auto paths = mode_ == Mode::subcommand ? bindings_.texts(node["path"]) : bindings_.paths(node["path"]);
        for (const std::string& path : node["path"] ? paths : std::vector<std::string>{"-"}) {
            if (enabled_) {
                plan_.reports.push_back({step, path});
            }
        }
    }

    Step single_step(const Node& node, Kind kind) {
        const std::string name = join(bindings_.texts(node["use"]), ", ");
        const PluginInfo& plugin = require_plugin(*run_->registry, name, kind, node["use"].place());
        check_option_names(node, {&plugin});
        return configure(plugin, node);
    }

    static void check_option_names(const Node& node, const std::vector<const PluginInfo*>& plugins) {
        std::vector<std::string> known;
        std::vector<std::string> names;
        for (const PluginInfo* plugin : plugins) {
            const std::vector<std::string> options = plugin->option_names();
            known.insert(known.end(), options.begin(), options.end());
            names.push_back(plugin->name);
        }
        known.insert(known.end(), {"use", "if", "unless"});
        if (plugins.front()->kind != Kind::analyzer) {
            known.emplace_back("path");
        }
        check_keys(node, known, "option of " + join(names, " or "));
    }

    Step configure(const PluginInfo& plugin, const Node& node) {
        Json options = Json::object();
        bool complete = enabled_;
        for (const Node declared : plugin.options()) {
            const std::string_view name = declared["name"].text();
            const std::optional<Json> value = option_value(declared, node[name]);
            if (!value && declared["required"].flag()) {
                if (!node[name] || (enabled_ && mode_ != Mode::check)) {
                    node.fail(
                        fmt::format("{} needs the option \"{}\": {}", plugin.name, name, declared["help"].text()));
                }
                complete = false;
            }
            options.set(name, value.value_or(declared["default"].json()));
        }
        // A bundled pipeline's line would mean nothing to a user who gave a bad flag.
        Step step{&plugin, options.text(), mode_ <= Mode::run ? node.place() : ""};
        // Under `check` a param with no value leaves a gap in a text, for which the plugin is not to blame.
        if (complete && (mode_ != Mode::check || !bindings_.has_gaps(node))) {
            try_out(step, *run_);
        }
        return step;
    }

    std::optional<Json> option_value(const Node& declared, const Node& given) const {
        const bool is_list = declared["type"].text().ends_with("[]");
        const std::string type = replace_all(declared["type"].text(), "[]", "");
        if (type == "map") {
            if (given && (is_list ? !given.is_list() : !given.is_map())) {
                given.fail(is_list ? "expected a list of maps" : "expected a map, such as {name: value}");
            }
            return given ? std::optional(bindings_.json(given)) : std::nullopt;
        }
        const std::vector<std::string> texts = type == "path" ? bindings_.paths(given) : bindings_.texts(given);
        const bool is_empty_list = is_list && given.is_list() && given.size() == 0;
        if (texts.empty() && !is_empty_list) {
            return std::nullopt;
        }
        if (!is_list && texts.size() > 1) {
            given.fail("expected one value, not several");
        }
        std::vector<Json> values;
        for (const std::string& text : texts) {
            try {
                const bool piped = type == "path" && enabled_ && mode_ != Mode::check && is_pipe(text);
                values.push_back(
                    typed_value(piped ? run_->copies.spool(text) : text, type, declared["choices"].strings()));
            } catch (const InputError& error) {
                given.fail(error.what());
            }
        }
        return is_list ? Json(values) : values.front();
    }

    /// A need may list alternatives, as "a|b".
    static bool meets(const std::set<std::string>& made, std::string_view need) {
        const std::vector<std::string_view> names = split(need, '|');
        return std::any_of(names.begin(), names.end(), [&](auto name) { return made.contains(std::string(name)); });
    }

    /// Adds the analyzer that makes the table in the readers' own pipeline, if they all have the same one.
    bool supply(std::string_view need) {
        const auto pipelines = run_->registry->pipelines();
        if (mode_ > Mode::run || own_pipelines_.size() != 1 || !pipelines.contains(*own_pipelines_.begin())) {
            return false;
        }
        const Pipeline own(pipelines.at(*own_pipelines_.begin()));
        for (const Step& step : make_plan(own, {}, Mode::analyze, *run_).analyzers) {
            const std::vector<std::string> makes = declared_tables(step, "makes");
            if (meets({makes.begin(), makes.end()}, need) && supplied_.insert(step.plugin).second) {
                check_tables(step);
                if (enabled_) {
                    plan_.analyzers.push_back(step);
                }
                return true;
            }
        }
        return false;
    }

    void check_tables(const Step& step) {
        for (const std::string& need : declared_tables(step, "needs")) {
            if (!meets(made_, need) && !made_.contains("*") && !supply(need)) {
                throw InputError(step.place, fmt::format("{} needs the table \"{}\", which no earlier step makes{}",
                                                         step.plugin->name, replace_all(need, "|", "\" or \""),
                                                         suggestion(need, {made_.begin(), made_.end()})));
            }
        }
        for (const std::string& table : declared_tables(step, "makes")) {
            made_.insert(table);
        }
    }

    const Pipeline* pipeline_;
    Bindings bindings_;
    Mode mode_;
    Run* run_;
    Plan plan_;
    std::set<std::string> made_;
    std::set<std::string> own_pipelines_; ///< those that the readers name
    std::set<const PluginInfo*> supplied_;
    bool enabled_ = true; ///< whether the step being planned will run
};

} // namespace

Plan make_plan(const Pipeline& pipeline, const Arguments& arguments, Mode mode, Run& run) {
    return Planner(pipeline, arguments, mode, run).plan();
}

Step default_step(const PluginInfo& plugin) {
    Json options = Json::object();
    for (const Node declared : plugin.options()) {
        options.set(declared["name"].text(), declared["default"].json());
    }
    return {&plugin, options.text(), {}};
}

void try_out(const Step& step, Run& run) {
    Workspace nowhere{.run = &run};
    const Instance instance(step, nowhere);
}

const PluginInfo& require_plugin(Registry& registry, std::string_view name, Kind kind, const std::string& place) {
    if (const PluginInfo* plugin = registry.find(name, kind)) {
        return *plugin;
    }
    if (const PluginInfo* other = registry.find(name)) {
        throw InputError(
            place, fmt::format("the {} \"{}\" stands where {}s belong", name_of(other->kind), name, name_of(kind)));
    }
    throw InputError(place,
                     fmt::format("no {} named \"{}\"{}", name_of(kind), name, suggestion(name, registry.names(kind))));
}

} // namespace stallscope::host
