// Limits on input, far above real use.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stallscope::host {

struct Limit {
    std::string_view name;
    std::uint64_t value;
    std::string_view help;
    bool chosen = false; ///< by the user
};

class Limits {
public:
    Limits();

    const std::vector<Limit>& all() const { return all_; }
    /// Its value is 0 if the name is unknown.
    Limit operator[](std::string_view name) const;
    /// Takes `NAME=NUMBER`, where the number may end in K, M or G for a power of 1024.
    void set(std::string_view assignment);

private:
    std::vector<Limit> all_;
};

} // namespace stallscope::host
