// The host's side of the C boundary.
#pragma once

#include <stallscope/abi.h>

#include <string>

namespace stallscope::host {

/// Also connects the SDK's C++ layer, which the host uses itself: call it before anything else.
const ss_host& services();

struct Failure {
    ss_status status = SS_OK;
    std::string place;
    std::string message;
};

/// What last went wrong across the boundary on this thread.
const Failure& last_error();
void forget_last_error();

} // namespace stallscope::host
