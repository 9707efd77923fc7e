#include "counters.hpp"

#include <stallscope/numbers.hpp>

#include <bit>

namespace stallscope::stitch {
namespace {

constexpr std::uint8_t bit(Counter counter) { return static_cast<std::uint8_t>(1U << counter); }

/// lgkmcnt comes first in a wait on gfx9, and last on gfx10 and gfx11.
constexpr Counter lgkm(int gfx) { return gfx == 9 ? km : ds; }

Counter vector_memory_counter(const Line& line, int gfx) {
    const std::string_view name = line.mnemonic();
    if (gfx >= 12 && name.starts_with("image_bvh")) {
        return ray;
    }
    if (gfx >= 12 && starts_with_any(name, {"image_sample", "image_gather", "image_get_lod", "image_msaa_load"})) {
        return sample;
    }
    const bool returns = contains(line.code, " glc") || contains(line.code, "TH_ATOMIC_RETURN") ||
                         contains(line.code, "TH_ATOMIC_NT_RETURN") || contains(line.code, "TH_ATOMIC_CASCADE_RT");
    const bool stores =
        contains(name, "_atomic") ? !returns : contains(name, "_store") || name.starts_with("global_wb");
    return gfx > 9 && stores ? store : load;
}

Effect raising(const Line& line, int gfx) {
    const std::string_view name = line.mnemonic();
    const std::uint8_t scalar = bit(gfx >= 12 ? km : lgkm(gfx));
    if (line.type == Class::smem) {
        return contains(name, "prefetch") ? Effect() : Effect{.raises = scalar, .unordered = true};
    }
    if (name.starts_with("s_sendmsg")) {
        return {.raises = scalar, .times = static_cast<std::uint8_t>(contains(name, "_rtn") ? 2 : 1)};
    }
    if (name == "exp" || name == "export" || starts_with_any(name, {"lds_", "ds_param_load", "ds_direct_load"})) {
        return {.raises = bit(exports)};
    }
    if (line.type == Class::lds) {
        return {.raises = bit(lgkm(gfx))};
    }
    if (line.type == Class::flat) {
        return {.raises = static_cast<std::uint8_t>(bit(lgkm(gfx)) | bit(vector_memory_counter(line, gfx))),
                .unordered = true};
    }
    const bool counted = (line.type == Class::vmem || line.type == Class::bvh) && !name.starts_with("buffer_gl");
    return counted ? Effect{.raises = bit(vector_memory_counter(line, gfx))} : Effect();
}

std::optional<Counter> counter_named(std::string_view name, int gfx) {
    if (name == "lgkmcnt" || name == "vmcnt" || name == "vscnt") {
        return name == "lgkmcnt" ? lgkm(gfx) : name == "vmcnt" ? load : store;
    }
    for (std::uint8_t counter = 0; counter < counter_count; ++counter) {
        if (counter_name(static_cast<Counter>(counter), 12) == name) {
            return static_cast<Counter>(counter);
        }
    }
    return std::nullopt;
}

class WaitParser {
public:
    WaitParser(const Line& line, int gfx) : gfx_(gfx) {
        effect_.waits = true;
        const std::string_view name = line.mnemonic();
        const std::optional<std::int64_t> number = parse_integer(line.operands().back());
        if (name == "s_wait_idle") {
            effect_.limits.fill(0);
        } else if (name == "s_waitcnt") {
            number ? unpack(*number) : parse_named(std::string_view(line.code).substr(name.size()));
        } else if (const std::vector<std::string_view> parts = split(name, '_'); number && parts.size() == 4) {
            set(parts[2], *number >> 8 & 63);
            set(parts[3], *number & 63);
        } else if (number) {
            set(parts.back(), *number);
        }
    }

