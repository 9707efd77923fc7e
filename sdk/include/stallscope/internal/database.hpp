// An SQLite file, queried where it lies. Nothing is written beside it. Link SQLite::SQLite3.
#pragma once

#include <stallscope/input.hpp>
#include <stallscope/process.hpp>
#include <stallscope/trust.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sqlite3.h>

namespace stallscope {

class DatabaseRow {
public:
    explicit DatabaseRow(sqlite3_stmt* statement) : statement_(statement) {}

    std::optional<std::int64_t> integer(int column) const {
        return is_null(column) ? std::nullopt : std::optional<std::int64_t>(sqlite3_column_int64(statement_, column));
    }
    std::int64_t operator[](int column) const { return integer(column).value_or(absent_cell<std::int64_t>); }
    double number(int column) const {
        return is_null(column) ? absent_number : sqlite3_column_double(statement_, column);
    }
    std::string_view text(int column) const {
        const auto* characters = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
        return characters != nullptr ? characters : "";
    }

private:
    bool is_null(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }

    sqlite3_stmt* statement_;
};

class Database {
public:
    /// A compressed file or a pipe is copied to a scratch file first.
    Database(Context& context, const std::string& path)
        : Database(path, is_plain(path) ? path : unpack(context, path)) {
        std::error_code failure;
        if (const auto logged = std::filesystem::file_size(path + "-wal", failure); !failure && logged != 0) {
            distrust(context, path,
                     "the database was not closed, and its last rows are in the -wal file beside it. "
                     "Move them in with: sqlite3 FILE 'PRAGMA wal_checkpoint'");
        }
    }
    /// `file` is not compressed, and `path` is its name in messages.
    Database(std::string path, const std::string& file) : path_(std::move(path)) {
        std::string uri = "file:";
        for (const char c : file) {
            uri += fmt::format("%{:02x}", static_cast<unsigned char>(c));
        }
        sqlite3* opened = nullptr; // immutable, so that SQLite takes no lock and leaves no journal
        const int status = sqlite3_open_v2((uri + "?immutable=1").c_str(), &opened,
                                           SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
        handle_.reset(opened);
        check(status);
        size_ = static_cast<std::int64_t>(std::filesystem::file_size(file));
        sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, 1 << 24);
        // A view is a program, and need not end. Real ones take a few steps for each byte of the file.
        constexpr int steps_per_call = 1000;
        calls_left_ = 10000 + size_;
        sqlite3_progress_handler(
            opened, steps_per_call, [](void* left) { return --*static_cast<std::int64_t*>(left) < 0 ? 1 : 0; },
            &calls_left_);
        // With this, SQLite reads the pages that a cut-off file has, and fails only at the first that it lacks.
        sqlite3_exec(opened, "PRAGMA writable_schema = ON", nullptr, nullptr, nullptr);
        // It fills the rest of a last page with zeros, and says nothing.
        run("PRAGMA page_size",
            [&](const DatabaseRow& row) { damaged_ = size_ % std::max<std::int64_t>(1, row[0]) != 0; });
    }
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    Database(Database&&) = delete;
    Database& operator=(Database&&) = delete;
    ~Database() = default;

    /// Visits each row of a table or view, and returns whether there is one of that name. Columns come and go between
    /// versions, so in "id start|begin" the second is the first of those two that exists, and a missing one is NULL.
    template <class Visit> bool each(std::string_view table, std::string_view columns, const Visit& visit) {
        std::set<std::string> present;
        run(fmt::format("PRAGMA table_info({})", table),
            [&](const DatabaseRow& row) { present.insert(to_lower(row.text(1))); });
        std::vector<std::string> selected;
        for (const std::string_view column : words(columns)) {
            const std::vector<std::string_view> names = split(column, '|');
            const auto found = std::ranges::find_if(names, [&](auto name) { return present.contains(to_lower(name)); });
            selected.push_back(found != names.end() ? fmt::format("`{}`", *found) : "NULL");
        }
        if (!present.empty()) {
            run(fmt::format("SELECT {} FROM {}", join(selected, ","), table), visit);
        }
        return !present.empty();
    }
    /// Whether the file is cut off, or some rows could not be read.
    bool damaged() const { return damaged_; }

private:
    static bool is_plain(const std::string& path) {
        std::string magic(6, '\0');
        if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
            std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
        }
        return magic == "SQLite";
    }

    static std::string unpack(Context& context, const std::string& path) {
        std::string copy = scratch_file(context, std::string(base_name(path)) + ".db", {});
        std::ofstream out(copy, std::ios::binary);
        Input input(context, path, Input::bytes | Input::allow_cut);
        for (std::string block; input.append_to(block, std::size_t{1} << 18U) != 0; block.clear()) {
            out << block;
        }
        if (!out.flush()) {
            throw InputError(path, "there is no room to unpack it; set TMPDIR to a larger disk");
        }
        return copy;
    }

    template <class Visit> void run(const std::string& query, const Visit& visit) {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), query.c_str(), -1, &prepared, nullptr));
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
        int status = SQLITE_OK;
        for (std::int64_t rows = 0; (status = sqlite3_step(prepared)) == SQLITE_ROW; ++rows) {
            check(rows > size_ ? SQLITE_INTERRUPT : SQLITE_OK);
            visit(DatabaseRow(prepared));
        }
        damaged_ |= status == SQLITE_CORRUPT;
        check(status == SQLITE_CORRUPT || status == SQLITE_DONE ? SQLITE_OK : status);
    }

    void check(int status) const {
        if (status == SQLITE_INTERRUPT) {
            throw InputError(path_, "a view of this database does not come to an end");
        }
        if (status != SQLITE_OK) {
            throw InputError(path_, fmt::format("not a sound database: {}",
                                                damaged_ ? "it is cut off" : sqlite3_errmsg(handle_.get())));
        }
    }

    std::string path_;
    std::int64_t size_ = 0;
    std::int64_t calls_left_ = 0;
    bool damaged_ = false;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

} // namespace stallscope
