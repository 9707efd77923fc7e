#include "verdict.hpp"

#include <stallscope/display.hpp>
#include <stallscope/table.hpp>

#include <fmt/core.h>

namespace stallscope::mca {
namespace {

std::string cycles_text(double cycles) { return format_number(std::round(cycles * 100) / 100); }

/// The instructions with the largest parts, in program order.
std::string name_instructions(const Loop& loop, const std::vector<double>& parts) {
    constexpr std::size_t most_named = 4;
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (parts[index] > 0) {
            order.push_back(index);
        }
    }
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return parts[a] > parts[b]; });
    const std::size_t unnamed = order.size() - std::min(order.size(), most_named);
    order.resize(order.size() - unnamed);
    std::sort(order.begin(), order.end());
    std::vector<std::string> names;
    names.reserve(order.size());
    for (const std::size_t index : order) {
        names.emplace_back(loop.code[index].text);
    }
    return names.empty() ? "" : ": " + join(names, "; ") + (unnamed != 0 ? fmt::format("; and {} more", unnamed) : "");
}

double gain(const Loop& loop, double limit, double next) {
    return next > 0 ? std::max(1.0, loop.cycles / (next + std::clamp(loop.cycles - limit, 0.0, loop.fill)))
                    : absent_number;
}

Verdict chain_verdict(const Loop& loop, double throughput) {
    const bool carried = loop.chains.carried.cycles >= loop.cycles / 2;
    const Chain& chain = carried ? loop.chains.carried : loop.chains.longest;
    std::vector<double> parts(loop.code.size());
    for (const Link& link : chain.links) {
        parts[link.instruction] += link.cycles;
    }
    if (chain.links.empty()) {
        parts = loop.critical;
    }
    const std::string how =
        carried ? fmt::format("Each waits for the one before, through a chain of {} cycles", cycles_text(chain.cycles))
                : "Instructions wait for results";
    return {"dependency-chain",
            "dependency chain",
            gain(loop, carried ? chain.cycles : loop.cycles, throughput),
            fmt::format("An iteration takes {} cycles, where ports and dispatch would allow {}. {}{}.",
                        cycles_text(loop.cycles), cycles_text(throughput), how, name_instructions(loop, parts)),
            carried ? "Split the chain over several independent accumulators, or move work off it."
                    : "Put independent work between each result and its use, by unrolling or reordering.",
            parts};
}

Verdict port_verdict(const Loop& loop) {
    const std::string ports = join(loop.busiest, ", ");
    const double others = std::max(loop.next_pressure, loop.dispatch());
    const double next = std::max(others, loop.chains.carried.cycles);
    const char* next_name = loop.next_pressure > loop.dispatch() ? "another resource" : "the dispatch width";
    return {"port-pressure",
            ports,
            gain(loop, loop.busiest_pressure, next),
            fmt::format("{} {} busy for {} of an iteration's {} cycles{}. The next limit is {}, at {}.", ports,
                        loop.busiest.size() == 1 ? "is" : "are", cycles_text(loop.busiest_pressure),
                        cycles_text(loop.cycles), name_instructions(loop, loop.on_busiest),
                        next > others ? "a dependency chain" : next_name, cycles_text(next)),
            "Use fewer of these instructions: wider vectors, or equivalents that run on other ports.",
            loop.on_busiest};
}

Verdict queue_verdict(const Loop& loop, double next) {
    std::vector<double> parts;
    parts.reserve(loop.code.size());
    for (const Code& code : loop.code) {
        parts.push_back(
            (loop.full_queue == "load queue" && code.loads) || (loop.full_queue == "store queue" && code.stores) ? 1
                                                                                                                 : 0);
    }
    return {"port-pressure",
            std::string(loop.full_queue),
            gain(loop, loop.cycles, next),
            fmt::format("The {} is full for {} of an iteration's {} cycles{}. The next limit is at {}.",
                        loop.full_queue, cycles_text(loop.queue_stalls), cycles_text(loop.cycles),
                        name_instructions(loop, parts), cycles_text(next)),
            "Have fewer entries in use at once: wider vectors, or shorter waits before the instructions retire.",
            parts};
}

Verdict dispatch_verdict(const Loop& loop) {
    std::vector<double> parts = loop.instruction_uops;
    for (double& part : parts) {
        part /= loop.width;
    }
    const double next = std::max(loop.busiest_pressure, loop.chains.carried.cycles);
    return {"at-limit",
            "dispatch width",
            gain(loop, loop.dispatch(), next),
            fmt::format("The dispatch width sets the pace: {} micro-ops at {} a cycle take {} of an iteration's {} "
                        "cycles{}.{}",
                        cycles_text(loop.uops), loop.width, cycles_text(loop.dispatch()), cycles_text(loop.cycles),
                        name_instructions(loop, parts),
                        next > 0 ? " The next limit is at " + cycles_text(next) + "." : ""),
            "Only fewer micro-ops help: wider vectors, or unrolling to share the loop's overhead.",
            parts};
}

Verdict modelled_verdict(const Loop& loop) {
    const double throughput = std::max(loop.busiest_pressure, loop.dispatch());
    const double chain = loop.chains.carried.cycles;
    // Ports are assigned imperfectly, so a loop may run somewhat over its bound without any chain.
    const bool unexplained = loop.cycles - loop.fill > 1.3 * throughput;
    if (unexplained && chain < loop.cycles / 2 && loop.queue_stalls > loop.cycles / 2) {
        return queue_verdict(loop, std::max(throughput, chain));
    }
    if (chain > 1.05 * throughput || unexplained) {
        return chain_verdict(loop, throughput);
    }
    return loop.busiest_pressure > 1.02 * loop.dispatch() ? port_verdict(loop) : dispatch_verdict(loop);
}

} // namespace

Verdict verdict_of(const Loop& loop) {
    Verdict verdict = modelled_verdict(loop);
    if (!loop.unmodelled.empty()) {
        verdict.speedup = absent_number;
        verdict.evidence = fmt::format("In doubt: LLVM has no model of {}, and counts 100 cycles for it. {}",
                                       loop.unmodelled, verdict.evidence);
    }
    return verdict;
}

} // namespace stallscope::mca
