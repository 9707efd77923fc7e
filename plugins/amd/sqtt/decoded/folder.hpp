#pragma once

#include "feed.hpp"

namespace stallscope::sqtt {

/// Reads the JSON files that rocprofv3 or rocprofv2 decoded from one dispatch.
LaunchFacts read_decoded_folder(Feed& feed, const std::string& folder);

/// Reads one wave's tokens and its code from one JSON file.
LaunchFacts read_token_list(Feed& feed, Node root, const std::string& path);

} // namespace stallscope::sqtt
