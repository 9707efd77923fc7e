// A launch's listing, parsed: what each line is, and where branches lead.
#pragma once

#include <stallscope/table.hpp>
#include <stallscope/text.hpp>

namespace stallscope::stitch {

/// The values of the `category` column, and `address` for a token that has none.
enum Category : std::int8_t {
    none,
    smem,
    salu,
    vmem,
    flat,
    lds,
    valu,
    jump,
    next,
    immed,
    context,
    message,
    bvh,
    address
};

std::string_view category_name(int category);

/// Which tokens a line gives.
enum class Class : std::uint8_t {
    no_instruction,
    silent,
    valu,
    branch,
    immed,
    smem,
    salu,
    flat,
    bvh,
    vmem,
    lds,
    other
};

/// What an instruction does, as far as a report tells them apart.
enum class Kind : std::uint8_t {
    other,
    vector,
    transcendental,
    fp64,
    matrix,
    scalar,
    branch,
    scalar_memory,
    load,
    store,
    atomic,
    scratch,
    fence,
    lds,
    wait,
    barrier,
    nop,
    end
};

std::string_view kind_name(Kind kind);

/// A row of the listing; negative for none.
using Position = std::int32_t;
constexpr Position nowhere = -1;

struct Location {
    std::optional<std::int64_t> code_object;
    std::int64_t address = 0;
};

struct Line {
    std::string code; ///< without label or comment
    Class type = Class::no_instruction;
    Kind kind = Kind::other;
    std::optional<std::int64_t> code_object{}, address{};
    Position target = nowhere; ///< of a branch or a direct call
    bool entry = false;

    bool is_instruction() const { return type != Class::no_instruction; }
    std::string_view mnemonic() const { return std::string_view(code).substr(0, code.find_first_of(" \t")); }
    /// Modifiers such as `offset:8` stay with the last one.
    std::vector<std::string_view> operands() const;
};

class Program {
public:
    Program() = default;
    /// From rows `first` to `last` - 1 of a `listing` table.
    Program(const Table& listing, std::size_t first, std::size_t last);

    int gfx() const { return gfx_; }
    bool has_addresses() const { return !by_address_.empty(); }
    Position size() const { return static_cast<Position>(lines_.size()); }
    const Line& operator[](Position position) const { return lines_[static_cast<std::size_t>(position)]; }

    /// A code object that either side leaves out matches any.
    Position find(const Location& location) const;
    Position find(std::string_view label) const;
    /// The first instruction at or after a line.
    Position instruction_at(Position position) const;
    /// Such as "`s_endpgm` at 0x1664", for messages.
    std::string describe(Position position) const;

private:
    Position branch_target(const Line& branch) const;
    int guess_gfx() const;

    std::vector<Line> lines_;
    std::unordered_multimap<std::int64_t, Position> by_address_;
    TextMap<Position> labels_;
    int gfx_ = 0;
};

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts);

} // namespace stallscope::stitch
