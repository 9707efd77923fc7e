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
    double lanes = absent_number; ///< of a wave
    double simds = absent_number; ///< of a compute unit
};

/// `families` is from configs/amd/thread-traces.yaml.
Busy busy_shares(const Profile& profile, Node families, std::string_view arch);

} // namespace stallscope::explain
