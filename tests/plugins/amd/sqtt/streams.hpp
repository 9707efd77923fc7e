// Writes constructed raw streams, and reads back what the program made of them.
#pragma once

#include "support/support.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stallscope::test {

/// A gfx9 stream that traces compute unit 0. Tokens may be added in any order of time.
class Gfx9Stream {
public:
    enum Op : std::uint8_t {
        smem = 0,
        salu = 1,
        flat = 4,
        valu = 5,
        lds = 6,
        setpc = 7,
        jump = 12,
        next = 13,
        message = 15,
        replay = 19,
        trap = 29
    };

    /// One wave's tokens, one after the other. Each instruction takes 4 cycles.
    class Wave {
    public:
        Wave(Gfx9Stream& stream, std::uint64_t simd, std::uint64_t slot, std::uint64_t time)
            : stream_(&stream), simd_(simd), slot_(slot), time_(time) {
            stream_->add(time_, 3 | slot_ << 10U | simd_ << 14U | 1U << 18U, 4);
        }

        Wave& idle(std::uint64_t cycles) { return time_ += cycles, *this; }
        Wave& stall(std::uint64_t cycles) { return status(1).idle(cycles); }
        Wave& wait(std::uint64_t cycles) { return idle(cycles - 4).status(3).idle(4); }
        Wave& run(std::initializer_list<Op> ops) {
            for (const std::uint64_t op : ops) {
                status(2).stream_->add(time_, 10 | slot_ << 5U | simd_ << 9U | op << 11U, 2);
                idle(4);
            }
            return *this;
        }
        Wave& arrive_at(std::uint64_t address) {
            return stream_->add(time_, 11 | slot_ << 5U | simd_ << 9U | address / 4 << 16U, 8), *this;
        }
        void end() { run({message}).stream_->add(time_, 6 | slot_ << 10U | simd_ << 14U, 2); }

    private:
        Wave& status(std::uint64_t value) {
            return stream_->add(time_, 13 | simd_ << 5U | value << (8 + 2 * slot_), 4), *this;
        }

        Gfx9Stream* stream_;
        std::uint64_t simd_, slot_, time_;
    };

    explicit Gfx9Stream(std::uint64_t start_address) {
        add(0, 5 | 0x0CU << 9U | (start_address >> 8U & 0xFFFFFFFFU) << 16U, 6);
        add(0, 5 | 0x0DU << 9U | start_address >> 40U << 16U, 6);
    }

    void announce(std::uint64_t id, std::uint64_t address, std::uint64_t size) {
        for (const std::uint64_t value : std::initializer_list<std::uint64_t>{
                 0x434F5200, 0x104, size, 0x204, address & 0xFFFFFFFFU, 0x304, address >> 32U, 0x004, id << 2U}) {
            add(0, 2 | 0xC342ULL << 16U | value << 32U, 8);
        }
    }
    void lose_tokens(std::uint64_t time) { add(time, 2U << 13U, 2); }
    Wave wave(std::uint64_t simd, std::uint64_t slot, std::uint64_t begin) { return {*this, simd, slot, begin}; }

    std::string bytes() const {
        std::string out;
        const auto write = [&](std::uint64_t token, int size) {
            for (int byte = 0; byte < size; ++byte) {
                out += static_cast<char>(token >> (8 * byte));
            }
        };
        write(0x000F8011, 8);
        std::uint64_t clock = 0;
        for (const auto& [time, token] : tokens_) {
            while (clock < time) {
                const std::uint64_t delta = std::min<std::uint64_t>((time - clock + 3) / 4, 255);
                write(delta << 4U, 2);
                clock += 4 * delta;
            }
            write(token.first, token.second);
        }
        return out;
    }

private:
    void add(std::uint64_t time, std::uint64_t token, int size) { tokens_.emplace(time, std::pair(token, size)); }

    std::multimap<std::uint64_t, std::pair<std::uint64_t, int>> tokens_;
};

/// Those cells of each row, as in "1,2 3,4"; "-" for an absent one.
template <class Rows> std::string cells(const Rows& rows, std::initializer_list<std::string_view> columns) {
    std::string text;
    for (const Node row : rows) {
        text += text.empty() ? "" : " ";
        for (const std::string_view column : columns) {
            text.append(row[column].text("-")) += ',';
        }
        text.pop_back();
    }
    return text;
}

constexpr std::uint64_t load_address = 0x7f1200000000;

/// Runs examples/sqtt/row_sum.s.
inline Gfx9Stream row_sum(std::uint64_t waves, int trips, std::uint64_t start = load_address + 0x1600) {
    using enum Gfx9Stream::Op;
    Gfx9Stream stream(start);
    for (std::uint64_t number = 0; number < waves; ++number) {
        Gfx9Stream::Wave wave = stream.wave(number % 4, number / 4, 1000 + (60 * number));
        wave.idle(200).run({smem, smem, valu, valu}).wait(240);
        for (int trip = 1; trip <= trips; ++trip) {
            wave.run({flat, salu, salu, salu, salu}).wait(400 + (40 * ((number + 3 * trip) % 5)));
            wave.run({valu, trip < trips ? jump : next}).idle(trip < trips ? 16 : 0);
        }
        wave.stall(24).run({flat}).idle(300).end();
    }
    return stream;
}

} // namespace stallscope::test
