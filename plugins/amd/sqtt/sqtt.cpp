// Reads AMD thread traces in every form that rocprofv3 and rocprofv2 leave them in.
#include "captures.hpp"
#include "decoded/folder.hpp"
#include "listing/listing.hpp"
#include "raw/decoder.hpp"
#include "raw/streams.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::sqtt {
namespace {

/// A file of the decoded folder stands for the folder.
bool is_folder_index(const std::string& path) {
    const std::string_view name = base_name(path);
    return (name == "filenames.json" || name == "code.json") && !file_in(folder_of(path), "filenames.json").empty();
}

bool is_json(std::string_view text) { return trim(text).starts_with('{'); }

bool is_token_list(std::string_view text) {
    return is_json(text) && contains(text, "\"gfx\"") && contains(text, "\"code\"");
}

bool is_code_json(std::string_view text) {
    return is_json(text) && trim(trim(text).substr(1)).starts_with("\"code\"") && contains(text, "\"s_");
}

class SqttReader : public Reader {
public:
    static Spec spec() {
        return {.name = "sqtt",
                .help = "AMD thread traces: rocprofv3's --att folders, raw .att streams and stats CSVs",
                .options = {{"isa", "path[]", "the listing for a raw stream: code.json, a code object, or assembly"},
                            {"raw", "bool", "decode the .att files even where decoded ones are there", false},
                            {"load_address", "text", "where the code was loaded, if the stream does not say"},
                            {"entry", "text", "the kernel at which waves start, in a listing of several"},
                            {"objdump", "text", "the llvm-objdump that disassembles code objects"}},
                .makes = {"launches", "listing", "tokens", "wave", "wave_events"},
                .pipeline = "sqtt"};
    }

    explicit SqttReader(Context& context) {
        const Node load_address = context.option("load_address");
        if (load_address && parse_integer(load_address.text()) < 0) {
            throw InputError("--load-address takes a number such as 0x7f3a00200000, not \"" + load_address.string() +
                             "\"");
        }
    }

    static Match recognise(const Probe& probe) {
        const std::string path(probe.path);
        if (probe.is_folder) {
            if (!file_in(path, "filenames.json").empty()) {
                return Match::certain;
            }
            return find_captures(path).empty() ? Match::unknown : Match::likely;
        }
        if (stream_generation(probe.bytes) != 0) {
            return has_stream_name(path) ? Match::certain : Match::plausible;
        }
        if (is_folder_index(path) || is_stats_csv(probe.text)) {
            return Match::certain;
        }
        const bool familiar = has_stream_name(path) || is_token_list(probe.text) || is_code_json(probe.text);
        return familiar ? Match::plausible : Match::unknown;
    }

    void read(Context& context, const std::string& path) override {
        if (is_folder(path) || is_folder_index(path)) {
            read_folder(context, is_folder(path) ? path : folder_of(path));
        } else {
            read_single_file(context, path);
        }
    }

private:
    static void read_folder(Context& context, const std::string& folder) {
        const std::vector<Capture> captures = find_captures(folder);
        if (captures.empty()) {
            throw InputError(folder, "found no thread trace here: no filenames.json, .att file or stats_ui_output CSV");
        }
        const bool raw = context.option("raw").flag() || context.option("isa").size() != 0;
        std::int64_t launch = 0;
        for (const Capture& capture : captures) {
            Feed feed(context, launch++);
            if (raw && capture.streams.empty()) {
                context.warn(capture.folder.empty() ? capture.stats : capture.folder,
                             "there is no .att file, so --isa and --raw do nothing");
            }
            if (capture.may_repeat) {
                context.warn(capture.folder, "its name does not say which dispatch this folder is, so that may be "
                                             "listed twice; end the name in agent_GPU_dispatch_N");
            }
            try {
                finish(feed, capture, read_capture(feed, capture, raw));
            } catch (const Error& error) {
                if (captures.size() == 1 || error.status() != SS_BAD_INPUT) {
                    throw;
                }
                context.error(error.place(), error.what()); // the other dispatches are still sound
                finish(feed, capture, {});
            }
        }
    }

    static LaunchFacts read_capture(Feed& feed, const Capture& capture, bool raw) {
        if (!capture.streams.empty() && (raw || capture.folder.empty())) {
            return read_streams(feed, capture);
        }
        if (!capture.folder.empty()) {
            return read_decoded_folder(feed, capture.folder);
        }
        return read_totals(feed, read_stats_csv(feed.context(), capture.stats), capture.stats);
    }

    static void read_single_file(Context& context, const std::string& path) {
        constexpr std::size_t probe_bytes = 4096;
        Feed feed(context, 0);
        std::string start;
        Input(context, path, Input::bytes | Input::allow_cut).append_to(start, probe_bytes);
        if (stream_generation(start) != 0 || has_stream_name(path)) {
            const Capture capture = capture_of_stream(path);
            finish(feed, capture, read_streams(feed, capture));
            return;
        }
        start.clear();
        Input(context, path).append_to(start, probe_bytes);
        const Capture capture = capture_of_stats(path);
        if (!is_json(start)) {
            finish(feed, capture, read_totals(feed, read_stats_csv(context, path), path));
        } else if (const Document document = load_json(context, path); document["gfx"]) {
            finish(feed, capture, read_token_list(feed, document.root(), path));
        } else {
            finish(feed, capture, read_totals(feed, read_code_json(context, path), path));
        }
    }

    /// Totals per instruction, with no waves.
    static LaunchFacts read_totals(Feed& feed, const Listing& listing, const std::string& path) {
        if (listing.lines.empty()) {
            feed.context().warn(path, no_waves);
        }
        listing.send(feed.context(), feed.launch(), 0);
        return {listing.kernel(), {}, {}, {}};
    }

    static void finish(Feed& feed, const Capture& capture, LaunchFacts facts) {
        facts.dispatch = capture.dispatch;
        if (facts.kernel.empty()) {
            facts.kernel = "(unnamed kernel)";
        }
        feed.finish(facts);
    }
};

} // namespace
} // namespace stallscope::sqtt

STALLSCOPE_PLUGINS(stallscope::sqtt::SqttReader)
