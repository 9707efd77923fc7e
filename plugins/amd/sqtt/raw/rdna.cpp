// The stream of gfx10 to gfx12: tokens of whole nibbles, for the waves of one SIMD.
#include "raw/decoder.hpp"
#include "raw/rdna_format.hpp"

#include <bit>

namespace stallscope::sqtt {
namespace {

using rdna::Token;

/// The 64 bits that start at a nibble.
std::uint64_t word_at_nibble(const char* bytes, std::size_t nibble) {
    const char* at = bytes + (nibble / 2);
    return nibble % 2 == 0 ? word_at(at) : (word_at(at) >> 4U) | (word_at(at + 1) << 4U);
}

class RdnaDecoder final : public Decoder {
public:
    RdnaDecoder(int gfx, std::uint64_t header)
        : gfx_(gfx), layouts_(rdna::layouts_of(gfx)), operations_(rdna::operations_of(gfx)),
          simd_(field(header, 13, 14)), wgp_(field(header, 15, 17)), array_(field(header, 19, 19)),
          quiet_barriers_(gfx == 12 && field(header, 59, 59) != 0) {}

    std::size_t decode(std::string_view bytes, std::size_t stop, std::uint64_t offset) override {
        std::size_t nibble = odd_start_ ? 1 : 0;
        while (nibble < 2 * stop) {
            const std::uint64_t token = word_at_nibble(bytes.data(), nibble);
            if (in_wave_start_ && (token & 1U) != 0) {
                nibble += 2;
                continue;
            }
            const rdna::Layout layout = layouts_[bits(token, 0, 7)];
            offset_ = offset + (nibble / 2);
            nibble += layout.bits / 4U;
            if (nibble > 2 * bytes.size()) {
                ends_inside_token = true;
                return bytes.size();
            }
            advance((token >> layout.delta_low) & ((1U << layout.delta_bits) - 1));
            in_wave_start_ = gfx_ == 12 && layout.token == Token::long_wave_start;
            on_token(layout.token, token);
        }
        odd_start_ = nibble % 2 != 0;
        return std::min(nibble / 2, bytes.size());
    }

private:
    void advance(std::uint64_t delta) {
        clock_ = static_cast<std::int64_t>(bits(static_cast<std::uint64_t>(clock_) + delta, 0, 59));
    }

    void on_token(Token type, std::uint64_t token) {
        switch (type) {
        case Token::instruction:
            gfx_ == 12 ? on_instruction(field(token, 7, 11), bits(token, 12, 19))
                       : on_instruction(field(token, 8, 12), bits(token, 13, 19));
            break;
        case Token::valu: add_record(wave_at(simd_, field(token, 7, 11)), {Category::valu}); break;
        case Token::immediate: add_record(wave_at(simd_, field(token, 7, 11)), {Category::immed}); break;
        case Token::immediates:
        case Token::ready:
            for (std::uint64_t slots = bits(token, 8, 23); slots != 0; slots &= slots - 1) {
                OpenWave& wave = wave_at(simd_, std::countr_zero(slots));
                type == Token::ready ? wave.stalls.assign(1, clock_) : add_record(wave, {Category::immed});
            }
            break;
        case Token::program_counter: add_target(wave_at(simd_, field(token, 11, 15)), bits(token, 16, 61) << 2U); break;
        case Token::wave_start:
        case Token::long_wave_start: on_wave_start(token); break;
        case Token::wave_end: on_wave_end(token); break;
        case Token::short_time: advance(4); break;
        case Token::long_time: on_long_time(token); break;
        case Token::register_write: on_register(token); break;
        case Token::misc:
            if (gfx_ == 10 && field(token, 16, 16) != 0) { // later chips mark a loss in their long time token
                note_loss(offset_);
            }
            break;
        case Token::unknown: corrupt.note(offset_); break;
        case Token::ignored: break;
        }
    }

    void on_long_time(std::uint64_t token) {
        if (gfx_ == 10) {
            advance(field(token, 14, 15) == 1 ? bits(token, 16, 63) : 0);
        } else if (const unsigned wall_clock = gfx_ == 12 ? 7 : 9; field(token, wall_clock, wall_clock) == 0) {
            advance(bits(token, 12, gfx_ == 12 ? 63 : 47));
            if (field(token, 8, 8) != 0) {
                note_loss(offset_);
            }
        }
    }

