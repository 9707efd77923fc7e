// A dispatch gets few PC samples, so those of a kernel are pooled, on the launch that represents it.
#include <stallscope/kernels.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>

#include <map>

namespace stallscope::amd {
namespace {

using Launch = std::optional<std::int64_t>;
constexpr std::string_view issued = "ISSUED";

struct State {
    std::string_view name;
    std::string_view parent;
    std::string_view label;
    std::string_view stall;
};

constexpr std::array<State, 6> states{{
    {"WAITCNT", "not_ready", "waiting for memory or LDS", "memory"},
    {"BARRIER_WAIT", "not_ready", "waiting at a barrier", "barrier"},
    {"ALU_DEPENDENCY", "not_ready", "waiting for an earlier result", "dependency"},
    {"NO_INSTRUCTION_AVAILABLE", "not_ready", "waiting for instructions", "fetch"},
    {"ARBITER_NOT_WIN", "not_issued", "behind another wave", "ready"},
    {"ARBITER_WIN_EX_STALL", "not_issued", "waiting for a full pipeline", "pipe"},
}};

/// Host-trap samples have no state, but a wave found at a wait or a barrier is waiting there.
std::string_view stall_kind(std::string_view state, std::string_view instruction) {
    if (state.empty() && instruction.starts_with("s_barrier")) {
        return "barrier";
    }
    if (state == "WAITCNT" || (state.empty() && instruction.starts_with("s_wait"))) {
        return contains(instruction, "vscnt") || instruction.starts_with("s_wait_storecnt ") ? "store" : "memory";
    }
    const auto* const known = std::ranges::find(states, state, &State::name);
    return known != states.end() ? known->stall : state == issued ? "issue" : "other";
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// The samples of an instruction, a line or a kernel.
struct Tally {
    std::size_t row = 0; ///< its first in `pc_samples`
    std::int64_t samples = 0;
    std::map<std::string_view, std::int64_t> by_state{};
    std::map<std::string_view, std::int64_t> by_stall{};

    std::int64_t in(std::string_view state) const { return by_state.contains(state) ? by_state.at(state) : 0; }
    std::optional<std::int64_t> issuing() const { return by_state.empty() ? std::nullopt : std::optional(in(issued)); }
    std::optional<std::int64_t> stalled() const {
        return by_state.empty() ? std::nullopt : std::optional(samples - in(issued));
    }

    /// Such as "WAITCNT 5, ALU_DEPENDENCY 2".
    std::string reasons() const {
        std::vector<std::pair<std::string_view, std::int64_t>> counts(by_state.begin(), by_state.end());
        std::stable_sort(counts.begin(), counts.end(),
                         [](const auto& a, const auto& b) { return a.second > b.second; });
        std::vector<std::string> parts;
        for (const auto& [state, count] : counts) {
            if (state != issued) {
                parts.push_back(fmt::format("{} {}", state, count));
            }
        }
        return join(parts, ", ");
    }
};

class Profile {
public:
    explicit Profile(Context& context) : context_(&context) {
        const Table launches = context.table("launches");
        const Column launch = launches["launch"];
        std::map<Launch, Launch> pooled;
        for (const KernelGroup& group : group_kernels(launches)) {
            for (const std::size_t row : group.rows) {
                pooled[launch.integer(row)] = launch.integer(group.representative);
            }
        }
        const Column sampled = table_["launch"];
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            const Launch pool = pooled[sampled.integer(row)];
            count(kernels_[pool], row);
            count(lines_[{pool, file_.text(row), line_.integer(row)}], row);
            count(instructions_[{pool, address_.integer(row), file_.text(row), line_.integer(row), text_.text(row)}],
                  row);
        }
    }

    void add_lines() const {
        Rows lines("lines", fields({{"instruction", Type::text}, {"source", Type::text}}));
        for (const auto& [key, tally] : lines_) {
            const auto& [launch, file, line] = key;
            const std::string source =
                line ? fmt::format("{}:{}", base_name(file), *line) : "(no line; compile with -g)";
            add(lines, launch, tally, text_.text(tally.row), source);
        }
        context_->append(lines);
        context_->show(View("table", "lines", "lines", "21.1 PC samples by source line")
                           .per_input()
                           .headline()
                           .set("order", 40)
                           .set("sort", "-samples")
                           .set("limit", 8)
                           .list("columns", {"samples", "share", "source", "instruction", "reasons"})
                           .list("bars", {"samples"}));
    }

    void add_instructions() const {
        Rows rows("sampled_instructions", fields({{"text", Type::text},
                                                  {"address", Type::int64, "address"},
                                                  {"kernel", Type::text},
                                                  {"input", Type::text}}));
        for (const auto& [key, tally] : instructions_) {
            add(rows, std::get<0>(key), tally, text_.text(tally.row), address_.integer(tally.row));
        }
        context_->append(rows);
        View view("table", "instructions", "sampled_instructions", "21.2 PC samples by instruction");
        if (context_->option("sort").text() == "count") {
            view.set("sort", "-samples");
        }
        context_->show(view.per_input()
                           .set("order", 41)
                           .set("split", "kernel")
                           .set("headline", kernels_.size() == 1 && context_->option("kernels").size() != 0)
                           .list("columns", {"address", "text", "line", "samples", "issued", "stalled", "reasons"}));
    }

    /// The same in the neutral terms of docs/evidence.md. Only some instructions get a sample, so there is no `code`.
    void add_evidence() const {
        Rows rows("instructions", {{"launch", Type::int64},
                                   {"address", Type::int64, "address"},
                                   {"text", Type::text},
                                   {"file", Type::text},
                                   {"line", Type::int64, "id"},
                                   {"samples", Type::int64, "", "measured"}});
        for (const auto& [key, tally] : instructions_) {
            const auto& [launch, address, file, line, text] = key;
            rows.add(launch, address, text, unless_empty(file), line, tally.samples);
            for (const auto& [kind, samples] : tally.by_stall) {
                rows.put(rows.size() - 1, {"stall_" + std::string(kind), Type::int64, "", "measured"}, samples);
            }
        }
        context_->append(rows);
        context_->append(Rows("quantities", {{"launch", Type::int64}}).describe("machine", "amd"));
    }

    /// The same three states as the counters' tree, for a capture that has none.
    void add_tree() const {
        Rows rows("tree", {{"launch", Type::int64},
                           {"node", Type::text},
                           {"parent", Type::text},
                           {"label", Type::text},
                           {"value"},
                           {"unit", Type::text},
                           {"basis", Type::text}});
        for (const auto& [launch, tally] : kernels_) {
            if (tally.by_state.empty() || !launch) {
                continue;
            }
            const auto node = [&](std::string_view name, std::string_view parent, std::string_view label,
                                  std::int64_t samples) {
                rows.add(launch, name, unless_empty(parent), label, share(samples, tally), "share", "measured");
            };
            const std::int64_t ready = tally.in("ARBITER_NOT_WIN") + tally.in("ARBITER_WIN_EX_STALL");
            node("wave_time", "", "Wave time", tally.samples);
            node("executing", "wave_time", "Executing", tally.in(issued));
            node("not_issued", "wave_time", "Ready, not issued", ready);
            node("not_ready", "wave_time", "Not ready", tally.samples - ready - tally.in(issued));
            for (const State& state : states) {
                if (tally.in(state.name) != 0) {
                    node(to_lower(state.name), state.parent, state.label, tally.in(state.name));
                }
            }
        }
        if (rows.size() != 0) {
            context_->append(rows);
            context_->show(
                View("tree", "tree", "tree", "Where the time goes").per_launch().headline().set("order", 30));
        }
    }

private:
    static double share(std::int64_t samples, const Tally& all) {
        return static_cast<double>(samples) / static_cast<double>(all.samples);
    }

    static std::vector<Field> fields(const std::vector<Field>& own) {
        std::vector<Field> all{{"launch", Type::int64},
                               {"file", Type::text},
                               {"line", Type::int64, "id"},
                               {"samples", Type::int64, "", "measured"},
                               {"share", Type::real, "share", "derived"},
                               {"issued", Type::int64, "", "measured"},
                               {"stalled", Type::int64, "", "measured"},
                               {"reasons", Type::text}};
        all.insert(all.end(), own.begin(), own.end());
        return all;
    }

    template <class... Own> void add(Rows& rows, Launch launch, const Tally& tally, const Own&... own) const {
        rows.add(launch, unless_empty(file_.text(tally.row)), line_.integer(tally.row), tally.samples,
                 share(tally.samples, kernels_.at(launch)), tally.issuing(), tally.stalled(),
                 unless_empty(tally.reasons()), own...);
    }

    void count(Tally& tally, std::size_t row) const {
        const std::int64_t samples = samples_.integer(row).value_or(0);
        tally.row = tally.samples == 0 ? row : tally.row;
        tally.samples += samples;
        if (state_.has(row)) {
            tally.by_state[state_.text(row)] += samples;
        }
        tally.by_stall[stall_kind(state_.text(row), text_.text(row))] += samples;
    }

    using Number = std::optional<std::int64_t>;

    Context* context_;
    Table table_ = context_->table("pc_samples");
    Column address_ = table_["address"];
    Column text_ = table_["text"];
    Column file_ = table_["file"];
    Column line_ = table_["line"];
    Column state_ = table_["state"];
    Column samples_ = table_["samples"];
    std::map<Launch, Tally> kernels_;
    std::map<std::tuple<Launch, std::string_view, Number>, Tally> lines_;
    std::map<std::tuple<Launch, Number, std::string_view, Number, std::string_view>, Tally> instructions_;
};

class Sampling : public Analyzer {
public:
    static Spec spec() {
        return {.name = "amd-samples",
                .help = "Counts AMD's PC samples by source line and instruction",
                .options = {{"sort", "text", "The order of the instructions", "offset", {"offset", "count"}},
                            {"kernels", "text[]",
                             "The kernel filter; where it leaves one kernel, its instructions are printed"}},
                .needs = {"launches", "pc_samples"},
                .makes = {"lines", "sampled_instructions", "instructions", "quantities", "tree"}};
    }

    void analyze(Context& context) override {
        if (context.table("pc_samples").rows() == 0) {
            return;
        }
        const Profile profile(context);
        profile.add_lines();
        profile.add_instructions();
        profile.add_evidence();
        if (context.table("tree").rows() == 0) {
            profile.add_tree();
        }
    }
};

} // namespace
} // namespace stallscope::amd

STALLSCOPE_PLUGINS(stallscope::amd::Sampling)
