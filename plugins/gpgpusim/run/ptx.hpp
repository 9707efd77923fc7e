// A PTX file's instructions, with the function and the CUDA line of each.
#pragma once

#include <stallscope/context.hpp>

#include <map>

namespace stallscope::gpgpusim {

/// A line of the file with that number in a `.file` directive. Line 0 is none.
struct Location {
    std::int64_t file = 0;
    std::int64_t line = 0;
};

struct PtxLine {
    std::string text;
    std::size_t function = 0;
    Location location;
    Location inlined_at;
};

struct PtxFunction {
    std::string name;
    bool is_kernel = false;
};

struct Ptx {
    std::string path;
    std::vector<PtxFunction> functions;
    std::map<std::int64_t, PtxLine> code; ///< instructions and labels by line number
    std::map<std::int64_t, std::string> files;

    /// The CUDA line of a PTX line; line 0 if it has none.
    Location location_of(std::int64_t ptx_line) const;
    /// Nothing for a location that names no line, or no known file.
    std::optional<std::string_view> file_of(Location location) const;
};

Ptx read_ptx(Context& context, const std::string& path);

} // namespace stallscope::gpgpusim
