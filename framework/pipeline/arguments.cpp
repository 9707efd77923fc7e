#include "pipeline/arguments.hpp"

#include <stallscope/suggest.hpp>

namespace stallscope::host {
namespace {

bool is_for(const Setting& setting, const Param& param) {
    return setting.name == param.name || std::ranges::find(param.flags, setting.name) != param.flags.end();
}

void give(const Param& param, const std::string& spelling, std::vector<std::string> values, Arguments& arguments) {
    for (std::string& value : values) {
        try {
            const Json typed = typed_value(value, param.type, param.choices);
            value = param.type == "bool" ? typed.text() : value;
        } catch (const InputError& error) {
            throw InputError(spelling, error.what());
        }
    }
    if (param.grouped) {
        values = {join(values, ",")};
    }
    std::vector<std::string>& all = arguments[param.name];
    if (!param.is_list()) {
        all.clear();
    }
    all.insert(all.end(), values.begin(), values.end());
}

} // namespace

Arguments Settings::arguments_for(const Pipeline& pipeline) {
    Arguments arguments;
    for (const Param& param : pipeline.params()) {
        for (const Setting& setting : all_) {
            if (is_for(setting, param)) {
                give(param, setting.as_typed, setting.values, arguments);
                taken_.insert(setting.name);
            }
        }
        offered_.insert(param.name);
    }
    return arguments;
}

void Settings::refuse_untaken() const {
    for (const Setting& setting : all_) {
        if (!taken_.contains(setting.name)) {
            throw InputError(setting.as_typed, setting.name.starts_with('-')
                                                   ? "this flag does not apply to this kind of input"
                                                   : "there is no param \"" + setting.name + "\" for this input" +
                                                         suggestion(setting.name, {offered_.begin(), offered_.end()}));
        }
    }
}

std::vector<std::string> assign_positionals(const Pipeline& pipeline, std::vector<std::string> words,
                                            Arguments& arguments) {
    for (const Param& param : pipeline.params()) {
        if (param.positional && !words.empty()) {
            const auto end = param.is_list() ? words.end() : words.begin() + 1;
            give(param, param.name, {words.begin(), end}, arguments);
            words.erase(words.begin(), end);
        }
    }
    return words;
}

} // namespace stallscope::host
