// The stream of gfx9 (MI200 to MI350): byte-aligned tokens. One token says that a wave issued, a later one what.
#include "raw/decoder.hpp"

#include <bit>

namespace stallscope::sqtt {
namespace {

enum TokenType : std::uint8_t {
    misc = 0,
    timestamp = 1,
    register_write = 2,
    wave_start = 3,
    compute_register = 5,
    wave_end = 6,
    instruction = 10,
    program_counter = 11,
    issue = 13,
    private_compute_register = 15
};
constexpr std::array<std::uint8_t, 16> token_bytes{2, 8, 8, 4, 2, 6, 2, 2, 2, 2, 2, 8, 6, 4, 8, 6};

constexpr int clock_reset = 1;
constexpr int tokens_lost = 2;
constexpr int wave_slots = 10;
constexpr int op_indirect_jump = 7;
constexpr int op_trap = 29;

struct Operation {
    Category category = Category::none;
    int bias = 0; ///< how late its instruction token comes
};

constexpr std::array<Operation, 32> operations = [] {
    std::array<Operation, 32> all{};
    all[0] = all[16] = {Category::smem, 5};
    all[1] = all[17] = {Category::salu, 5};
    all[2] = all[3] = {Category::vmem, 0};
    all[4] = all[14] = {Category::flat, 0};
    all[5] = all[18] = all[28] = {Category::valu, 2};
    all[6] = {Category::lds, 1};
    all[op_indirect_jump] = {Category::salu, 0};
    all[12] = {Category::jump, 1};
    all[13] = {Category::next, 1};
    all[15] = {Category::message, 1};
    all[op_trap] = {Category::context, 0};
    return all;
}();

void trim(Record& record, std::int64_t time) {
    if (time < record.end()) {
        record.duration = std::max(cycles(time - record.time), 4);
        record.stall = std::min(record.stall, record.duration);
    }
}

class Gfx9Decoder final : public Decoder {
public:
    explicit Gfx9Decoder(std::uint64_t header) : traced_cu_(field(header, 20, 24)) {}

    std::size_t decode(std::string_view bytes, std::size_t stop, std::uint64_t offset) override {
        std::size_t at = offset == 0 ? sizeof(std::uint64_t) : 0;
        while (at < stop) {
            // A quarter of all tokens only pass time, in no pattern that a branch could predict.
            const std::uint64_t first = word_at(bytes.data() + at);
            const std::uint64_t only_time =
                static_cast<std::uint64_t>((first & 0xE00FU) == 0) & (at + 2 < stop ? 1U : 0U);
            clock_ += static_cast<std::int64_t>(4 * bits(first, 4, 11) * only_time);
            at += 2 * only_time;

            const std::uint64_t token = word_at(bytes.data() + at);
            const std::size_t type = bits(token, 0, 3);
            const std::size_t after = at + token_bytes[type];
            if (after > bytes.size()) {
                ends_inside_token = true;
                return bytes.size();
            }
            offset_ = offset + at;
            at = after;
            if (offset_ == taken_out_) {
                continue;
            }
            clock_ += 4 * field(token, 4, type == misc ? 11 : 4);
            if (type == instruction) {
                on_instruction(token);
            } else if (type == issue) {
                on_issue(token);
            } else {
                on_other(type, token, bytes.substr(after));
            }
        }
        return at;
    }

private:
    void on_other(std::size_t type, std::uint64_t token, std::string_view rest) {
        switch (type) {
        case misc:
            if (field(token, 13, 15) == clock_reset) {
                reset_clock(rest.substr(0, lookahead));
            } else if (field(token, 13, 15) == tokens_lost) {
                note_loss(offset_);
            }
            break;
        case register_write: write_register(bits(token, 16, 31), bits(token, 32, 63)); break;
        case compute_register:
        case private_compute_register:
            write_compute_register((field(token, 7, 8) + 1) & 1, field(token, 5, 6), bits(token, 9, 15),
                                   bits(token, 16, 47));
            break;
        case wave_start:
        case wave_end: on_wave(token, type == wave_start); break;
        case program_counter:
            add_target(wave_at(field(token, 9, 10), field(token, 5, 8)),
                       field(token, 15, 15) != 0 ? 0 : bits(token, 16, 63) << 2U);
            break;
        default: break;
        }
    }

    /// The time of a reset is in the next timestamp, which comes a few tokens later.
    void reset_clock(std::string_view rest) {
        for (std::size_t at = 0; at + 2 <= rest.size();) {
            const std::uint64_t token = word_at(rest.data() + at);
            const std::size_t type = bits(token, 0, 3);
            const bool stamped = type == timestamp && at + token_bytes[type] <= rest.size();
            if (stamped) {
                const auto stamp = static_cast<std::int64_t>(bits(token, 16, 63));
                base_ = base_.value_or(stamp - clock_ + 4);
                clock_ = stamp > *base_ ? (stamp - *base_) & ~std::int64_t{3} : clock_;
            }
            if (stamped || (type == misc && field(token, 13, 15) == clock_reset)) {
                taken_out_ = offset_ + token_bytes[misc] + at;
                return;
            }
            at += token_bytes[type];
        }
    }

