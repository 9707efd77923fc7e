// Finds the files that belong to each traced dispatch.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stallscope::sqtt {

struct Stream {
    std::string path;
    std::int64_t se = 0; ///< its shader engine
};

/// One dispatch, in as many of its three forms as are there.
struct Capture {
    std::optional<std::int64_t> gpu, dispatch;
    std::string folder;          ///< holds `filenames.json`
    std::vector<Stream> streams; ///< `.att` files
    std::string stats;           ///< the CSV
    bool may_repeat = false;     ///< a renamed folder that could be any of several dispatches
};

/// Looks a few levels down, and gives the captures in order of dispatch.
std::vector<Capture> find_captures(const std::string& folder);

/// A lone stream, with the folder and the CSV of its dispatch if they lie where rocprofv3 put them.
Capture capture_of_stream(const std::string& path);
Capture capture_of_stats(const std::string& path);

/// The code objects that rocprofv3 saved beside a stream, by id.
std::map<std::int64_t, std::string> code_objects_beside(const std::string& stream);
/// A listing named after the stream, such as `gemm.s` for `gemm_se0.att`; empty if there is none.
std::string listing_beside(const std::string& stream);
/// From a name such as `382_gfx950_code_object_id_2.out`.
std::optional<std::int64_t> code_object_id(std::string_view path);

bool is_folder(const std::string& path);
bool has_stream_name(std::string_view path);
std::string folder_of(const std::string& path);
/// The path of `name` in the folder, also if it is compressed; empty if it is not there.
std::string file_in(const std::string& folder, std::string_view name);

} // namespace stallscope::sqtt
