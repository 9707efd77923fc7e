// The stitching itself: a cursor that walks the listing in step with one wave's tokens.
#pragma once

#include "program.hpp"
#include "registers.hpp"

#include <deque>

namespace stallscope::stitch {

/// The listing, reduced to what a walk asks of it. Waves share it.
class Route {
public:
    Route(const Table& listing, std::size_t first, std::size_t last);

    struct Step {
        std::uint16_t fits = 0;  ///< a bit for each category
        std::uint16_t plain = 0; ///< those that need nothing but a move to `next` or `taken`
        Position next = nowhere;
        Position taken = nowhere;
    };

    const Program& program() const { return program_; }
    /// `nowhere` has a step too, which nothing fits.
    const Step& step(Position position) const { return steps_[position + 1]; }
    /// The line that gives the next token, once control is at `position`.
    Position arrive(Position position) const { return arrivals_[position + 1]; }
    /// Null where logged addresses say where jumps lead.
    const Move* move(Position position) const {
        return moves_.empty() ? nullptr : &moves_[static_cast<std::size_t>(position)];
    }
    const std::vector<Position>& entries() const { return entries_; }

private:
    void link_lines();

    Program program_;
    std::vector<Step> steps_;
    std::vector<Position> arrivals_;
    std::vector<Move> moves_;
    std::vector<Position> entries_;
};

enum class Status : std::uint8_t { complete, truncated, mismatch, no_start_pc, missing };

class Walk {
public:
    Walk(const Route& route, bool quiet_barriers) : route_(&route), quiet_barriers_(quiet_barriers) {}

    /// One for each token of the category `address`, in order.
    void add_address(const Location& location) { addresses_.push_back(location); }

    /// Finds each token's line, and returns how many tokens it is done with. Unless these are the wave's last, the
    /// final few stay, because the tokens after them may matter.
    std::size_t place(std::span<const std::int8_t> tokens, std::span<Position> lines, bool last);
    /// Takes the lines that another tool found, but for those that cannot be right.
    void check(std::span<const std::int8_t> tokens, std::span<Position> lines);

    Status status() const;
    /// What is wrong, and where.
    std::string problem() const;
    /// The wave's first address, if it had one.
    const std::optional<Location>& start() const { return start_; }

private:
    static constexpr std::size_t lookahead = 16;
    using Tokens = std::span<const std::int8_t>;

    void begin(Tokens tokens);
    Position best_entry(Tokens tokens) const;
    std::size_t run(Tokens tokens, std::span<Position> lines, std::size_t stop);
    /// These start at the token in question, and return how many they placed.
    std::size_t place_unusual(Tokens tokens, std::span<Position> lines);
    std::size_t place_misfit(Tokens tokens, std::span<Position> lines);
    void follow_address();
    bool barrier_wait_has_token(Tokens tokens) const;
    bool fits(Position position, int category) const { return (route_->step(position).fits >> category & 1) != 0; }
    Position take(int category);
    void fail(Status status, std::string problem);

    const Route* route_;
    bool quiet_barriers_;
    std::deque<Location> addresses_;
    std::optional<Location> start_;
    Registers registers_;
    bool begun_ = false;
    bool ended_ = false;
    Position cursor_ = nowhere;
    Position previous_ = nowhere; ///< the line placed last
    std::size_t seen_ = 0;        ///< tokens before the one in hand
    std::optional<Status> failure_;
    std::string problem_;
};

} // namespace stallscope::stitch
