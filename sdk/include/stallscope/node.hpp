// Parsed JSON and YAML: options, configuration files and small inputs. The host does the parsing.
#pragma once

#include <stallscope/boundary.hpp>
#include <stallscope/json.hpp>

#include <cstdint>
#include <vector>

namespace stallscope {

/// A borrowed value. A missing member is a null node, so look-ups chain. Asking for the wrong type throws an
/// `InputError` with the file and line.
class Node {
public:
    Node() = default;
    explicit Node(const ss_node* node) : node_(node) {}

    /// False for null and for a missing member.
    explicit operator bool() const { return node_->kind != SS_NULL; }
    bool is_bool() const { return node_->kind == SS_BOOL; }
    bool is_number() const { return node_->kind == SS_NUMBER; }
    bool is_string() const { return node_->kind == SS_STRING; }
    bool is_list() const { return node_->kind == SS_LIST; }
    bool is_map() const { return node_->kind == SS_MAP; }

    std::string_view key() const { return detail::from_c(node_->key); }
    std::size_t size() const { return node_->child_count; }

    Node operator[](std::string_view key) const {
        for (const Node child : *this) {
            if (child.key() == key) {
                return child;
            }
        }
        return {};
    }
    Node at(std::size_t position) const { return position < size() ? Node(node_->children[position]) : Node(); }
    Node required(std::string_view key) const {
        const Node child = (*this)[key];
        if (!child) {
            fail("\"" + std::string(key) + "\" is missing");
        }
        return child;
    }

    /// Any scalar, as it was written.
    std::string_view text(std::string_view fallback = {}) const {
        expect(!is_list() && !is_map(), "text");
        return *this ? detail::from_c(node_->text) : fallback;
    }
    std::string string(std::string_view fallback = {}) const { return std::string(text(fallback)); }
    double number(double fallback = NAN) const {
        expect(!*this || is_number(), "a number");
        return *this ? node_->number : fallback;
    }
    std::int64_t integer(std::int64_t fallback = 0) const {
        if (!*this) {
            return fallback;
        }
        std::int64_t exact = 0; // a double has too few digits for addresses and timestamps
        const char* end = node_->text.data + node_->text.size;
        if (const auto [stop, error] = std::from_chars(node_->text.data, end, exact);
            is_number() && stop == end && error == std::errc()) {
            return exact;
        }
        expect(is_number() && std::abs(node_->number) < 9e18 && node_->number == std::trunc(node_->number),
               "a whole number");
        return static_cast<std::int64_t>(node_->number);
    }
    bool flag(bool fallback = false) const {
        expect(!*this || is_bool(), "true or false");
        return *this ? node_->number != 0 : fallback;
    }
    /// A list's items, or a lone scalar as a list of one.
    std::vector<std::string> strings() const {
        std::vector<std::string> items;
        if (*this && !is_list()) {
            items.push_back(string());
        }
        for (const Node child : *this) {
            items.push_back(child.string());
        }
        return items;
    }

    Json json() const {
        if (!is_list() && !is_map()) {
            return scalar_json();
        }
        Json json = is_map() ? Json::object() : Json::list();
        for (const Node child : *this) {
            is_map() ? json.set(child.key(), child.json()) : json.push(child.json());
        }
        return json;
    }

    std::string_view file() const { return detail::from_c(node_->file); }
    std::uint32_t line() const { return node_->line; }
    std::string place() const { return std::string(file()) + (line() != 0 ? ":" + std::to_string(line()) : ""); }
    [[noreturn]] void fail(const std::string& message) const {
        throw InputError(place(), key().empty() ? message : std::string(key()) + ": " + message);
    }

    const ss_node* handle() const { return node_; }

    struct Iterator {
        const ss_node* const* at;
        Node operator*() const { return Node(*at); }
        Iterator& operator++() { return ++at, *this; }
        bool operator==(const Iterator&) const = default;
    };
    Iterator begin() const { return {node_->children}; }
    Iterator end() const { return {node_->children + node_->child_count}; }

private:
    void expect(bool holds, const char* what) const {
        if (!holds) {
            const bool nested = is_list() || is_map();
            fail(std::string("expected ") + what +
                 (nested ? ", not a list or map" : ", not \"" + std::string(detail::from_c(node_->text)) + "\""));
        }
    }
    Json scalar_json() const {
        if (is_string()) {
            return text();
        }
        if (is_bool()) {
            return flag();
        }
        const bool whole = is_number() && std::abs(number()) < 9e18 && number() == std::trunc(number());
        return whole ? Json(integer()) : Json(number());
    }

    static constexpr ss_node null_node{sizeof(ss_node), SS_NULL, {}, {}, 0, {}, 0, 0, nullptr};
    const ss_node* node_ = &null_node;
};

/// Owns parsed JSON. Its nodes last as long as it does.
class Document {
public:
    Document() = default;
    explicit Document(const ss_node* owned) : root_(owned) {}

    Node root() const { return root_ ? Node(root_.get()) : Node(); }
    Node operator[](std::string_view key) const { return root()[key]; }

private:
    detail::Owned<const ss_node> root_;
};

/// About 100 bytes a value: stream a file of millions of values with Boost.JSON's `basic_parser` instead.
inline Document parse_json(std::string_view text, std::string_view file = {}) {
    return Document(detail::check(detail::host->parse_json(detail::to_c(text), detail::to_c(file))));
}

/// Parsed once, and kept until the program ends. Only a plain scalar is a number, boolean or null.
inline Node load_yaml(std::string_view path) {
    return Node(detail::check(detail::host->load_yaml(detail::to_c(path))));
}

} // namespace stallscope
