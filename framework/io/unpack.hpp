#pragma once

#include "io/source.hpp"

#include <functional>

namespace stallscope::host {

/// Gets the reason why a compressed stream ended early. If it returns, the stream ends there.
using DamageHandler = std::function<void(const std::string& reason)>;

bool is_packed(Source& source);

/// Unpacks gzip or zstd, of any number of members. `packed_size` is 0 if it is not known.
std::unique_ptr<Source> unpacked(std::unique_ptr<Source> source, const std::string& path, std::size_t packed_size,
                                 DamageHandler on_damage);

} // namespace stallscope::host
