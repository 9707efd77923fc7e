#include "data/batch_filter.hpp"

namespace stallscope::host {
namespace {

std::vector<const ss_table*> handles_of(std::deque<StoredTable>& tables) {
    std::vector<const ss_table*> handles;
    handles.reserve(tables.size());
    for (StoredTable& table : tables) {
        handles.push_back(table.view().handle());
    }
    return handles;
}

std::deque<StoredTable> copy_of(BatchFilter::Tables tables) {
    std::deque<StoredTable> copies;
    for (const ss_table* table : tables) {
        copies.emplace_back(std::string(Table(table).name())).append(Table(table));
    }
    return copies;
}

} // namespace

void BatchFilter::learn(std::int64_t launch, bool kept) {
    const std::lock_guard lock(mutex_);
    kept_[launch] = kept;
}

void BatchFilter::learn(const Table& launches, std::size_t first) {
    const Column launch = launches["launch"];
    const Column kernel = launches["kernel"];
    for (std::size_t row = first; row < launches.rows(); ++row) {
        if (const std::int64_t number = launch.integer(row).value_or(static_cast<std::int64_t>(row)); kernel.has(row)) {
            learn(number, selection_->keeps(number, kernel.text(row)));
        }
    }
}

std::optional<bool> BatchFilter::is_kept(std::int64_t launch, bool at_end) const {
    if (const auto found = kept_.find(launch); found != kept_.end()) {
        return found->second;
    }
    return at_end || selection_->kernel().empty() ? std::optional(selection_->keeps(launch, {})) : std::nullopt;
}

std::optional<BatchFilter::Masks> BatchFilter::masks_of(Tables tables, bool at_end) const {
    Masks masks(tables.size());
    for (std::size_t position = 0; position < tables.size(); ++position) {
        const Table table(tables[position]);
        const Column launch = table["launch"];
        for (std::size_t row = 0; row < launch.size(); ++row) {
            const auto number = launch.integer(row);
            const std::optional<bool> kept = number ? is_kept(*number, at_end) : true;
            if (!kept) {
                return std::nullopt;
            }
            if (!*kept) {
                masks[position].resize(table.rows(), 1);
                masks[position][row] = 0;
            }
        }
    }
    return masks;
}

void BatchFilter::deliver(std::uint64_t index, Tables tables, const Masks& masks) const {
    if (std::ranges::all_of(masks, [](const auto& mask) { return mask.empty(); })) {
        deliver_(index, tables);
        return;
    }
    // A first table without launches, such as a wave's tokens, goes with the rows that say whose it is.
    const auto loses_all = [](const auto& mask) { return !mask.empty() && std::ranges::count(mask, 1) == 0; };
    if (Table(tables.front())["launch"] ? std::ranges::all_of(masks, loses_all)
                                        : std::ranges::any_of(masks, loses_all)) {
        return;
    }
    std::deque<StoredTable> copies = copy_of(tables);
    for (std::size_t position = 0; position < masks.size(); ++position) {
        if (!masks[position].empty()) {
            copies[position].keep(masks[position]);
        }
    }
    deliver_(index, handles_of(copies));
}

void BatchFilter::take(std::uint64_t index, Tables tables) {
    std::unique_lock lock(mutex_);
    const std::optional<Masks> masks = waiting_.empty() && !releasing_ ? masks_of(tables, false) : std::nullopt;
    if (!masks) {
        waiting_.push_back({index, copy_of(tables)});
        return;
    }
    lock.unlock();
    deliver(index, tables, *masks);
}

void BatchFilter::release(bool at_end) {
    std::unique_lock lock(mutex_);
    if (std::exchange(releasing_, true) && !at_end) {
        return;
    }
    while (!waiting_.empty()) {
        const std::optional<Masks> masks = masks_of(handles_of(waiting_.front().tables), at_end);
        if (!masks) {
            break;
        }
        Waiting ready = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        deliver(ready.index, handles_of(ready.tables), *masks);
        lock.lock();
    }
    releasing_ = false;
}

} // namespace stallscope::host
