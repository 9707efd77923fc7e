// What a plugin builds from configuration files is the same for every input, and so is built once.
#pragma once

#include <stallscope/node.hpp>

#include <map>
#include <mutex>

namespace stallscope {

/// What `make()` gave at this place in the code when it was last called for these results of `load_yaml`.
/// The host keeps each content of a file at one address, so an edited file is noticed.
template <class Make> auto made_once(const std::vector<Node>& files, const Make& make) {
    using Made = std::shared_ptr<const std::invoke_result_t<Make>>;
    using Key = std::vector<const ss_node*>;
    constexpr std::size_t most_kept = 16;
    static std::mutex mutex;
    static auto& kept = *new std::map<Key, Made>; // its expressions may not be released after the host has gone
    Key key;
    key.reserve(files.size());
    for (const Node file : files) {
        key.push_back(file.handle());
    }
    const std::lock_guard lock(mutex);
    if (const auto found = kept.find(key); found != kept.end()) {
        return found->second;
    }
    if (kept.size() >= most_kept) {
        kept.clear();
    }
    return kept[std::move(key)] = std::make_shared<typename Made::element_type>(make());
}

} // namespace stallscope
