#include "spans.hpp"

#include <map>

namespace stallscope::report {
namespace {

constexpr std::size_t most_levels = 256;

/// Pads each run of digits, so that names sort as people count.
std::string natural_key(std::string_view name) {
    constexpr std::size_t digits = 20;
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t end = std::min(name.find_first_not_of("0123456789", at), name.size());
        key.append(end > at ? digits - std::min(digits, end - at) : 0, '0');
        key += name.substr(at, std::max<std::size_t>(end - at, 1));
        at = std::max(end, at + 1);
    }
    return key;
}

/// Each span takes the highest level that is free. Where spans nest, that is their depth.
void stack(std::vector<Span>& spans) {
    std::sort(spans.begin(), spans.end(), [](const Span& a, const Span& b) {
        return std::tie(a.start, b.end, a.row) < std::tie(b.start, a.end, b.row);
    });
    std::vector<double> free_from;
    for (Span& span : spans) {
        std::size_t level = 0;
        while (level < free_from.size() && free_from[level] > span.start && level + 1 < most_levels) {
            ++level;
        }
        free_from.resize(std::max(free_from.size(), level + 1));
        free_from[level] = span.end;
        span.level = static_cast<std::uint32_t>(level);
    }
}

/// Joins the neighbours on a level that fit into `length` together.
void merge_within(std::vector<Span>& spans, double length) {
    std::vector<std::size_t> last_on_level;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < spans.size(); ++at) {
        const Span span = spans[at];
        last_on_level.resize(std::max<std::size_t>(last_on_level.size(), span.level + 1), SIZE_MAX);
        std::size_t& last = last_on_level[span.level];
        if (last == SIZE_MAX || span.end - spans[last].start > length) {
            last = kept++;
            spans[last] = span;
            continue;
        }
        Span& joined = spans[last];
        joined.row = span.longest > joined.longest ? span.row : joined.row;
        joined.longest = std::max(joined.longest, span.longest);
        joined.end = std::max(joined.end, span.end);
        joined.busy += span.busy;
        joined.count += span.count;
    }
    spans.resize(kept);
}

} // namespace

std::vector<Track> tracks_of(const Node& view, const Table& table, const RowList& rows) {
    const Times times(view, table);
    const Column group = table[view["group"].text()];
    const Column track = table[view["track"].text()];
    const auto identity = [](const Column& column, std::size_t row) {
        return column.is_text() ? column.code(row) : std::fmin(column.number(row), INFINITY);
    };
    std::map<std::pair<double, double>, std::size_t> positions;
    std::vector<Track> tracks;
    for (const std::size_t row : rows) {
        if (!times.is_span(row)) {
            continue;
        }
        const auto [found, added] = positions.try_emplace({identity(group, row), identity(track, row)}, tracks.size());
        if (added) {
            tracks.push_back({group.string(row), track.string(row), {}});
        }
        const double length = times.end(row) - times.start(row);
        tracks[found->second].spans.push_back({row, times.start(row), times.end(row), length, length});
    }
    if (view["group"] || !track.is_text()) {
        const auto key = [](const Track& one) { return std::pair(natural_key(one.group), natural_key(one.name)); };
        std::stable_sort(tracks.begin(), tracks.end(), [&](const Track& a, const Track& b) { return key(a) < key(b); });
    }
    for (Track& one : tracks) {
        stack(one.spans);
    }
    return tracks;
}

std::size_t span_count(const std::vector<Track>& tracks) {
    std::size_t count = 0;
    for (const Track& track : tracks) {
        count += track.spans.size();
    }
    return count;
}

void merge_brief_spans(std::vector<Track>& tracks, std::size_t most) {
    double first = INFINITY;
    double last = -std::numeric_limits<double>::infinity();
    for (const Track& track : tracks) {
        for (const Span& span : track.spans) {
            first = std::min(first, span.start);
            last = std::max(last, span.end);
        }
    }
    // Work often comes in bursts, so the stretches start far shorter than an even division would give.
    constexpr double finer = 1024;
    double length = (last - first) / static_cast<double>(most) / finer;
    for (bool is_whole = false; !is_whole && span_count(tracks) > most; length *= 2) {
        is_whole = !(length < last - first) || !(length > 0);
        for (Track& track : tracks) {
            merge_within(track.spans, length);
        }
    }
    std::size_t count = 0;
    std::erase_if(tracks, [&](const Track& track) { // more tracks than may be drawn
        return std::exchange(count, count + track.spans.size()) >= most;
    });
}

} // namespace stallscope::report
