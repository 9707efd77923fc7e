#include "events.hpp"

#include <fmt/core.h>

namespace stallscope::perfetto {
namespace {

/// Perfetto drops what lies before 0.
std::int64_t nanoseconds(double time) { return std::llround(std::clamp(time, 0.0, 9e18)); }

Json microseconds(std::int64_t time) { return Json::raw(fmt::format("{}.{:03}", time / 1000, time % 1000)); }

Json event_of(std::string_view phase, std::string_view name, std::size_t process) {
    return Json::object().set("ph", phase).set("name", name).set("pid", process);
}

} // namespace

void EventWriter::add(const Json& event) {
    constexpr std::size_t block_bytes = std::size_t{1} << 20U;
    buffer_.append(std::exchange(separator_, ",\n")).append(event.text());
    if (buffer_.size() > block_bytes) {
        output_.write(std::exchange(buffer_, {}));
    }
}

void EventWriter::add_names(std::string_view kind, std::size_t process_number, std::size_t thread,
                            std::string_view name) {
    const auto add_fact = [&](std::string_view key, const Json& value) {
        add(event_of("M", fmt::format("{}_{}", kind, key), process_number)
                .set("tid", thread)
                .set("args", Json::object().set(key, value)));
    };
    add_fact("name", name);
    add_fact("sort_index", numbers_given_);
}

std::size_t EventWriter::process(const std::string& key, std::string_view name) {
    const auto [found, added] = processes_.try_emplace(key, numbers_given_ + 1);
    if (added) {
        ++numbers_given_;
        add_names("process", found->second, found->second, name);
    }
    return found->second;
}

void EventWriter::begin_track(std::size_t process_number, std::string name) {
    process_ = process_number;
    track_ = std::move(name);
    threads_.clear();
}

EventWriter::Thread& EventWriter::thread_for(std::int64_t start, std::int64_t end) {
    constexpr std::size_t most_threads = 256;
    for (Thread& thread : threads_) {
        while (!thread.open_ends.empty() && thread.open_ends.back() <= start) {
            thread.open_ends.pop_back();
        }
        if (thread.open_ends.empty() || end <= thread.open_ends.back()) {
            return thread;
        }
    }
    if (threads_.size() < most_threads) {
        threads_.push_back({++numbers_given_, {}});
        add_names("thread", process_, numbers_given_,
                  threads_.size() > 1 ? fmt::format("{} ({})", track_, threads_.size()) : track_);
    }
    return threads_.back();
}

void EventWriter::slice(std::string_view name, std::string_view category, double start, double end,
                        const Json& details) {
    const std::int64_t from = nanoseconds(start);
    const std::int64_t until = nanoseconds(end);
    Thread& thread = thread_for(from, until);
    thread.open_ends.push_back(until);
    Json event = event_of("X", name, process_);
    event.set("tid", thread.number).set("ts", microseconds(from)).set("dur", microseconds(until - from));
    if (!category.empty()) {
        event.set("cat", category);
    }
    add(details.text() == "{}" ? event : event.set("args", details));
}

void EventWriter::counter(std::size_t process_number, std::string_view name, std::string_view figure, double time,
                          double value) {
    if (std::isfinite(time) && std::isfinite(value)) {
        add(event_of("C", name, process_number)
                .set("ts", microseconds(nanoseconds(time)))
                .set("args", Json::object().set(figure, value)));
    }
}

} // namespace stallscope::perfetto
