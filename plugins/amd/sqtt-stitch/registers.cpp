#include "registers.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::stitch {
namespace {

using Action = Move::Action;
constexpr auto npos = std::string_view::npos;
constexpr int bank_size = 1024;
constexpr int first_slot = 8 * bank_size;

struct Range {
    int first = 0; ///< 0 if the operand is no register
    int count = 1;
};

/// `s4`, `v[8:11]`, `a3`, `ttmp[2:3]` or `vcc`, numbered so that neighbours stay neighbours.
Range register_range(std::string_view operand) {
    constexpr std::array<std::string_view, 4> banks{"s", "v", "a", "ttmp"};
    operand = operand.substr(0, operand.find(' '));
    if (operand == "vcc" || operand == "vcc_lo") {
        return {5 * bank_size};
    }
    const std::size_t digits = std::min(operand.find_first_of("[0123456789"), operand.size());
    const auto* const bank = std::find(banks.begin(), banks.end(), operand.substr(0, digits));
    std::string_view numbers = operand.substr(digits);
    if (numbers.starts_with('[') && numbers.ends_with(']')) {
        numbers = numbers.substr(1, numbers.size() - 2);
    }
    const std::vector<std::string_view> ends = split(numbers, ':');
    const std::int64_t low = parse_integer(ends.front()).value_or(-1);
    const std::int64_t high = parse_integer(ends.back()).value_or(-1);
    if (bank == banks.end() || low < 0 || high < low || high >= bank_size) {
        return {};
    }
    return {static_cast<int>(((bank - banks.begin() + 1) * bank_size) + low), static_cast<int>(high - low + 1)};
}

class MoveParser {
public:
    explicit MoveParser(const Program& program) : program_(&program) {}

    Move parse(Position position) {
        const Line& line = (*program_)[position];
        operands_ = line.operands();
        operands_.resize(std::max<std::size_t>(operands_.size(), 4));
        if (line.type == Class::salu || line.type == Class::smem) {
            return scalar_move(line, position);
        }
        if (line.type == Class::valu) {
            return vector_move(line.mnemonic());
        }
        return line.type == Class::vmem ? memory_move(line) : Move();
    }

private:
    int reg(std::size_t operand) const { return register_range(operands_[operand]).first; }
    int width(std::size_t operand) const { return register_range(operands_[operand]).count; }

    Move scalar_move(const Line& line, Position position) const {
        const std::string_view name = line.mnemonic();
        if (starts_with_any(name, {"s_setpc", "s_set_pc"})) {
            return {Action::jump, 0, reg(0)};
        }
        if (starts_with_any(name, {"s_swappc", "s_swap_pc", "s_call"})) {
            return {Action::call, reg(0), reg(1), 1, line.target};
        }
        if (starts_with_any(name, {"s_getpc", "s_get_pc"})) {
            return {Action::set, reg(0), 0, 1, program_->instruction_at(position + 1)};
        }
        if (const Position label = name.starts_with("s_add") ? added_label() : nowhere; label != nowhere) {
            return {Action::set, reg(0), 0, 1, label};
        }
        // A load through a function's entry in the global offset table gives that function.
        if (starts_with_any(name, {"s_mov_b", "s_load_dwordx2", "s_load_b64"})) {
            return {Action::copy, reg(0), reg(1), name.starts_with("s_mov") ? width(0) : 1};
        }
        const bool writes = !starts_with_any(name, {"s_cmp", "s_bitcmp", "s_store", "s_buffer_store", "s_set"});
        return writes ? Move{Action::forget, reg(0), 0, width(0)} : Move();
    }

    /// `name@rel32@lo+4`, `name@gotpcrel32@lo+4`, or a long branch's `(.LBB0_3-.Lpost_getpc0)&4294967295`.
    Position added_label() const {
        const std::string_view term = operands_[2];
        if (contains(term, "rel32@lo")) {
            return program_->find(term.substr(0, term.find('@')));
        }
        const bool low_half = term.starts_with('(') && contains(term, "-") && contains(term, "&");
        return low_half ? program_->find(term.substr(1, term.find('-') - 1)) : nowhere;
    }

