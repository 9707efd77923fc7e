// Trace Event JSON, as ui.perfetto.dev opens it.
#pragma once

#include <stallscope/output.hpp>

#include <map>

namespace stallscope::perfetto {

/// Times are nanoseconds.
class EventWriter {
public:
    EventWriter(Context& context, const std::string& path) : output_(context, path) {}

    /// The number of the process that has this key. A new one gets the name.
    std::size_t process(const std::string& key, std::string_view name);

    /// Slices go to this track until the next call, in the order of their starts and outer ones first.
    void begin_track(std::size_t process_number, std::string name);
    /// Slices of a thread must nest, so one that does not goes to a further thread of the track.
    void slice(std::string_view name, std::string_view category, double start, double end, const Json& details);

    void counter(std::size_t process_number, std::string_view name, std::string_view figure, double time, double value);

    void finish() { output_.write(buffer_ + "\n]}\n"); }

private:
    struct Thread {
        std::size_t number = 0;
        std::vector<std::int64_t> open_ends;
    };

    void add(const Json& event);
    void add_names(std::string_view kind, std::size_t process_number, std::size_t thread, std::string_view name);
    Thread& thread_for(std::int64_t start, std::int64_t end);

    Output output_;
    std::string buffer_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
    std::string_view separator_ = "\n";
    std::size_t numbers_given_ = 0; ///< processes and threads are numbered together, or Perfetto would pair them
    std::map<std::string, std::size_t> processes_;
    std::size_t process_ = 0;
    std::string track_;
    std::vector<Thread> threads_;
};

} // namespace stallscope::perfetto
