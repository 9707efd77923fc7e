#include "pipeline/plan.hpp"

#include "io/locations.hpp"
#include "pipeline/borrowed_steps.hpp"

#include <stallscope/suggest.hpp>

#include <fmt/core.h>

namespace stallscope::host {
namespace {

class Planner {
public:
    Planner(const Pipeline& pipeline, const Arguments& arguments, Mode mode, Run& run)
        : pipeline_(&pipeline), bindings_(pipeline, arguments, mode), mode_(mode), run_(&run) {}

    Plan plan() {
        const Pipeline& file = *pipeline_;
        for (const Node folders : file.every("plugin_path")) {
            for (const std::string& folder : bindings_.paths(folders)) {
                run_->registry->add_folder(folder, Origin::pipeline);
            }
        }
        if (mode_ != Mode::analyze && !file["read"].file().starts_with(bundled_config_folder())) {
            plan_.listed.emplace();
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
        for_each_step("report", &Planner::add_report);
        return std::move(plan_);
    }

private:
    bool is_users(const Node& step) const {
        return !pipeline_->is_named(step) && !step.file().starts_with(bundled_config_folder());
    }

    void for_each_step(std::string_view stage, void (Planner::*add)(const Node&)) {
        for (const Node step : pipeline_->steps(stage)) {
            enabled_ = bindings_.enables(step);
            if (enabled_ || mode_ == Mode::check || is_users(step)) { // a user's own file is checked whole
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
        read.wants_paths |= mode_ == Mode::compared && read.paths.empty();
        for (const PluginInfo* reader : readers) {
            read.readers.push_back(configure(*reader, node));
            check_tables(read.readers.back());
            readers_.push_back(reader);
        }
        if (enabled_) {
            plan_.reads.push_back(std::move(read));
        }
    }

    void add_analyzer(const Node& node) {
        const Step step = single_step(node, Kind::analyzer);
        if (plan_.listed) {
            plan_.listed->insert(step.plugin->name);
        }
        if (!step.plugin->after_merge()) {
            check_tables(step);
        }
        if (enabled_) {
            (step.plugin->after_merge() ? plan_.after_merge : plan_.analyzers).push_back(step);
        }
    }

    void add_report(const Node& node) {
        if (mode_ > Mode::run && !node["always"].flag()) {
            return;
        }
        const Step step = single_step(node, Kind::reporter);
        check_tables(step);
        const auto paths = pipeline_->is_named(node) ? bindings_.texts(node["path"]) : bindings_.paths(node["path"]);
        for (const std::string& path : node["path"] ? paths : std::vector<std::string>{"-"}) {
            if (enabled_) {
                plan_.reports.push_back({step, path, node["always"].flag()});
            }
        }
    }

    Step single_step(const Node& node, Kind kind) {
        const std::string name = join(bindings_.texts(node["use"]), ", ");
        const PluginInfo& plugin = require_plugin(*run_->registry, name, kind, node["use"].place());
        check_option_names(node, {&plugin});
        return configure(plugin, node);
    }

    void check_option_names(const Node& node, const std::vector<const PluginInfo*>& plugins) const {
        std::vector<std::string> known;
        std::vector<std::string> names;
        for (const PluginInfo* plugin : plugins) {
            const std::vector<std::string> options = plugin->option_names();
            known.insert(known.end(), options.begin(), options.end());
            names.push_back(plugin->name);
        }
        known.insert(known.end(), {"use", "if", "unless"});
        if (plugins.front()->kind == Kind::reporter) {
            known.emplace_back("always");
        }
        if (plugins.front()->kind != Kind::analyzer) {
            known.emplace_back("path");
        } else if ((*pipeline_)["extends"]) {
            known.emplace_back("before");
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
        Step step{&plugin, options.text(), mode_ == Mode::check || is_users(node) ? node.place() : ""};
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
        if (type == "path") {
            const std::lock_guard lock(run_->mutex);
            run_->option_paths.insert(run_->option_paths.end(), texts.begin(), texts.end());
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

    /// Whether the pipeline of one of the readers has an analyzer that makes the table.
    bool can_borrow(std::string_view need) const {
        return plan_.listed && std::ranges::any_of(readers_, [&](const PluginInfo* reader) {
                   return maker_of(need, own_analyzers(*reader, *run_)) != nullptr;
               });
    }

    void check_tables(const Step& step) {
        for (const std::string& need : declared_tables(step, "needs")) {
            if (!meets(made_, need) && !made_.contains("*") && !can_borrow(need)) {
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
    std::vector<const PluginInfo*> readers_;
    bool enabled_ = true; ///< whether the step being planned will run
};

} // namespace

Plan make_plan(const Pipeline& pipeline, const Arguments& arguments, Mode mode, Run& run) {
    return Planner(pipeline, arguments, mode, run).plan();
}

Pipeline stage_pipeline(const Registry& registry, std::string_view name) {
    const std::string file = fmt::format("{}.yaml", name);
    for (const std::string& path : registry.configs("stages")) {
        if (base_name(path) == file) {
            return {path, registry};
        }
    }
    throw Error(SS_FAULT, {}, "the installation lacks configs/stages/" + file);
}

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

bool meets(const std::set<std::string>& made, std::string_view need) {
    return std::ranges::any_of(split(need, '|'), [&](auto name) { return made.contains(std::string(name)); });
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
    const std::lock_guard lock(run.mutex);
    run.remarks_on_steps.add_all(nowhere.dataset.diagnostics);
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
