#pragma once

#include "support/support.hpp"

namespace stallscope::test {

inline std::string data_path(const std::string& name) { return source_path("tests/plugins/nvidia/ncu/data/" + name); }

/// Runs the reader alone, so that the tables and diagnostics are all its own.
inline Results read_nvidia(const std::string& path, Arguments flags = {}) {
    flags.insert(flags.begin(), {"run", data_path("read.yaml"), path});
    return results_of(flags);
}

inline double counter(const Results& results, std::string_view name, std::size_t row = 0) {
    return results.table("counters").at(row)[name].number();
}

} // namespace stallscope::test
