// A visualizer log in memory.
#pragma once

#include "definitions.hpp"

#include <map>

namespace stallscope::gpgpusim {

/// One series. Most numbers of a log are 0, so only the others are stored.
struct Row {
    std::vector<std::uint32_t> samples;
    std::vector<double> values;
    std::uint32_t end = 0; ///< one past the last sample that was written, 0 or not

    double sum() const;
};

/// A row's index, and for a 2-D vector its second one.
using RowId = std::pair<std::int64_t, std::int64_t>;

struct Variable {
    Definition definition;
    std::map<RowId, Row> rows{};
    std::vector<bool> present{}; ///< for each sample, whether the log has a line of this variable

    std::string row_name(RowId id) const;
    /// A value for each of the first `samples` samples: absent where the log has no line.
    std::vector<double> dense(const Row& row, std::size_t samples) const;
};

/// The run's clock. The log's own restarts with each kernel, which begins a new segment.
class TimeAxis {
public:
    TimeAxis() = default;
    explicit TimeAxis(std::vector<double> raw_cycles);

    std::size_t size() const { return cycles_.size(); }
    const std::vector<double>& cycles() const { return cycles_; }
    /// One past the last sample of each segment.
    const std::vector<std::size_t>& segment_ends() const { return segment_ends_; }

    /// Turns a series that restarts with each segment into one that runs on.
    void stitch(std::vector<double>& values) const;
    /// The change per cycle. A value below the one before is taken to have restarted from 0.
    void differentiate(std::vector<double>& values) const;

private:
    std::vector<double> cycles_;
    std::vector<std::size_t> segment_ends_;
};

struct Log {
    std::vector<Variable> variables; ///< in order of appearance
    std::vector<Variable> cflogs;    ///< for each core, threads by PTX line
    TimeAxis time;

    /// By name or log key, in any letter case. Null if there is none.
    const Variable* find(std::string_view name) const;
};

Log read_log(Context& context, const std::string& path, const Definitions& definitions);

} // namespace stallscope::gpgpusim
