// The workload folders of rocprof-compute and Omniperf.
#pragma once

#include "capture.hpp"

namespace stallscope::amd {

/// The folder itself if it is a workload; otherwise the workloads just below it, one for each node or chip.
std::vector<std::string> find_workloads(const std::string& folder);

/// `counters` stands in for the folder's pmc_perf.csv, where the user named a file.
void read_workload(Capture& capture, const std::string& folder, const std::string& counters = {});

} // namespace stallscope::amd
