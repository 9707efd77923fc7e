// The libFuzzer program; run.sh starts it. Each case is a whole command, run in this process.
#include "cli/commands.hpp"
#include "documents/node_tree.hpp"
#include "plugins/registry.hpp"
#include "plugins/services.hpp"
#include "targets.hpp"

#include <cstdlib>
#include <fstream>

namespace {

std::optional<stallscope::fuzz::Target> target;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : throw std::runtime_error(std::string(name) + " is not set; use ./dev fuzz");
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    stallscope::host::services();
    stallscope::host::Registry().all(); // libFuzzer only follows the libraries that are loaded when it starts
    const std::string folder = variable("FUZZ_FOLDER");
    target.emplace(variable("FUZZ_SOURCE"), variable("FUZZ_TARGET"), folder + "/files");
    for (int number = 0; const std::string& seed : target->seeds()) {
        std::ofstream(folder + "/corpus/seed-" + std::to_string(number++), std::ios::binary) << seed;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::size_t analysed_one_in = 10;
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    auto arguments = target->prepare(bytes);
    if (auto quick = target->reading_only();
        !quick.empty() && std::hash<std::string_view>{}(bytes) % analysed_one_in != 0) {
        arguments = std::move(quick);
    }
    stallscope::host::forget_yaml(variable("FUZZ_FOLDER"));
    if (stallscope::host::run_command_line(arguments) == SS_FAULT) { // bad input must be refused as such
        std::abort();
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
