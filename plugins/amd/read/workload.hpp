// The workload folders of rocprof-compute and Omniperf.
#pragma once

#include "capture.hpp"

namespace stallscope::amd {

/// `counters` stands in for the folder's pmc_perf.csv, where the user named a file.
void read_workload(Capture& capture, const std::string& folder, const std::string& counters = {});

} // namespace stallscope::amd
