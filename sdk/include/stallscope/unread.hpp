// For formats that a reader knows and does not read.
#pragma once

#include <stallscope/plugin.hpp>

namespace stallscope {

/// Return this from `recognise`. The user gets the message, which names the format and says what to give instead.
/// It outranks the bundled readers' matches, and a folder's file that gets it is skipped with a warning.
inline Match unread(std::string_view message) {
    detail::host->fail(SS_BAD_INPUT, {}, detail::to_c(message));
    return Match::unread;
}

} // namespace stallscope
