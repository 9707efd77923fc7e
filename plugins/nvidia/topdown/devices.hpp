// Figures about a chip that no counter gives, from configs/nvidia/devices/ or one of DrGPU's INI files.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::topdown {

using Figures = TextMap<double>;

struct Device {
    std::string name;
    std::vector<std::string> aliases; ///< the first is the file's name
    std::vector<int> capabilities;    ///< 86 for 8.6
    Figures figures;
};

/// The device that the option `device` names, if it is set. Throws if there is no such device.
std::optional<Device> chosen_device(Context& context);

/// The device of each launch, with the settings that it does not override.
class LaunchDevices {
public:
    LaunchDevices(Context& context, const Node& settings, const std::optional<Device>& chosen);

    /// `row` is a row of `counters`.
    const Device& operator[](std::size_t row) const { return devices_[device_of_row_[row]]; }
    /// A figure for every row; absent where the device lacks it.
    std::vector<double> figure(std::string_view name) const;

private:
    std::vector<Device> devices_;
    std::vector<std::size_t> device_of_row_;
};

} // namespace stallscope::topdown
