// Hands what a user gave to the params of the pipelines that take it.
#pragma once

#include "pipeline/pipeline.hpp"

namespace stallscope::host {

struct Setting {
    std::string name; ///< a param's name, or one of its flags
    std::vector<std::string> values;
    std::string as_typed; ///< names it in errors
};

class Settings {
public:
    explicit Settings(std::vector<Setting> all) : all_(std::move(all)) {}

    /// Those meant for other pipelines are passed over.
    Arguments arguments_for(const Pipeline& pipeline);
    /// An `InputError` if no pipeline so far has taken one of them.
    void refuse_untaken() const;

private:
    std::vector<Setting> all_;
    std::set<std::string> taken_;
    std::set<std::string> offered_;
};

/// Hands the positional words to the params that take them, and returns those left over.
std::vector<std::string> assign_positionals(const Pipeline& pipeline, std::vector<std::string> words,
                                            Arguments& arguments);

} // namespace stallscope::host
