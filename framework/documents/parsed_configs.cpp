#include "documents/parsed_configs.hpp"

#include <fmt/core.h>

#include <bit>

namespace stallscope::host {
namespace {

// A node is the list [kind, line, key, text, the bits of its number, child...].
enum Member : std::uint8_t { kind_at, line_at, key_at, text_at, number_at, first_child_at };

Json encoded(const ss_node& node) {
    Json list = Json::list({node.kind, node.line, detail::from_c(node.key), detail::from_c(node.text),
                            std::bit_cast<std::int64_t>(node.number)});
    for (std::uint32_t child = 0; child < node.child_count; ++child) {
        list.push(encoded(*node.children[child]));
    }
    return list;
}

void decode(const Node& list, NodeTree& tree) {
    const auto kind = static_cast<std::uint32_t>(list.at(kind_at).integer());
    const auto line = static_cast<std::uint32_t>(list.at(line_at).integer());
    tree.key(list.at(key_at).text());
    if (kind != SS_LIST && kind != SS_MAP) {
        tree.scalar(kind, list.at(text_at).text(), std::bit_cast<double>(list.at(number_at).integer()), line);
        return;
    }
    tree.open(kind, line);
    for (std::size_t child = first_child_at; child < list.size(); ++child) {
        decode(list.at(child), tree);
    }
    tree.close();
}

} // namespace

std::string parsed_copy_name(std::string_view yaml) {
    return fmt::format("{:016x}-{}.json", std::hash<std::string_view>{}(yaml), yaml.size());
}

std::string parsed_copy_of(NodeTree& tree) { return encoded(*tree.root()).text(); }

std::unique_ptr<NodeTree> read_parsed_copy(std::string_view copy, std::string_view file) {
    auto tree = std::make_unique<NodeTree>(file);
    decode(Node(read_json(copy, file)->root()), *tree);
    return tree;
}

} // namespace stallscope::host
