// Finds the files of a simulator run, and the PTX and CUDA files that they refer to.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::gpgpusim {

enum class FileKind : std::uint8_t { unknown, log, statistics, standard_output, ptx };

/// From the start of a file's text.
FileKind kind_of_text(std::string_view text);

bool is_run_folder(std::string_view folder);

/// A path is empty if the run has no such file.
struct RunFiles {
    std::string folder;
    std::string log{};
    std::string statistics{};
    std::string standard_output{};

    /// The file that the run's output calls `recorded`: among the `given` files or in the `given` folders, else in
    /// the run's folder or the one above. Empty if there is none.
    std::string locate(std::string_view recorded, const std::vector<std::string>& given) const;
};

/// Of a folder, or of the one file `path`.
RunFiles find_run_files(Context& context, const std::string& path);

bool is_folder(const std::string& path);

} // namespace stallscope::gpgpusim
