#include "matching.hpp"

#include "kernel_name.hpp"

#include <stallscope/error.hpp>

#include <fmt/core.h>

#include <array>
#include <set>
#include <unordered_set>

namespace stallscope::diff {
namespace {

using Sides = std::array<Kernels, 2>;

class Matcher {
public:
    Matcher(Kernels base, const Kernels& next) : all_{std::move(base), next} {}

    void rename(std::string_view assignment, bool must_apply) {
        const std::size_t equals = assignment.find('=');
        const std::array texts{trim(assignment.substr(0, equals)), trim(assignment.substr(equals + 1))};
        const Sides found{meant_by(0, texts[0]), meant_by(1, texts[1])};
        for (std::size_t side = 0; side < 2 && must_apply; ++side) {
            if (found.at(side).size() != 1) {
                throw InputError("--match", fmt::format("\"{}\" names {} unmatched kernel of the {} input",
                                                        texts.at(side), found.at(side).empty() ? "no" : "more than one",
                                                        side == 0 ? "base" : "new"));
            }
        }
        take_if_alone(found);
    }

    void match() {
        match_by(all_, [](const Kernel* kernel) { return kernel->name; });
        if (const Sides rest = left(all_); rest[0].empty() || rest[1].empty()) {
            return;
        }
        match_by(all_, [&](const Kernel* kernel) { return name(kernel).bare + name(kernel).arguments; });
        match_instances({});
        if (const auto replaced = replaced_words(); !replaced.empty()) {
            match_instances(replaced);
        }
        for (const auto& [bare, sides] : grouped(left(all_), [&](const Kernel* kernel) { return name(kernel).bare; })) {
            if (!are_other_operations(sides)) {
                take_if_alone(sides);
            }
        }
        match_by(all_, [](const Kernel* kernel) { return kernel->slot.empty() ? kernel->name : kernel->slot; });
        if (!are_other_operations(all_)) {
            take_if_alone(all_);
        }
    }

    std::vector<Pair> pairs() const {
        std::vector<Pair> all;
        for (const Kernel* kernel : all_[1]) {
            const auto found = partner_.find(kernel);
            all.push_back({found != partner_.end() ? found->second : nullptr, kernel});
        }
        const Sides rest = left(all_);
        for (const Kernel* removed : rest[0]) {
            all.push_back({removed, nullptr});
        }
        return all;
    }

private:
    using Words = std::unordered_set<std::string>;

    const KernelName& name(const Kernel* kernel) { return names_.try_emplace(kernel, kernel->name).first->second; }

    Sides left(Sides sides) const {
        for (Kernels& side : sides) {
            std::erase_if(side, [&](const Kernel* kernel) { return partner_.contains(kernel); });
        }
        return sides;
    }

    void take(const Kernel* base, const Kernel* next) {
        partner_.emplace(next, base);
        partner_.emplace(base, next);
    }

    void take_if_alone(const Sides& sides) {
        if (sides[0].size() == 1 && sides[1].size() == 1) {
            take(sides[0].front(), sides[1].front());
        }
    }

    template <class Key> static TextMap<Sides> grouped(const Sides& sides, const Key& key_of) {
        TextMap<Sides> groups;
        for (std::size_t side = 0; side < 2; ++side) {
            for (const Kernel* kernel : sides.at(side)) {
                groups[key_of(kernel)].at(side).push_back(kernel);
            }
        }
        return groups;
    }

    /// Pairs kernels whose key belongs to just one on each side.
    template <class Key> void match_by(const Sides& sides, const Key& key_of) {
        for (const auto& [key, group] : grouped(left(sides), key_of)) {
            take_if_alone(group);
        }
    }

    /// The kernels that a user means by `text`: the most exact reading that fits any.
    Kernels meant_by(std::size_t side, std::string_view text) {
        const Sides rest = left(all_);
        std::array<Kernels, 4> readings;
        for (const Kernel* kernel : rest.at(side)) {
            const KernelName& parts = name(kernel);
            const std::array fits{kernel->name == text, parts.bare + parts.arguments == text, parts.bare == text,
                                  contains(kernel->name, text)};
            if (const auto* fit = std::ranges::find(fits, true); fit != fits.end()) {
                readings.at(static_cast<std::size_t>(fit - fits.begin())).push_back(kernel);
            }
        }
        const auto* found = std::ranges::find_if(readings, [](const Kernels& kernels) { return !kernels.empty(); });
        return found != readings.end() ? *found : Kernels();
    }

    bool are_other_operations(const Sides& sides) {
        return !sides[0].empty() && !sides[1].empty() && name(sides[0].front()).takes_operation &&
               name(sides[0].front()).bare == name(sides[1].front()).bare;
    }

