#pragma once

#include "io/source.hpp"

namespace stallscope::host {

/// UTF-8 with "\n" line ends, from UTF-8 or from UTF-16 with a byte-order mark.
std::unique_ptr<Source> decoded(std::unique_ptr<Source> source, const std::string& path);

} // namespace stallscope::host
