#include "decoded/folder.hpp"

#include "captures.hpp"
#include "decoded/json_rows.hpp"
#include "listing/listing.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>

#include <fmt/core.h>

namespace stallscope::sqtt {
namespace {

constexpr std::size_t batch_rows = std::size_t{1} << 15U;

std::int32_t narrow(std::int64_t number) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(number, 0, INT32_MAX));
}

Category category_of(std::int64_t number) {
    return number > 0 && number <= static_cast<int>(Category::bvh) ? static_cast<Category>(number) : Category::none;
}

Record record_of(std::span<const std::int64_t> row) {
    return {row[0], narrow(row[2]), narrow(row[3]), category_of(row[1])};
}

/// In order of their start, from `wave_filenames[se][simd][slot][n] = [file, begin, end]`.
std::vector<Wave> list_waves(Node engines, const std::string& folder) {
    std::vector<Wave> waves;
    for (const Node se : engines) {
        for (const Node simd : se) {
            for (const Node slot : simd) {
                for (const Node entry : slot) {
                    Wave& wave = waves.emplace_back();
                    wave.se = parse_integer(se.key());
                    wave.simd = parse_integer(simd.key());
                    wave.slot = parse_integer(slot.key());
                    if (entry.size() >= 3) {
                        wave.begin = entry.at(1).integer();
                        wave.end = entry.at(2).integer();
                    }
                    const std::string_view name = (entry.is_list() ? entry.at(0) : entry).text();
                    wave.place = file_in(folder, name);
                    wave.missing = wave.place.empty();
                    wave.place = wave.missing ? name : wave.place;
                }
            }
        }
    }
    std::stable_sort(waves.begin(), waves.end(),
                     [](const Wave& a, const Wave& b) { return std::tie(a.se, a.begin) < std::tie(b.se, b.begin); });
    for (std::size_t number = 0; number < waves.size(); ++number) {
        waves[number].number = static_cast<std::int64_t>(number);
    }
    return waves;
}

using Positions = std::unordered_map<std::int64_t, std::int32_t>;

void read_wave(Feed& feed, Wave wave, const Positions& positions) {
    Tokens tokens;
    JsonRows file;
    std::size_t short_rows = 0;
    file.on_number = [&](std::string_view key, std::int64_t number) {
        if (key == "cu" || key == "begin" || key == "end") {
            (key == "cu" ? wave.cu : key == "begin" ? wave.begin : wave.end) = number;
        }
    };
    file.on_row = [&](std::string_view key, std::span<const std::int64_t> row) {
        if (key != "instructions") {
            return;
        }
        if (row.size() < 5) {
            ++short_rows;
            return;
        }
        if (tokens.size() == batch_rows) {
            wave.more = true;
            feed.send(wave, tokens);
            tokens.clear();
            ++wave.part;
        }
        const auto position = positions.find(row[4]);
        tokens.add(record_of(row));
        tokens.place_last(position == positions.end() ? -1 : position->second);
    };
    if (const auto fault = wave.missing ? std::nullopt : file.read(feed.context(), wave.place)) {
        feed.context().warn(wave.place, *fault + "; the records before that are used");
    }
    if (short_rows != 0) {
        feed.context().warn(wave.place,
                            fmt::format("{} records have fewer than 5 values, and are left out", short_rows));
    }
    wave.more = false;
    feed.send(wave, tokens);
}

void read_occupancy(Feed& feed, const std::string& path) {
    std::vector<WaveEvent> events;
    std::string engine;
    std::uint64_t part = 0;
    const auto flush = [&] {
        if (const auto se = parse_integer(engine)) {
            feed.send(*se, part++, events);
        }
        events.clear();
    };
    JsonRows file;
    file.on_row = [&](std::string_view key, std::span<const std::int64_t> row) {
        if (key != engine || events.size() == batch_rows) {
            flush();
            engine = key;
        }
        if (row.size() >= 5) {
            events.push_back({row[0], narrow(row[1]), narrow(row[2]), narrow(row[3]), row[4] != 0});
        }
    };
    if (const auto fault = file.read(feed.context(), path)) {
        feed.context().warn(path, *fault + "; occupancy is shown up to there");
    }
    flush();
}

/// From the first shader engine's pairs of shader clock and wall clock.
std::optional<double> clock_hz(Node realtime) {
    for (const Node pairs : realtime) {
        if (pairs.is_list() && pairs.size() >= 2) {
            const auto elapsed = [&](std::size_t clock) {
                return pairs.at(pairs.size() - 1).at(clock).number() - pairs.at(0).at(clock).number();
            };
            const double hz = elapsed(0) / elapsed(1) * realtime["metadata"]["frequency"].number();
            return hz > 0 && std::isfinite(hz) ? std::optional(hz) : std::nullopt;
        }
    }
    return std::nullopt;
}

