#pragma once

#include "data/selection.hpp"

#include <deque>
#include <mutex>

namespace stallscope::host {

/// Applies --kernel and --launch to a reader's batches, so that streamed tables lose the rows that stored ones would.
/// A batch waits, as a copy, until the reader has named the kernels of its launches. Any thread may use it.
class BatchFilter {
public:
    using Tables = std::span<const ss_table* const>;
    using Deliver = std::function<void(std::uint64_t index, Tables tables)>;

    BatchFilter(const Selection& selection, Deliver deliver) : selection_(&selection), deliver_(std::move(deliver)) {}

    void learn(std::int64_t launch, bool kept);
    /// From the rows of `launches` from `first` on that name their kernel.
    void learn(const Table& launches, std::size_t first);

    void take(std::uint64_t index, Tables tables);
    /// Delivers the batches that need wait no longer, in order. At the end, a launch that is still unknown is dropped.
    void release(bool at_end);

private:
    using Masks = std::vector<std::vector<std::uint8_t>>; ///< for each table; empty if it keeps all its rows
    struct Waiting {
        std::uint64_t index;
        std::deque<StoredTable> tables;
    };

    std::optional<bool> is_kept(std::int64_t launch, bool at_end) const;
    std::optional<Masks> masks_of(Tables tables, bool at_end) const;
    void deliver(std::uint64_t index, Tables tables, const Masks& masks) const;

    const Selection* selection_;
    Deliver deliver_;
    std::mutex mutex_; ///< guards the members below
    std::unordered_map<std::int64_t, bool> kept_;
    std::deque<Waiting> waiting_;
    bool releasing_ = false;
};

} // namespace stallscope::host
