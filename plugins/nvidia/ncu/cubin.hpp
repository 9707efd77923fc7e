// The compiled kernels that a report embeds: an ELF file with a section of machine code for each function.
#pragma once

#include "code.hpp"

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

        /// The rows that cover an offset: the innermost inlined line last, and any of its callers before it.
        std::span<const LineStart> lines_at(std::uint64_t offset) const;
    };
    struct Function {
        const Section* section = nullptr;
        std::uint64_t offset = 0;
    };

    /// A damaged image gives a cubin with no functions, or with no lines.
    Cubin(std::string image, SourceFiles& files);
    Cubin(const Cubin&) = delete;
    Cubin(Cubin&&) = delete;
    Cubin& operator=(const Cubin&) = delete;
    Cubin& operator=(Cubin&&) = delete;
    ~Cubin() = default;

    std::optional<Function> function(std::string_view mangled_name) const;

private:
    std::string image_;
    std::vector<Section> sections_;
    TextMap<Function> functions_;
};

} // namespace stallscope::ncu
