// rocprofv3's SQLite database.
#include "formats.hpp"

#include <stallscope/internal/database.hpp>

namespace stallscope::trace {
namespace {

/// From the columns "start end pid stack_id". `corr_id` is the user's own number, and joins nothing.
Event event_of(const DatabaseRow& row) {
    Event event{.correlation = row[3] == 0 ? unknown : row[3],
                .process = static_cast<std::int32_t>(row[2] & INT32_MAX)};
    event.set_times(row[0], row[1]);
    return event;
}

std::string marker_text(std::string_view details, std::string_view fallback) {
    try {
        return contains(details, "\"message\"") ? parse_json(details)["message"].string(fallback)
                                                : std::string(fallback);
    } catch (const InputError&) {
        return std::string(fallback);
    }
}

} // namespace

Recording read_rocpd(Context& context, const std::string& path) {
    Database database(context, path);
    Recording recording;
    recording.path = path;
    database.each("rocpd_info_agent", "absolute_index type product_name name", [&](const DatabaseRow& row) {
        if (row.text(1) == "GPU") {
            recording.devices[row[0]] = {std::string(row.text(2)), std::string(row.text(3))};
        }
    });
    database.each("kernels",
                  "start end pid stack_id name agent_abs_index stream_id queue_id grid_x grid_y grid_z "
                  "workgroup_x workgroup_y workgroup_z",
                  [&](const DatabaseRow& row) {
                      Event event = event_of(row);
                      event.kind = Kind::kernel;
                      event.name = recording.word(row.text(4));
                      event.set_gpu(row[5]);
                      event.track = rocprofv3_track(recording, row[6], row[7]);
                      event.detail =
                          recording.launch_shape({row[8], row[9], row[10]}, {row[11], row[12], row[13]}, true);
                      recording.add(event);
                  });
    database.each("memory_copies", "start end pid stack_id name src_agent_abs_index dst_agent_abs_index size stream_id",
                  [&](const DatabaseRow& row) {
                      Event event = event_of(row);
                      event.bytes = row[7];
                      event.track = rocprofv3_track(recording, row[8], unknown);
                      add_rocprofv3_copy(recording, event, row.text(4), row[5], row[6]);
                  });
    database.each("regions", "start end pid stack_id name category tid extdata", [&](const DatabaseRow& row) {
        Event event = event_of(row);
        event.track = recording.track("thread", row[6]);
        add_rocprofv3_region(recording, event, row.text(5), marker_text(row.text(7), row.text(4)));
    });
    recording.cut_off = database.damaged();
    recording.why_no_work = "record it with `rocprofv3 --runtime-trace`";
    return recording;
}

} // namespace stallscope::trace
