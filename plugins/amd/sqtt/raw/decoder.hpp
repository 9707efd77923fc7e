// What the decoders of all chip generations share: open waves, start addresses and loaded code objects.
#pragma once

#include "feed.hpp"

#include <array>
#include <deque>
#include <memory>

namespace stallscope::sqtt {

/// Bits `low` to `high` of a token, both included.
constexpr std::uint64_t bits(std::uint64_t token, unsigned low, unsigned high) {
    return (token >> low) & (~std::uint64_t{0} >> (63 - high + low));
}
constexpr int field(std::uint64_t token, unsigned low, unsigned high) {
    return static_cast<int>(bits(token, low, high));
}

/// A length of time, as a record holds it.
constexpr std::int32_t cycles(std::int64_t length) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(length, 0, INT32_MAX));
}

/// Follows rocprofv3's announcements of where it loaded each code object.
class CodeObjects {
public:
    static constexpr std::uint64_t announcement_register = 0xC342;

    void write(std::uint32_t value);
    std::optional<Location> find(std::uint64_t address) const;

private:
    struct Loaded {
        std::int64_t id;
        std::uint64_t address;
        std::uint64_t size;
    };
    void commit(std::uint32_t payload);

    bool announcing_ = false;
    std::optional<std::size_t> selector_;
    std::array<std::uint64_t, 16> payloads_{};
    std::deque<Loaded> loaded_; ///< the latest first
};

/// Records of one wave that will not change any more.
struct WavePart {
    Wave wave;
    std::optional<std::uint64_t> start; ///< in its first part
    std::vector<Record> records;
    std::vector<std::uint64_t> targets; ///< one for each record that jumps, as far as they were logged
};

/// What a stream lacked, with the offset of the first case.
struct Damage {
    std::size_t count = 0;
    std::uint64_t offset = 0;

    void note(std::uint64_t at) { offset = count++ == 0 ? at : offset; }
};

class Decoder {
public:
    /// How far a decoder may look past the token that it is at.
    static constexpr std::size_t lookahead = std::size_t{1} << 16U;

    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder(Decoder&&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    Decoder& operator=(Decoder&&) = delete;
    virtual ~Decoder() = default;

    /// Decodes the tokens that start before `stop`, and returns how many bytes it is done with. `bytes` starts at
    /// `offset` in the stream, and 16 readable bytes follow it.
    virtual std::size_t decode(std::string_view bytes, std::size_t stop, std::uint64_t offset) = 0;
    /// The stream has ended: waves that are still open were cut off.
    void finish();

    std::vector<WavePart> take_parts();
    std::vector<WaveEvent> take_events() { return std::exchange(events_, {}); }
    const CodeObjects& code_objects() const { return code_objects_; }

    Damage lost;    ///< the hardware's marks of dropped tokens
    Damage corrupt; ///< tokens that cannot be
    bool ends_inside_token = false;
    std::size_t unfinished_waves = 0;
    std::int64_t resident_waves = 0; ///< on all compute units

protected:
    struct OpenWave : WavePart {
        bool open = false;
        bool in_trap = false;
        std::size_t jumps = 0;             ///< records that jump
        std::vector<std::size_t> awaiting; ///< records whose category is still to come
        std::vector<std::int64_t> stalls;  ///< when it could not issue; on RDNA, when it became ready
    };
    static constexpr int slots_per_simd = 32;

    OpenWave& wave_at(int simd, int slot) { return waves_[(simd * slots_per_simd) + slot]; }
    OpenWave& open_wave(const WaveEvent& start, int engine, int pipe);
    void close_wave(OpenWave& wave, std::optional<std::int64_t> end);
    void log_event(const WaveEvent& event) {
        events_.push_back(event);
        resident_waves += event.starts ? 1 : -1;
    }
    void write_compute_register(int engine, int pipe, std::uint64_t address, std::uint64_t value);
    void write_register(std::uint64_t address, std::uint64_t value);
    void note_loss(std::uint64_t offset);

    static void mark_jump(OpenWave& wave, Record& record);
    static void add_target(OpenWave& wave, std::uint64_t address);

private:
    static std::size_t settled_records(OpenWave& wave);
    void cut_part(OpenWave& wave, std::size_t count);
    std::uint64_t& program(int engine, int pipe) { return programs_[(engine * 4) + pipe]; }

    std::array<OpenWave, std::size_t{4} * slots_per_simd> waves_;
    std::array<std::uint64_t, 8> programs_{};
    CodeObjects code_objects_;
    std::int64_t waves_begun_ = 0;
    std::vector<WavePart> parts_;
    std::vector<WaveEvent> events_;
};

/// The generation that a stream's first 8 bytes announce: 9 to 12, 13 for any later one, or 0 if they are no header.
int stream_generation(std::string_view bytes);

std::unique_ptr<Decoder> make_gfx9_decoder(std::uint64_t header);
std::unique_ptr<Decoder> make_rdna_decoder(int gfx, std::uint64_t header);

/// The 8 little-endian bytes at that place.
inline std::uint64_t word_at(const char* bytes) {
    std::uint64_t word = 0;
    std::copy_n(bytes, sizeof word, reinterpret_cast<char*>(&word));
    return word;
}

} // namespace stallscope::sqtt
