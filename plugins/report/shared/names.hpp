#pragma once

#include <stallscope/text.hpp>

namespace stallscope::report {

/// For each name of more than `width` characters, a shorter one that no other name has. Templates' instances often
/// differ only far from their start, so the part that differs is kept:
///
///     void at::native::elementwise_kernel<128, 4, at::native::gpu_kernel_impl<at::native::AddFunctor<float>>>(int)
///     elementwise_kernel<128, …AddFunctor<float>>>(int)
TextMap<std::string> short_names(std::vector<std::string> names, std::size_t width);

/// The short name, or the name itself where it needs none.
inline std::string_view short_name(const TextMap<std::string>& short_ones, std::string_view name) {
    const auto found = short_ones.find(name);
    return found == short_ones.end() ? name : found->second;
}

} // namespace stallscope::report
