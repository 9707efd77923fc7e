#include "accesses.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace stallscope::sass {
namespace {

constexpr Word sector_bytes = 32;
constexpr Word bank_count = 32;
/// A distance this large between neighbours comes from a parameter's stand-in, if it comes from any.
constexpr Word least_pitch = 2048;

/// Up to a warp's worth of words.
struct Few {
    std::array<Word, warp_threads> words{};
    Word size = 0;

    void add(Word word) { words[size++] = word; }
    Word* begin() { return words.data(); }
    Word* end() { return words.data() + size; }
    Few distinct(Word unit = 1) const {
        Few units;
        for (Word index = 0; index < size; ++index) {
            if (const Word own = words[index] / unit; index == 0 || own != units.words[units.size - 1]) {
                units.add(own);
            }
        }
        std::sort(units.begin(), units.end());
        units.size = static_cast<Word>(std::unique(units.begin(), units.end()) - units.begin());
        return units;
    }
};

struct Warp {
    std::array<Word, warp_threads> addresses{};
    Word lanes = 0;

    bool has(Word lane) const { return ((lanes >> lane) & 1U) != 0; }
    Few active(Word first = 0, Word count = warp_threads) const {
        Few some;
        for (Word lane = first; lane < first + count; ++lane) {
            if (has(lane)) {
                some.add(addresses[lane]);
            }
        }
        return some;
    }
    bool pairs_up(Word partner) const {
        for (Word lane = 0; lane < warp_threads; ++lane) {
            if (has(lane) && has(lane ^ partner) && addresses[lane] != addresses[lane ^ partner]) {
                return false;
            }
        }
        return true;
    }
};

struct Count {
    Word transactions = 0;
    Word needed = 0;
};

/// As the profiler counts them, threads that share an address each need its bytes, up to the sectors touched.
Count count_sectors(const Warp& warp, Word bytes) {
    const Few active = warp.active();
    const Word touched = active.distinct(sector_bytes).size;
    return {touched, std::min(touched, ((active.size * bytes) + sector_bytes - 1) / sector_bytes)};
}

/// Shared memory serves 128 bytes a pass, so wide accesses go by half or quarter warps. Two of those go together if
/// neighbouring threads load the same address.
Count count_passes(const Warp& warp, const Instruction& instruction) {
    const Word bytes = std::max<Word>(instruction.bytes, 4);
    const bool is_matrix = instruction.op == Op::matrix_access; // each eight threads give the rows of a matrix
    const Word width = is_matrix ? 16 : bytes;
    const bool merges =
        !is_matrix && bytes > 4 && instruction.kind == Kind::load && (warp.pairs_up(1) || warp.pairs_up(2));
    const auto group = static_cast<Word>(warp_threads * (merges ? 8 : 4) / width);
    const bool serialises = instruction.kind == Kind::atomic && instruction.sources[source_c].is_register();
    Count count;
    for (Word first = 0; first < (is_matrix ? 2 * bytes : warp_threads); first += group) {
        Few active = warp.active(first, group);
        std::array<Word, bank_count> loads{};
        Word most = 0;
        for (const Word unit : serialises ? active : active.distinct(width)) {
            most = std::max(most, ++loads[(serialises ? unit / width : unit) % (bank_count * 4 / width)]);
        }
        count.transactions += most;
        count.needed += most != 0 ? 1 : 0;
    }
    return count;
}

/// The threads' private words are interleaved: eight threads share a sector if they use the same index.
Count count_local_sectors(const Warp& warp, Word bytes) {
    Count count;
    for (Word first = 0; first < warp_threads; first += 8) {
        const Word indices = warp.active(first, 8).distinct(4).size;
        count.transactions += indices * ((bytes + 3) / 4);
        count.needed += std::min<Word>(indices, 1) * ((bytes + 3) / 4);
    }
    return count;
}

Count count_of(const Warp& warp, const Instruction& instruction, Space space) {
    switch (space) {
    case Space::shared: return count_passes(warp, instruction);
    case Space::local: return count_local_sectors(warp, instruction.bytes);
    case Space::constant: return {warp.active().distinct().size, 1};
    default: return count_sectors(warp, instruction.bytes);
    }
}

struct Steps {
    Word usual = 0; ///< the median distance between neighbours
    Word least = 0; ///< of those that are not 0
    Word most = 0;
};

Steps steps_of(const Warp& warp) {
    const Few active = warp.active();
    Few steps;
    for (Word index = 1; index < active.size; ++index) {
        const Word step = active.words[index] - active.words[index - 1];
        steps.add(std::min(step, 0 - step));
    }
    std::sort(steps.begin(), steps.end());
    const Word* const moved = std::upper_bound(steps.begin(), steps.end(), 0U);
    return moved == steps.end() ? Steps{} : Steps{steps.words[steps.size / 2], *moved, *(steps.end() - 1)};
}

bool fits_once_aligned(Warp warp, Word bytes) {
    const Word shift = warp.active().words[0] % sector_bytes;
    for (Word& address : warp.addresses) {
        address -= shift;
    }
    const Count aligned = count_sectors(warp, bytes);
    return shift != 0 && aligned.transactions <= aligned.needed;
}

void classify(AccessCost& cost, const Warp& warp, const Instruction& instruction, Space space, const Value& address) {
    const Steps steps = steps_of(warp);
    const Count sectors = count_sectors(warp, instruction.bytes);
    const Word distinct = warp.active().distinct().size;
    const bool is_dense =
        (sectors.transactions - 1) * sector_bytes < distinct * instruction.bytes || steps.usual == instruction.bytes;
    const bool is_regular = steps.least == steps.most || (steps.usual == instruction.bytes && steps.most < least_pitch);
    const bool is_pitched = address.has(assumed) && steps.most >= least_pitch;
    if (address.has(unknown) && !is_regular) {
        cost = {address.has(loaded) ? Pattern::gather : Pattern::unknown};
        return;
    }
    if (steps.most == 0 || (!is_dense && steps.usual == 0 && distinct <= 4)) {
        cost.pattern = Pattern::uniform;
    } else if (is_dense) {
        cost.pattern = Pattern::contiguous;
    } else {
        cost.pattern = address.has(assumed | unknown) && steps.least >= least_pitch ? Pattern::row : Pattern::strided;
    }
    if (cost.pattern != Pattern::row) {
        cost.stride = cost.pattern == Pattern::uniform ? 0 : std::max(steps.usual, steps.least);
    }
    cost.is_misaligned = space == Space::global && steps.usual == instruction.bytes && !address.has(unknown) &&
                         cost.transactions > cost.needed && fits_once_aligned(warp, instruction.bytes);
    if (space == Space::shared && (is_pitched || (address.has(unknown) && steps.most >= least_pitch))) {
        cost.transactions = cost.needed = NAN; // the banks depend on the very value
    }
}

} // namespace

