#include "raw/streams.hpp"

#include "raw/address_map.hpp"
#include "raw/stream_file.hpp"

#include <stallscope/numbers.hpp>

#include <fmt/core.h>

namespace stallscope::sqtt {
namespace {

/// A wave's part, with its start and its jumps' targets located.
struct LocatedPart {
    WavePart part;
    std::vector<Location> locations;
};

void send_part(Feed& feed, const LocatedPart& located) {
    Tokens tokens;
    tokens.reserve(located.part.records.size() + located.locations.size());
    auto location = located.locations.begin();
    if (located.part.start) {
        tokens.add_address(*location++);
    }
    for (const Record& record : located.part.records) {
        tokens.add(record);
        if (record.jumps && location != located.locations.end()) {
            tokens.add_address(*location++);
        }
    }
    feed.send(located.part.wave, tokens);
}

void report_damage(Context& context, StreamFile& file) {
    const Decoder& decoder = file.decoder();
    if (file.gfx() == 0) {
        context.warn(file.path(), "the file is empty");
    }
    // RDNA's buffers end at any nibble, so there a last partial token says nothing by itself.
    if ((decoder.ends_inside_token && (file.gfx() == 9 || decoder.resident_waves > 0)) ||
        decoder.unfinished_waves != 0) {
        context.warn(file.path(),
                     fmt::format("the stream is cut off{}, with {} waves unfinished. If the trace buffer "
                                 "was full, raise rocprofv3's --att-buffer-size",
                                 decoder.ends_inside_token ? " inside a token" : "", decoder.unfinished_waves));
    }
    if (decoder.lost.count != 0) {
        context.warn(file.path(),
                     fmt::format("tokens were lost in {} places, first at byte {}. The waves that ran then "
                                 "are marked lost_tokens, and may be misplaced from there on",
                                 decoder.lost.count, decoder.lost.offset));
    }
    if (decoder.corrupt.count != 0) {
        context.warn(file.path(), fmt::format("{} corrupt tokens were skipped, the first at byte {}",
                                              decoder.corrupt.count, decoder.corrupt.offset));
    }
}

class StreamReader {
public:
    StreamReader(Feed& feed, const Capture& capture)
        : feed_(&feed), context_(&feed.context()), capture_(&capture),
          load_address_(parse_integer(context_->option("load_address").text())), starts_(capture.streams.size()) {
        for (const Stream& stream : capture.streams) {
            files_.push_back(std::make_unique<StreamFile>(*context_, stream.path));
            gfx_ = std::max(gfx_, files_.back()->gfx());
        }
    }

    LaunchFacts read() {
        if (gfx_ == 0) {
            throw InputError(files_.front()->path(), "the file is empty");
        }
        find_listing();
        listing_.forget_totals();
        keep_named_entry(context_->option("entry").text());
        listing_.send(*context_, feed_->launch(), gfx_);
        context_->parallel_for(files_.size(), [&](std::size_t stream) { read_stream(stream); });
        const auto first = std::find_if(starts_.begin(), starts_.end(), [](const auto& start) { return start; });
        if (first == starts_.end()) {
            context_->warn(files_.front()->path(), no_waves);
        }
        return {listing_.kernel(first == starts_.end() ? std::nullopt : *first),
                listing_.chip.empty() ? "gfx" + std::to_string(gfx_) : listing_.chip,
                {},
                {}};
    }

private:
    void find_listing() {
        const std::vector<std::string> named = context_->option("isa").strings();
        const std::string code = capture_->folder.empty() ? "" : file_in(capture_->folder, "code.json");
        const std::string& stream = files_.front()->path();
        for (const std::string& path : named) {
            add_listing(path, named.size() > 1 ? code_object_id(path) : std::nullopt, {});
        }
        if (!named.empty()) {
            return;
        }
        if (!code.empty() || !capture_->stats.empty()) {
            add_listing(code.empty() ? capture_->stats : code, std::nullopt, {});
        } else if (const std::string beside = listing_beside(stream); !beside.empty()) {
            add_listing(beside, std::nullopt, {});
        } else if (const auto objects = code_objects_beside(stream); stream != "-" && !objects.empty()) {
            for (const auto& [id, addresses] : addresses_used()) {
                if (objects.contains(id)) {
                    add_listing(objects.at(id), id, addresses);
                }
            }
        }
        if (listing_.lines.empty()) {
            context_->warn(stream, "no listing of the traced code was found, so cycles are known by category only. "
                                   "Give one with --isa: code.json, the code object, or its assembly");
        }
    }

