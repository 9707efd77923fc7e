#include "documents/node_tree.hpp"

#include "documents/parsed_configs.hpp"
#include "io/input_file.hpp"
#include "io/locations.hpp"
#include "io/session.hpp"

#include <stallscope/context.hpp>

#include <yaml-cpp/anchor.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <mutex>
#include <sstream>
#include <unistd.h>

namespace stallscope::host {
namespace {

/// What a scalar without quotes stands for.
std::pair<std::uint32_t, double> plain_value(std::string_view text) {
    const auto is = [&](std::string_view word) { return equal_ignoring_case(text, word); };
    if (is("true") || is("yes") || is("on")) {
        return {SS_BOOL, 1};
    }
    if (is("false") || is("no") || is("off")) {
        return {SS_BOOL, 0};
    }
    if (is(".inf") || is("-.inf")) {
        return {SS_NUMBER, is(".inf") ? INFINITY : -INFINITY};
    }
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_number = error == std::errc() && stop == text.data() + text.size() && std::isfinite(number);
    return {is_number ? SS_NUMBER : SS_STRING, is_number ? number : 0};
}

/// Aliases share their nodes, but count in full against the limits, because readers of the tree walk them in full.
class YamlEvents : public YAML::EventHandler {
public:
    YamlEvents(NodeTree& tree, std::string_view file) : tree_(&tree), file_(file) {}

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (!open_.empty() && !take_key("null", mark)) { // an empty document counts for nothing
            remember(anchor, tree_->scalar(SS_NULL, {}, 0, start_value(mark, {1, 0})), {1, 0});
        }
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        if (!take_key(text, mark)) {
            const auto [kind, number] = tag == "?" ? plain_value(text) : std::pair<std::uint32_t, double>(SS_STRING, 0);
            const Extent extent{1 + (text.size() / bytes_per_value), 0};
            remember(anchor, tree_->scalar(kind, text, number, start_value(mark, extent)), extent);
        }
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            fail(mark, "an alias cannot stand inside its own anchor, or for a key");
        }
        start_value(mark, found->second.second);
        tree_->repeat(*found->second.first);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(SS_LIST, mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(SS_MAP, mark, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override {
        tree_->expand_merge_key();
        close();
    }

    [[noreturn]] void fail(const YAML::Mark& mark, const std::string& message) const {
        throw InputError(std::string(file_) + ":" + std::to_string(std::max(mark.line, 0) + 1), message);
    }

private:
    static constexpr std::size_t bytes_per_value = 256; // a long text weighs as several values

    struct Extent {
        std::size_t values;
        std::size_t depth;
    };
    struct Open {
        bool is_map;
        YAML::anchor_t anchor;
        std::size_t values_before;
        std::size_t depth = 1;
        int key_line = -1; ///< of the key that awaits its value
    };

    bool take_key(std::string_view text, const YAML::Mark& mark) {
        if (open_.empty() || !open_.back().is_map || open_.back().key_line >= 0) {
            return false;
        }
        tree_->key(text);
        open_.back().key_line = std::max(mark.line, 0);
        return true;
    }

    /// Returns the line to blame for the value: that of its key, if it has one.
    std::uint32_t start_value(const YAML::Mark& mark, Extent extent) {
        if (open_.empty() && values_ != 0) {
            fail(mark, "a second YAML document starts here; join the two, or give each a file of its own");
        }
        values_ += extent.values;
        if (values_ > limit("yaml-values")) {
            fail(mark, "the number of values, with aliases expanded, is " + past_limit("yaml-values"));
        }
        if (open_.size() + extent.depth > limit("nesting")) {
            fail(mark, "the nesting is " + past_limit("nesting"));
        }
        int line = mark.line;
        if (!open_.empty()) {
            Open& parent = open_.back();
            if (parent.is_map && parent.key_line < 0) {
                fail(mark, "bad YAML: a bracket is not closed, or a value that holds { or [ lacks its quotes");
            }
            line = parent.is_map ? std::exchange(parent.key_line, -1) : line;
            parent.depth = std::max(parent.depth, extent.depth + 1);
        }
        return static_cast<std::uint32_t>(line + 1);
    }

    void open(std::uint32_t kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
        tree_->open(kind, start_value(mark, {1, 1}));
        open_.push_back({kind == SS_MAP, anchor, values_ - 1});
    }

    void close() {
        const Open closed = open_.back();
        open_.pop_back();
        if (!open_.empty()) {
            open_.back().depth = std::max(open_.back().depth, closed.depth + 1);
        }
        remember(closed.anchor, tree_->close(), {values_ - closed.values_before, closed.depth});
    }

    void remember(YAML::anchor_t anchor, const ss_node* node, Extent extent) {
        if (anchor != YAML::NullAnchor) {
            anchors_[anchor] = {node, extent};
        }
    }

    NodeTree* tree_;
    std::string_view file_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, std::pair<const ss_node*, Extent>> anchors_;
    std::size_t values_ = 0;
};

/// yaml-cpp's own words do not name the slips of typing and pasting, which are hard to see.
std::string likely_cause(std::string_view text, const YAML::Exception& error) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto number = static_cast<std::size_t>(error.mark.line);
    const std::string_view line = number < lines.size() ? lines[number] : "";
    if (line.starts_with('\t')) {
        return "indent with spaces, not tabs";
    }
    if (line.starts_with("```")) {
        return "remove the ``` lines round it";
    }
    return error.msg +
           (contains(text, "\u00a0") ? "; the file has no-break spaces, which YAML does not take for spaces" : "");
}

struct Cached {
    std::mutex mutex;
    std::unique_ptr<NodeTree> tree;
};
std::mutex cache_mutex;
/// By path and content. Plugins may keep a document until the program ends, and it never changes.
std::map<std::string, Cached> cache;

const ss_node* current_content(const std::string& path) {
    InputFile file(path, {.text = true});
    const std::string_view yaml = file.rest("yaml-bytes");
    const std::string name = parsed_copy_name(yaml);
    std::unique_lock all(cache_mutex);
    Cached& entry = cache[path + '\n' + name];
    all.unlock();
    const std::lock_guard lock(entry.mutex);
    if (!entry.tree) {
        const std::string copy = parsed_config_folder() + "/" + name;
        entry.tree = ::access(copy.c_str(), R_OK) == 0 ? read_parsed_copy(InputFile(copy, {}).rest(), path)
                                                       : read_yaml(yaml, path);
    }
    return entry.tree->root();
}

} // namespace

std::unique_ptr<NodeTree> read_yaml(std::string_view text, std::string_view file) {
    auto tree = std::make_unique<NodeTree>(file);
    YamlEvents events(*tree, file);
    std::istringstream stream{std::string(text)};
    try {
        for (YAML::Parser parser(stream); parser.HandleNextDocument(events);) {
        }
    } catch (const YAML::Exception& error) {
        events.fail(error.mark, "bad YAML: " + likely_cause(text, error));
    }
    return tree;
}

const ss_node* cached_yaml(const std::string& path) {
    Session* session = Session::current();
    return session != nullptr ? session->document(path, current_content) : current_content(path);
}

void forget_yaml(std::string_view prefix) {
    const std::lock_guard lock(cache_mutex);
    std::erase_if(cache, [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

} // namespace stallscope::host
