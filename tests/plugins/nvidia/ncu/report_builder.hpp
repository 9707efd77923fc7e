// Constructs binary reports, field by field as Nsight Compute's message definitions number them.
#pragma once

#include <protozero/pbf_writer.hpp>

#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace stallscope::test {

inline std::string field(std::uint32_t tag, const std::string& bytes) {
    std::string message;
    protozero::pbf_writer(message).add_bytes(tag, bytes);
    return message;
}

inline std::string field(std::uint32_t tag, std::uint64_t number) {
    std::string message;
    protozero::pbf_writer(message).add_uint64(tag, number);
    return message;
}

inline std::string sized(const std::string& message) {
    const auto size = static_cast<std::uint32_t>(message.size());
    std::string prefix(sizeof size, '\0');
    std::memcpy(prefix.data(), &size, sizeof size);
    return prefix + message;
}

inline std::string report_start() { return std::string("NVR\0", 4) + sized(field(1, 7)); }

/// `count_tag` says what the message is: 1 a source, 2 a kernel, 7 a range, 9 a graph. The message may be empty.
inline std::string block(std::uint32_t count_tag, const std::string& message,
                         const std::vector<std::string>& names = {}) {
    std::string table;
    for (const std::string& name : names) {
        table += field(1, name);
    }
    const std::string payload = message.empty() ? "" : sized(message);
    return sized(field(count_tag, message.empty() ? 0 : 1) + field(4, table) + field(5, payload.size()) +
                 field(6, field(1, 77) + field(3, "/bin/app"))) +
           payload;
}

inline std::string metric(std::uint64_t name, std::uint64_t total,
                          const std::vector<std::pair<std::uint64_t, std::uint64_t>>& instances = {}) {
    std::string message = field(1, name) + field(2, field(5, total));
    for (const auto& [key, value] : instances) {
        message += field(3, field(1, field(5, key)) + field(2, field(5, value)));
    }
    return message;
}

/// A launch of 10 blocks of 32 x 4 threads on thread 1, from the module with reference 5.
inline std::string kernel(const std::string& mangled, const std::string& name,
                          const std::vector<std::string>& metrics) {
    std::string message = field(1, 1) + field(5, mangled) + field(7, name) +
                          field(10, field(1, 10) + field(2, 1) + field(3, 1)) +
                          field(11, field(1, 32) + field(2, 4) + field(3, 1)) + field(15, field(1, 5));
    for (const std::string& one : metrics) {
        message += field(13, one);
    }
    return message;
}

/// The NVTX state of one thread that has pushed these ranges.
inline std::string pushed(std::uint64_t thread, const std::vector<std::string>& ranges) {
    std::string domain = field(1, 0);
    for (const std::string& range : ranges) {
        domain += field(3, field(1, range));
    }
    return field(2, field(1, thread) + field(2, domain));
}

} // namespace stallscope::test
