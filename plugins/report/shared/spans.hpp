// The rows of a timeline, laid out so that no two overlap.
#pragma once

#include <stallscope/view_data.hpp>

namespace stallscope::report {

/// When rows begin and end, by a view's keys `start`, and `end` or `duration`.
class Times {
public:
    Times(const Node& keys, const Table& table)
        : start_(table[keys["start"].text()]), end_(table[keys["end"].text()]),
          duration_(table[keys["duration"].text()]) {}

    double start(std::size_t row) const { return start_.number(row); }
    double end(std::size_t row) const { return end_ ? end_.number(row) : start(row) + duration_.number(row); }
    /// False if a time is absent or absurd.
    bool is_span(std::size_t row) const {
        constexpr double latest = 9e18;
        return start(row) > -latest && start(row) <= end(row) && end(row) < latest;
    }

private:
    Column start_;
    Column end_;
    Column duration_;
};

/// One span, or several neighbours that are drawn as one.
struct Span {
    std::size_t row = 0; ///< of the longest
    double start = 0;
    double end = 0;
    double longest = 0;
    double busy = 0; ///< the sum of their lengths
    std::uint32_t count = 1;
    std::uint32_t level = 0; ///< 0 at the top of its track; a span inside another is lower
};

struct Track {
    std::string group;
    std::string name;
    std::vector<Span> spans; ///< by start, an outer one before those inside it
};

/// Groups, and each one's tracks, are in the order of their names, with rank 2 before rank 10. A view without groups
/// keeps its tracks in the order of its rows, unless they are numbers.
std::vector<Track> tracks_of(const Node& view, const Table& table, const RowList& rows);

/// Merges brief neighbours, as few as leave about `most` spans. Long spans and long gaps stay as they are.
void merge_brief_spans(std::vector<Track>& tracks, std::size_t most);

std::size_t span_count(const std::vector<Track>& tracks);

} // namespace stallscope::report
