// A capture whose figures may mislead, such as a debug build or a failed measurement. Every report says so first.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope {

inline constexpr std::string_view distrust_mark = "Cannot be trusted: ";

/// Warns that the capture cannot be trusted. `why` goes on from a colon, and should say how to capture it again.
inline void distrust(Context& context, std::string_view place, std::string_view why) {
    context.warn(place, std::string(distrust_mark).append(why));
}

/// Whether a `message` of the table `diagnostics` came from `distrust`.
constexpr bool is_distrust(std::string_view message) { return message.starts_with(distrust_mark); }

} // namespace stallscope
