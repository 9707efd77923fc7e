#include "database.hpp"

#include <stallscope/input.hpp>
#include <stallscope/trust.hpp>

#include <filesystem>
#include <fstream>
#include <set>

namespace stallscope::amd {

std::string_view Database::Row::text(int column) const {
    const auto* characters = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
    return characters != nullptr ? characters : "";
}

double Database::Row::number(int column) const {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL ? absent_number
                                                                  : sqlite3_column_double(statement_, column);
}

std::optional<std::int64_t> Database::Row::integer(int column) const {
    if (sqlite3_column_type(statement_, column) == SQLITE_NULL) {
        return std::nullopt;
    }
    return sqlite3_column_int64(statement_, column);
}

void Database::open(Context& context) {
    std::error_code failure;
    std::string magic;
    if (std::filesystem::is_regular_file(path_, failure)) {
        std::ifstream(path_).read((magic = "......").data(), 6);
    }
    sqlite3* opened = nullptr;
    if (magic == "SQLite") {
        const std::string whole = std::filesystem::absolute(path_).string();
        const std::string escaped = replace_all(replace_all(replace_all(whole, "%", "%25"), "?", "%3f"), "#", "%23");
        const int status = sqlite3_open_v2(("file://" + escaped + "?immutable=1").c_str(), &opened,
                                           SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
        handle_.reset(opened);
        check(status);
        size_ = static_cast<sqlite3_int64>(std::filesystem::file_size(path_));
        if (const auto logged = std::filesystem::file_size(path_ + "-wal", failure); !failure && logged != 0) {
            distrust(context, path_,
                     "the database was not closed, and its last rows are in the -wal file beside it. "
                     "Move them in with: sqlite3 FILE 'PRAGMA wal_checkpoint'");
        }
        return;
    }
    unpacked_ = read_file(context, path_, Input::bytes);
    constexpr std::size_t format_versions = 18; // 2 asks for a write-ahead log, which memory cannot have
    if (unpacked_.size() > format_versions + 2) {
        unpacked_.replace(format_versions, 2, "\1\1");
    }
    sqlite3_open(":memory:", &opened);
    handle_.reset(opened);
    size_ = static_cast<sqlite3_int64>(unpacked_.size());
    check(sqlite3_deserialize(opened, "main", reinterpret_cast<unsigned char*>(unpacked_.data()), size_, size_,
                              SQLITE_DESERIALIZE_READONLY));
}

Database::Database(Context& context, const std::string& path) : path_(path) {
    open(context);
    sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH, 1 << 24);
    // A view is a program, and need not end. Real ones take a few steps for each byte of the file.
    constexpr int steps_per_call = 1000;
    calls_left_ = 10000 + size_;
    sqlite3_progress_handler(
        handle_.get(), steps_per_call, [](void* left) { return --*static_cast<sqlite3_int64*>(left) < 0 ? 1 : 0; },
        &calls_left_);
    // SQLite would fill the rest of a last page with zeros.
    query("SELECT page_size FROM sqlite_schema, pragma_page_size LIMIT 1", [&](const Row& row) {
        if (size_ % std::max<std::int64_t>(1, row.integer(0).value_or(1)) != 0) {
            throw InputError(path_, "not a sound rocpd database: it is cut off");
        }
    });
}

bool Database::each_row(const std::string& table, const std::vector<std::string_view>& wanted,
                        const std::function<void(const Row&)>& take) {
    std::set<std::string, std::less<>> known;
    query("SELECT lower(name) FROM pragma_table_info('" + table + "')",
          [&](const Row& row) { known.emplace(row.text(0)); });
    std::vector<std::string> columns;
    for (const std::string_view spellings : wanted) {
        const std::vector<std::string_view> names = words(spellings);
        const auto found = std::ranges::find_if(names, [&](std::string_view name) { return known.contains(name); });
        columns.push_back(found == names.end() ? "NULL" : "`" + std::string(*found) + "`");
    }
    if (!known.empty()) {
        query("SELECT " + join(columns, ", ") + " FROM " + table, take);
    }
    return !known.empty();
}

void Database::query(const std::string& sql, const std::function<void(const Row&)>& take) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
    for (sqlite3_int64 rows = 0; check(sqlite3_step(prepared)) == SQLITE_ROW; ++rows) {
        if (rows > size_) {
            check(SQLITE_INTERRUPT);
        }
        take(Row(prepared));
    }
}

int Database::check(int status) const {
    if (status == SQLITE_INTERRUPT) {
        throw InputError(path_, "a view of this database does not come to an end");
    }
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        throw InputError(path_, std::string("not a sound rocpd database: ") + sqlite3_errmsg(handle_.get()));
    }
    return status;
}

} // namespace stallscope::amd
