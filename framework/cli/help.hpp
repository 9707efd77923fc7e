// Help, the manual page and shell completion, all made from the declared commands and flags.
#pragma once

#include "cli/flags.hpp"
#include "plugins/registry.hpp"

namespace stallscope::host {

struct CommandHelp {
    std::string name;
    std::string operands;
    std::string help;
    std::vector<Flag> flags{}; ///< its own
    bool has_common_flags = false;
};

/// The built-in commands, then the pipelines on the plugin path.
std::vector<CommandHelp> all_commands(const Registry& registry);

std::string general_help(const Registry& registry);
std::string command_help(const CommandHelp& command);
std::string pipeline_help(const std::string& command, const Pipeline& pipeline);
std::string manual_page(const Registry& registry);
std::string bash_completion(const Registry& registry);

/// Two columns, the second wrapped.
std::string definitions(const std::vector<std::pair<std::string, std::string>>& entries);

} // namespace stallscope::host
