#include "documents/node_tree.hpp"

#include <stallscope/json_stream.hpp>

namespace stallscope::host {
namespace {

class JsonEvents {
public:
    explicit JsonEvents(NodeTree& tree) : tree_(&tree) {}

    void open(bool is_map) { counted().open(is_map ? SS_MAP : SS_LIST); }
    void close() { tree_->close(); }
    void key(std::string_view name) { tree_->key(name); }
    void string(std::string_view text) { counted().scalar(SS_STRING, text); }
    void boolean(bool value) { counted().scalar(SS_BOOL, value ? "true" : "false", value ? 1 : 0); }
    void null() { counted().scalar(SS_NULL, {}); }
    void number(std::string_view digits) {
        double value = NAN;
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
        counted().scalar(SS_NUMBER, digits, value);
    }

private:
    NodeTree& counted() {
        if (tree_->size() >= most_) {
            throw InputError("the number of values is " + past_limit("json-values"));
        }
        return *tree_;
    }

    NodeTree* tree_;
    std::size_t most_ = limit("json-values");
};

} // namespace

std::unique_ptr<NodeTree> read_json(std::string_view text, std::string_view file) {
    auto tree = std::make_unique<NodeTree>(file);
    JsonEvents events(*tree);
    JsonStream stream(events, std::string(file));
    stream.feed(text);
    stream.finish();
    return tree;
}

} // namespace stallscope::host