    void add_listing(const std::string& path, std::optional<std::int64_t> id, const std::set<std::int64_t>& needed) {
        Listing added = read_listing(*context_, path, {context_->option("objdump").string(), needed});
        const bool has_code = std::any_of(added.lines.begin(), added.lines.end(),
                                          [](const Line& line) { return line.text.starts_with("s_"); });
        if (!has_code && context_->option("isa").size() != 0) {
            throw InputError(path, "found no AMD GPU instructions here; --isa takes code.json, a stats CSV, a code "
                                   "object, llvm-objdump's output, assembly, or a table of vaddr and instruction");
        }
        if (!added.chip.empty() && !added.chip.starts_with("gfx" + std::to_string(gfx_))) {
            context_->warn(path, fmt::format("this code is for {}, but the trace is from gfx{}", added.chip, gfx_));
        } else if (!added.chip.empty()) {
            listing_.chip = added.chip;
        }
        added.add_source_text(*context_, [&](std::string_view file) { return file_in(folder_of(path), file); });
        for (Line& line : added.lines) {
            line.code_object = line.code_object ? line.code_object : id;
            listing_.lines.push_back(std::move(line));
        }
    }

    /// A pass of its own: decoding twice costs far less than disassembling every library that the program loaded.
    std::map<std::int64_t, std::set<std::int64_t>> addresses_used() const {
        std::map<std::int64_t, std::set<std::int64_t>> used;
        for (const Stream& stream : capture_->streams) {
            std::set<std::uint64_t> addresses;
            StreamFile file(*context_, stream.path);
            while (!file.done()) {
                file.decode_block();
                file.decoder().take_events();
                for (const WavePart& part : file.decoder().take_parts()) {
                    addresses.insert(part.start.value_or(0));
                    addresses.insert(part.targets.begin(), part.targets.end());
                }
            }
            for (const std::uint64_t address : addresses) {
                if (const auto location = file.decoder().code_objects().find(address)) {
                    used[*location->code_object].insert(location->address);
                }
            }
        }
        return used;
    }

    void keep_named_entry(std::string_view name) {
        bool inside = false;
        bool found = name.empty();
        for (Line& line : listing_.lines) {
            if (!name.empty()) {
                inside = line.symbol.empty() ? inside : line.symbol == name || line.name == name;
                line.entry = inside && (line.entry || !line.symbol.empty());
                found = found || inside;
            }
        }
        if (!found) {
            throw InputError(fmt::format("--entry: the listing has no function \"{}\"", name));
        }
    }

    /// While one thread decodes the next block, the others stitch the waves of the last.
    void read_stream(std::size_t stream) {
        StreamFile& file = *files_[stream];
        AddressMap map(listing_, load_address_);
        std::vector<LocatedPart> parts;
        for (std::uint64_t block = 0; !file.done() || !parts.empty(); ++block) {
            const bool decode = !file.done();
            const std::vector<std::vector<const LocatedPart*>> tasks = share_out(parts);
            context_->parallel_for(tasks.size() + 1, [&](std::size_t task) {
                if (task != 0) {
                    std::for_each(tasks[task - 1].begin(), tasks[task - 1].end(),
                                  [&](const LocatedPart* part) { send_part(*feed_, *part); });
                } else if (decode) {
                    file.decode_block();
                    feed_->send(capture_->streams[stream].se, block, file.decoder().take_events());
                }
            });
            parts = locate_parts(stream, map);
        }
        report_damage(*context_, file);
        if (map.guessed()) {
            context_->note(
                file.path(),
                fmt::format(
                    "taking {:#x} as the address at which the listed code was loaded; --load-address overrides that",
                    *map.guessed()));
        }
    }

    /// Short waves go together, since each task costs a hand-over between threads.
    static std::vector<std::vector<const LocatedPart*>> share_out(const std::vector<LocatedPart>& parts) {
        constexpr std::size_t task_records = 4096;
        std::vector<std::vector<const LocatedPart*>> tasks;
        std::size_t records = task_records;
        for (const LocatedPart& located : parts) {
            if (records >= task_records) {
                tasks.emplace_back();
                records = 0;
            }
            tasks.back().push_back(&located);
            records += located.part.records.size();
        }
        return tasks;
    }

    std::vector<LocatedPart> locate_parts(std::size_t stream, AddressMap& map) {
        Decoder& decoder = files_[stream]->decoder();
        std::vector<LocatedPart> all;
        for (WavePart& part : decoder.take_parts()) {
            std::vector<Location> locations;
            if (part.start) {
                locations.push_back(map.locate(decoder.code_objects(), *part.start, true));
                if (!starts_[stream] || starts_[stream]->address == 0) {
                    starts_[stream] = locations.front();
                }
            }
            for (const std::uint64_t target : part.targets) {
                locations.push_back(map.locate(decoder.code_objects(), target, false));
            }
            // Interleaved, so that each stream can number its waves without waiting for the others.
            part.wave.number = (part.wave.number * std::ssize(files_)) + static_cast<std::int64_t>(stream);
            part.wave.se = capture_->streams[stream].se;
            part.wave.place = files_[stream]->path();
            all.push_back({std::move(part), std::move(locations)});
        }
        return all;
    }

    Feed* feed_;
    Context* context_;
    const Capture* capture_;
    std::optional<std::int64_t> load_address_;
    std::vector<std::optional<Location>> starts_; ///< of each stream's first wave
    std::vector<std::unique_ptr<StreamFile>> files_;
    int gfx_ = 0;
    Listing listing_;
};

} // namespace

LaunchFacts read_streams(Feed& feed, const Capture& capture) { return StreamReader(feed, capture).read(); }

} // namespace stallscope::sqtt