    const Effect& effect() const { return effect_; }

private:
    void set(std::string_view name, std::int64_t limit) {
        if (const auto counter = counter_named(name, gfx_)) {
            effect_.limits[*counter] = static_cast<std::uint8_t>(std::clamp<std::int64_t>(limit, 0, Effect::no_limit));
        }
    }

    /// `vmcnt(1) & lgkmcnt(0)`
    void parse_named(std::string_view operands) {
        for (const std::string_view term : split(operands, ')')) {
            if (const std::size_t open = term.find('('); open != std::string_view::npos) {
                const std::string_view name = trim(term.substr(0, open));
                set(name.substr(name.find_last_of(" ,&") + 1),
                    parse_integer(term.substr(open + 1)).value_or(Effect::no_limit));
            }
        }
    }

    /// The instruction's own bits. A field of all ones does not wait.
    void unpack(std::int64_t bits) {
        const auto field = [&](std::string_view name, std::int64_t value, std::int64_t ones) {
            set(name, (value & ones) == ones ? Effect::no_limit : value & ones);
        };
        const bool old = gfx_ <= 10;
        field("vmcnt", old ? (bits & 15) | (bits >> 10 & 48) : bits >> 10, 63);
        field("expcnt", old ? bits >> 4 : bits, 7);
        field("lgkmcnt", old ? bits >> 8 : bits >> 4, gfx_ == 9 ? 15 : 63);
    }

    int gfx_;
    Effect effect_;
};

/// Operations that no wait ever retires, such as the stores of a long loop, must not pile up.
template <class Item> void push_bounded(std::vector<Item>& queue, const Item& item) {
    constexpr std::size_t longest = 8192;
    if (queue.size() == longest) {
        queue.erase(queue.begin(), queue.begin() + (longest / 2));
    }
    queue.push_back(item);
}

} // namespace

std::vector<Effect> effects_of(const Program& program) {
    std::vector<Effect> effects;
    effects.reserve(static_cast<std::size_t>(program.size()));
    for (Position position = 0; position < program.size(); ++position) {
        const Line& line = program[position];
        effects.push_back(line.kind == Kind::wait ? WaitParser(line, program.gfx()).effect()
                                                  : raising(line, program.gfx()));
    }
    return effects;
}

std::string_view counter_name(Counter counter, int gfx) {
    using Names = std::array<std::string_view, counter_count>;
    constexpr Names shared{"lgkmcnt", "vscnt", "vmcnt", "lgkmcnt", "vmcnt", "vmcnt", "expcnt"};
    constexpr Names own{"kmcnt", "storecnt", "loadcnt", "dscnt", "samplecnt", "bvhcnt", "expcnt"};
    return (gfx >= 12 ? own : shared)[counter];
}

void Scoreboard::issue(const Effect& effect, Operation operation) {
    unordered_ |= effect.unordered ? effect.raises : 0;
    if (!std::has_single_bit(effect.raises)) {
        push_bounded(flat_, {effect.raises, operation});
        return;
    }
    for (int time = 0; time < effect.times; ++time) {
        push_bounded(queues_[static_cast<std::size_t>(std::countr_zero(effect.raises))], operation);
    }
}

void Scoreboard::retire(Counter counter, std::size_t limit, std::vector<Operation>& retired) {
    if (limit == 0) {
        unordered_ &= static_cast<std::uint8_t>(~bit(counter));
    }
    if ((unordered_ & bit(counter)) != 0) {
        return;
    }
    const auto uses_counter = [&](const auto& entry) { return (entry.first & bit(counter)) != 0; };
    for (const auto& entry : flat_) {
        if (uses_counter(entry)) {
            retired.push_back(entry.second);
        }
    }
    std::erase_if(flat_, uses_counter);
    std::vector<Operation>& queue = queues_[counter];
    const auto done = queue.end() - static_cast<std::ptrdiff_t>(std::min(limit, queue.size()));
    retired.insert(retired.end(), queue.begin(), done);
    queue.erase(queue.begin(), done);
}

} // namespace stallscope::stitch
