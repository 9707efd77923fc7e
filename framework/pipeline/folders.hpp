// Finds the inputs in a folder.
#pragma once

#include "pipeline/recognise.hpp"
#include "plugins/workspace.hpp"

namespace stallscope::host {

struct FolderContents {
    struct Input {
        std::string path;
        const PluginInfo* reader;
    };
    std::vector<Input> inputs;       ///< the folder itself if a reader takes it; others in natural order: 2 before 10
    std::vector<Diagnostic> remarks; ///< on what was passed over
};

/// `claim` is what the readers say of the folder as a whole.
FolderContents inputs_in(const std::string& folder, const Recognition& claim, const Readers& readers, Run& run);

} // namespace stallscope::host
