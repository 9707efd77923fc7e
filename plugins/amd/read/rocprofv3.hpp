// The files of rocprofv3: CSV, rocpd databases and JSON, alone or in a folder of passes and processes.
#pragma once

#include "capture.hpp"
#include "samples.hpp"

namespace stallscope::amd {

/// What one process left behind in one pass.
struct Recording {
    Pass pass;
    std::vector<Agent> agents;
    Samples samples;
    std::string place;
};

Recording read_rocpd(Context& context, const std::string& path, KernelNames& names);
Recording read_results_json(Context& context, const std::string& path, KernelNames& names);

/// The files of each recording in and below a folder.
using RecordingFiles = std::vector<std::string>;
std::vector<RecordingFiles> find_recordings(const std::string& folder, int depth = 3);
Recording read_recording(Context& context, const RecordingFiles& files, KernelNames& names);

/// A CSV file named by the user, with the device file and the kernel trace that lie beside it.
Recording read_rocprofv3_csv(Context& context, const std::string& path, KernelNames& names);

/// Recordings of the same counters are processes, and follow one another. Those of different counters are joined.
void add_recordings(Capture& capture, std::vector<Recording> recordings, const std::string& place);

/// Gives the samples of a separate run to the capture's launches of the same kernels.
void add_samples(Capture& capture, const Recording& sampled);

} // namespace stallscope::amd
