// Constructed assembly for the llvm-mca tests.
#pragma once

#include "support/support.hpp"

namespace stallscope::test {

/// One chain of 4 + 6 + 4 cycles on Skylake.
inline const std::string chain =
    "vmulps %xmm0, %xmm1, %xmm2\nvhaddps %xmm2, %xmm2, %xmm3\nvaddps (%rdi), %xmm3, %xmm0\n";

inline std::string region(const std::string& name, const std::string& code) {
    return "# LLVM-MCA-BEGIN " + name + "\n" + code + "# LLVM-MCA-END\n";
}

inline Results mca(int version, Arguments arguments, int status = 0) {
    arguments.insert(arguments.begin(), {"mca", "--llvm-mca-binary", "llvm-mca-" + std::to_string(version)});
    return results_of(arguments, status);
}

} // namespace stallscope::test
