// The compiled kernels that a report embeds: an ELF file with a section of machine code for each function.
#pragma once

#include "code.hpp"
#include "sass/kernel.hpp"

namespace stallscope::ncu {

class Cubin {
public:
    struct LineStart {
        std::uint64_t offset = 0;
        SourceLine where;
    };
    struct Section {
        std::string_view machine_code;
        std::vector<LineStart> lines; ///< by offset; empty without -lineinfo
        std::vector<sass::Kernel::Routine> routines;
        std::string_view attributes;    ///< of the function that it is named after
        std::uint64_t shared_bytes = 0; ///< that it declares

        /// The rows that cover an offset: the innermost inlined line last, and any of its callers before it.
        std::span<const LineStart> lines_at(std::uint64_t offset) const;
    };
    struct Function {
        const Section* section = nullptr;
        std::uint64_t offset = 0;
        std::size_t symbol = 0;
    };
    /// What the compiler recorded about a kernel.
    struct Attributes {
        std::vector<sass::Kernel::Parameter> parameters;
        std::optional<std::array<std::uint32_t, 3>> required_block;
        std::optional<std::uint32_t> most_threads;
        std::optional<std::uint32_t> registers;
    };

    /// A damaged image gives a cubin with no functions, or with no lines.
    Cubin(std::string image, std::size_t image_hash, SourceFiles& files);
    Cubin(const Cubin&) = delete;
    Cubin(Cubin&&) = delete;
    Cubin& operator=(const Cubin&) = delete;
    Cubin& operator=(Cubin&&) = delete;
    ~Cubin() = default;

    std::optional<Function> function(std::string_view mangled_name) const;
    Attributes attributes(const Function& function) const;
    /// The mangled names of the functions that can be launched, in the order of their code.
    const std::vector<std::string_view>& kernels() const { return kernels_; }
    /// 86 for sm_86.
    unsigned arch() const { return arch_; }
    bool is_debug_build() const { return is_debug_build_; }
    /// The same for equal images.
    std::size_t hash() const { return hash_; }

private:
    std::string image_;
    std::vector<Section> sections_;
    TextMap<Function> functions_;
    std::vector<std::string_view> kernels_;
    std::string_view common_attributes_;
    unsigned arch_ = 0;
    bool is_debug_build_ = false;
    std::size_t hash_ = 0;
};

} // namespace stallscope::ncu
