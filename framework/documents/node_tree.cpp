#include "documents/node_tree.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace stallscope::host {

ss_text NodeTree::keep(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    auto* copy = static_cast<char*>(memory_.allocate(text.size(), 1));
    return {copy, text.copy(copy, text.size())};
}

ss_node* NodeTree::add(ss_node node) {
    node.key = std::exchange(key_, {});
    auto* added = std::pmr::polymorphic_allocator<>(&memory_).new_object<ss_node>(node);
    unclosed_.push_back(added);
    ++size_;
    return added;
}

const ss_node* NodeTree::root() { return unclosed_.empty() ? scalar(SS_NULL, {}) : unclosed_.front(); }

const ss_node* NodeTree::scalar(std::uint32_t kind, std::string_view text, double number, std::uint32_t line) {
    return add({sizeof(ss_node), kind, {}, keep(text), number, file_, line, 0, nullptr});
}

void NodeTree::repeat(const ss_node& original) { add(original); }

void NodeTree::open(std::uint32_t kind, std::uint32_t line) {
    ss_node* node = add({sizeof(ss_node), kind, {}, {}, 0, file_, line, 0, nullptr});
    open_.push_back({node, unclosed_.size()});
}

void NodeTree::expand_merge_key() {
    const auto key_of = [](const ss_node* node) { return std::string_view(node->key.data, node->key.size); };
    const auto children = [](const ss_node* node) { return std::span(node->children, node->child_count); };
    const auto own = std::span(unclosed_).subspan(open_.back().first_child);
    const auto merge = std::ranges::find(own, "<<", key_of);
    if (merge == own.end()) {
        return;
    }
    const auto sources = (*merge)->kind == SS_LIST ? children(*merge) : std::span(&*merge, 1);
    if (std::ranges::any_of(sources, [](const ss_node* source) { return source->kind != SS_MAP; })) {
        return; // its reader will name the unknown key
    }
    std::set<std::string_view> taken;
    std::ranges::transform(own, std::inserter(taken, taken.end()), key_of);
    std::vector<const ss_node*> brought;
    for (const ss_node* source : sources) {
        std::ranges::copy_if(children(source), std::back_inserter(brought),
                             [&](const ss_node* entry) { return taken.insert(key_of(entry)).second; });
    }
    const auto place = unclosed_.erase(unclosed_.end() - (own.end() - merge));
    unclosed_.insert(place, brought.begin(), brought.end());
}

const ss_node* NodeTree::close() {
    const auto [node, first_child] = open_.back();
    open_.pop_back();
    const std::size_t count = unclosed_.size() - first_child;
    if (count != 0) {
        auto* children = std::pmr::polymorphic_allocator<const ss_node*>(&memory_).allocate(count);
        std::copy_n(&unclosed_[first_child], count, children);
        node->children = children;
        node->child_count = static_cast<std::uint32_t>(count);
    }
    unclosed_.resize(first_child);
    return node;
}

} // namespace stallscope::host
