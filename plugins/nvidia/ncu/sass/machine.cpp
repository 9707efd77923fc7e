// The machine's registers, and its stand-ins for what a report does not hold: parameters and data.
#include "machine.hpp"

#include <algorithm>

namespace stallscope::sass {
namespace {

using Type = Operand::Type;

constexpr Word usual_size = 17 * round_size;

Word scramble(Word word) {
    word = (word ^ (word >> 15U)) * 0x85ebca6bU;
    word = (word ^ (word >> 13U)) * 0xc2b2ae35U;
    return word ^ (word >> 16U);
}

} // namespace

Machine::Machine(const Program& program, const std::vector<Facts>& facts, const Kernel& kernel, const Shape& shape,
                 Threads& threads, Windows windows)
    : program_(program), facts_(facts), kernel_(kernel), shape_(shape), windows_(std::move(windows)),
      threads_(threads) {
    slots_.fill(none);
    const auto keep = [&](Register reg) { slots_.at(reg) = slots_.at(reg) == none ? slot_count_++ : slots_.at(reg); };
    for (Register reg = first_predicate; reg < first_uniform_predicate; ++reg) {
        keep(reg);
    }
    for (std::size_t position = 0; position < facts.size(); ++position) {
        for (const Operand& result : program.instructions[position].results) {
            if (facts[position].steers) {
                result.each_register(keep);
            }
        }
    }
    const Word width = shape.block[0];
    const Word height = shape.block[1];
    indices_ = {threads.generate([&](std::size_t thread) { return static_cast<Word>(thread) % width; }),
                threads.generate([&](std::size_t thread) { return static_cast<Word>(thread) / width % height; }),
                threads.generate([&](std::size_t thread) { return static_cast<Word>(thread) / (width * height); }),
                threads.generate([](std::size_t thread) { return thread % warp_threads; })};
}

Value Machine::parameter(std::uint64_t offset) const {
    const auto word = static_cast<Word>(offset / 4);
    const auto holds = [&](const Kernel::Parameter& one) { return offset - one.offset < one.bytes; };
    const auto found = std::ranges::find_if(kernel_.parameters, holds);
    if (found != kernel_.parameters.end() && found->bytes == 8) {
        return {offset == found->offset ? ((1 + (word / 2 % 31)) << 26U) + (word * round_size) : 0, pointer};
    }
    // Later parameters are smaller, as a filter's width is than an image's.
    const Word first = kernel_.parameters.empty() ? 0 : kernel_.parameters.front().offset / 4;
    const Word large = round_size * (63 - (2 * ((word - first) % 24)));
    const auto small = windows_.find(large);
    return {small != windows_.end() ? small->second : large, assumed};
}

Value Machine::constant(unsigned bank, std::uint64_t offset) const {
    constexpr unsigned addresses_of_variables = 4;
    const bool is_blackwell = kernel_.arch >= blackwell;
    if (bank == addresses_of_variables) {
        return {offset % 8 == 0 ? 0x8000'0000U + (static_cast<Word>(offset) << 20U) : 0, pointer};
    }
    if (bank != 0) {
        return {usual_size, loaded};
    }
    const std::uint64_t side = (offset - (is_blackwell ? 0x360 : 0)) / 4;
    if (side < 3) {
        return {shape_.block.at(side)};
    }
    if (side < 6) {
        return shape_.index.at(side - 3) == 0 ? Value{1} : Value{side == 3 ? 128U : 32U, assumed};
    }
    return offset == (is_blackwell ? 0x37c : 0x28) ? Value{0xfff000} : parameter(offset);
}

Value Machine::special_register(std::uint64_t number) {
    constexpr std::uint64_t lane = 0, thread_x = 0x21, block_x = 0x25, lanes_equal = 0x38, zero = 255;
    constexpr std::uint64_t shared_window = 0x2f, block_in_cluster = 0x88;
    if (number == lane || number - thread_x < 3) {
        return indices_.at(number == lane ? 3 : number - thread_x);
    }
    if (number - block_x < 3) {
        return {shape_.index.at(number - block_x)};
    }
    if (number - lanes_equal < 5) {
        return threads_.map(
            [&](Word own) {
                const Word below = (1U << own) - 1;
                return std::array{1U << own, below, below | (1U << own), ~below << 1U, ~below}.at(number - lanes_equal);
            },
            indices_[3]);
    }
    const bool is_zero = number == zero || number == shared_window || number == block_in_cluster;
    return is_zero ? Value{} : Value{usual_size, opaque};
}

void Machine::enter_block(Registers& registers) {
    registers_ = &registers;
    guarded_.clear();
}

const Value& Machine::fetch(Index position) {
    position_ = position;
    now_ = &program_.instructions[position];
    guard_ = now_->is_guarded() ? test(guard, true) : Value{1};
    return guard_;
}

Value Machine::read_register(Register reg) const {
    const Index slot = reg < register_count ? slots_[reg] : none;
    const Operand& own = now_->sources[guard];
    for (const Guarded& one : guarded_) {
        if (one.slot == slot && one.by.reg == own.reg && one.by.negated == own.negated && reg != own.reg) {
            return one.value;
        }
    }
    return slot == none ? Value{0, opaque} : (*registers_)[slot];
}

Value Machine::raw(Source place, unsigned word) const {
    const Operand& source = now_->sources[place];
    switch (source.type) {
    case Type::reg: return read_register(static_cast<Register>(source.reg + word));
    case Type::immediate: return {static_cast<Word>(source.value >> (32 * word))};
    case Type::constant: return constant(source.bank, source.value + (4 * word));
    case Type::truth: return {1};
    default: return {};
    }
}

Value Machine::test(Source place, bool otherwise) {
    if (!now_->sources[place]) {
        return {otherwise ? 1U : 0U};
    }
    const Value value = raw(place);
    return now_->sources[place].negated ? threads_.map([](Word is) { return is == 0; }, value) : value;
}

Value Machine::condition() {
    const auto all = [](Word a, Word b, Word c) { return a & b & c; };
    if (now_->op == Op::jump && now_->bit(33)) { // on whether the warp has diverged, which it seldom has
        return now_->bit(32) ? guard_ : Value{};
    }
    return threads_.map(all, guard_, test(predicate_i, true), test(predicate_j, true));
}

Value Machine::address() {
    if (now_->scale == 1 && !now_->sources[source_b].is_register()) {
        return raw(source_a);
    }
    return threads_.map([scale = now_->scale](Word index, Word base) { return (index * scale) + base; }, raw(source_a),
                        raw(source_b));
}

bool Machine::wants(std::size_t result, unsigned word) const {
    const Operand& operand = now_->results.at(result);
    return operand.is_register() && word < operand.words;
}

void Machine::write_register(Register reg, Value value) {
    const Index slot = reg < register_count ? slots_[reg] : none;
    if (slot == none) {
        return;
    }
    std::erase_if(guarded_, [&](const Guarded& one) { return one.slot == slot || one.by.reg == reg; });
    Value& kept = (*registers_)[slot];
    if (!now_->is_guarded() || (guard_.same != 0 && !guard_.varies() && !guard_.has(unknown))) {
        kept = std::move(value);
        return;
    }
    guarded_.push_back({slot, now_->sources[guard], value});
    if (guard_.varies() || guard_.has(unknown)) {
        kept = threads_.map([](Word is, Word fresh, Word old) { return is != 0 ? fresh : old; }, guard_, value, kept);
    }
}

void Machine::write(Value value, unsigned word) {
    if (wants(0, word)) {
        write_register(static_cast<Register>(now_->results[0].reg + word), std::move(value));
    }
}

void Machine::write_predicate(std::size_t result, const Value& value) {
    if (wants(result)) {
        write_register(now_->results.at(result).reg, value);
    }
}

const Value* Machine::gap_at(Index position) const {
    const auto found = gaps_.find(position);
    return found == gaps_.end() ? nullptr : &found->second;
}

/// Threads with equal inputs get equal results, which is all that can be said.
void Machine::execute_unmodelled(unsigned marks) {
    const unsigned unused_bits = now_->bytes == 1 || now_->bytes == 2 ? 32 - (8U * now_->bytes) : 8;
    const auto mix = [unused_bits](Word a, Word b, Word c) {
        return scramble(a + scramble(b) + (3 * c)) >> unused_bits;
    };
    Value result = threads_.map(mix, raw(source_a), raw(source_b), raw(source_c)).mark(marks);
    result.marks &= unknown;
    if (now_->kind == Kind::atomic && now_->results[0].is_register()) {
        result = threads_.generate([](std::size_t thread) { return scramble(static_cast<Word>(thread)) >> 8U; }, marks);
    }
    result.same = result.varies() ? 0 : usual_size;
    for (const Source place : {predicate_i, predicate_j}) {
        result.mark(raw(place).marks & loaded);
    }
    for (unsigned word = 0; wants(0, word); ++word) {
        write(result, word);
    }
    if (wants(1) || wants(2)) {
        const Value outcome = threads_.map([](Word word) { return word & 1U; }, result);
        write_predicate(1, outcome);
        write_predicate(2, outcome);
    }
}

void Machine::execute_load() {
    constexpr unsigned jump_tables = 2;
    const Value at = address();
    if (now_->space == Space::constant && now_->bank == jump_tables && at.varies()) {
        write(at); // tells the cases apart as well as their addresses would
        return;
    }
    const Word first = at.same + static_cast<Word>(now_->offset);
    const bool is_parameter = now_->space == Space::constant && !at.varies();
    const bool is_spilled = now_->space == Space::local && !at.varies() && stack_.contains(first);
    if (!is_parameter && !is_spilled) {
        execute_unmodelled(loaded);
        return;
    }
    for (unsigned word = 0; wants(0, word); ++word) {
        write(is_parameter ? constant(now_->bank, first + (4 * word)) : stack_[first + (4 * word)], word);
    }
}

void Machine::execute() {
    if (now_->space == Space::local && now_->kind == Kind::store && now_->sources[source_a].reg == stack_pointer) {
        const Word first = address().same + static_cast<Word>(now_->offset);
        for (unsigned word = 0; word < now_->sources[source_c].words; ++word) {
            stack_[first + (4 * word)] = raw(source_c, word);
        }
    } else if (now_->op == Op::call_absolute) { // results come back from R4 on
        for (Register reg = 4; reg < 8; ++reg) {
            write_register(reg, {usual_size, opaque});
        }
    } else if (!facts_[position_].steers || now_->kind == Kind::branch) {
        return;
    } else if (now_->op == Op::special_register) {
        const Value value = special_register(now_->bits(72, 8));
        write(value);
        write(value, 1);
    } else if (now_->kind == Kind::load && now_->is_access()) {
        execute_load();
    } else if (now_->space != Space::none) {
        execute_unmodelled(loaded);
    } else if (!execute_integer() && !execute_bits() && !execute_across_warp() && !execute_real()) {
        execute_unmodelled(opaque);
    }
}

} // namespace stallscope::sass