/// `snapshots.json` is a tree of path components, whose leaves name copies of the source files.
void list_snapshots(Node node, const std::string& path, std::map<std::string, std::string, std::less<>>& copies) {
    if (node.is_string()) {
        copies.emplace(path, node.string());
    }
    for (const Node child : node) {
        list_snapshots(child, path + (path.empty() || path.ends_with('/') ? "" : "/") + std::string(child.key()),
                       copies);
    }
}

void add_source_text(Context& context, const std::string& folder, Node snapshots, Listing& listing) {
    std::map<std::string, std::string, std::less<>> copies;
    list_snapshots(snapshots, "", copies);
    listing.add_source_text(context, [&](std::string_view file) {
        const auto copy = copies.find(file);
        return copy == copies.end() ? "" : file_in(folder, copy->second);
    });
}

/// A file that the report can do without: if it is damaged, the rest is still read.
template <class Use> void with_optional(Context& context, const std::string& folder, std::string_view name, Use use) {
    if (const std::string path = file_in(folder, name); !path.empty()) {
        try {
            use(load_json(context, path).root());
        } catch (const Error& error) {
            context.warn(path, std::string("left out: ") + error.what());
        }
    }
}

void report_missing(Context& context, const std::string& folder, const std::vector<Wave>& waves) {
    if (waves.empty()) {
        context.warn(folder, no_waves);
    }
    const auto is_missing = [](const Wave& wave) { return wave.missing; };
    if (const auto count = std::count_if(waves.begin(), waves.end(), is_missing); count != 0) {
        context.warn(folder,
                     fmt::format("{} of {} wave files are missing, such as {}. Totals per instruction come "
                                 "from code.json and count every wave; waits and timelines use the others",
                                 count, waves.size(), std::find_if(waves.begin(), waves.end(), is_missing)->place));
    }
}

} // namespace

LaunchFacts read_decoded_folder(Feed& feed, const std::string& folder) {
    Context& context = feed.context();
    const Document index = load_json(context, file_in(folder, "filenames.json"));
    if (!index["thread_trace"].flag(true)) {
        throw InputError(folder, "this folder holds PC samples, not a thread trace");
    }
    const std::string code = file_in(folder, "code.json");
    Listing listing = code.empty() ? Listing() : read_code_json(context, code);
    if (code.empty()) {
        context.warn(folder, "code.json is missing, so cycles are known by category only, not by instruction");
    }
    const auto gfx = static_cast<int>(index["gfxip"].integer(index["gfxv"].text() == "vega" ? 9 : 0) % 100);
    LaunchFacts facts{listing.kernel(), gfx > 0 ? "gfx" + std::to_string(gfx) : "", {}, {}};
    if (!facts.kernel.empty() && !context.selected(static_cast<std::size_t>(feed.launch()), facts.kernel)) {
        return facts;
    }
    with_optional(context, folder, "realtime.json", [&](Node root) { facts.clock_hz = clock_hz(root); });
    with_optional(context, folder, "snapshots.json",
                  [&](Node root) { add_source_text(context, folder, root, listing); });
    listing.send(context, feed.launch(), gfx);

    Positions positions;
    for (std::size_t position = 0; position < listing.lines.size(); ++position) {
        positions.emplace(listing.lines[position].number, static_cast<std::int32_t>(position));
    }
    const std::vector<Wave> waves = list_waves(index["wave_filenames"], folder);
    report_missing(context, folder, waves);
    context.parallel_for(waves.size(), [&](std::size_t wave) { read_wave(feed, waves[wave], positions); });
    if (const std::string occupancy = file_in(folder, "occupancy.json"); !occupancy.empty()) {
        read_occupancy(feed, occupancy);
    }
    return facts;
}

LaunchFacts read_token_list(Feed& feed, Node root, const std::string& path) {
    const auto gfx = static_cast<int>(root.required("gfx").integer() % 100);
    Listing listing;
    for (const Node row : root.required("code")) {
        const Node address = row.at(0);
        listing.lines.push_back({(row.is_list() ? row.at(1) : row).string(), std::nullopt,
                                 address ? std::optional(address.integer()) : std::nullopt});
    }
    listing.send(feed.context(), feed.launch(), gfx);
    Tokens tokens;
    for (const Node token : root["tokens"]) {
        if (token.is_map()) {
            tokens.add_address({std::nullopt, token["pc"].integer()});
        } else if (token.is_list()) {
            tokens.add(record_of(std::array{token.at(0).integer(), token.at(1).integer(), token.at(2).integer(),
                                            token.at(3).integer()}));
        } else {
            tokens.add_untimed(category_of(token.integer()));
        }
    }
    Wave wave;
    wave.place = path;
    feed.send(wave, tokens);
    return {root["name"].string(), "gfx" + std::to_string(gfx), {}, {}};
}

} // namespace stallscope::sqtt
