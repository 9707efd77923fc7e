#include "chains.hpp"

#include <stallscope/text.hpp>

#include <cmath>
#include <optional>
#include <span>

namespace stallscope::mca {
namespace {

/// One name for all widths of a register: `eax` and `rax`, `xmm1` and `ymm1`, AArch64's `w3` and `x3`.
std::string register_name(std::string_view word, std::string_view arch) {
    const std::size_t first = word.find_first_of("0123456789");
    if (first == std::string_view::npos) {
        const bool x86 = arch.starts_with("x86") && word.size() == 3 && (word[0] == 'r' || word[0] == 'e');
        return std::string(word.substr(x86 ? 1 : 0));
    }
    std::string_view kind = word.substr(0, first);
    if (kind.ends_with("mm")) {
        kind = "mm";
    } else if (arch == "aarch64" && kind.size() == 1) {
        kind = contains("bhsdqvz", kind) ? "v" : kind == "w" ? "x" : kind;
    }
    return std::string(kind).append(word.substr(first, word.find_first_not_of("0123456789", first) - first));
}

std::vector<std::string> registers_in(std::string_view operand, std::string_view arch) {
    std::string text = replace_all(replace_all(operand, "v[", "v"), "s[", "s");
    std::replace_if(text.begin(), text.end(), [](char c) { return contains("%,()[]{}+-*:|!", {&c, 1}); }, ' ');
    std::vector<std::string> names;
    for (const std::string_view word : words(text)) {
        if (word[0] >= 'a' && word[0] <= 'z') {
            names.push_back(register_name(word, arch));
        }
    }
    return names;
}

struct Operands {
    std::vector<std::string> sources;
    std::string result; ///< some instructions read it too
    bool loads = false;
};

/// Where that is certain: multiply-adds, and x86's two-operand arithmetic.
bool reads_result(std::string_view mnemonic, std::string_view arch) {
    const auto starts = [&](std::initializer_list<std::string_view> stems) {
        return std::any_of(stems.begin(), stems.end(),
                           [&](std::string_view stem) { return mnemonic.starts_with(stem); });
    };
    return arch.starts_with("x86")
               ? starts({"add", "sub", "inc", "dec", "mul", "and", "or", "sh", "padd", "vfm", "vfnm"})
               : starts({"fml", "ml", "v_mac", "v_fmac"});
}

/// The result comes last in AT&T syntax, and first in every other.
Operands operands_of(const Code& code, std::string_view arch) {
    const std::size_t space = std::min(code.text.find(' '), code.text.size());
    const std::string_view mnemonic = code.text.substr(0, space);
    const std::string_view all = code.text.substr(space);
    const bool last = arch.starts_with("x86") && contains(all, "%");
    const std::size_t comma = last ? all.rfind(", ") : all.find(',');
    const std::size_t cut = comma != std::string_view::npos ? comma : last ? 0 : all.size();
    const bool compares = mnemonic.starts_with("cmp") || mnemonic.starts_with("test") || mnemonic == "tst";
    const std::vector<std::string> result = registers_in(last ? all.substr(cut) : all.substr(0, cut), arch);
    if (code.stores || compares || result.empty()) {
        return {registers_in(all, arch), ""};
    }
    Operands operands{registers_in(last ? all.substr(0, cut) : all.substr(cut), arch), result.front(), code.loads};
    if (reads_result(mnemonic, arch)) {
        operands.sources.push_back(operands.result);
    }
    return operands;
}

using Producers = std::vector<std::optional<std::size_t>>;

class ProducerSearch {
public:
    ProducerSearch(const std::vector<Code>& code, const std::vector<Entry>& timeline, std::string_view arch)
        : timeline_(timeline), in_order_(std::all_of(timeline.begin(), timeline.end(), [](const Entry& entry) {
              return entry.dispatched == entry.issued;
          })) {
        for (const Code& instruction : code) {
            operands_.push_back(operands_of(instruction, arch));
        }
    }

