// The traced code, from any of the files that can list it.
#pragma once

#include "trace.hpp"

#include <stallscope/context.hpp>

#include <functional>
#include <set>

namespace stallscope::sqtt {

/// An instruction, a label or a function's heading.
struct Line {
    std::string text;
    std::optional<std::int64_t> code_object{}, address{};
    std::string source{};      ///< `path:line`; inlined frames are joined by " -> "
    std::string source_text{}; ///< that line of the source
    std::string symbol{};      ///< in a heading
    std::string name{};        ///< in a heading: the symbol, demangled
    bool entry = false;        ///< a wave may start here
    std::int64_t number = 0;   ///< what wave files call it
    std::optional<std::int64_t> hits{}, latency{}, stall{}, idle{};

    std::string title() const { return name.empty() ? symbol : name; }
};

struct Listing {
    std::vector<Line> lines;
    std::string chip{}; ///< such as "gfx942", where the file says

    bool has_addresses() const;
    /// The function that holds the location, or else that took most cycles; empty if there is no telling.
    std::string kernel(const std::optional<Location>& start = std::nullopt) const;
    void forget_totals();
    /// Gives each line the text of its source, where `copy_of` names a file for it.
    void add_source_text(Context& context, const std::function<std::string(std::string_view file)>& copy_of);
    /// Emits the `listing` table. `gfx` is 0 if unknown.
    void send(Context& context, std::int64_t launch, int gfx) const;
};

/// The heading of a function, as rocprofv3 writes it.
Line heading(std::string_view symbol);

bool is_stats_csv(std::string_view text);
Listing read_stats_csv(Context& context, const std::string& path);
Listing read_code_json(Context& context, const std::string& path);
/// `llvm-objdump -d` output, or the assembly that a compiler writes.
Listing parse_assembly(std::string_view text);

struct Disassembly {
    std::string objdump;           ///< the program to use; empty for the newest that knows the chip
    std::set<std::int64_t> needed; ///< only the functions that hold these addresses; empty for all
};
Listing read_code_object(Context& context, const std::string& path, const Disassembly& how);

/// Any of the above, by its content.
Listing read_listing(Context& context, const std::string& path, const Disassembly& how);

} // namespace stallscope::sqtt
