#pragma once

#include "data/dataset.hpp"

#include <functional>

namespace stallscope::host {

/// The launches that --kernel and --launch keep.
class Selection {
public:
    Selection() = default;
    /// `kernel` is a regular expression that may match anywhere in the name, or empty.
    Selection(std::string kernel, std::vector<std::int64_t> launches);

    const std::string& kernel() const { return kernel_; }
    const std::vector<std::int64_t>& launches() const { return launches_; }
    bool keeps_all() const { return kernel_.empty() && launches_.empty(); }
    bool keeps(std::int64_t launch, std::string_view kernel) const;

    /// A byte for each row of `launches`.
    std::vector<std::uint8_t> kept_launches(const Table& launches) const;
    void apply(Dataset& dataset) const;
    /// As the user would have typed it.
    std::string flags() const;

private:
    std::string kernel_;
    std::vector<std::int64_t> launches_;
    std::function<bool(std::string_view)> matches_;
};

} // namespace stallscope::host
