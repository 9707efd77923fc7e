#pragma once

#include <stallscope/context.hpp>

namespace stallscope::amd {

/// Damage in one of a capture's several files costs that file alone.
template <class Read> void do_without(Context& context, const std::string& path, Read read) {
    try {
        read();
    } catch (const Error& error) {
        if (error.status() != SS_BAD_INPUT) {
            throw;
        }
        context.warn(error.place().empty() ? path : error.place(),
                     std::string(error.what()) + "; the file was left out");
    }
}

} // namespace stallscope::amd
