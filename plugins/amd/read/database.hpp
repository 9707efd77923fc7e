// An SQLite file, queried where it lies. Nothing is written beside it.
#pragma once

#include <stallscope/context.hpp>

#include <sqlite3.h>

#include <functional>

namespace stallscope::amd {

class Database {
public:
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

        std::string_view text(int column) const;
        double number(int column) const;
        std::optional<std::int64_t> integer(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    Database(Context& context, const std::string& path);

    /// Selects from a table or view. Each of `wanted` lists a column's names in different releases, separated by
    /// spaces; where there is none of them, its cells are absent. Returns false if there is no such table.
    bool each_row(const std::string& table, const std::vector<std::string_view>& wanted,
                  const std::function<void(const Row&)>& take);

private:
    void open(Context& context);
    void query(const std::string& sql, const std::function<void(const Row&)>& take);
    int check(int status) const;

    std::string path_;
    std::string unpacked_; ///< of a compressed file
    sqlite3_int64 size_ = 0;
    sqlite3_int64 calls_left_ = 0;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

} // namespace stallscope::amd