    void on_wave(std::uint64_t token, bool starts) {
        constexpr int most_threads = 64; // a larger count marks a context save or restore
        const bool second_array = field(token, 5, 5) != 0;
        const WaveEvent event{clock_, field(token, 6, 9), field(token, 14, 15), field(token, 10, 13), starts};
        if (event.slot >= wave_slots) {
            corrupt.note(offset_);
            return;
        }
        if (starts && field(token, 22, 28) > most_threads) {
            return;
        }
        log_event(event);
        if (second_array || event.cu != traced_cu_) {
            return;
        }
        if (starts) {
            open_wave(event, field(token, 18, 18), field(token, 16, 17)).wave.split_barriers = true;
        } else if (OpenWave& wave = wave_at(event.simd, event.slot); wave.open) {
            close_wave(wave, clock_);
        }
    }

    void on_issue(std::uint64_t token) {
        enum Status : std::uint8_t { stalled = 1, issued = 2 };
        constexpr std::size_t longest_queue = 256;
        const int simd = field(token, 5, 6);
        for (std::uint64_t statuses = bits(token, 8, 27); statuses != 0;) {
            const unsigned shift = static_cast<unsigned>(std::countr_zero(statuses)) & ~1U;
            const std::uint64_t status = bits(statuses, shift, shift + 1);
            statuses ^= status << shift;
            OpenWave& wave = wave_at(simd, static_cast<int>(shift / 2));
            if (!wave.open) {
                continue;
            }
            if (status == stalled) {
                if (wave.stalls.size() == longest_queue) { // only the latest ones matter
                    wave.stalls.erase(wave.stalls.begin(), wave.stalls.begin() + (longest_queue / 2));
                }
                wave.stalls.push_back(clock_);
            } else if (status == issued) {
                if (wave.awaiting.size() == longest_queue) { // its category was lost
                    wave.awaiting.erase(wave.awaiting.begin());
                }
                wave.awaiting.push_back(wave.records.size());
                wave.records.emplace_back().time = clock_;
            } else if (!wave.in_trap) {
                add_immediate(wave.records);
            }
        }
    }

    void add_immediate(std::vector<Record>& records) const {
        std::int64_t time = clock_;
        if (!records.empty() && records.back().category != Category::none) {
            trim(records.back(), clock_);
            time = std::min(records.back().end(), clock_);
        }
        const std::int32_t waited = cycles(clock_ - time + 4);
        records.push_back({time, waited, waited, Category::immed});
    }

    void on_instruction(std::uint64_t token) {
        const int simd = field(token, 9, 10);
        const int slot = field(token, 5, 8);
        const std::size_t op = bits(token, 11, 15);
        OpenWave& wave = wave_at(simd, slot);
        if (wave.awaiting.empty()) {
            if (slot >= wave_slots) {
                corrupt.note(offset_);
            }
            return;
        }
        const std::size_t position = wave.awaiting.front();
        wave.awaiting.erase(wave.awaiting.begin());
        Record& record = wave.records[position];
        if (wave.records.size() >= 2 && record.time < wave.records[wave.records.size() - 2].end()) {
            ++phase_;
        }
        std::int64_t previous_end = 0;
        if (position != 0) {
            trim(wave.records[position - 1], record.time);
            previous_end = wave.records[position - 1].end();
        }
        const Operation operation = operations[op];
        if (wave.in_trap || operation.category == Category::none) {
            drop(wave, position, op);
            return;
        }
        const int lateness = 4 * ((static_cast<int>((phase_ + static_cast<unsigned>(simd)) % 4) + operation.bias) / 4);
        record.category = operation.category;
        record.duration = std::max(cycles(clock_ - record.time - lateness + 4), 4);
        add_stall(wave.stalls, record, previous_end);
        wave.in_trap = op == op_trap;
        if (op == op_indirect_jump) {
            mark_jump(wave, record);
        }
    }

    /// Removes a replayed instruction, or one of a trap handler. The handler's return belongs to the trap's record.
    static void drop(OpenWave& wave, std::size_t position, std::size_t op) {
        wave.jumps -= wave.records[position].jumps ? 1 : 0;
        wave.records.erase(wave.records.begin() + static_cast<std::ptrdiff_t>(position));
        for (std::size_t& later : wave.awaiting) {
            --later;
        }
        if (wave.in_trap && op == op_indirect_jump) {
            wave.in_trap = false;
            if (position != 0) {
                mark_jump(wave, wave.records[position - 1]);
            }
        }
    }

    static void add_stall(std::vector<std::int64_t>& stalls, Record& record, std::int64_t previous_end) {
        const auto later = std::find_if(stalls.begin(), stalls.end(), [&](auto time) { return time >= record.time; });
        if (later != stalls.begin()) {
            const std::int64_t start = std::max(*(later - 1), previous_end);
            record.stall = cycles(record.time - start);
            record.duration = std::max(cycles(record.end() - start), 4);
            record.time = start;
            stalls.erase(stalls.begin(), later);
        }
    }

    int traced_cu_;
    std::int64_t clock_ = 0;
    std::optional<std::int64_t> base_; ///< the timestamp of time 0
    std::uint64_t offset_ = 0;         ///< of the token being decoded
    std::uint64_t taken_out_ = 0;      ///< the offset of a token that a reset has used
    unsigned phase_ = 15;              ///< which SIMD's turn it is, as far as durations show it
};

} // namespace

std::unique_ptr<Decoder> make_gfx9_decoder(std::uint64_t header) { return std::make_unique<Gfx9Decoder>(header); }

} // namespace stallscope::sqtt
