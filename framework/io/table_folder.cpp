#include "io/table_folder.hpp"

#include "io/output_file.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace stallscope::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = "/.stallscope-tables";

std::string fingerprint(const std::string& path) {
    constexpr std::size_t mixer = 0x100000001b3;
    std::ifstream file(path, std::ios::binary);
    std::string block(std::size_t{1} << 16U, '\0');
    std::size_t hash = 0;
    std::size_t size = 0;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
        hash = (hash * mixer) ^ std::hash<std::string_view>{}(bytes);
        size += bytes.size();
    }
    return fmt::format("{:016x}-{}", hash, size);
}

} // namespace

TableFolder::TableFolder(std::string folder) : folder_(std::move(folder)) {
    if (!is_one(folder_)) {
        return;
    }
    std::ifstream list(folder_ + list_name);
    for (std::string print, name; std::getline(list, print, ' ') && std::getline(list, name);) {
        if (!name.empty() && !contains(name, "/")) { // the list may have come with a stranger's folder
            fingerprints_.emplace(name, print);
        }
    }
}

bool TableFolder::is_one(const std::string& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder + list_name, ignored);
}

bool TableFolder::owns(const std::string& name) const {
    const auto found = fingerprints_.find(name);
    const std::string path = folder_ + "/" + name;
    std::error_code ignored;
    return found != fingerprints_.end() && fs::is_regular_file(path, ignored) && fingerprint(path) == found->second;
}

std::vector<std::string> TableFolder::names() const {
    std::vector<std::string> all;
    all.reserve(fingerprints_.size());
    for (const auto& [name, print] : fingerprints_) {
        all.push_back(name);
    }
    return all;
}

void TableFolder::record(const std::set<std::string>& names) const {
    std::error_code ignored;
    if (fs::is_symlink(folder_ + list_name, ignored)) { // which writing would follow
        fs::remove(folder_ + list_name, ignored);
    }
    Outputs outputs;
    OutputFile& list = outputs.open(folder_ + list_name);
    for (const std::string& name : names) {
        if (fs::is_regular_file(folder_ + "/" + name, ignored)) {
            list.write(fingerprint(folder_ + "/" + name) + " " + name + "\n");
        }
    }
    outputs.publish();
}

} // namespace stallscope::host
