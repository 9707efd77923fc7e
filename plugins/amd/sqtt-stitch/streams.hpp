// State that the three analyzers keep while batches arrive from many threads.
#pragma once

#include "program.hpp"

#include <stallscope/context.hpp>

#include <map>
#include <mutex>

namespace stallscope::stitch {

/// Calls `use(first, last)` for each run of rows that agree in both columns. A missing column always agrees.
template <class Use> void for_each_run(std::size_t rows, const Column& a, const Column& b, Use use) {
    for (std::size_t first = 0, last = 0; first < rows; first = last) {
        while (last < rows && a.integer(last) == a.integer(first) && b.integer(last) == b.integer(first)) {
            ++last;
        }
        use(first, last);
    }
}

/// One `State(listing, first row, last row)` for each launch; with no listing it has no rows.
template <class State> class PerLaunch {
public:
    void add(const Table& listing) {
        const Column launches = listing["launch"];
        for_each_run(listing.rows(), launches, {}, [&](std::size_t first, std::size_t last) {
            auto state = std::make_unique<State>(listing, first, last);
            const std::scoped_lock lock(mutex_);
            states_.try_emplace(launches.integer(first).value_or(0), std::move(state));
        });
    }

    State& at(Context& context, std::int64_t launch) {
        // A reader may append its listing instead of emitting it.
        std::call_once(looked_, [&] { add(context.table("listing")); });
        const std::scoped_lock lock(mutex_);
        std::unique_ptr<State>& state = states_[launch];
        if (!state) {
            state = std::make_unique<State>(Table(), 0, 0);
        }
        return *state;
    }

private:
    std::once_flag looked_;
    std::mutex mutex_;
    std::map<std::int64_t, std::unique_ptr<State>> states_;
};

/// What waves need to remember between their batches.
template <class State> class OpenWaves {
public:
    std::optional<State> take(std::int64_t wave) {
        const std::scoped_lock lock(mutex_);
        auto node = states_.extract(wave);
        return node ? std::optional(std::move(node.mapped())) : std::nullopt;
    }
    void put(std::int64_t wave, State state) {
        const std::scoped_lock lock(mutex_);
        states_.emplace(wave, std::move(state));
    }

private:
    std::mutex mutex_;
    std::map<std::int64_t, State> states_;
};

/// Lends each thread sums of its own. They are whole numbers, so their total does not depend on who added what.
template <class Sums> class Pool {
public:
    template <class Use> void with(Use use) {
        std::unique_lock lock(mutex_);
        Sums sums;
        if (!idle_.empty()) {
            sums = std::move(idle_.back());
            idle_.pop_back();
        }
        lock.unlock();
        use(sums);
        lock.lock();
        idle_.push_back(std::move(sums));
    }
    const std::vector<Sums>& all() const { return idle_; }

private:
    std::mutex mutex_;
    std::vector<Sums> idle_;
};

/// The launches that --launch and --kernel have left, in order.
inline std::vector<std::int64_t> launch_numbers(Context& context) {
    const Table launches = context.table("launches");
    std::vector<std::int64_t> numbers(launches.rows());
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        numbers[row] = launches["launch"].integer(row).value_or(0);
    }
    std::sort(numbers.begin(), numbers.end());
    return numbers;
}

/// The first row of a launch and the one after its last, in a table that is in order of launch.
inline std::pair<std::size_t, std::size_t> rows_of(const Table& table, std::int64_t launch) {
    const std::span<const std::int64_t> launches = table["launch"].cells<std::int64_t>();
    const auto [first, last] = std::equal_range(launches.begin(), launches.end(), launch);
    return {first - launches.begin(), last - launches.begin()};
}

/// Times beyond this are cut to it, so that sums cannot overflow. The hardware's clock has as many bits.
constexpr std::int64_t latest_time = std::int64_t{1} << 48U;

/// A batch of `records`, as the stitcher emits it.
struct Records {
    explicit Records(const Batch& batch)
        : about(batch["wave"]), launch(about["launch"].integer(0).value_or(0)),
          wave(about["wave"].integer(0).value_or(0)), more(about["more"].integer(0).value_or(0) != 0),
          instruction(batch["records"]["instruction"].cells<Position>()),
          category(batch["records"]["category"].cells<std::int8_t>()),
          time(batch["records"]["time"].cells<std::int64_t>()), stall(batch["records"]["stall"].cells<std::int32_t>()),
          duration(batch["records"]["duration"].cells<std::int32_t>()) {}

    std::size_t size() const { return instruction.size(); }
    bool timed() const { return time.size() == size() && stall.size() == size() && duration.size() == size(); }

    Table about;
    std::int64_t launch;
    std::int64_t wave;
    bool more;
    std::span<const Position> instruction;
    std::span<const std::int8_t> category;
    std::span<const std::int64_t> time;
    std::span<const std::int32_t> stall;
    std::span<const std::int32_t> duration;
};

} // namespace stallscope::stitch
