// Nsight Compute, where `./dev` or the user has installed it, and its sample reports.
#pragma once

#include "support/support.hpp"

#include <cstdlib>

namespace stallscope::test {

inline std::string ncu_installation() {
    const char* folder = std::getenv("STALLSCOPE_NCU_DIR");
    return folder != nullptr ? folder : source_path(".tools/nsight-compute");
}

inline std::string ncu_sample(const std::string& relative) {
    return ncu_installation() + "/extras/samples/" + relative;
}

inline boost::unit_test::precondition needs_ncu() { return needs_program(ncu_installation() + "/ncu"); }

} // namespace stallscope::test
