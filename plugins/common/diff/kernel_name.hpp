#pragma once

#include <stallscope/text.hpp>

namespace stallscope::diff {

/// `void ns::map<128, Add<float>>(float*)`, taken apart.
struct KernelName {
    explicit KernelName(const std::string& name);

    std::string bare;      ///< `ns::map`
    std::string arguments; ///< `<128, Add<float>>`
    /// What says which work it does: the words of `bare`, and the names among the arguments. `ns`, `map`, `Add`
    std::vector<std::string> words;
    /// What only tunes it: numbers and element types among the arguments, then the parameters. `128`, `float`, `float`
    std::vector<std::string> settings;
    bool takes_operation = false; ///< it runs whichever operation its arguments name, so its own name says little
};

} // namespace stallscope::diff
