#pragma once

#include <stallscope/abi.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace stallscope {

/// A failure with a place, such as `report.csv:12`. With no place the host names the input or the pipeline's line.
class Error : public std::runtime_error {
public:
    Error(ss_status status, std::string place, const std::string& message)
        : std::runtime_error(message), status_(status), place_(std::move(place)) {}

    ss_status status() const { return status_; }
    const std::string& place() const { return place_; }

private:
    ss_status status_;
    std::string place_;
};

/// The user can put this right: exit status 2. Any other exception is a fault of the plugin: status 3.
class InputError : public Error {
public:
    explicit InputError(const std::string& message) : Error(SS_BAD_INPUT, {}, message) {}
    InputError(std::string place, const std::string& message) : Error(SS_BAD_INPUT, std::move(place), message) {}
};

} // namespace stallscope
