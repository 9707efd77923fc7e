// One function for each format. None copies a trace's metadata, which holds its author's environment.
#pragma once

#include "recording.hpp"

#include <stallscope/csv.hpp>

namespace stallscope::trace {

Recording read_kineto(Context& context, const std::string& path);
Recording read_nsys(Context& context, const std::string& path);
Recording read_rocpd(Context& context, const std::string& path);
Recording read_rocprofv3_json(Context& context, const std::string& path);

/// A file, or the trace files of a folder and its subfolders: one recording for each process.
std::vector<Recording> read_rocprofv3_csv(Context& context, const std::string& path);
/// Any of the three formats of rocprofv3.
std::vector<Recording> read_rocprofv3(Context& context, const std::string& path);
std::vector<std::string> rocprofv3_trace_files(const std::string& folder);
bool is_rocprofv3_trace_header(const CsvRow& row);
/// Adds a call or a range, by rocprofv3's name for its domain.
void add_rocprofv3_region(Recording& recording, Event event, std::string_view domain, std::string_view name);
/// Adds a copy such as "MEMORY_COPY_HOST_TO_DEVICE" to the agent that is a GPU.
void add_rocprofv3_copy(Recording& recording, Event event, std::string_view name, std::int64_t from, std::int64_t to);
/// Stream 0 stands both for the default stream and for an unknown one, so the queue tells more.
Word rocprofv3_track(Recording& recording, std::int64_t stream, std::int64_t queue);

/// The reports of `nsys stats`, as CSV or aligned, and rocprofv3's statistics. Writes its tables itself.
void read_summaries(Context& context, const std::string& path);
bool holds_summaries(std::string_view text);

/// The files in a folder that are the ranks of one run. Empty if it holds none, or unrelated traces.
std::vector<std::string> kineto_rank_files(const std::string& folder, bool related_only);
std::vector<std::string> nsys_rank_files(const std::string& folder, bool related_only);
/// What else lies in a folder and its subfolders. Whoever claims a folder answers for all traces below it.
struct OtherTraces {
    std::vector<std::string> timelines;
    std::vector<std::string> summaries; ///< as `nsys stats` leaves beside a report
};
OtherTraces other_traces(const std::string& folder, const std::vector<std::string>& own);
bool is_kineto(std::string_view head);
bool is_nsys_export(const std::string& path, std::string_view head);
bool is_nsys_report(std::string_view head);

} // namespace stallscope::trace
