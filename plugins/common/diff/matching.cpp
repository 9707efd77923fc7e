#include "matching.hpp"

#include <stallscope/suggest.hpp>
#include <stallscope/symbols.hpp>

#include <map>

namespace stallscope::diff {
namespace {

using Kernels = std::vector<const Kernel*>;

/// The name without what stands between the brackets in `opening`, and without a return type of void.
std::string without(std::string_view opening, const std::string& name) {
    std::string kept;
    std::size_t depth = 0;
    for (const char c : demangled(name).value_or(name)) {
        const bool opens = contains("(<[", {&c, 1});
        if (depth == 0 && !(opens && contains(opening, {&c, 1}))) {
            kept += c;
        } else {
            depth += opens ? 1 : 0;
            depth -= contains(")>]", {&c, 1}) ? 1 : 0;
        }
    }
    return std::string(trim(std::string_view(kept).substr(kept.starts_with("void ") ? 5 : 0)));
}

std::string exact_name(const std::string& name) { return name; }
std::string without_parameters(const std::string& name) { return without("([", name); }
std::string without_template_arguments(const std::string& name) { return without("<", name); }
std::string bare_name(const std::string& name) { return without("([<", name); }

/// The kernels that a user means by `text`: the most exact reading that fits any.
Kernels meant_by(const Kernels& kernels, std::string_view text) {
    Kernels found;
    for (const auto simplify : {exact_name, without_parameters, bare_name}) {
        std::copy_if(kernels.begin(), kernels.end(), std::back_inserter(found),
                     [&](const Kernel* kernel) { return simplify(kernel->name) == text; });
        if (!found.empty()) {
            return found;
        }
    }
    std::copy_if(kernels.begin(), kernels.end(), std::back_inserter(found),
                 [&](const Kernel* kernel) { return contains(kernel->name, text); });
    return found;
}

class Matcher {
public:
    Matcher(const Side& base, const Side& next) : old_(pointers(base)), new_(pointers(next)) {}

    void rename(std::string_view assignment) {
        const std::size_t equals = assignment.find('=');
        const auto only = [&](const Kernels& kernels, std::string_view text, const char* side) {
            const Kernels found = meant_by(kernels, trim(text));
            if (found.size() != 1) {
                throw InputError("--match", "\"" + std::string(text) + "\" names " +
                                                (found.empty() ? "no" : "more than one") + " unmatched kernel of the " +
                                                side + " input");
            }
            return found.front();
        };
        const Kernel* base = only(old_, assignment.substr(0, equals), "base");
        take(base, only(new_, assignment.substr(equals + 1), "new"));
    }

    /// Pairs kernels whose key belongs to just one on each side.
    template <class Key> void match_by(const Key& key_of) {
        std::map<std::string, std::pair<Kernels, Kernels>> by_name;
        for (const Kernel* kernel : old_) {
            by_name[key_of(*kernel)].first.push_back(kernel);
        }
        for (const Kernel* kernel : new_) {
            by_name[key_of(*kernel)].second.push_back(kernel);
        }
        for (const auto& [name, sides] : by_name) {
            if (sides.first.size() == 1 && sides.second.size() == 1) {
                take(sides.first.front(), sides.second.front());
            }
        }
    }

    /// Pairs what is left of each template's instances, the most alike first.
    void match_instances() {
        constexpr std::size_t longest_compared = 400;
        constexpr std::size_t most_compared = 2500;
        std::multimap<std::string, const Kernel*> instances;
        for (const Kernel* kernel : old_) {
            instances.emplace(bare_name(kernel->name), kernel);
        }
        std::multimap<std::size_t, std::pair<const Kernel*, const Kernel*>> by_distance;
        for (const Kernel* next : new_) {
            auto [base, end] = instances.equal_range(bare_name(next->name));
            for (; base != end && by_distance.size() < most_compared; ++base) {
                by_distance.emplace(edit_distance(base->second->name.substr(0, longest_compared),
                                                  next->name.substr(0, longest_compared)),
                                    std::pair(base->second, next));
            }
        }
        for (const auto& [distance, pair] : by_distance) {
            if (!base_of_.contains(pair.second) && std::find(old_.begin(), old_.end(), pair.first) != old_.end()) {
                take(pair.first, pair.second);
            }
        }
    }

    void match_lone() {
        if (base_of_.empty() && old_.size() == 1 && new_.size() == 1) {
            take(old_.front(), new_.front());
        }
    }

    std::vector<Pair> pairs(const Side& next) {
        std::vector<Pair> all;
        all.reserve(next.kernels.size() + old_.size());
        for (const Kernel& kernel : next.kernels) {
            all.push_back(pair_of(base_of_[&kernel], &kernel));
        }
        for (const Kernel* removed : old_) {
            all.push_back(pair_of(removed, nullptr));
        }
        return all;
    }

private:
    static Kernels pointers(const Side& side) {
        Kernels kernels(side.kernels.size());
        std::transform(side.kernels.begin(), side.kernels.end(), kernels.begin(), [](auto& kernel) { return &kernel; });
        return kernels;
    }

    void take(const Kernel* base, const Kernel* next) {
        base_of_[next] = base;
        std::erase(old_, base);
        std::erase(new_, next);
    }

    Kernels old_; ///< still unmatched
    Kernels new_;
    std::map<const Kernel*, const Kernel*> base_of_;
};

} // namespace

bool Change::is_within_spread() const {
    const auto within = [](double value, const Figure& figure) { return value >= figure.low && value <= figure.high; };
    return is_complete() && (within(after(), *base) || within(before(), *next));
}

const Change* Pair::change(std::string_view figure) const {
    const auto found =
        std::find_if(changes.begin(), changes.end(), [&](auto& it) { return it.figure().name == figure; });
    return found == changes.end() ? nullptr : &*found;
}

Pair pair_of(const Kernel* base, const Kernel* next) {
    Pair pair{base, next};
    TextMap<std::size_t> positions;
    for (const auto& [kernel, side] : {std::pair(base, &Change::base), std::pair(next, &Change::next)}) {
        for (const Figure& figure : kernel != nullptr ? std::span(kernel->figures) : std::span<const Figure>()) {
            const auto [found, added] = positions.try_emplace(figure.table + "/" + figure.name, pair.changes.size());
            pair.changes.resize(pair.changes.size() + (added ? 1 : 0));
            pair.changes[found->second].*side = &figure;
        }
    }
    if (pair.is_matched() && base->cost_by_shape.size() + next->cost_by_shape.size() > 2) {
        for (const auto& [shape, cost] : base->cost_by_shape) {
            if (const auto found = next->cost_by_shape.find(shape); found != next->cost_by_shape.end()) {
                pair.shapes.emplace_back(shape, Change{&cost, &found->second});
            }
        }
    }
    return pair;
}

std::vector<Pair> match_kernels(const Side& base, const Side& next, const std::vector<std::string>& renames) {
    Matcher matcher(base, next);
    for (const std::string& assignment : renames) {
        matcher.rename(assignment);
    }
    for (const auto simplify : {exact_name, without_parameters, without_template_arguments, bare_name}) {
        matcher.match_by([&](const Kernel& kernel) { return simplify(kernel.name); });
    }
    matcher.match_instances();
    matcher.match_by([](const Kernel& kernel) { return kernel.slot.empty() ? kernel.name : kernel.slot; });
    matcher.match_lone();
    return matcher.pairs(next);
}

} // namespace stallscope::diff
