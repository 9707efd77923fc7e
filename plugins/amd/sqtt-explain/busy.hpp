#pragma once

#include "profile.hpp"

namespace stallscope::explain {

/// The share of the traced SIMDs' time for which each resource works. NaN where the input has no waves.
struct Busy {
    double vector = absent_number;
    double matrix = absent_number;
    double scalar = absent_number;
    double lds = absent_number;
    double cache = absent_number;
    /// If every access went there, which a trace cannot tell.
    double dram = absent_number;
    double memory_bytes = absent_number; ///< per cycle and SIMD
};

/// `model` is configs/amd/thread-traces.yaml.
Busy busy_shares(const Profile& profile, Node model, bool rdna);

} // namespace stallscope::explain