    void on_register(std::uint64_t token) {
        if (const bool compute = field(token, 15, 15) != 0; compute) {
            write_compute_register(field(token, 9, 9), field(token, 7, 8), bits(token, 16, 31), bits(token, 32, 63));
        } else {
            write_register(bits(token, 16, 31), bits(token, 32, 63));
        }
    }

    bool is_traced(int array, const WaveEvent& event) const {
        return array == array_ && event.cu == wgp_ && event.simd == simd_;
    }

    void on_wave_start(std::uint64_t token) {
        constexpr std::pair context_switch{66, 89}; // counts that mark the save or restore of a wave, not a new one
        if (const int count = field(token, 25, 31); count >= context_switch.first && count <= context_switch.second) {
            return;
        }
        const bool gfx12 = gfx_ == 12;
        const WaveEvent event{clock_, field(token, 10, gfx12 ? 13 : 12), field(token, 8, 9),
                              gfx12 ? field(token, 15, 19) : field(token, 13, 17), true};
        log_event(event);
        if (is_traced(field(token, 7, 7), event)) {
            const unsigned pipe = gfx12 ? 20 : 21;
            OpenWave& wave = open_wave(event, field(token, pipe + 2, pipe + 2), field(token, pipe, pipe + 1));
            wave.wave.quiet_barriers = quiet_barriers_;
            wave.stalls.clear();
        }
    }

    void on_wave_end(std::uint64_t token) {
        const WaveEvent event{clock_, field(token, 11, gfx_ == 12 ? 14 : 13), field(token, 9, 10),
                              field(token, 15, 19)};
        log_event(event);
        OpenWave& wave = wave_at(event.simd, event.slot);
        if (is_traced(field(token, 8, 8), event) && wave.open) {
            const std::int64_t time = idle_since(wave); // s_endpgm has no token of its own
            wave.records.push_back({time, 0, cycles(clock_ - time), Category::message});
            close_wave(wave, clock_);
        }
    }

    void on_instruction(int slot, std::size_t op) {
        OpenWave& wave = wave_at(simd_, slot);
        if (!wave.open || operations_[op].foreign) {
            return;
        }
        if (wave.in_trap || op == rdna::op_trap_return) {
            wave.in_trap = op != rdna::op_trap_return;
            return;
        }
        add_record(wave, operations_[op]);
        wave.in_trap = op == rdna::op_trap;
        if (op == rdna::op_indirect_jump) {
            mark_jump(wave, wave.records.back());
        }
    }

    std::int64_t idle_since(const OpenWave& wave) const {
        return wave.records.empty() ? clock_ : std::min(clock_, wave.records.back().end());
    }

    void add_record(OpenWave& wave, rdna::Operation operation) const {
        if (!wave.open || wave.in_trap) {
            return;
        }
        std::int64_t time = clock_;
        if (operation.category == Category::immed) {
            time = idle_since(wave);
        } else if (!wave.stalls.empty()) {
            time = wave.stalls.front() - (gfx_ == 12 ? 0 : 1);
        }
        wave.stalls.clear();
        wave.records.push_back(
            {time, cycles(clock_ - time), cycles(clock_ - time + operation.cycles), operation.category});
    }

    int gfx_;
    rdna::Layouts layouts_;
    rdna::Operations operations_;
    int simd_;
    int wgp_;
    int array_;
    bool quiet_barriers_;
    std::int64_t clock_ = 0;
    std::uint64_t offset_ = 0;   ///< of the token being decoded
    bool odd_start_ = false;     ///< the next token starts in the middle of a byte
    bool in_wave_start_ = false; ///< gfx12's long form may go on, a byte at a time
};

} // namespace

std::unique_ptr<Decoder> make_rdna_decoder(int gfx, std::uint64_t header) {
    return std::make_unique<RdnaDecoder>(gfx, header);
}

} // namespace stallscope::sqtt
