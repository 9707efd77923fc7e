#include "walk.hpp"

#include <fmt/core.h>

namespace stallscope::stitch {
namespace {

constexpr std::uint16_t mask(std::initializer_list<Category> categories) {
    unsigned bits = 0;
    for (const Category category : categories) {
        bits |= 1U << static_cast<unsigned>(category);
    }
    return static_cast<std::uint16_t>(bits);
}

std::uint16_t fitting_categories(Class type) {
    switch (type) {
    case Class::valu: return mask({valu});
    case Class::branch: return mask({jump, next});
    case Class::immed: return mask({immed, message});
    case Class::smem: return mask({smem});
    case Class::salu: return mask({salu});
    case Class::flat: return mask({flat});
    case Class::bvh: return mask({bvh});
    case Class::vmem: return mask({vmem, flat});
    case Class::lds: return mask({lds});
    default: return 0;
    }
}

/// From gfx10 on, an instruction with no active lane gives an IMMED token.
bool can_be_skipped(const Program& program, Position position) {
    const Class type = program[position].type;
    return program.gfx() >= 10 && (type == Class::valu || type == Class::vmem || type == Class::flat ||
                                   type == Class::lds || type == Class::smem);
}

bool jumps_by_register(const Line& line) {
    return starts_with_any(line.code, {"s_setpc", "s_swappc", "s_set_pc", "s_swap_pc"});
}
bool is_barrier_wait(const Line& line) { return line.code.starts_with("s_barrier_wait"); }
bool is_immediate(std::int8_t token) { return token == immed || token == message; }

/// A listing may hold only parts of a code object, and control does not fall across a gap.
bool adjoins(const Line& line, const Line& following) {
    constexpr std::uint64_t longest_instruction = 32;
    return !line.address || !following.address ||
           (line.code_object == following.code_object &&
            static_cast<std::uint64_t>(*following.address) - static_cast<std::uint64_t>(*line.address) <=
                longest_instruction);
}

std::string describe(const Location& location) {
    return location.code_object ? fmt::format("{:#x} of code object {}", location.address, *location.code_object)
                                : fmt::format("{:#x}", location.address);
}

} // namespace

Route::Route(const Table& listing, std::size_t first, std::size_t last)
    : program_(listing, first, last), steps_(last - first + 1), arrivals_(last - first + 1, nowhere) {
    bool has_calls = false;
    for (Position position = 0; position < program_.size(); ++position) {
        has_calls = has_calls || jumps_by_register(program_[position]) || program_[position].code.starts_with("s_call");
    }
    if (has_calls && !program_.has_addresses()) {
        moves_ = moves_of(program_);
    }
    link_lines();
    for (Position position = 0; position < program_.size(); ++position) {
        const Line& line = program_[position];
        Step& own = steps_[static_cast<std::size_t>(position) + 1];
        own.taken = arrive(line.target);
        own.fits = fitting_categories(line.type);
        const bool moves = move(position) != nullptr && move(position)->action != Move::Action::nothing;
        own.plain = moves || line.kind == Kind::end || is_barrier_wait(line) ? 0 : own.fits & ~mask({message});
        if (line.kind == Kind::end || (moves_.empty() && jumps_by_register(line))) {
            own.next = nowhere;
        } else if (moves_.empty() && line.code.starts_with("s_call")) {
            own.next = own.taken;
        }
        if (line.entry) {
            entries_.push_back(arrive(position));
        }
    }
    if (entries_.empty() && program_.size() != 0) {
        entries_.push_back(arrive(0));
    }
}

void Route::link_lines() {
    Position following = nowhere;
    for (Position position = program_.size() - 1; position >= 0; --position) {
        const Line& line = program_[position];
        const auto index = static_cast<std::size_t>(position) + 1;
        const bool falls_through =
            following != nowhere && (!line.is_instruction() || adjoins(line, program_[following]));
        steps_[index].next = falls_through ? arrive(following) : nowhere;
        arrivals_[index] = line.is_instruction() && line.type != Class::silent ? position : steps_[index].next;
        following = line.is_instruction() ? position : following;
    }
}

std::size_t Walk::place(Tokens tokens, std::span<Position> lines, bool last) {
    const std::size_t stop = last ? tokens.size() : tokens.size() - std::min(tokens.size(), lookahead);
    if (!begun_ && (last || stop != 0)) {
        begin(tokens);
    }
    const std::size_t done = run(tokens, lines, stop);
    if (!failure_) {
        return done;
    }
    addresses_.clear();
    std::fill(lines.begin() + static_cast<std::ptrdiff_t>(done), lines.end(), nowhere);
    return tokens.size();
}

std::size_t Walk::run(Tokens tokens, std::span<Position> lines, std::size_t stop) {
    const std::size_t before = seen_;
    std::size_t at = 0;
    while (at < stop && !failure_) {
        const std::size_t first = at;
        Position cursor = cursor_;
        for (; at < stop && (route_->step(cursor).plain >> tokens[at] & 1) != 0; ++at) {
            lines[at] = cursor;
            cursor = tokens[at] == jump ? route_->step(cursor).taken : route_->step(cursor).next;
        }
        cursor_ = cursor;
        previous_ = at != first ? lines[at - 1] : previous_;
        seen_ = before + at;
        if (at < stop) {
            at += place_unusual(tokens.subspan(at), lines.subspan(at));
        }
    }
    seen_ = before + at;
    return at;
}

void Walk::begin(Tokens tokens) {
    begun_ = true;
    const Program& program = route_->program();
    if (!tokens.empty() && tokens.front() == address) {
        start_ = addresses_.front();
    }
    if (program.size() == 0) {
        fail(Status::no_start_pc, "there is no listing");
    } else if (!start_ || !program.has_addresses()) {
        cursor_ = best_entry(tokens);
    } else if (program.find(*start_) == nowhere) {
        fail(Status::no_start_pc, start_->address == 0
                                      ? "its start address was not logged"
                                      : "it starts at " + describe(*start_) + ", which is not in the listing");
    }
}

/// With no address to go by, the wave is taken to run the kernel that its tokens fit longest.
Position Walk::best_entry(Tokens tokens) const {
    constexpr std::size_t sample = 4096;
    const std::vector<Position>& entries = route_->entries();
    Position best = entries.front();
    std::size_t most = 0;
    std::vector<Position> lines(entries.size() > 1 ? tokens.size() : 0);
    for (std::size_t entry = 0; entries.size() > 1 && entry < entries.size(); ++entry) {
        Walk trial = *this;
        trial.cursor_ = entries[entry];
        const std::size_t placed = trial.run(tokens, lines, std::min(tokens.size(), sample));
        if (const std::size_t score = placed + (trial.status() == Status::complete ? 1 : 0); score > most) {
            most = score;
            best = entries[entry];
        }
    }
    return best;
}

std::size_t Walk::place_unusual(Tokens tokens, std::span<Position> lines) {
    const Program& program = route_->program();
    const auto token = static_cast<Category>(tokens[0]);
    if (token == address || token == context) {
        lines[0] = nowhere;
        if (token == address) {
            follow_address();
        }
        return 1;
    }
    if (cursor_ != nowhere && is_barrier_wait(program[cursor_]) && !barrier_wait_has_token(tokens)) {
        cursor_ = route_->step(cursor_).next;
        return 0;
    }
    if (!fits(cursor_, token)) {
        return place_misfit(tokens, lines);
    }
    lines[0] = take(token);
    // On gfx9 a wave reports its arrival at a barrier, and then its release.
    if (token == message && program.gfx() == 9 && program[lines[0]].kind == Kind::barrier && tokens.size() > 1 &&
        tokens[1] == immed) {
        lines[1] = lines[0];
        return 2;
    }
    return 1;
}

std::size_t Walk::place_misfit(Tokens tokens, std::span<Position> lines) {
    const Program& program = route_->program();
    const auto token = static_cast<Category>(tokens[0]);
    if (cursor_ == nowhere) {
        const std::string where = previous_ == nowhere ? "the kernel's start" : program.describe(previous_);
        fail(Status::mismatch, fmt::format("token {} ({}) follows {}, from where the listing does not lead on", seen_,
                                           category_name(token), where));
        return 0;
    }
    if (token == immed && can_be_skipped(program, cursor_)) {
        lines[0] = std::exchange(cursor_, route_->step(cursor_).next);
        previous_ = lines[0];
        return 1;
    }
    if (program.gfx() == 9 && tokens.size() > 1 && fits(cursor_, tokens[1]) &&
        fits(tokens[1] == jump ? route_->step(cursor_).taken : route_->step(cursor_).next, token)) {
        lines[1] = take(tokens[1]);
        lines[0] = fits(cursor_, token) ? take(token) : nowhere;
        if (lines[0] != nowhere) {
            return 2;
        }
        cursor_ = lines[1]; // it was a call, which led elsewhere
    }
    fail(Status::mismatch,
         fmt::format("token {} ({}) does not fit {}", seen_, category_name(token), program.describe(cursor_)));
    return 0;
}

void Walk::follow_address() {
    const Location location = addresses_.front();
    addresses_.pop_front();
    if (route_->program().has_addresses()) {
        const Position position = route_->program().find(location);
        cursor_ = route_->arrive(position);
        if (position == nowhere) {
            fail(Status::mismatch,
                 fmt::format("token {} jumps to {}, which is not in the listing", seen_, describe(location)));
        }
    }
}

/// Where it seldom has one, it takes an IMMED only if the instructions after it leave one over.
bool Walk::barrier_wait_has_token(Tokens tokens) const {
    if (!quiet_barriers_) {
        return is_immediate(tokens[0]);
    }
    Position position = route_->step(cursor_).next;
    for (std::size_t at = 0; at < std::min(tokens.size(), lookahead) && is_immediate(tokens[at]); ++at) {
        if (!fits(position, immed)) {
            return tokens[0] == immed;
        }
        position = route_->step(position).next;
    }
    return false;
}

Position Walk::take(int category) {
    previous_ = cursor_;
    const Route::Step& step = route_->step(previous_);
    cursor_ = category == jump ? step.taken : step.next;
    if (const Move* move = route_->move(previous_)) {
        cursor_ = route_->arrive(registers_.apply(*move, cursor_));
    }
    ended_ = ended_ || route_->program()[previous_].kind == Kind::end;
    return previous_;
}

void Walk::check(Tokens tokens, std::span<Position> lines) {
    const Program& program = route_->program();
    for (std::size_t at = 0; at < tokens.size(); ++at, ++seen_) {
        const Position line = lines[at];
        const auto token = static_cast<Category>(tokens[at]);
        const bool known = line >= 0 && line < program.size() && program[line].is_instruction();
        if (known && token != context && token != address &&
            (fits(line, token) || (token == immed && program.gfx() >= 10) || program[line].type == Class::other)) {
            previous_ = line;
            continue;
        }
        lines[at] = nowhere;
        if (token != context && token != address && !failure_) {
            fail(program.size() == 0 ? Status::no_start_pc : Status::mismatch,
                 known
                     ? fmt::format("token {} ({}) does not fit {}", seen_, category_name(token), program.describe(line))
                     : fmt::format("token {} ({}) was given no instruction by the tool that wrote the file", seen_,
                                   category_name(token)));
        }
    }
    if (previous_ != nowhere) {
        ended_ = program[previous_].kind == Kind::end;
        cursor_ = route_->step(previous_).next;
    }
}

Status Walk::status() const {
    const bool at_end = ended_ || (cursor_ != nowhere && route_->program()[cursor_].kind == Kind::end);
    return failure_.value_or(at_end ? Status::complete : Status::truncated);
}

std::string Walk::problem() const {
    if (status() != Status::truncated) {
        return problem_;
    }
    return previous_ == nowhere ? "it has no tokens" : "its tokens end after " + route_->program().describe(previous_);
}

void Walk::fail(Status status, std::string problem) {
    failure_ = status;
    problem_ = std::move(problem);
}

} // namespace stallscope::stitch
