// An assembly file as llvm-mca will see it. Its output has no line numbers, so they are recovered here.
#pragma once

#include <stallscope/text.hpp>

#include <cstdint>
#include <optional>

namespace stallscope::mca {

struct Place {
    std::string file;
    std::int64_t line = 0;

    std::string text() const { return line > 0 ? file + ":" + std::to_string(line) : file; }
};

struct AssemblyLine {
    std::string text;
    Place place;          ///< in the user's file: for compiled code, the C or C++ line
    bool dropped = false; ///< llvm-mca could not parse it, and went on
};

using Assembly = std::vector<AssemblyLine>;

Assembly split_assembly(std::string_view text, const std::string& path);
std::string text_of(const Assembly& assembly);

/// The instruction on a line, without labels and comment. Empty for a directive.
std::string_view instruction_of(std::string_view line);

/// Gives a compiler's output the lines of its source.
void adopt_source_lines(Assembly& assembly, const std::string& source);

/// Blanks debug information, on which llvm-mca stumbles, and in `compiled` code every directive that it can do without.
void drop_metadata(Assembly& assembly, bool compiled);

bool has_markers(const Assembly& assembly);

/// Rewrites `// LLVM-MCA-...` with `#`, and returns the place of the first.
std::optional<Place> rewrite_slash_markers(Assembly& assembly);

/// The place of an END marker that comes before any BEGIN. llvm-mca ignores the code after it.
std::optional<Place> stray_end_marker(const Assembly& assembly);

/// Puts markers around each innermost loop, named after its function.
void mark_loops(Assembly& assembly);

/// The instruction lines of each region that has any, in llvm-mca's order.
std::vector<std::vector<const AssemblyLine*>> region_lines(const Assembly& assembly);

/// The place of each instruction that llvm-mca printed; line 0 where it cannot be told.
std::vector<Place> align(const std::vector<std::string_view>& printed, const std::vector<const AssemblyLine*>& lines);

} // namespace stallscope::mca
