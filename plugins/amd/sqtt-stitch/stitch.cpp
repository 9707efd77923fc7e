#include "stitch.hpp"

#include "open_wave.hpp"

#include <fmt/core.h>

namespace stallscope::stitch {
namespace {

constexpr std::array<const char*, 6> copied_columns{"se", "cu", "simd", "slot", "begin", "end"};
constexpr std::array<const char*, 5> status_names{"complete", "truncated", "mismatch", "no_start_pc", "missing"};

struct Outcome {
    std::int64_t wave = 0;
    std::array<std::int64_t, copied_columns.size()> copied{};
    std::size_t tokens = 0;
    std::size_t placed = 0;
    Status status = Status::complete;
    bool lost_tokens = false;
    std::optional<std::int64_t> code_object{};
    std::string problem{};
    std::string place{};
};

Outcome outcome_of(const OpenWave& wave, std::int64_t number, const Table& about) {
    Outcome outcome{number, {}, wave.tokens(), wave.placed(), wave.walk().status(), is_set(about, "lost_tokens")};
    for (std::size_t column = 0; column < copied_columns.size(); ++column) {
        outcome.copied[column] = about[copied_columns[column]].integer(0).value_or(absent_cell<std::int64_t>);
    }
    outcome.code_object = wave.walk().start() ? wave.walk().start()->code_object : std::nullopt;
    if (is_set(about, "missing")) {
        outcome.status = Status::missing;
    } else if (outcome.status != Status::complete) {
        outcome.problem = wave.walk().problem();
        outcome.place = about["place"].text(0);
    }
    return outcome;
}

void report(Context& context, const std::vector<Outcome>& waves, Status status) {
    const auto has_status = [&](const Outcome& wave) { return wave.status == status; };
    const auto first = std::find_if(waves.begin(), waves.end(), has_status);
    if (first == waves.end()) {
        return;
    }
    std::string_view what = "are truncated";
    std::string_view advice = "What they ran until then is counted";
    if (status == Status::mismatch) {
        what = "do not match the listing";
        advice = first->lost_tokens ? "Tokens were lost while it ran; those that could not be placed count as unplaced"
                                    : "The listing is of other code, or tokens were lost; those that could not be "
                                      "placed count as unplaced";
    } else if (status == Status::no_start_pc) {
        what = "have no known start";
        advice = "It began before the trace or in other code, or the stream needs --load-address";
    }
    context.warn(first->place,
                 fmt::format("{} of {} waves {}. Wave {}: {}. {}", std::count_if(first, waves.end(), has_status),
                             waves.size(), what, first->wave, first->problem, advice));
}

} // namespace

class Stitcher::Launch {
public:
    Launch(const Table& listing, std::size_t first, std::size_t last) : route_(listing, first, last) {}

    void stitch(Context& context, std::uint64_t index, const Stretch& stretch, const Table& about) {
        const std::int64_t number = about["wave"].integer(0).value_or(0);
        const bool more = is_set(about, "more");
        std::optional<OpenWave> wave = open_.take(number);
        if (!wave) {
            wave.emplace(route_, about);
        }
        Rows records("records", {{"launch", Type::int32}, {"wave", Type::int32, "id"}});
        wave->stitch(stretch, !more, records);
        const std::size_t count = records.size();
        records[0].cells<std::int32_t>().assign(count,
                                                static_cast<std::int32_t>(about["launch"].integer(0).value_or(0)));
        records[1].cells<std::int32_t>().assign(count, static_cast<std::int32_t>(number));
        context.emit(index, {records.view(), about});
        if (more) {
            open_.put(number, std::move(*wave));
        } else {
            Outcome outcome = outcome_of(*wave, number, about);
            const std::scoped_lock lock(mutex_);
            outcomes_.push_back(std::move(outcome));
        }
    }

    void summarise(Context& context, std::int64_t launch, Rows& waves) {
        std::sort(outcomes_.begin(), outcomes_.end(), [](const auto& a, const auto& b) { return a.wave < b.wave; });
        for (const Outcome& wave : outcomes_) {
            const auto [se, cu, simd, slot, begin, end] = wave.copied;
            const auto count = [&](std::size_t n) {
                return wave.status == Status::missing ? absent : std::optional(n);
            };
            waves.add(launch, wave.wave, se, cu, simd, slot, begin, end, count(wave.tokens), count(wave.placed),
                      status_names[static_cast<std::size_t>(wave.status)], wave.lost_tokens, wave.code_object,
                      wave.problem.empty() ? absent : std::optional(wave.problem));
        }
        if (route_.program().size() != 0) { // with no listing, the reader has said so
            for (const Status status : {Status::mismatch, Status::no_start_pc, Status::truncated}) {
                report(context, outcomes_, status);
            }
        }
        outcomes_ = {};
    }

private:
    Route route_;
    OpenWaves<OpenWave> open_;
    std::mutex mutex_;
    std::vector<Outcome> outcomes_;
};

Spec Stitcher::spec() {
    return {.name = "sqtt-stitch",
            .help = "Finds the instruction behind each token of a thread trace",
            .needs = {"launches", "listing", "tokens"},
            .makes = {"records", "wave", "waves"},
            .streams = {"listing", "tokens"}};
}

Stitcher::Stitcher() = default;
Stitcher::~Stitcher() = default;

void Stitcher::consume(Context& context, const Batch& batch) {
    launches_.add(batch["listing"]);
    const Table tokens = batch["tokens"];
    if (const Table about = batch["wave"]; tokens && about) {
        launches_.at(context, about["launch"].integer(0).value_or(0))
            .stitch(context, batch.index, {tokens, 0, tokens.rows()}, about);
        return;
    }
    // With no `wave` beside them, the tokens' own columns tell whole waves apart.
    std::vector<Stretch> waves;
    for_each_run(tokens.rows(), tokens["launch"], tokens["wave"],
                 [&](std::size_t first, std::size_t last) { waves.push_back({tokens, first, last}); });
    context.parallel_for(waves.size(), [&](std::size_t wave) {
        const std::int64_t launch = tokens["launch"].integer(waves[wave].first).value_or(0);
        Rows about("wave", {{"launch", Type::int64}, {"wave", Type::int64}});
        about.add(launch, tokens["wave"].integer(waves[wave].first).value_or(static_cast<std::int64_t>(batch.index)));
        launches_.at(context, launch).stitch(context, (batch.index << 32U) + wave, waves[wave], about.view());
    });
}

void Stitcher::analyze(Context& context) {
    Rows waves("waves", {{"launch", Type::int64},
                         {"wave", Type::int64, "id"},
                         {"se", Type::int32, "id"},
                         {"cu", Type::int32, "id"},
                         {"simd", Type::int32, "id"},
                         {"slot", Type::int32, "id"},
                         {"begin", Type::int64, "cycle", "measured"},
                         {"end", Type::int64, "cycle", "measured"},
                         {"tokens", Type::int64},
                         {"placed", Type::int64},
                         {"status", Type::text},
                         {"lost_tokens", Type::int8},
                         {"code_object", Type::int64, "id"},
                         {"problem", Type::text}});
    for (const std::int64_t launch : launch_numbers(context)) {
        launches_.at(context, launch).summarise(context, launch, waves);
    }
    context.append(waves);
}

} // namespace stallscope::stitch
