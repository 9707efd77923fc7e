#include "targets.hpp"

#include "io/input_file.hpp"

#include <stallscope/text.hpp>

#include <filesystem>
#include <fstream>

namespace stallscope::fuzz {
namespace {

namespace fs = std::filesystem;

void write(const std::string& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

} // namespace

Target::Target(const std::string& source_folder, const std::string& name, std::string working_folder)
    : entry_(load_yaml(source_folder + "/tests/fuzz/targets.yaml").required(name)), folder_(std::move(working_folder)) {
    fs::create_directories(folder_);
    for (const std::string& from : entry_["copy"].strings()) {
        fs::copy(source_folder + "/" + from, folder_,
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
    write(folder_ + "/.read.yaml", "read: [{use: " + entry_["read"].at(0).string() + "}]\n");
    for (const std::string& file : entry_["files"].strings()) {
        const std::string path = folder_ + "/" + file;
        files_.push_back({path, std::string(host::InputFile(path, {}).rest())});
    }
}

std::vector<std::string> Target::seeds() const {
    std::vector<std::string> cases;
    cases.reserve(files_.size());
    for (const File& file : files_) {
        cases.push_back(static_cast<char>(cases.size()) + file.sound_content);
    }
    return cases;
}

std::vector<std::string> Target::prepare(std::string_view bytes) {
    write(files_[damaged_].path, files_[damaged_].sound_content);
    damaged_ = bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front()) % files_.size();
    write(files_[damaged_].path, bytes.substr(bytes.empty() ? 0 : 1));
    return filled_in(entry_["command"].strings());
}

std::vector<std::string> Target::reading_only() const {
    if (!entry_["read"]) {
        return {};
    }
    return filled_in(
        {"run", "FOLDER/.read.yaml", entry_["read"].at(1).string(), "--tables=diagnostics", "--format=csv"});
}

std::vector<std::string> Target::filled_in(const std::vector<std::string>& words) const {
    std::vector<std::string> arguments;
    arguments.reserve(words.size());
    for (const std::string& word : words) {
        arguments.push_back(replace_all(replace_all(word, "FILE", files_[damaged_].path), "FOLDER", folder_));
    }
    arguments.insert(arguments.end(), {"--jobs=1", "--quiet"});
    return arguments;
}

} // namespace stallscope::fuzz
