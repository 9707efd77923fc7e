#pragma once

#include <stallscope/table.hpp>

#include <array>
#include <utility>

namespace stallscope {

/// Finds the columns of a table that has a thousand. Names are grouped by their length and one letter, because hashing
/// them all would cost more than the searches that follow. Valid as long as the table.
class ColumnIndex {
public:
    explicit ColumnIndex(const Table& table) : columns_(table.columns()), next_(columns_.size()) {
        first_.fill(columns_.size());
        for (std::size_t position = columns_.size(); position-- > 0;) {
            next_[position] = std::exchange(first_[group_of(columns_[position].name())], position);
        }
    }

    Column operator[](std::string_view name) const {
        std::size_t position = first_[group_of(name)];
        while (position < columns_.size() && columns_[position].name() != name) {
            position = next_[position];
        }
        return position < columns_.size() ? columns_[position] : Column();
    }

private:
    static constexpr std::size_t groups = 1024;

    static std::size_t group_of(std::string_view name) {
        return name.empty() ? 0 : ((name.size() * 31) + static_cast<unsigned char>(name[name.size() / 2])) % groups;
    }

    std::vector<Column> columns_;
    std::array<std::size_t, groups> first_{};
    std::vector<std::size_t> next_;
};

} // namespace stallscope
