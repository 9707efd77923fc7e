// Sends one launch's waves to the analyzers, in the tables that docs/thread-traces.md describes.
#pragma once

#include "trace.hpp"

#include <stallscope/context.hpp>

#include <map>
#include <mutex>

namespace stallscope::sqtt {

constexpr const char* no_waves =
    "no wave ran on the traced compute unit; trace a larger grid, or another unit with rocprofv3's --att-target-cu";

struct Wave {
    std::int64_t number = 0;
    std::optional<std::int64_t> se, cu, simd, slot, begin, end;
    std::string place;           ///< its file, for diagnostics
    bool missing = false;        ///< known to have run, but its tokens are not there
    bool lost_tokens = false;    ///< the hardware dropped tokens while it ran
    bool split_barriers = false; ///< gfx9's own form: a barrier is two tokens, and `s_endpgm` is short
    bool quiet_barriers = false; ///< `s_barrier_wait` usually has no token
    std::uint64_t part = 0;      ///< counts its batches
    bool more = false;           ///< another batch follows
};

/// A stretch of one wave.
class Tokens {
public:
    Tokens();

    void reserve(std::size_t count);
    void add(const Record& record) {
        category_->push_back(static_cast<std::int8_t>(record.category));
        time_->push_back(record.time);
        stall_->push_back(record.stall);
        duration_->push_back(record.duration);
    }
    void add_untimed(Category category) { category_->push_back(static_cast<std::int8_t>(category)); }
    /// The wave goes on at that address.
    void add_address(const Location& location);
    /// Gives the last token the row of the listing that another tool found for it; negative for none.
    void place_last(std::int32_t instruction);

    std::size_t size() const { return category_->size(); }
    void clear() { rows_.clear(); }
    Table view() { return rows_.view(); }

private:
    Rows rows_;
    std::vector<std::int8_t>* category_;
    std::vector<std::int64_t>* time_;
    std::vector<std::int32_t>* stall_;
    std::vector<std::int32_t>* duration_;
};

/// What is known of a launch besides its waves.
struct LaunchFacts {
    std::string kernel;
    std::string arch;
    std::optional<std::int64_t> dispatch;
    std::optional<double> clock_hz;
};

/// Any thread may send.
class Feed {
public:
    Feed(Context& context, std::int64_t launch) : context_(&context), launch_(launch) {}

    Context& context() const { return *context_; }
    std::int64_t launch() const { return launch_; }

    void send(const Wave& wave, Tokens& tokens);
    void send(std::int64_t se, std::uint64_t part, std::span<const WaveEvent> events);
    /// Adds the row of `launches`.
    void finish(const LaunchFacts& facts);

private:
    std::uint64_t batch_index(std::int64_t source, std::uint64_t part) const;
    void cover(std::int64_t se, std::int64_t time);

    Context* context_;
    std::int64_t launch_;
    std::mutex mutex_;
    /// The first and last time seen on each shader engine; their clocks are not in step.
    std::map<std::int64_t, std::pair<std::int64_t, std::int64_t>> spans_;
};

} // namespace stallscope::sqtt
