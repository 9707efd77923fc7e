// The counters of every launch under the names of configs/nvidia/topdown/counters.yaml.
#pragma once

#include "devices.hpp"

#include <stallscope/expression.hpp>
#include <stallscope/internal/column_index.hpp>

#include <deque>

namespace stallscope::topdown {

/// A number for each launch, or one for all. It borrows from `Quantities` or from a table.
class Series {
public:
    explicit Series(double constant = absent_number) : constant_(constant) {}
    explicit Series(Column column) : column_(column) {}

    double operator[](std::size_t row) const { return column_ ? column_.number(row) : constant_; }
    bool holds(std::size_t row) const { return std::abs((*this)[row]) > 0; }
    Operand operand() const { return column_ ? Operand(column_) : Operand(constant_); }

private:
    Column column_;
    double constant_ = absent_number;
};

class Quantities {
public:
    Quantities(const Table& counters, const LaunchDevices& devices, const Node& definitions);

    /// An expression over quantities and settings. A mistake in it is reported at its place.
    Series evaluate(const Node& formula);
    /// A device's figure or a setting, without its `$`.
    Series setting(std::string_view name);
    Series operator[](std::string_view name) const;

private:
    Series value_of(const Expression& code);
    Series look_up(std::string_view name);

    std::size_t rows_;
    const LaunchDevices& devices_;
    ColumnIndex counters_;
    TextMap<Series> named_;
    std::deque<Value> values_;
    std::deque<ColumnBuilder> settings_;
};

/// One of several things that are ranked against each other, such as a stall reason or a pipe.
struct Member {
    std::string_view name;
    std::string_view label;
    double value = 0;
};

/// A family of counters, found by their common spelling.
class Group {
public:
    Group(const Node& definition, const Table& counters, const Quantities& quantities);

    /// Replaces `members` with those that a launch has.
    void read(std::size_t row, std::vector<Member>& members) const;
    bool is_complete(std::size_t member_count) const { return member_count >= complete_; }

private:
    struct Counter {
        std::string_view name;
        std::string_view label;
        Series values;
    };
    using Spelling = std::vector<Counter>;

    std::vector<Spelling> spellings_;
    std::size_t complete_;
};

} // namespace stallscope::topdown
