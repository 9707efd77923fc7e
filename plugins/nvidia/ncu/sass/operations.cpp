// What each modelled instruction computes.
#include "machine.hpp"

#include <algorithm>
#include <bit>

namespace stallscope::sass {
namespace {

using Long = std::uint64_t;

constexpr Long join(Word low, Word high) { return low | (Long{high} << 32U); }
constexpr Long extend(Word word, bool is_signed) {
    return is_signed ? static_cast<Long>(std::int64_t{static_cast<std::int32_t>(word)}) : word;
}
constexpr std::int64_t difference(Word a, Word b, bool is_signed) {
    return static_cast<std::int64_t>(extend(a, is_signed) - extend(b, is_signed));
}
constexpr Word sign_of(Word word) { return 0 - (word >> 31U); }

constexpr Word look_up(Word table, Word a, Word b, Word c) {
    const auto choose = [](Word by, Word one, Word zero) { return (by & one) | (~by & zero); };
    const auto entry = [table](unsigned index) { return 0 - ((table >> index) & 1U); };
    const auto half = [&](unsigned at) {
        return choose(b, choose(c, entry(at + 3), entry(at + 2)), choose(c, entry(at + 1), entry(at)));
    };
    return choose(a, half(4), half(0));
}

constexpr Word permute(Word low, Word selector, Word high) {
    Word result = 0;
    for (unsigned byte = 0; byte < 4; ++byte, selector >>= 4U) {
        const auto picked = static_cast<Word>(join(low, high) >> (8 * (selector & 7U))) & 0xffU;
        result |= ((selector & 8U) != 0 ? (picked >> 7U) * 0xffU : picked) << (8 * byte);
    }
    return result;
}

constexpr Word reverse(Word word) {
    Word result = 0;
    for (unsigned bit = 0; bit < 32; ++bit) {
        result |= ((word >> bit) & 1U) << (31 - bit);
    }
    return result;
}

constexpr Word toss(Word a, Word b) { return ((a ^ b) * 0x9e3779b1U) >> 31U; }
constexpr Word choose(Word is, Word a, Word b) { return is != 0 ? a : b; }

/// A 64-bit parameter that is scaled or tested is a size, not an address.
Value as_number(Value value) { return value.mark(value.has(pointer) ? assumed : 0); }

} // namespace

Value Machine::term(Source place, unsigned word, Word& carry) {
    if (!now_->sources[place].negated) {
        return raw(place, word);
    }
    carry += now_->sources[predicate_i] || word != 0 ? 0 : 1;
    return threads_.map([](Word value) { return ~value; }, raw(place, word));
}

/// Writes a sum with the instruction's carries in and out.
void Machine::sum(const Value& a, const Value& b, const Value& c, Word carry) {
    const Value in = threads_.map([carry](Word i, Word j) { return carry + i + j; }, test(predicate_i, false),
                                  test(predicate_j, false));
    for (const unsigned result : {1U, 2U}) {
        if (wants(result)) {
            const auto carries = [result](Word x, Word y, Word z, Word w) {
                return (Long{x} + y + z + w) >> 32U >= result;
            };
            write_predicate(result, threads_.map(carries, a, b, c, in));
        }
    }
    write(threads_.map([](Word x, Word y, Word z, Word w) { return x + y + z + w; }, a, b, c, in));
}

void Machine::add() {
    Word carry = 0;
    const Value a = term(source_a, 0, carry);
    const Value b = term(source_b, 0, carry);
    const Value c = term(source_c, 0, carry);
    if (wants(0, 1)) {
        const auto over = [carry](Word x, Word y, Word z) { return (Long{x} + y + z + carry) >> 32U; };
        const auto total = [](Word x, Word y, Word z, Word w) { return x + y + z + w; };
        write(threads_.map(total, threads_.map(over, a, b, c), term(source_a, 1, carry), term(source_b, 1, carry),
                           term(source_c, 1, carry)),
              1);
    }
    sum(a, b, c, carry);
}

void Machine::multiply() {
    const Value a = raw(source_a);
    const Value b = raw(source_b);
    Word carry = 0;
    const Value c = term(source_c, 0, carry);
    // Real sizes multiply to less than 2^31. Their stand-ins must too.
    constexpr Word largest = 1U << 29U;
    const auto is_size = [](const Value& value) { return value.has(assumed) && value.same - 2048 < largest; };
    if (is_size(a) && is_size(b) && Long{a.same} * b.same > largest && facts_[position_].idiom == Idiom::plain) {
        sum({(largest / 32) + ((a.same + b.same) & 0xfff000U), assumed}, {}, c, carry);
        return;
    }
    const Value in = test(predicate_i, false);
    Value result =
        threads_.map([carry](Word x, Word y, Word z, Word w) { return (x * y) + z + w + carry; }, a, b, c, in);
    const bool scales_pointer = (a.has(pointer) || b.has(pointer)) && !now_->sources[source_b].is_immediate(1);
    write(result.mark(scales_pointer ? assumed : 0));
}

void Machine::multiply_wide() {
    Word carry = 0;
    const Value a = as_number(raw(source_a));
    const Value b = as_number(raw(source_b));
    const Value low = term(source_c, 0, carry);
    const Value high = term(source_c, 1, carry);
    const Value in = test(predicate_i, false);
    const bool is_signed = now_->bit(73);
    const auto part = [&](unsigned which) {
        const auto compute = [=](Word x, Word y, Word z_low, Word z_high, Word w) {
            const Long product = extend(x, is_signed) * extend(y, is_signed);
            const Long total = product + join(z_low, z_high) + w + carry;
            return which == 2 ? Long{total < product} : total >> (32 * which);
        };
        return threads_.map(compute, a, b, low, high, in);
    };
    if (wants(1)) {
        write_predicate(1, part(2));
    }
    if (now_->op == Op::multiply_high) {
        write(part(1));
        return;
    }
    write(threads_.map([carry](Word x, Word y, Word z, Word w) { return (x * y) + z + w + carry; }, a, b, low, in));
    // The high word of an address tells no two accesses apart.
    write(facts_[position_].role == Role::address && low.has(pointer) ? high : part(1), 1);
}

void Machine::shift_add() {
    const auto by = static_cast<unsigned>(now_->bits(75, 5));
    const bool is_high = now_->bit(80);
    const bool extends_sign = now_->bit(73);
    const Word inverse = now_->sources[source_a].negated ? ~0U : 0;
    const auto shifted = [=](Word low, Word high) {
        const Long whole = join(low, extends_sign ? sign_of(low) : high) << by;
        return static_cast<Word>(is_high ? whole >> 32U : whole) ^ inverse;
    };
    Word carry = inverse != 0 && !now_->sources[predicate_i] ? 1 : 0;
    const Value b = term(source_b, 0, carry);
    sum(threads_.map(shifted, as_number(raw(source_a)), raw(source_c)), b, {}, carry);
}

void Machine::shift() {
    const Word width = now_->bit(74) ? 32 : 64;
    const bool is_signed = !now_->bit(73);
    const bool wraps = now_->bit(75);
    const bool goes_right = now_->bit(76);
    const unsigned half = now_->bit(80) ? 32 : 0;
    const auto shifted = [=](Word low, Word amount, Word high) {
        const Word by = wraps ? amount & (width - 1) : std::min({amount, width, 63U});
        const Long whole = join(low, high);
        const Long right = is_signed ? static_cast<Long>(static_cast<std::int64_t>(whole) >> by) : whole >> by;
        return (goes_right ? right : whole << by) >> half;
    };
    Value amount = raw(source_b);
    if (amount.has(assumed | unknown) && !amount.varies() && amount.same >= width) {
        amount = Value{5, amount.marks}.mark(opaque); // a size's stand-in is no count of bits
    }
    write(as_number(threads_.map(shifted, raw(source_a), amount, raw(source_c))));
}

void Machine::combine_test(const Value& outcome) {
    const Value other = test(predicate_i, true);
    const std::uint64_t how = now_->bits(74, 2);
    for (const unsigned result : {1U, 2U}) {
        const auto combine = [=](Word own, Word with) {
            own ^= result - 1;
            return how == 0 ? own & with : (how == 1 ? own | with : own ^ with);
        };
        if (wants(result)) {
            const bool is_plain = result == 1 && how == 0 && other.same == 1 && other.marks == 0;
            write_predicate(result, is_plain ? outcome : threads_.map(combine, outcome, other));
        }
    }
}

void Machine::compare() {
    const std::uint64_t comparison = now_->bits(76, 3);
    const bool is_long = now_->sources[source_a].words == 2;
    const bool is_signed = now_->bit(73);
    const Value a = as_number(raw(source_a));
    const Value b = as_number(raw(source_b));
    if (facts_[position_].role == Role::loop) {
        gaps_[position_] = threads_.map([](Word x, Word y) { return x - y; }, a, b);
    }
    const auto whole = [=](Word x, Word y) { return satisfies(comparison, difference(x, y, is_signed && !is_long)); };
    const auto upper = [=](Word x, Word y, Word lower) {
        return x == y ? lower != 0 : satisfies(comparison, difference(x, y, is_signed));
    };
    if ((a.has(loaded) && a.varies()) || (b.has(loaded) && b.varies())) { // each thread's data may go either way
        combine_test(threads_.map(toss, a, b));
    } else if (is_long) {
        combine_test(threads_.map(upper, raw(source_a, 1), raw(source_b, 1), threads_.map(whole, a, b)));
    } else if (now_->sources[predicate_k]) {
        combine_test(threads_.map(upper, a, b, test(predicate_k, true)));
    } else {
        combine_test(threads_.map(whole, a, b));
    }
}

bool Machine::execute_integer() {
    const bool is_packed = now_->opcode != nullptr && now_->opcode->name.starts_with("VI") && now_->bits(73, 2) != 0;
    const bool is_signed = now_->opcode != nullptr && now_->bit(now_->opcode->name.starts_with("VI") ? 72 : 73);
    const auto extreme = [is_signed](Word x, Word y, Word least) {
        return (difference(x, y, is_signed) < 0) == (least != 0) ? x : y;
    };
    switch (is_packed ? Op::other : now_->op) {
    case Op::move:
        for (unsigned word = 0; wants(0, word); ++word) {
            write(raw(now_->sources[source_b] ? source_b : source_a, word), word);
        }
        write_predicate(1, {}); // R2UR tells whether the threads disagree
        break;
    case Op::select:
        for (unsigned word = 0; wants(0, word); ++word) {
            const Value by = test(predicate_i, true);
            const bool is_settled = !by.varies() && !by.has(unknown);
            write(is_settled ? raw(by.same != 0 ? source_a : source_b, word).mark(by.marks)
                             : threads_.map(choose, by, raw(source_a, word), raw(source_b, word)),
                  word);
        }
        break;
    case Op::add: add(); break;
    case Op::multiply_add: now_->kind == Kind::move ? write(raw(source_c)) : multiply(); break;
    case Op::multiply_wide:
    case Op::multiply_high: multiply_wide(); break;
    case Op::shift_add: shift_add(); break;
    case Op::compare: compare(); break;
    case Op::absolute: write(threads_.map([](Word x) { return (x ^ sign_of(x)) - sign_of(x); }, raw(source_b))); break;
    case Op::extreme:
        write(threads_.map(extreme, raw(source_a), raw(source_b), test(predicate_i, true)));
        write(raw(source_a, 1), 1);
        break;
    case Op::add_extreme: {
        const Word sign = now_->sources[source_b].negated ? ~0U : 1U;
        const Value total =
            threads_.map([sign](Word x, Word y) { return x + (sign * y); }, raw(source_a), raw(source_b));
        write(threads_.map(extreme, total, raw(source_c), test(predicate_i, true)));
        break;
    }
    default: return false;
    }
    return true;
}

void Machine::move_predicates() {
    const auto first = static_cast<unsigned>(8 * now_->bits(76, 2));
    const Word chosen = raw(source_b).same;
    Value packed = raw(source_a);
    for (unsigned bit = 0; bit < 7; ++bit) {
        const auto reg = static_cast<Register>(first_predicate + bit);
        const unsigned place = first + bit;
        if (((chosen >> bit) & 1U) == 0) {
            continue;
        }
        if (now_->op == Op::unpack_predicates) {
            write_register(reg, threads_.map([place](Word all) { return (all >> place) & 1U; }, packed));
        } else {
            const auto insert = [place](Word all, Word is) { return (all & ~(1U << place)) | (is << place); };
            packed = threads_.map(insert, packed, read_register(reg));
        }
    }
    write(packed);
}

bool Machine::execute_bits() {
    switch (now_->op) {
    case Op::shift: shift(); break;
    case Op::logic: {
        const auto table = static_cast<Word>(now_->bits(72, 8));
        const auto apply = [table](Word a, Word b, Word c) { return look_up(table, a, b, c); };
        const Value result = threads_.map(apply, raw(source_a), raw(source_b), raw(source_c));
        if (wants(1)) {
            write_predicate(1, threads_.map([](Word word) { return word != 0; }, as_number(result)));
        }
        write(result);
        break;
    }
    case Op::predicate_logic: {
        const std::array inputs{test(predicate_i, true), test(predicate_j, true), test(predicate_k, true)};
        const std::array tables{now_->bits(64, 3) | (now_->bits(72, 5) << 3U), now_->bits(16, 8)};
        for (unsigned result = 1; result <= 2; ++result) {
            const auto apply = [table = tables.at(result - 1)](Word a, Word b, Word c) {
                return (table >> (((4 * a) + (2 * b) + c) & 7U)) & 1U;
            };
            write_predicate(result, wants(result) ? threads_.map(apply, inputs[0], inputs[1], inputs[2]) : Value{});
        }
        break;
    }
    case Op::permute: write(threads_.map(permute, raw(source_a), raw(source_b), raw(source_c))); break;
    case Op::extend: {
        const auto keep = [is_signed = now_->bit(73)](Word word, Word bits) {
            const Word sign = 1U << (std::clamp(bits, 1U, 32U) - 1);
            const Word kept = word & ((sign << 1U) - 1);
            return is_signed ? (kept ^ sign) - sign : kept;
        };
        write(threads_.map(keep, raw(source_a), raw(source_b)));
        break;
    }
    case Op::count_bits: write(threads_.map([](Word word) { return std::popcount(word); }, raw(source_b))); break;
    case Op::reverse_bits: write(threads_.map(reverse, raw(source_b))); break;
    case Op::find_bit: {
        const bool from_top = now_->bit(74);
        const auto find = [=](Word word) { return from_top ? std::countl_zero(word) : 31 - std::countl_zero(word); };
        write(threads_.map(find, raw(source_b)));
        break;
    }
    case Op::pack_predicates:
    case Op::unpack_predicates: move_predicates(); break;
    default: return false;
    }
    return true;
}

void Machine::shuffle() {
    const Value from = raw(source_a);
    const Value step = raw(source_b);
    const Value bounds = raw(source_c);
    const std::uint64_t mode = now_->bits(58, 2);
    const auto source_of = [&](std::size_t thread) {
        const auto lane = static_cast<Word>(thread % warp_threads);
        const Word segment = (bounds[thread] >> 8U) & 31U;
        const Word by = step[thread] & 31U;
        const Word other = std::array{(lane & segment) | (by & ~segment), lane - by, lane + by, lane ^ by}.at(mode);
        const bool is_valid = other < warp_threads && (other & segment) == (lane & segment);
        return is_valid && thread - lane + other < threads_.count() ? thread - lane + other : thread;
    };
    write(threads_.generate([&](std::size_t thread) { return from[source_of(thread)]; }, from.marks | step.marks));
    write_predicate(1, {1, assumed});
}

/// Takes every thread of the warp to be there.
void Machine::vote() {
    const Value votes = test(predicate_i, true);
    std::array<Word, most_block_threads / warp_threads> ballots{};
    std::array<Word, most_block_threads / warp_threads> present{};
    for (std::size_t thread = 0; thread < threads_.count(); ++thread) {
        ballots.at(thread / warp_threads) |= (votes[thread] & 1U) << (thread % warp_threads);
        present.at(thread / warp_threads) |= 1U << (thread % warp_threads);
    }
    const std::uint64_t mode = now_->bits(72, 2);
    const auto outcome = [&](std::size_t thread) {
        const bool all = ballots.at(thread / warp_threads) == present.at(thread / warp_threads);
        const bool any = ballots.at(thread / warp_threads) != 0;
        return mode == 1 ? any : all || (mode == 2 && !any);
    };
    write(threads_.generate([&](std::size_t thread) { return ballots.at(thread / warp_threads); }, votes.marks));
    write_predicate(1, threads_.generate(outcome, votes.marks));
}

bool Machine::execute_across_warp() {
    switch (now_->op) {
    case Op::shuffle: shuffle(); break;
    case Op::vote: vote(); break;
    case Op::elect: write_predicate(1, threads_.map([](Word lane) { return lane == 0; }, indices_[3])); break;
    case Op::try_wait: write_predicate(1, {1}); break;
    default: return false;
    }
    return true;
}

/// Ordinary numbers are neither huge, tiny, NaN nor equal, which settles the tests that library functions make.
void Machine::compare_real() {
    const Operand& bound = now_->sources[source_b];
    const std::uint64_t comparison = now_->bits(76, 4);
    const double limit = now_->kind == Kind::fp64 ? std::bit_cast<double>(bound.value << 32U)
                                                  : std::bit_cast<float>(static_cast<Word>(bound.value));
    const bool is_extreme =
        bound.type == Operand::Type::immediate && (std::abs(limit) > 1e4 || std::abs(limit) < 1e-15);
    const bool asks_for_nan = comparison == 7 || comparison == 8;
    const bool asks_if_equal = comparison % 8 == 2 || comparison % 8 == 5;
    if (is_extreme || asks_for_nan || asks_if_equal) {
        combine_test({satisfies(comparison, limit > 1 ? -1 : 1) ? 1U : 0U, assumed});
        return;
    }
    combine_test(threads_.map(toss, raw(source_a), raw(source_b)).mark(opaque));
}

/// Integer division goes through a reciprocal in floating point. No other real arithmetic is followed.
bool Machine::execute_real() {
    if (now_->op == Op::real_compare) {
        compare_real();
        return true;
    }
    if (now_->op == Op::check_division) {
        write_predicate(1, {});
        return true;
    }
    if (facts_[position_].idiom != Idiom::integer_division) {
        return false;
    }
    const auto real = [](Word word) { return std::bit_cast<float>(word); };
    const auto bits = [](float number) { return std::bit_cast<Word>(number); };
    if (now_->op == Op::to_real) {
        const Value high = now_->sources[source_b].words == 2 ? raw(source_b, 1) : Value{};
        const auto convert = [&](Word a, Word b) { return bits(static_cast<float>(join(a, b))); };
        write(as_number(threads_.map(convert, raw(source_b), high)));
    } else if (now_->op == Op::function) {
        write(threads_.map([&](Word word) { return word << 1U == 0 ? 0 : bits(1 / real(word)); }, raw(source_b)));
    } else if (now_->op == Op::real_multiply) {
        write(threads_.map([&](Word a, Word b) { return bits(real(a) * real(b)); }, raw(source_a), raw(source_b)));
    } else if (now_->op == Op::to_integer) {
        const Value number = raw(source_b);
        for (unsigned word = 0; wants(0, word); ++word) {
            const auto convert = [&](Word x) {
                return real(x) >= 0 && real(x) < 0x1p64F ? static_cast<Long>(real(x)) >> (32 * word) : 0;
            };
            write(threads_.map(convert, number), word);
        }
    } else {
        return false;
    }
    return true;
}

} // namespace stallscope::sass
