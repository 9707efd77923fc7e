#include "pipeline/recognise.hpp"

#include "io/input_file.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::host {
namespace {

namespace fs = std::filesystem;

struct Head {
    std::string bytes;
    std::string text;
    std::string damage;
};

Head read_head(const std::string& path, std::size_t size) {
    Head head;
    const DamageHandler remember = [&](const std::string& reason) { head.damage = reason; };
    head.bytes = InputFile(path, {.text = false, .on_damage = remember}).peek(size);
    head.text = InputFile(path, {.text = true, .on_damage = remember}).peek(size);
    return head;
}

struct Answer {
    std::size_t reader = 0;
    std::int32_t match = SS_UNKNOWN;
};

Answer ask(const std::vector<const PluginInfo*>& readers, const std::string& path, bool is_folder, const Head& head) {
    const ss_probe probe{sizeof(ss_probe), is_folder ? 1 : 0, detail::to_c(path), detail::to_c(head.bytes),
                         detail::to_c(head.text)};
    Answer best;
    for (std::size_t position = 0; position < readers.size(); ++position) {
        const auto function = readers[position]->functions->recognise;
        if (const std::int32_t match = function != nullptr ? function(&probe) : SS_UNKNOWN; match > best.match) {
            best = {position, match};
        }
    }
    return best;
}

[[noreturn]] void refuse(const InputName& input, const std::vector<const PluginInfo*>& readers, bool is_folder,
                         const Head& head) {
    if (!head.damage.empty()) {
        throw InputError(input.name, head.damage);
    }
    if (!is_folder && trim(head.text).empty()) {
        throw InputError(input.name, "the file is empty");
    }
    std::vector<std::string> names;
    names.reserve(readers.size());
    for (const PluginInfo* reader : readers) {
        names.push_back(reader->name);
    }
    throw InputError(input.name, fmt::format("no reader knows this {} (asked: {})", is_folder ? "folder" : "file",
                                             join(names, ", ")));
}

} // namespace

std::vector<InputName> name_inputs(const std::vector<std::string>& paths, ScratchFolder& copies) {
    std::vector<InputName> inputs;
    std::map<std::string, int> uses;
    for (const std::string& path : paths) {
        const bool piped = is_pipe(path);
        const int use = ++uses[path];
        inputs.push_back({.name = use == 1 ? path : fmt::format("{} ({})", path, use),
                          .path = piped ? copies.spool(path) : path,
                          .index = inputs.size(),
                          .count = paths.size(),
                          .copied = piped});
    }
    return inputs;
}

std::size_t recognise(const InputName& input, const std::vector<const PluginInfo*>& readers) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(input.path, ignored);
    Head head;
    Answer best;
    // A program's own output can push the header far down, but reading that much of every input would be slow.
    for (const std::size_t size : {std::size_t{1} << 16U, std::size_t{1} << 20U, std::size_t{1} << 24U}) {
        head = is_folder ? Head() : read_head(input.path, size);
        best = ask(readers, input.path, is_folder, head);
        if (best.match >= SS_LIKELY || head.bytes.size() < size) {
            break;
        }
    }
    if (best.match == SS_UNKNOWN) {
        refuse(input, readers, is_folder, head);
    }
    return best.reader;
}

} // namespace stallscope::host
