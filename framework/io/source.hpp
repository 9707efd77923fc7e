#pragma once

#include <memory>
#include <string>
#include <utility>

namespace stallscope::host {

/// A stream of bytes. Layers such as unpacking and decoding each wrap one and are one.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    Source(Source&&) = delete;
    Source& operator=(Source&&) = delete;
    virtual ~Source() = default;

    /// Returns less than `capacity` only at the end.
    std::size_t read(char* buffer, std::size_t capacity) {
        std::size_t size = ahead_.copy(buffer, capacity, taken_);
        taken_ += size;
        for (std::size_t more = 1; size < capacity && more != 0; size += more) {
            more = read_some(buffer + size, capacity - size);
        }
        return size;
    }

    /// The next bytes, which stay unread.
    std::string_view peek(std::size_t count) {
        std::string bytes(count, '\0');
        bytes.resize(read(bytes.data(), count));
        const std::size_t size = bytes.size();
        ahead_ = std::move(bytes.append(ahead_, std::exchange(taken_, 0)));
        return {ahead_.data(), size};
    }

protected:
    /// Returns 0 only at the end.
    virtual std::size_t read_some(char* buffer, std::size_t capacity) = 0;

private:
    std::string ahead_;
    std::size_t taken_ = 0;
};

} // namespace stallscope::host