    Producers run() {
        Producers producers;
        for (std::size_t at = 0; at < timeline_.size(); ++at) {
            const Operands& operands = operands_[at % operands_.size()];
            producers.push_back(producer_of(at, operands));
            if (!operands.result.empty()) {
                writers_[operands.result] = at;
            }
        }
        return producers;
    }

private:
    std::optional<std::size_t> producer_of(std::size_t at, const Operands& operands) const {
        constexpr std::size_t farthest = 64;
        const Entry& entry = timeline_[at];
        const bool waited =
            in_order_ ? at > 0 && entry.issued > timeline_[at - 1].issued + 1 : entry.ready > entry.dispatched;
        std::vector<std::string_view> read(operands.sources.begin(), operands.sources.end());
        if (waited) {
            read.emplace_back(operands.result);
        }
        for (const bool forwarded : {false, true}) {
            for (const std::string_view name : read) {
                const auto writer = writers_.find(name);
                const Entry* before = writer != writers_.end() ? &timeline_[writer->second] : nullptr;
                if (before != nullptr && before->issued <= entry.ready &&
                    (forwarded ? before->executed > entry.ready : before->executed == entry.ready)) {
                    return writer->second;
                }
            }
        }
        // Flags, memory and implicit registers are not in the text.
        for (std::size_t back = 1; waited && back <= std::min({at, farthest, operands_.size()}); ++back) {
            if (timeline_[at - back].executed == entry.ready) {
                return at - back;
            }
        }
        return operands.loads ? std::nullopt : last_to_finish(operands.sources, entry.ready);
    }

    std::optional<std::size_t> last_to_finish(const std::vector<std::string>& registers, double by) const {
        std::optional<std::size_t> last;
        for (const std::string& name : registers) {
            const auto writer = writers_.find(name);
            const double done = writer != writers_.end() ? timeline_[writer->second].executed : by;
            if (done < by && (!last || done > timeline_[*last].executed)) {
                last = writer->second;
            }
        }
        return last;
    }

    const std::vector<Entry>& timeline_;
    bool in_order_;
    std::vector<Operands> operands_;
    TextMap<std::size_t> writers_;
};

} // namespace

Chains find_chains(const std::vector<Code>& code, const std::vector<Entry>& timeline, std::string_view arch,
                   double most_cycles) {
    const std::size_t count = code.size();
    if (count == 0 || timeline.size() < count) {
        return {};
    }
    const Producers producers = ProducerSearch(code, timeline, arch).run();
    const auto link_to = [&](std::size_t at) {
        const Entry& entry = timeline[at];
        const double overlap = producers[at] ? timeline[*producers[at]].executed - entry.ready : 0;
        return Link{at % count, entry.executed - entry.issued - std::max(0.0, overlap)};
    };
    const auto keep_slower = [](Chain& best, std::vector<Link> links, double iterations, double most) {
        double cycles = 0;
        for (const Link& link : links) {
            cycles += link.cycles / iterations;
        }
        if (cycles > best.cycles && cycles <= most) {
            std::stable_sort(links.begin(), links.end(),
                             [](const Link& a, const Link& b) { return a.instruction < b.instruction; });
            best = {std::move(links), cycles};
        }
    };
    Chains chains;
    std::vector<bool> walked(timeline.size());
    for (std::size_t start = timeline.size(); start-- > timeline.size() - count;) {
        std::vector<Link> links;
        std::unordered_map<std::size_t, std::pair<std::size_t, std::size_t>> met; // instruction: link and entry
        for (std::size_t at = start; !walked[at]; at = *producers[at]) {
            const auto [first, is_new] = met.try_emplace(at % count, links.size(), at);
            if (!is_new) {
                const std::span<const Link> cycle = std::span(links).subspan(first->second.first);
                const std::size_t iterations = (first->second.second - at) / count;
                keep_slower(chains.carried, {cycle.begin(), cycle.end()}, static_cast<double>(iterations), most_cycles);
                break;
            }
            walked[at] = true;
            links.push_back(link_to(at));
            if (!producers[at]) {
                break;
            }
        }
        keep_slower(chains.longest, std::move(links), 1, HUGE_VAL);
    }
    return chains;
}

} // namespace stallscope::mca
