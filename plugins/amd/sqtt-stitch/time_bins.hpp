// Sums over a time axis of unknown length, in bounded memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace stallscope::stitch {

/// Bins are a power of two wide and aligned, and double when time outgrows them. The result therefore does not depend
/// on the order of additions. Times are not negative; sums wrap around.
template <std::size_t Series> class TimeBins {
public:
    static constexpr std::int64_t count = 384;
    using Bin = std::array<std::uint64_t, Series>;

    /// Makes room for these times. Call it before `at` or `add`.
    void cover(std::int64_t first, std::int64_t last) {
        const bool fresh = bins_.empty();
        earliest_ = fresh ? first : std::min(earliest_, first);
        latest_ = fresh ? last : std::max(latest_, last);
        int shift = shift_;
        while ((latest_ >> shift) - (earliest_ >> shift) >= count) {
            ++shift;
        }
        if (fresh || shift != shift_ || earliest_ >> shift != origin_) {
            rebin(shift);
        }
    }

    Bin& at(std::int64_t time) { return bins_[static_cast<std::size_t>((time >> shift_) - origin_)]; }

    /// The first time that lies in a later bin.
    std::int64_t end_of_bin_at(std::int64_t time) const { return ((time >> shift_) + 1) << shift_; }

    /// Adds to each bin the part of the span that lies in it.
    void add(std::size_t series, std::int64_t from, std::int64_t to) {
        while (from < to) {
            const std::int64_t stop = std::min(to, end_of_bin_at(from));
            at(from)[series] += static_cast<std::uint64_t>(stop - from);
            from = stop;
        }
    }

    const std::vector<Bin>& bins() const { return bins_; }
    std::int64_t width() const { return std::int64_t{1} << shift_; }
    std::int64_t start_of(std::size_t bin) const { return (origin_ + static_cast<std::int64_t>(bin)) << shift_; }
    std::int64_t earliest() const { return earliest_; }
    std::int64_t latest() const { return latest_; }

private:
    void rebin(int shift) {
        const std::int64_t origin = earliest_ >> shift;
        std::vector<Bin> wider(count);
        for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
            if (const std::int64_t into = (start_of(bin) >> shift) - origin; into < count) {
                for (std::size_t series = 0; series < Series; ++series) {
                    wider[static_cast<std::size_t>(into)][series] += bins_[bin][series];
                }
            }
        }
        bins_ = std::move(wider);
        shift_ = shift;
        origin_ = origin;
    }

    std::vector<Bin> bins_;
    int shift_ = 0;
    std::int64_t origin_ = 0; ///< the first bin's number, counted from time 0
    std::int64_t earliest_ = 0;
    std::int64_t latest_ = 0;
};

} // namespace stallscope::stitch