    Move vector_move(std::string_view name) const {
        const auto lane = static_cast<int>(parse_integer(operands_[2]).value_or(-1) % bank_size);
        if (name.starts_with("v_writelane")) {
            return {Action::write_lane, reg(0), reg(1), lane};
        }
        if (starts_with_any(name, {"v_readlane", "v_readfirstlane"})) {
            return {Action::read_lane, reg(0), reg(1), name.starts_with("v_readlane") ? lane : 0};
        }
        return starts_with_any(name, {"v_mov_b32", "v_accvgpr_"}) ? Move{Action::copy, reg(0), reg(1)} : Move();
    }

    Move memory_move(const Line& line) {
        const std::string_view name = line.mnemonic();
        const bool scratch = name.starts_with("scratch_");
        const bool store = contains(name, "_store");
        if ((!scratch && !(name.starts_with("buffer_") && operands_[1] == "off")) ||
            !(store || contains(name, "_load"))) {
            return {};
        }
        const std::string_view base = operands_[scratch ? 2 : 3];
        const std::size_t at = base.find("offset:");
        const std::string_view digits = at == npos ? "0" : base.substr(at + std::string_view("offset:").size());
        const std::string slot = std::string(base.substr(0, base.find(' '))) + "+" +
                                 std::to_string(parse_integer(digits.substr(0, digits.find(' '))).value_or(0));
        const int place = slots_.try_emplace(slot, first_slot + static_cast<int>(slots_.size())).first->second;
        return store ? Move{Action::spill, place, reg(scratch ? 1 : 0)} : Move{Action::reload, reg(0), place};
    }

    const Program* program_;
    std::vector<std::string_view> operands_;
    TextMap<int> slots_;
};

} // namespace

std::vector<Move> moves_of(const Program& program) {
    MoveParser parser(program);
    std::vector<Move> moves;
    moves.reserve(static_cast<std::size_t>(program.size()));
    for (Position position = 0; position < program.size(); ++position) {
        const Move move = parser.parse(position);
        moves.push_back(move.to == 0 && move.action < Action::call ? Move() : move);
    }
    return moves;
}

Position Registers::apply(const Move& move, Position following) {
    switch (move.action) {
    case Action::nothing: break;
    case Action::forget: held_.erase(held_.lower_bound(move.to), held_.lower_bound(move.to + move.number)); break;
    case Action::set: held_[move.to] = {{0, move.value}}; break;
    case Action::copy:
        for (int offset = 0; offset < move.number; ++offset) {
            copy(move.to + offset, move.from + offset);
        }
        break;
    case Action::write_lane: held_[move.to][move.number] = read(move.from, 0); break;
    case Action::read_lane: held_[move.to] = {{0, read(move.from, move.number)}}; break;
    case Action::spill:
        copy(move.to, move.from);
        frames_[{move.to, returns_.size()}] = held_[move.to];
        break;
    case Action::reload:
        if (const auto own = frames_.find({move.from, returns_.size()}); own != frames_.end()) {
            held_[move.to] = own->second;
        } else {
            copy(move.to, move.from);
        }
        break;
    case Action::call: {
        const Position callee = move.value != nowhere ? move.value : read(move.from, 0);
        held_[move.to] = {{0, move.to == 0 ? nowhere : following}};
        returns_.push_back(following);
        return callee;
    }
    case Action::jump:
        if (!returns_.empty() && returns_.back() == read(move.from, 0)) {
            returns_.pop_back();
        }
        return read(move.from, 0);
    }
    return following;
}

Position Registers::read(int place, int lane) const {
    const auto lanes = held_.find(place);
    return lanes != held_.end() && lanes->second.contains(lane) ? lanes->second.at(lane) : nowhere;
}

void Registers::copy(int to, int from) {
    if (const auto lanes = held_.find(from); lanes != held_.end()) {
        held_[to] = lanes->second;
    } else {
        held_.erase(to);
    }
}

} // namespace stallscope::stitch
