// The CUDA compiler and disassembler, where they are installed, and what they made for these tests.
#pragma once

#include "support/nsight_compute.hpp"

namespace stallscope::test {

inline std::string sass_data(const std::string& name) { return source_path("tests/plugins/nvidia/sass/data/" + name); }

inline std::string nvdisasm() { return ncu_installation() + "/../bin/nvdisasm"; }

inline boost::unit_test::precondition needs_nvcc() { return needs_program("nvcc"); }

/// Returns the path of the cubin.
inline std::string compile(const Scratch& scratch, const std::string& source, const std::string& arch) {
    std::string cubin = scratch.path("kernel.cubin");
    const Outcome outcome = run_program({"nvcc", "-cubin", "-lineinfo", "-arch=sm_" + arch, "-o", cubin, source});
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return cubin;
}

} // namespace stallscope::test
