#include "documents/parsed_configs.hpp"

#include <fmt/core.h>

#include <cstring>

namespace stallscope::host {
namespace {

/// A node is this, its key, its text and then its children. A copy is read on the kind of machine that wrote it.
struct Record {
    double number;
    std::uint32_t kind;
    std::uint32_t line;
    std::uint32_t children;
    std::uint32_t key_size;
    std::uint64_t text_size;
};

void encode(const ss_node& node, std::string& out) {
    const Record record{
        node.number, node.kind, node.line, node.child_count, static_cast<std::uint32_t>(node.key.size), node.text.size};
    out.resize(out.size() + sizeof record);
    std::memcpy(&out[out.size() - sizeof record], &record, sizeof record);
    out.append(detail::from_c(node.key)).append(detail::from_c(node.text));
    for (std::uint32_t child = 0; child < node.child_count; ++child) {
        encode(*node.children[child], out);
    }
}

std::string_view take(std::string_view& rest, std::size_t bytes) {
    if (bytes > rest.size()) {
        throw Error(SS_FAULT, {}, "a parsed copy of the configuration is damaged; install stallscope again");
    }
    return std::exchange(rest, rest.substr(bytes)).substr(0, bytes);
}

void decode(std::string_view& rest, NodeTree& tree) {
    Record record{};
    std::memcpy(&record, take(rest, sizeof record).data(), sizeof record);
    tree.key(take(rest, record.key_size));
    const std::string_view text = take(rest, record.text_size);
    if (record.kind != SS_LIST && record.kind != SS_MAP) {
        tree.scalar(record.kind, text, record.number, record.line);
        return;
    }
    tree.open(record.kind, record.line);
    for (std::uint32_t child = 0; child < record.children; ++child) {
        decode(rest, tree);
    }
    tree.close();
}

} // namespace

std::string parsed_copy_name(std::string_view yaml) {
    return fmt::format("{:016x}-{}.nodes", std::hash<std::string_view>{}(yaml), yaml.size());
}

std::string parsed_copy_of(NodeTree& tree) {
    std::string copy = "nodes\n"; // so that no copy starts as a compressed file does
    encode(*tree.root(), copy);
    return copy;
}

std::unique_ptr<NodeTree> read_parsed_copy(std::string_view copy, std::string_view file) {
    auto tree = std::make_unique<NodeTree>(file);
    take(copy, copy.find('\n') + 1);
    decode(copy, *tree);
    return tree;
}

} // namespace stallscope::host
