// The code of a report: its embedded modules, and each launch's per-instruction metrics laid over them.
#pragma once

#include "analyses.hpp"

#include <map>

namespace stallscope::ncu {

struct ModuleKey {
    std::uint64_t reference = 0;
    std::uint64_t process = 0;
    auto operator<=>(const ModuleKey&) const = default;
};

/// Sections of machine code by the address at which they were loaded.
using Layout = std::map<std::uint64_t, const Cubin::Section*>;

/// What a result says about its code.
struct CodeRecord {
    std::vector<ModuleKey> modules;
    std::string mangled_name;
    /// Each metric's name, and its message with the instances.
    std::vector<std::pair<std::string_view, std::string_view>> metrics;
};

/// Whether `Modules::code` reads this metric's instances.
bool describes_code(std::string_view metric);

class Modules {
public:
    explicit Modules(SourceFiles& files) : files_(&files) {}

    /// Takes a block's source message.
    void add(std::uint64_t process, std::string_view message);
    Code code(const CodeRecord& record, bool has_fixed_width);
    /// Nothing for a range of launches, or if the report does not hold the module.
    std::optional<LoadedKernel> kernel(const CodeRecord& record);

private:
    struct Module {
        std::string image; ///< until a launch needs the cubin
        std::size_t image_hash = 0;
        std::unique_ptr<Cubin> cubin;
        std::vector<std::pair<std::string, std::uint64_t>> loaded; ///< functions that are not yet in `layout`
        Layout layout;
    };

    /// With its cubin read, and the record's kernel in its layout.
    const Module* loaded_module(ModuleKey key, const CodeRecord& record, std::uint64_t kernel_address);
    /// The sections that hold any of the addresses. A library's module may have thousands of others.
    Layout layout(const CodeRecord& record, std::uint64_t kernel_address, const std::vector<std::uint64_t>& addresses);

    SourceFiles* files_;
    std::map<ModuleKey, Module> modules_;
};

} // namespace stallscope::ncu
