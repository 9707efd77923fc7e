#pragma once

#include "io/scratch_folder.hpp"
#include "plugins/workspace.hpp"

namespace stallscope::host {

/// Gives each input a name of its own. Pipes and standard input ("-") are copied into `copies`.
std::vector<InputName> name_inputs(const std::vector<std::string>& paths, ScratchFolder& copies);

/// The position of the reader that knows the input best; an `InputError` if none does.
std::size_t recognise(const InputName& input, const std::vector<const PluginInfo*>& readers);

} // namespace stallscope::host
