#pragma once

#include <stallscope/node.hpp>

#include <memory_resource>

namespace stallscope::host {

/// Owns a parsed document, and builds it from a parser's events.
class NodeTree {
public:
    explicit NodeTree(std::string_view file) : file_(keep(file)) {}

    /// A null node if nothing was added.
    const ss_node* root();

    /// Names the next value, which goes into the open map.
    void key(std::string_view name) { key_ = keep(name); }
    const ss_node* scalar(std::uint32_t kind, std::string_view text, double number = 0, std::uint32_t line = 0);
    /// Adds a value again, sharing its children.
    void repeat(const ss_node& original);
    void open(std::uint32_t kind, std::uint32_t line = 0);
    /// Replaces YAML's key `<<` in the open map by the entries that it brings and the map lacks.
    void expand_merge_key();
    const ss_node* close();

    std::size_t depth() const { return open_.size(); }
    std::size_t size() const { return size_; }

private:
    struct Open {
        ss_node* node;
        std::size_t first_child;
    };

    ss_text keep(std::string_view text);
    ss_node* add(ss_node node);

    std::pmr::monotonic_buffer_resource memory_;
    ss_text file_;
    ss_text key_{};
    std::vector<const ss_node*> unclosed_; ///< the children of all open containers, outermost first
    std::vector<Open> open_;
    std::size_t size_ = 0;
};

std::unique_ptr<NodeTree> read_json(std::string_view text, std::string_view file);
std::unique_ptr<NodeTree> read_yaml(std::string_view text, std::string_view file);
/// Reads each file once in a session, and parses each content once.
const ss_node* cached_yaml(const std::string& path);
/// For a fuzzer, whose files never repeat: drops the files whose path starts so.
void forget_yaml(std::string_view prefix);

} // namespace stallscope::host
