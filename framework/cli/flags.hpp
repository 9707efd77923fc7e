// Splits a command line by flags that are only known at run time, and may be words with one dash.
#pragma once

#include "pipeline/pipeline.hpp"

namespace stallscope::host {

struct Flag {
    std::vector<std::string> spellings;
    std::string value_name; ///< empty if it takes no value
    std::string help;
    bool many = false;    ///< takes values up to the next flag
    bool numeric = false; ///< with `many`: or up to the first word that is no number
    bool common = true;   ///< false if a pipeline declares it
    std::vector<std::string> choices{};

    bool is(std::string_view spelling) const;
    /// `-o, --output PATH`
    std::string synopsis() const;
};

Flag flag_of(const Param& param);
/// Those of the params that have flags.
std::vector<Flag> flags_of(const Pipeline& pipeline);

struct Occurrence {
    Flag flag;
    std::string spelling;
    std::vector<std::string> values;
};

struct CommandLine {
    std::vector<Occurrence> occurrences;
    std::vector<std::string> positionals;
    std::vector<std::string> unknown;

    /// The values of a common flag, from all its uses.
    std::vector<std::string> values(std::string_view spelling) const;
    bool has(std::string_view spelling) const;
    void refuse_unknown(const std::vector<Flag>& flags) const;
};

/// Of two flags with one spelling, the earlier wins.
CommandLine split_command_line(const std::vector<std::string>& words, const std::vector<Flag>& flags);

} // namespace stallscope::host
