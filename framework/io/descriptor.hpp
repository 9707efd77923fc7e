#pragma once

#include <stallscope/error.hpp>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <unistd.h>

namespace stallscope::host {

/// The failure in `errno`, such as "report.json: cannot write: No space left on device".
inline InputError system_failure(const std::string& place, const std::string& action, int code = errno) {
    return {place, "cannot " + action + ": " + std::generic_category().message(code)};
}

/// An open file.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }

    /// False, with `errno` set, if not all could be written.
    bool write(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t written = ::write(number_, bytes.data(), bytes.size());
            if (written < 0) {
                return false;
            }
            bytes.remove_prefix(static_cast<std::size_t>(written));
        }
        return true;
    }

private:
    int number_;
};

} // namespace stallscope::host
