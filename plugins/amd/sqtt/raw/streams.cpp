#include "raw/streams.hpp"

#include "listing/listing.hpp"
#include "raw/decoder.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>

#include <fmt/core.h>

namespace stallscope::sqtt {
namespace {

/// Decodes a file a block at a time, so that memory does not grow with it.
class StreamFile {
public:
    StreamFile(Context& context, const std::string& path) : input_(context, path, Input::bytes | Input::allow_cut) {
        refill();
        gfx_ = stream_generation(buffer_);
        if (gfx_ == 0 && !buffer_.empty()) {
            throw InputError(path, "this does not start with the header of a thread trace");
        }
        if (gfx_ > 12) {
            throw InputError(path, "this thread trace is from a chip after gfx12, whose format is not known");
        }
        const std::uint64_t header = gfx_ == 0 ? 0 : word_at(buffer_.data());
        decoder_ = gfx_ <= 9 ? make_gfx9_decoder(header) : make_rdna_decoder(gfx_, header);
    }

    /// 0 for an empty file.
    int gfx() const { return gfx_; }
    bool done() const { return done_; }
    Decoder& decoder() { return *decoder_; }
    const std::string& path() const { return input_.path(); }

    void decode_block() {
        constexpr std::size_t padding = 16;
        const std::size_t size = buffer_.size();
        buffer_.append(padding, '\0');
        const std::size_t used =
            decoder_->decode({buffer_.data(), size}, ended_ ? size : size - Decoder::lookahead - padding, offset_);
        offset_ += used;
        buffer_.resize(size);
        buffer_.erase(0, used);
        done_ = ended_;
        done_ ? decoder_->finish() : refill();
    }

private:
    void refill() {
        constexpr std::size_t block_bytes = std::size_t{1} << 19U;
        ended_ = input_.append_to(buffer_, block_bytes) < block_bytes;
    }

    Input input_;
    std::string buffer_;
    std::uint64_t offset_ = 0;
    bool ended_ = false;
    bool done_ = false;
    int gfx_ = 0;
    std::unique_ptr<Decoder> decoder_;
};

/// Turns the addresses in one stream into the listing's.
class AddressMap {
public:
    AddressMap(const Listing& listing, std::optional<std::int64_t> load_address)
        : listing_(&listing), load_address_(load_address), given_(load_address.has_value()) {}

    Location locate(const CodeObjects& announced, std::uint64_t address, bool starts_wave) {
        if (const auto location = given_ ? std::nullopt : announced.find(address)) {
            return *location;
        }
        const auto absolute = static_cast<std::int64_t>(address);
        if (!load_address_ && starts_wave && address != 0 && tried_.insert(absolute).second) {
            load_address_ = guess(absolute);
        }
        return {std::nullopt, address == 0 ? 0 : absolute - load_address_.value_or(0)};
    }

    std::optional<std::int64_t> guessed() const { return given_ ? std::nullopt : load_address_; }

private:
    /// Code is loaded at the start of a page, so a wave's offset in its page names the kernel, if only one has it.
    std::optional<std::int64_t> guess(std::int64_t start) const {
        constexpr std::int64_t page = 4096;
        std::set<std::int64_t> entries;
        for (const Line& line : listing_->lines) {
            if (line.address >= 0 && (line.entry || &line == listing_->lines.data())) {
                entries.insert(*line.address);
            }
        }
        if (const bool unlinked = entries == std::set<std::int64_t>{0}; !unlinked) {
            std::erase_if(entries, [&](std::int64_t entry) { return entry % page != start % page || entry > start; });
        }
        return entries.size() == 1 ? std::optional(start - *entries.begin()) : std::nullopt;
    }

    const Listing* listing_;
    std::optional<std::int64_t> load_address_;
    bool given_;
    std::set<std::int64_t> tried_;
};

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
    if (decoder.ends_inside_token || decoder.unfinished_waves != 0) {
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
            context_->note(file.path(), fmt::format("the stream does not say where its code was loaded; taking {:#x}, "
                                                    "which fits the listing. --load-address overrides that",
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
