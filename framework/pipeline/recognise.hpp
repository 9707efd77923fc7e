// Shows the start of an input to the readers, to learn whose it is.
#pragma once

#include "plugins/plugin_info.hpp"

#include <optional>

namespace stallscope::host {

using Readers = std::vector<const PluginInfo*>;

/// How far into a file to look for a header, which a program's own output can push far down.
enum class Effort : std::uint8_t { glance, brief, full };

struct Recognition {
    const PluginInfo* reader = nullptr; ///< the one that knows it best, if any does
    std::int32_t match = SS_UNKNOWN;
    Readers bidders{};           ///< all that know it at all
    Readers sure{};              ///< those of them for which it is at least likely
    std::string unread{};        ///< for a format that is known and not read: what to give instead
    std::string damage{};        ///< why it could not be unpacked
    std::string obstacle{};      ///< any other reason why no reader could know it
    std::vector<Error> faults{}; ///< of readers that failed to answer

    /// The reason to give the user if there is no reader.
    Error refusal(const std::string& name, bool is_folder, const Readers& asked) const;
};

/// An `InputError` if the file cannot be opened.
Recognition ask_readers(const std::string& path, const Readers& readers, Effort effort);

bool is_bundled(const PluginInfo& plugin);

} // namespace stallscope::host
