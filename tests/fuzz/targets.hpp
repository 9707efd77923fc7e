#pragma once

#include <stallscope/node.hpp>

namespace stallscope::fuzz {

/// An entry of targets.yaml, laid out in a working folder. A case is one byte that picks one of the target's files,
/// then that file's content; the other files stay sound.
class Target {
public:
    Target(const std::string& source_folder, const std::string& name, std::string working_folder);

    /// The sound files, as cases.
    std::vector<std::string> seeds() const;
    /// Writes the case's file, and gives the arguments for stallscope.
    std::vector<std::string> prepare(std::string_view bytes);
    /// The arguments that give the prepared case to its reader alone, or none if the target names no reader.
    std::vector<std::string> reading_only() const;

private:
    std::vector<std::string> filled_in(const std::vector<std::string>& words) const;

    struct File {
        std::string path;
        std::string sound_content;
    };

    Node entry_;
    std::string folder_;
    std::vector<File> files_;
    std::size_t damaged_ = 0;
};

} // namespace stallscope::fuzz
