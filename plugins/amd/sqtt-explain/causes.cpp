#include "causes.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::explain {
namespace {

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

constexpr std::string_view device_memory = "device memory, if few accesses hit a cache";

struct Limit {
    std::string_view name;
    double busy = 0;
};

class Diagnosis {
public:
    Diagnosis(Rows& rows, std::int64_t launch, const Profile& profile, const Busy& busy, Node model)
        : rows_(&rows), launch_(launch), profile_(&profile), busy_(busy), model_(model),
          least_share_(model.required("least_share").number()) {}

    void run() {
        at_limit();
        memory_latency();
        memory_kind("local-memory", "scratch", "scratch accesses (spills or private arrays)");
        memory_kind("atomic-contention", "atomic", "atomics");
        memory_kind("memory-fence", "fence", "cache write-backs and invalidations");
        narrow_access();
        arithmetic("expensive-math", "transcendental", "Divisions, roots and transcendentals");
        arithmetic("double-precision", "fp64", "FP64 instructions");
        simple("barrier-wait", profile_->account("waiting", {"barrier"}), "at barriers");
        simple("dependency-chain", profile_->account("waiting", {"nop"}), "in s_nop, until an earlier result is ready");
        simple("instruction-fetch", profile_->account("idle", {"fetch"}), "idle after taken branches");
        lds_queue();
        low_occupancy();
        load_imbalance();
    }

private:
    double share(const Account& account) const { return account.cycles / profile_->cycles(); }

    /// A kernel with no matrix work seldom reads a byte twice, so its traffic is taken to come from device memory,
    /// unless there is more of it than device memory could supply.
    bool streams() const {
        constexpr double most_from_dram = 1.25;
        return !(busy_.matrix > 0) && busy_.dram <= most_from_dram;
    }

    static Limit busiest(const Busy& busy, bool with_dram) {
        Limit most;
        for (const Limit limit : {Limit{"the matrix pipe", busy.matrix},
                                  {"the vector ALU", busy.vector},
                                  {"the scalar ALU", busy.scalar},
                                  {"the LDS", busy.lds},
                                  {"the vector cache", busy.cache},
                                  {device_memory, with_dram ? std::min(busy.dram, 1.0) : 0}}) {
            most = limit.busy > most.busy ? limit : most;
        }
        return most;
    }

    /// Without `removed` of their cycles the waves end sooner, until a resource is busy all the time.
    void add(std::string_view cause, const Account& where, std::string evidence, double removed, const Busy& after) {
        constexpr double least_left = 0.05; // some of any wait remains
        const Limit limit = busiest(after, streams());
        const double left = std::clamp(1 - removed, least_left, 1.0);
        constexpr double full = 0.97; // closer to a limit than this, the estimate is noise
        const double speedup = limit.busy > full ? 1 : 1 / std::max(limit.busy, left);
        std::string explanation =
            fmt::format("Removing {} of the waves' cycles gives {:.2f}x.", percent(removed), 1 / left);
        if (limit.busy > 0) {
            explanation += fmt::format(" The busiest resource ({}) works {} of the time, which allows {:.2f}x.",
                                       limit.name, percent(limit.busy), 1 / limit.busy);
        }
        if (limit.busy > left) {
            evidence += fmt::format(" The next limit, now {} busy, is {}.", percent(limit.busy), limit.name);
        } else if (limit.busy == 0) {
            evidence += " This input does not show the next limit, so the gain is an upper bound.";
        }
        write(cause, where, evidence, speedup, explanation);
    }

    void write(std::string_view cause, const Account& account, const std::string& evidence, double speedup,
               const std::string& explanation = {}) {
        const Instruction* where = account.blame().instruction;
        const bool located = where != nullptr && !where->file.empty();
        rows_->add(launch_, cause, speedup, located ? std::optional(where->file) : absent,
                   located ? where->line : absent, evidence, model_["advice"][cause].text(),
                   explanation.empty() ? absent : std::optional(explanation));
    }

    std::string heaviest(const Account& account) const {
        const auto [where, cycles] = account.blame();
        if (where == nullptr) {
            return {};
        }
        std::string text = fmt::format(
            " The most, {}, goes to {}{}", percent(cycles / profile_->cycles()),
            where->line && !where->vague ? fmt::format("line {}, led by ", *where->line) : "", where->describe());
        if (where->main_wait && where->waited_for > where->stall) {
            text += fmt::format(", which {} waits for", profile_->instructions()[*where->main_wait].describe());
            text += std::isnan(where->head_start)
                        ? ""
                        : " from " + format_fixed(where->head_start, 0) + " cycles after its issue";
        }
        return text + ".";
    }

    void simple(std::string_view cause, const Account& account, std::string_view what) {
        if (share(account) >= least_share_) {
            add(cause, account,
                fmt::format("Waves spend {} of their cycles {}.", percent(share(account)), what) + heaviest(account),
                share(account), busy_);
        }
    }

    void at_limit() {
        if (const Limit limit = busiest(busy_, streams()); limit.busy >= model_.required("at_limit").number()) {
            std::string evidence =
                fmt::format("On the traced compute units {} is {} busy.", limit.name, percent(limit.busy));
            if (limit.name == device_memory) {
                evidence = fmt::format("Each traced SIMD moves {:.1f} bytes a cycle, {} of its part of device memory's "
                                       "assumed peak. A trace cannot see cache hits; counters can.",
                                       busy_.memory_bytes, percent(busy_.dram));
            }
            write("at-limit", {}, evidence, 1);
        }
    }

