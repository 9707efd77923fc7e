// The cells of Nsight Compute's text exports: figures, and the columns that say which launch a row is about.
#pragma once

#include "metric_names.hpp"
#include "profile.hpp"

#include <stallscope/csv.hpp>
#include <stallscope/units.hpp>

namespace stallscope::ncu {

/// How one file writes its numbers. Show it metric values only: the other columns ignore the locale.
class NumberStyle {
public:
    void observe(std::string_view cell, int power = 0);
    /// Whether the cells so far show the decimal mark beyond doubt.
    bool is_settled() const { return guess_.decided().has_value(); }

    /// A cell's figure times 10^`power`, without the instances that may follow it. NaN if it has none.
    [[gnu::flatten]] double figure(std::string_view cell, int power = 0) const {
        double value = 0;
        return detail::read_short(cell, decimal_, power, value) ? value : unusual_figure(cell, power);
    }
    /// The instances of "12 (IMAD: 8; EXIT: 4)", which `--print-metric-instances details` prints.
    std::vector<std::pair<std::string, double>> named_instances(std::string_view cell) const;

private:
    [[gnu::noinline]] double unusual_figure(std::string_view cell, int power) const;

    DecimalGuess guess_;
    bool has_scaled_point_ = false;
    Decimal decimal_ = Decimal::point;
};

/// Whether a cell that gives no figure was meant to: it is neither absent nor just a list of instances.
bool is_garbled(std::string_view cell);

/// The same for a metric's cell, which may rightly be text if it has no unit; but never `#VALUE!` or `Err:502`.
bool is_damaged(std::string_view cell, std::string_view metric, bool has_unit);
/// Whether the cell says that the profiler failed to measure. A plain `nan` may be an honest 0/0, but not in a time.
bool tells_of_failure(std::string_view metric, std::string_view cell);
/// Also of a unit that has been put in capitals.
Unit printed_unit(std::string_view text);

/// The whole numbers in "(256, 1, 1)" or "8.6".
std::vector<std::int64_t> integers_in(std::string_view text);

/// The GUI writes "gpu__time_duration.sum [us]".
struct Heading {
    explicit Heading(std::string_view cell);
    std::string_view name;
    std::string_view unit;
};

/// The columns of a header that describe the launch.
class LaunchColumns {
public:
    explicit LaunchColumns(const CsvRow& header);

    bool has_kernel() const { return kernel_ != CsvReader::missing; }
    bool includes(std::size_t column) const;
    /// Whether a row may be a launch's, and not the program's output or another table's.
    bool fits(const CsvRow& row) const;
    /// Equal for the rows of one launch.
    std::string key(const CsvRow& row) const;
    Launch read(const CsvRow& row) const;

private:
    std::vector<std::size_t> all_; ///< those below that exist
    std::size_t id_, process_id_, process_, host_, kernel_, device_, gpu_, capability_, grid_, block_, stream_,
        invocations_, pushed_ranges_, started_ranges_, summarised_ranges_;
};

} // namespace stallscope::ncu