AccessCost cost_of(const Instruction& instruction, Space space, const Value& address, const Lanes& lanes) {
    constexpr std::size_t most_sampled = 4;
    Few warps;
    for (Word index = 0; index < lanes.size(); ++index) {
        if (lanes[index] != 0) {
            warps.add(index);
        }
    }
    AccessCost cost{.transactions = 0, .needed = 0};
    const std::size_t sampled = std::min<std::size_t>(warps.size, address.varies() ? most_sampled : 1);
    Warp warp;
    for (std::size_t sample = sampled; sample-- > 0;) {
        // Not evenly spaced, so as not to fall in step with a pattern that repeats every other warp.
        const std::size_t index =
            warps.words[(sample * warps.size / sampled) + (warps.size >= 2 * sampled ? sample % 2 : 0)];
        warp.lanes = lanes[index];
        for (Word lane = 0; lane < warp_threads; ++lane) {
            warp.addresses[lane] =
                warp.has(lane) ? address[(index * warp_threads) + lane] + static_cast<Word>(instruction.offset) : 0;
        }
        const Count count = count_of(warp, instruction, space);
        cost.transactions += count.transactions / static_cast<double>(sampled);
        cost.needed += count.needed / static_cast<double>(sampled);
    }
    if (sampled != 0) {
        classify(cost, warp, instruction, space, address);
    }
    return cost;
}

std::size_t Footprint::place_of(Word key) const {
    std::size_t place = (key * 0x9e3779b1U) >> 8U;
    for (;; ++place) {
        place &= table_.size() - 1;
        if (table_[place].key == key || table_[place].key == 0) {
            return place;
        }
    }
}

void Footprint::touch(const Sector& sector) {
    if (2 * filled_ >= table_.size()) {
        for (const Sector& old :
             std::exchange(table_, std::vector<Sector>(std::max<std::size_t>(1024, 4 * table_.size())))) {
            if (old.key != 0) {
                table_[place_of(old.key)] = old;
            }
        }
    }
    Sector& kept = table_[place_of(sector.key)];
    filled_ += kept.key == 0 ? 1 : 0;
    kept = {sector.key, kept.used | sector.used, kept.asked + sector.asked};
}

std::size_t Footprint::add(Index position, const Instruction& instruction, const Value& address, const Lanes& lanes) {
    constexpr std::size_t most_sectors = std::size_t{1} << 15U;
    constexpr std::size_t sample_every = 37;
    if (filled_ > most_sectors) {
        return 0;
    }
    // Loads, stores and atomics are counted apart.
    const Word family =
        (instruction.kind == Kind::copy ? 1 : 1 + static_cast<Word>(instruction.kind) - static_cast<Word>(Kind::load))
        << 27U;
    const Word own_bytes = ~0U >> (sector_bytes - instruction.bytes);
    Sector sector;
    std::size_t threads = 0;
    for (std::size_t warp = 0; warp < lanes.size(); ++warp) {
        for (Word left = lanes[warp]; left != 0; left &= left - 1) {
            const Word at = address[(warp * warp_threads) + static_cast<std::size_t>(std::countr_zero(left))] +
                            static_cast<Word>(instruction.offset);
            const Word key = family | (at / sector_bytes);
            if (key != sector.key && sector.key != 0) {
                touch(std::exchange(sector, {}));
            }
            sector = {key, sector.used | (own_bytes << (at % sector_bytes)), sector.asked + instruction.bytes};
            if (threads++ % sample_every == 0) {
                samples_.emplace_back(position, key);
            }
        }
    }
    if (sector.key != 0) {
        touch(sector);
    }
    return 2 * threads;
}

void Footprint::report(std::vector<Facts>& facts) const {
    struct Sums {
        double samples = 0;
        double fresh = 0;
        double used = 0;
    };
    std::vector<Sums> sums(facts.size());
    for (const auto& [position, key] : samples_) {
        const Sector& sector = table_[place_of(key)];
        const double used = std::popcount(sector.used);
        sums[position].samples += 1;
        sums[position].fresh += used / sector.asked;
        sums[position].used += used / sector_bytes;
    }
    for (std::size_t position = 0; position < facts.size(); ++position) {
        if (sums[position].samples > 0) {
            facts[position].reuse = sums[position].samples / sums[position].fresh;
            facts[position].sector_use = sums[position].used / sums[position].samples;
        }
    }
}

} // namespace stallscope::sass
