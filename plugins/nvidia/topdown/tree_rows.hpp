// Builds the table `tree`. Its texts repeat for every launch, so each is looked up once and then written by code.
#pragma once

#include <stallscope/rows.hpp>

namespace stallscope::topdown {

struct NodeText {
    std::string_view name;
    std::string_view label;
    std::string_view unit;
    std::string_view basis;
    std::string_view detail;
    std::string_view role;
};

/// The codes of a `NodeText`.
struct NodeCodes {
    std::int32_t name = absent_code;
    std::int32_t label = absent_code;
    std::int32_t unit = absent_code;
    std::int32_t basis = absent_code;
    std::int32_t detail = absent_code;
    std::int32_t role = absent_code;
};

struct TreeNode {
    NodeCodes text;
    std::int32_t parent = absent_code; ///< the parent's `text.name`
    double value = absent_number;
};

class TreeRows {
public:
    explicit TreeRows(std::size_t launches) {
        constexpr std::size_t usual_nodes = 48;
        launch_.cells<std::int64_t>().reserve(launches * usual_nodes);
        value_.cells<double>().reserve(launches * usual_nodes);
        for (ColumnBuilder* text : {&node_, &parent_, &label_, &unit_, &basis_, &detail_, &role_}) {
            text->cells<std::int32_t>().reserve(launches * usual_nodes);
        }
    }

    NodeCodes encode(const NodeText& text) {
        code(parent_, text.name); // keeps both dictionaries alike, so that one code serves both columns
        return {code(node_, text.name), code(label_, text.label), code(unit_, text.unit),
                basis_code(text.basis), detail_code(text.detail), code(role_, text.role)};
    }
    std::int32_t basis_code(std::string_view basis) { return code(basis_, basis); }
    std::int32_t detail_code(std::string_view detail) { return code(detail_, detail); }

    void add(std::int64_t launch, const std::vector<TreeNode>& nodes) {
        fill(launch_, nodes, [&](const TreeNode&) { return launch; });
        fill(node_, nodes, [](const TreeNode& node) { return node.text.name; });
        fill(parent_, nodes, [](const TreeNode& node) { return node.parent; });
        fill(label_, nodes, [](const TreeNode& node) { return node.text.label; });
        fill(value_, nodes, [](const TreeNode& node) { return node.value; });
        fill(unit_, nodes, [](const TreeNode& node) { return node.text.unit; });
        fill(basis_, nodes,
             [](const TreeNode& node) { return std::isnan(node.value) ? absent_code : node.text.basis; });
        fill(detail_, nodes, [](const TreeNode& node) { return node.text.detail; });
        fill(role_, nodes, [](const TreeNode& node) { return node.text.role; });
    }

    Rows& rows() { return rows_; }

private:
    static std::int32_t code(ColumnBuilder& column, std::string_view text) {
        return text.empty() ? absent_code : column.code_of(text);
    }
    template <class Cell> static void fill(ColumnBuilder& column, const std::vector<TreeNode>& nodes, Cell cell) {
        auto& cells = column.cells<std::invoke_result_t<Cell, TreeNode>>();
        cells.resize(cells.size() + nodes.size());
        std::transform(nodes.begin(), nodes.end(), cells.end() - std::ssize(nodes), cell);
    }

    Rows rows_{"tree"};
    ColumnBuilder& launch_ = rows_.column({"launch", Type::int64});
    ColumnBuilder& node_ = rows_.column({"node", Type::text});
    ColumnBuilder& parent_ = rows_.column({"parent", Type::text});
    ColumnBuilder& label_ = rows_.column({"label", Type::text});
    ColumnBuilder& value_ = rows_.column({"value", Type::real});
    ColumnBuilder& unit_ = rows_.column({"unit", Type::text});
    ColumnBuilder& basis_ = rows_.column({"basis", Type::text});
    ColumnBuilder& detail_ = rows_.column({"detail", Type::text});
    ColumnBuilder& role_ = rows_.column({"role", Type::text});
};

} // namespace stallscope::topdown
