// The files of rocprofv3 and the two profilers before it, alone or in a folder of passes and processes.
#pragma once

#include "capture.hpp"
#include "files.hpp"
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

Recording read_recording(Context& context, const RecordingFiles& files, KernelNames& names);

/// A CSV file named by the user, with the device file and the kernel trace that lie beside it.
Recording read_named_csv(Context& context, const std::string& path, KernelNames& names);

/// Damage in one recording costs that recording, unless no other is left.
std::vector<Recording> read_recordings(Capture& capture, const std::vector<RecordingFiles>& found);

/// Processes with the same counters follow one another. Those with different counters are passes, and are joined.
void add_recordings(Capture& capture, std::vector<Recording> recordings, const std::string& place);

/// Gives the samples of a separate run to the capture's launches of the same kernels.
void add_samples(Capture& capture, const Recording& sampled);

} // namespace stallscope::amd