    /// Words that many kernels of one side have and none of the other: a namespace, a suffix or a library's type.
    Words replaced_words() {
        constexpr std::size_t several_kinds = 3;
        constexpr std::size_t many_kernels = 8;
        struct Use {
            std::array<std::size_t, 2> kernels{};
            std::set<std::string> kinds;
        };
        TextMap<Use> uses;
        const Sides rest = left(all_);
        for (std::size_t side = 0; side < 2; ++side) {
            for (const Kernel* kernel : rest.at(side)) {
                const std::string kind = join(name(kernel).words, " ");
                for (const std::string& word : Words(name(kernel).words.begin(), name(kernel).words.end())) {
                    Use& use = uses[word];
                    ++use.kernels.at(side);
                    if (use.kinds.size() < several_kinds) {
                        use.kinds.insert(kind);
                    }
                }
            }
        }
        Words replaced;
        for (const auto& [word, use] : uses) {
            const std::size_t side = use.kernels[0] == 0 ? 1 : 0;
            const bool is_general = use.kernels.at(side) >= std::max(many_kernels, rest.at(side).size() / 2);
            if (use.kernels.at(1 - side) == 0 && (use.kinds.size() >= several_kinds || is_general)) {
                replaced.insert(word);
            }
        }
        return replaced;
    }

    /// Pairs kernels that do the same work with other settings.
    void match_instances(const Words& ignored) {
        const auto work = [&](const Kernel* kernel) {
            std::string key;
            Words seen;
            for (const std::string& word : name(kernel).words) {
                if (!ignored.contains(word) && (is_digit(word.front()) || seen.insert(word).second)) {
                    key.append(word) += ' ';
                }
            }
            return key;
        };
        for (const auto& [key, group] : grouped(left(all_), work)) {
            if (!key.empty() && !group[0].empty() && !group[1].empty()) {
                take_if_alone(group);
                match_by_kept_settings(left(group), true);
                match_by_kept_settings(left(group), false);
                match_most_alike(left(group));
            }
        }
    }

    /// Compares the settings that occur on both sides; the others are what was changed.
    void match_by_kept_settings(const Sides& sides, bool by_position) {
        const auto features = [&](const Kernel* kernel) {
            std::vector<std::string> all = name(kernel).settings;
            for (std::size_t at = 0; at < all.size() && by_position; ++at) {
                all[at] += '@' + std::to_string(at);
            }
            return all;
        };
        TextMap<std::size_t> sides_with;
        for (std::size_t side = 0; side < 2; ++side) {
            for (const Kernel* kernel : sides.at(side)) {
                for (const std::string& feature : features(kernel)) {
                    sides_with[feature] |= side + 1;
                }
            }
        }
        match_by(sides, [&](const Kernel* kernel) {
            std::vector<std::string> kept = features(kernel);
            std::erase_if(kept, [&](const std::string& feature) { return sides_with[feature] != 3; });
            return join(kept, " ");
        });
    }

    /// The most settings in common first, then in the order of launch. Each is tried against its neighbours in that
    /// order only, which keeps thousands of instances quick.
    void match_most_alike(Sides sides) {
        constexpr std::size_t neighbours = 16;
        for (Kernels& side : sides) {
            std::ranges::sort(side, {}, &Kernel::first_row);
        }
        std::vector<std::array<std::size_t, 4>> candidates;
        for (std::size_t next = 0; next < sides[1].size(); ++next) {
            const std::size_t centre = next * sides[0].size() / sides[1].size();
            const std::vector<std::string>& own = name(sides[1][next]).settings;
            for (std::size_t base = centre - std::min(centre, neighbours);
                 base < std::min(sides[0].size(), centre + neighbours); ++base) {
                const std::vector<std::string>& other = name(sides[0][base]).settings;
                std::size_t different = std::max(own.size(), other.size());
                for (std::size_t at = 0; at < std::min(own.size(), other.size()); ++at) {
                    different -= own[at] == other[at] ? 1 : 0;
                }
                candidates.push_back({different, std::max(base, centre) - std::min(base, centre), base, next});
            }
        }
        std::ranges::sort(candidates);
        for (const auto& [different, distance, base, next] : candidates) {
            if (!partner_.contains(sides[0][base]) && !partner_.contains(sides[1][next])) {
                take(sides[0][base], sides[1][next]);
            }
        }
    }

    Sides all_;
    std::unordered_map<const Kernel*, const Kernel*> partner_;
    std::unordered_map<const Kernel*, KernelName> names_;
};

} // namespace

Kernels kernels_of(const Run& run) {
    Kernels kernels(run.kernels.size());
    std::ranges::transform(run.kernels, kernels.begin(), [](const Kernel& kernel) { return &kernel; });
    return kernels;
}

std::vector<Pair> match_kernels(Kernels base, const Kernels& next, const Renames& renames) {
    Matcher matcher(std::move(base), next);
    for (const std::string& assignment : renames.assignments) {
        matcher.rename(assignment, renames.must_apply);
    }
    matcher.match();
    return matcher.pairs();
}

} // namespace stallscope::diff
