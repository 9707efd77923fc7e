// What a plugin declares about itself, so that a pipeline can be checked before any input is opened.
#pragma once

#include <stallscope/json.hpp>

namespace stallscope {

struct Option {
    std::string name;
    /// "bool", "integer", "number", "text", "path" or "map"; with "[]" after it, a list of those.
    /// A relative path in a pipeline file starts at that file.
    std::string type;
    std::string help;
    Json fallback{}; ///< the default
    std::vector<std::string> choices{};
    bool required = false;
};

struct Spec {
    std::string name;
    std::string help;
    std::vector<Option> options{};
    /// Tables that an earlier step must declare. "${table}" stands for the value of the option "table".
    std::vector<std::string> needs{};
    /// Tables that it may make, whole or in batches. "*" is any.
    std::vector<std::string> makes{};
    /// Analyzers: tables whose batches go to `consume`.
    std::vector<std::string> streams{};
    /// Readers: the pipeline that `analyze` runs on inputs that this reader recognises.
    std::string pipeline{};
    /// Reporters: the endings of the output names that pick this reporter, such as ".csv".
    std::vector<std::string> suffixes{};
    /// Analyzers: runs once on all inputs together. It may only make new tables and views, and writes no file,
    /// because it runs again when saved results are merged.
    bool after_merge = false;

    Json json() const {
        Json declared = Json::list();
        for (const Option& option : options) {
            declared.push(Json::object()
                              .set("name", option.name)
                              .set("type", option.type)
                              .set("help", option.help)
                              .set("default", option.fallback)
                              .set("choices", option.choices)
                              .set("required", option.required));
        }
        return Json::object()
            .set("name", name)
            .set("help", help)
            .set("options", declared)
            .set("needs", needs)
            .set("makes", makes)
            .set("streams", streams)
            .set("pipeline", pipeline)
            .set("suffixes", suffixes)
            .set("after_merge", after_merge);
    }
};

} // namespace stallscope
