// Binary reports: "NVR\0", a header, then blocks. A block has a header, then its sources, then its results.
// Each of those is a protobuf message behind its 32-bit size.
#pragma once

#include "profile.hpp"

namespace stallscope::ncu {

inline constexpr std::string_view report_magic{"NVR\0", 4};

void read_report(Context& context, const std::string& path, Profile& profile);

} // namespace stallscope::ncu