    void memory_latency() {
        const std::array<std::pair<Account, const char*>, 5> parts{
            {{profile_->account("waiting", {"load"}), "vector loads"},
             {profile_->account("waiting", {"scalar_memory"}), "scalar loads"},
             {profile_->account("waiting", {"lds"}), "the LDS"},
             {profile_->account("waiting", {"store", "end"}), "stores to finish"},
             {profile_->account("stalled", {"load", "store", "scalar_memory"}), "room in the memory queues"}}};
        Account all = profile_->account("waiting", {"wait"});
        std::vector<std::string> details;
        for (const auto& [account, what] : parts) {
            all += account;
            if (constexpr double worth_naming = 0.02; share(account) >= worth_naming) {
                details.push_back(percent(share(account)) + " for " + what);
            }
        }
        // The line to change is never the one that only waits.
        std::erase_if(all.entries,
                      [](const auto& entry) { return entry.first->kind == "end" || entry.first->kind == "wait"; });
        if (share(all) >= least_share_) {
            add("memory-latency", all,
                fmt::format("Waves wait on memory for {} of their cycles{}{}.{}", percent(share(all)),
                            details.empty() ? "" : ": ", join(details, ", "), heaviest(all)),
                share(all), busy_);
        }
    }

    void memory_kind(std::string_view cause, std::string_view kind, std::string_view what) {
        simple(cause,
               profile_->account("waiting", {kind}) + profile_->account("stalled", {kind}) +
                   profile_->account("executing", {kind}),
               "on " + std::string(what) + " and waiting for them");
    }

    void narrow_access() {
        constexpr double widest = 16;
        Account saved;
        double stalled = 0;
        for (const Instruction& instruction : profile_->instructions()) {
            if ((instruction.kind == "load" || instruction.kind == "store") && instruction.bytes() <= 4) {
                stalled += instruction.stall;
                saved.add(&instruction, instruction.stall * (1 - (instruction.bytes() / widest)));
            }
        }
        if (share(saved) >= least_share_) {
            add("narrow-access", saved,
                fmt::format("Accesses of at most 4 bytes a lane queue for the memory unit for {} of the waves' cycles, "
                            "most of all {}.",
                            percent(stalled / profile_->cycles()), saved.blame().instruction->describe()),
                share(saved), busy_);
        }
    }

    /// Slow instructions also hold up the other waves' arithmetic, in proportion to their use of the pipe.
    void arithmetic(std::string_view cause, std::string_view kind, std::string_view what) {
        const std::initializer_list<std::string_view> pipe{"vector", "transcendental", "fp64"};
        const Account own = profile_->account("executing", {kind});
        const double part = own.cycles / profile_->account("executing", pipe).cycles;
        const double removed = share(own) + (part * share(profile_->account("stalled", pipe)));
        if (removed >= least_share_) {
            Busy after = busy_;
            after.vector *= 1 - part;
            add(cause, own,
                fmt::format("{} are {} of the vector ALU's work, most of all {}.", what, percent(part),
                            own.blame().instruction->describe()),
                removed, after);
        }
    }

    /// A full queue is what conflicts look like, but sheer traffic fills it too; so there is no estimate.
    void lds_queue() {
        if (const Account queue = profile_->account("stalled", {"lds"}); share(queue) >= least_share_) {
            write("bank-conflicts", queue,
                  fmt::format("LDS instructions cannot issue for {} of the waves' cycles, which may be bank conflicts; "
                              "a trace cannot tell.",
                              percent(share(queue))) +
                      heaviest(queue),
                  absent_number);
        }
    }

    void low_occupancy() {
        constexpr double mostly = 0.5;
        const double waiting = share(profile_->account("waiting"));
        if (profile_->waves_per_simd() <= model_.required("few_waves").number() && waiting >= mostly &&
            busiest(busy_, streams()).busy < mostly) {
            write("low-occupancy", {},
                  fmt::format("Each traced SIMD holds {:.1f} waves, and they wait for {} of their cycles.",
                              profile_->waves_per_simd(), percent(waiting)),
                  absent_number);
        }
    }

    void load_imbalance() {
        if (constexpr double long_tail = 0.25; profile_->tail() >= long_tail) {
            write("load-imbalance", {},
                  fmt::format("For the last {} of the launch, at most half of its waves are resident.",
                              percent(profile_->tail())),
                  absent_number);
        }
    }

    Rows* rows_;
    std::int64_t launch_;
    const Profile* profile_;
    Busy busy_;
    Node model_;
    double least_share_;
};

} // namespace

Rows suspect_rows() {
    return Rows("suspects", {{"launch", Type::int64},
                             {"cause", Type::text},
                             {"speedup", Type::real, "x", "derived"},
                             {"file", Type::text},
                             {"line", Type::int64, "id"},
                             {"evidence", Type::text},
                             {"advice", Type::text},
                             {"explanation", Type::text}});
}

void add_suspects(Rows& rows, std::int64_t launch, const Profile& profile, const Busy& busy, Node model) {
    // What little was placed on a listing of other code says nothing.
    if (profile.fits_listing() && profile.account("unplaced").cycles < profile.cycles() / 2) {
        Diagnosis(rows, launch, profile, busy, model).run();
    }
}

} // namespace stallscope::explain
