#include "raw/decoder.hpp"

#include <bit>

namespace stallscope::sqtt {

static_assert(std::endian::native == std::endian::little, "word_at reads the stream's bytes as they are");

void CodeObjects::write(std::uint32_t value) {
    constexpr std::uint32_t greeting = 0x434F5200;
    if (!announcing_) {
        announcing_ = value == greeting;
    } else if (const auto selector = std::exchange(selector_, std::nullopt)) {
        payloads_[*selector] = value;
        if (*selector == 0) {
            commit(value);
        }
    } else if (bits(value, 0, 7) == 4 && bits(value, 12, 31) == 0) {
        selector_ = bits(value, 8, 11);
    }
}

// An object that is unloaded stays known, for the waves that ran before; a later one at its address hides it.
void CodeObjects::commit(std::uint32_t payload) {
    constexpr std::size_t most_objects = 4096;
    const auto joined = [&](std::size_t low, std::size_t high) { return payloads_[low] | (payloads_[high] << 32U); };
    if (const bool unload = bits(payload, 0, 0) != 0; !unload) {
        const std::uint64_t id = bits(payload, 2, 31) != 0 ? bits(payload, 2, 31) : joined(5, 6);
        loaded_.push_front({static_cast<std::int64_t>(id), joined(2, 3), joined(1, 4)});
        loaded_.resize(std::min(loaded_.size(), most_objects));
    }
}

std::optional<Location> CodeObjects::find(std::uint64_t address) const {
    for (const Loaded& object : loaded_) {
        if (address >= object.address && address - object.address < object.size) {
            return Location{object.id, static_cast<std::int64_t>(address - object.address)};
        }
    }
    return std::nullopt;
}

void Decoder::finish() {
    for (OpenWave& wave : waves_) {
        if (wave.open) {
            close_wave(wave, std::nullopt);
        }
    }
}

std::vector<WavePart> Decoder::take_parts() {
    for (OpenWave& wave : waves_) {
        if (const std::size_t count = wave.open ? settled_records(wave) : 0; count != 0) {
            cut_part(wave, count);
        }
    }
    return std::exchange(parts_, {});
}

Decoder::OpenWave& Decoder::open_wave(const WaveEvent& start, int engine, int pipe) {
    OpenWave& wave = wave_at(start.simd, start.slot);
    if (wave.open) {
        close_wave(wave, std::nullopt);
    }
    wave.open = true;
    wave.start = bits(program(engine, pipe) << 8U, 0, 47);
    wave.wave.number = waves_begun_++;
    wave.wave.cu = start.cu;
    wave.wave.simd = start.simd;
    wave.wave.slot = start.slot;
    wave.wave.begin = start.time;
    return wave;
}

void Decoder::close_wave(OpenWave& wave, std::optional<std::int64_t> end) {
    if (!wave.awaiting.empty()) {
        wave.records.resize(wave.awaiting.front());
    }
    unfinished_waves += end ? 0 : 1;
    wave.wave.end = end;
    parts_.push_back(std::move(static_cast<WavePart&>(wave)));
    wave = {};
}

void Decoder::write_compute_register(int engine, int pipe, std::uint64_t address, std::uint64_t value) {
    constexpr std::uint64_t program_low = 0x0C;
    constexpr std::uint64_t program_high = 0x0D;
    std::uint64_t& held = program(engine, pipe);
    if (address == program_low) {
        held = (bits(held, 32, 63) << 32U) | value;
    } else if (address == program_high) {
        held = (value << 32U) | bits(held, 0, 31);
    }
}

void Decoder::write_register(std::uint64_t address, std::uint64_t value) {
    if (address == CodeObjects::announcement_register) {
        code_objects_.write(static_cast<std::uint32_t>(value));
    }
}

void Decoder::note_loss(std::uint64_t offset) {
    lost.note(offset);
    for (OpenWave& wave : waves_) {
        wave.wave.lost_tokens = wave.open;
    }
}

void Decoder::mark_jump(OpenWave& wave, Record& record) { wave.jumps += std::exchange(record.jumps, true) ? 0 : 1; }

// Addresses may come late, and belong to the jumps in order. With no jump waiting, the last record was one.
void Decoder::add_target(OpenWave& wave, std::uint64_t address) {
    if (wave.open && !wave.in_trap && !wave.records.empty()) {
        if (wave.targets.size() == wave.jumps) {
            mark_jump(wave, wave.records.back());
        }
        if (wave.targets.size() < wave.jumps) {
            wave.targets.push_back(address);
        }
    }
}

/// Later tokens change only a wave's last few records, those that await a category, and jumps that await an address.
std::size_t Decoder::settled_records(OpenWave& wave) {
    constexpr std::size_t changeable = 8;
    constexpr std::size_t patience = 4096; // records after which a missing token is taken to be lost
    const std::size_t size = wave.records.size();
    std::erase_if(wave.awaiting, [&](std::size_t record) { return record + patience < size; });
    std::size_t count = wave.awaiting.empty() ? size : wave.awaiting.front();
    std::size_t unpaired = wave.jumps - std::min(wave.jumps, wave.targets.size());
    for (std::size_t record = size; unpaired != 0 && record != 0 && record + patience > size; --record) {
        if (wave.records[record - 1].jumps) {
            count = std::min(count, record - 1);
            --unpaired;
        }
    }
    return count - std::min(count, changeable);
}

void Decoder::cut_part(OpenWave& wave, std::size_t count) {
    WavePart part{wave.wave, std::exchange(wave.start, std::nullopt), std::move(wave.records), {}};
    part.wave.more = true;
    ++wave.wave.part;
    wave.records.clear();
    wave.records.reserve(part.records.size() + (part.records.size() / 4));
    wave.records.assign(part.records.begin() + static_cast<std::ptrdiff_t>(count), part.records.end());
    part.records.resize(count);
    for (std::size_t& record : wave.awaiting) {
        record -= count;
    }
    const auto kept = static_cast<std::size_t>(
        std::count_if(wave.records.begin(), wave.records.end(), [](const Record& record) { return record.jumps; }));
    const std::size_t taken = std::min(wave.targets.size(), wave.jumps - std::min(wave.jumps, kept));
    const auto split = wave.targets.begin() + static_cast<std::ptrdiff_t>(taken);
    part.targets.assign(wave.targets.begin(), split);
    wave.targets.erase(wave.targets.begin(), split);
    wave.jumps = kept;
    parts_.push_back(std::move(part));
}

int stream_generation(std::string_view bytes) {
    if (bytes.size() < sizeof(std::uint64_t)) {
        return 0;
    }
    const std::uint64_t header = word_at(bytes.data());
    const int low = field(header, 0, 12);
    if (const int version = field(header, 13, 15); (low == 0 || low == 0x11) && version >= 4 && version <= 6) {
        return 9;
    }
    constexpr std::array<int, 8> by_version{0, 10, 10, 11, 12, 13, 13, 13};
    const std::size_t version = bits(header, 7, 12);
    return field(header, 0, 6) == 0x11 && version < by_version.size() ? by_version[version] : 0;
}

} // namespace stallscope::sqtt
