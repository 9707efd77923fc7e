// rocpd, the SQLite database that rocprofv3 writes by default since ROCm 7.
#include "rocprofv3.hpp"

#include <sqlite3.h>

namespace stallscope::amd {
namespace {

/// Reads from memory, so SQLite can leave no journal beside the file, and compressed or piped files work alike.
class Database {
public:
    Database(Context& context, const std::string& path) : path_(path), bytes_(read_file(context, path, Input::bytes)) {
        constexpr std::size_t format_versions = 18; // 2 asks for a write-ahead log, which memory cannot have
        if (bytes_.size() > format_versions + 2) {
            bytes_.replace(format_versions, 2, "\1\1");
        }
        sqlite3* opened = nullptr;
        sqlite3_open(":memory:", &opened);
        handle_.reset(opened);
        const auto size = static_cast<sqlite3_int64>(bytes_.size());
        check(sqlite3_deserialize(opened, "main", reinterpret_cast<unsigned char*>(bytes_.data()), size, size,
                                  SQLITE_DESERIALIZE_READONLY));
        sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, 1 << 24);
        // A view is a program, and need not end. Real ones take a few steps for each byte of the file.
        constexpr int steps_per_call = 1000;
        calls_left_ = 10000 + size;
        sqlite3_progress_handler(
            opened, steps_per_call, [](void* left) { return --*static_cast<sqlite3_int64*>(left) < 0 ? 1 : 0; },
            &calls_left_);
        // SQLite would fill the rest of a last page with zeros.
        each_row("SELECT page_size FROM sqlite_schema, pragma_page_size LIMIT 1", [&](sqlite3_stmt* row) {
            if (size % std::max(1, sqlite3_column_int(row, 0)) != 0) {
                throw InputError(path_, "not a sound rocpd database: it is cut off");
            }
        });
    }

    /// Calls `take` with the statement at each row.
    template <class Take> void each_row(const char* query, Take take) {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), query, -1, &prepared, nullptr));
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
        for (std::size_t rows = 0; check(sqlite3_step(prepared)) == SQLITE_ROW; ++rows) {
            if (rows > bytes_.size()) {
                check(SQLITE_INTERRUPT);
            }
            take(prepared);
        }
    }

private:
    int check(int status) const {
        if (status == SQLITE_INTERRUPT) {
            throw InputError(path_, "a view of this database does not come to an end");
        }
        if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
            throw InputError(path_, std::string("not a sound rocpd database: ") + sqlite3_errmsg(handle_.get()));
        }
        return status;
    }

    std::string path_;
    std::string bytes_;
    sqlite3_int64 calls_left_ = 0;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

std::string_view text(sqlite3_stmt* row, int column) {
    const auto* characters = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
    return characters != nullptr ? characters : "";
}

double number(sqlite3_stmt* row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? absent_number : sqlite3_column_double(row, column);
}

std::optional<std::int64_t> integer(sqlite3_stmt* row, int column) {
    if (sqlite3_column_type(row, column) == SQLITE_NULL) {
        return std::nullopt;
    }
    return sqlite3_column_int64(row, column);
}

// Both queries start with the same twelve columns.
constexpr const char* counters_query = R"(
    SELECT dispatch_id, kernel_name, agent_abs_index, start, "end" - start, grid_size, workgroup_size, lds_block_size,
           scratch_size, vgpr_count, accum_vgpr_count, sgpr_count, counter_name, value
    FROM counters_collection)";
constexpr const char* kernels_query = R"(
    SELECT dispatch_id, name, agent_abs_index, start, "end" - start, grid_x * grid_y * grid_z,
           workgroup_x * workgroup_y * workgroup_z, lds_size, scratch_size, vgpr_count, accum_vgpr_count, sgpr_count
    FROM kernels)";
constexpr int first_shape_column = 5;
constexpr int counter_column = 12;

void select_dispatch(Pivot& pivot, sqlite3_stmt* row, KernelNames& names) {
    Shape shape{};
    for (std::size_t at = 0; at < shape.size(); ++at) {
        shape[at] = number(row, first_shape_column + static_cast<int>(at));
    }
    const auto start = integer(row, 3);
    pivot.select({.kernel = names.keep(text(row, 1)),
                  .id = integer(row, 0),
                  .gpu = integer(row, 2),
                  .grid = shape[0],
                  .start = start ? static_cast<Timestamp>(*start) : absent_number,
                  .duration = number(row, 4)},
                 shape);
}

Agent agent_of(sqlite3_stmt* row, const std::string& path) {
    Agent agent{integer(row, 0), {}};
    const Document details = parse_json(text(row, 3).empty() ? "{}" : text(row, 3), path);
    for (const Node field : details.root()) {
        if (field.is_number()) {
            agent.fields[to_lower(field.key())] = field.text();
        }
    }
    agent.fields["name"] = text(row, 1);
    agent.fields["product_name"] = text(row, 2);
    return agent;
}

} // namespace

Recording read_rocpd(Context& context, const std::string& path, KernelNames& names) {
    Database database(context, path);
    Recording recording;
    recording.place = path;
    database.each_row(
        "SELECT absolute_index, name, product_name, extdata FROM rocpd_info_agent WHERE type = 'GPU' ORDER BY 1",
        [&](sqlite3_stmt* row) { recording.agents.push_back(agent_of(row, path)); });
    Pivot pivot(Pivot::Repeats::last_wins);
    bool has_counters = false;
    database.each_row(counters_query, [&](sqlite3_stmt* row) {
        select_dispatch(pivot, row, names);
        pivot.add(text(row, counter_column), number(row, counter_column + 1));
        has_counters = true;
    });
    if (!has_counters) {
        database.each_row(kernels_query, [&](sqlite3_stmt* row) { select_dispatch(pivot, row, names); });
    }
    recording.pass = pivot.finish();
    return recording;
}

} // namespace stallscope::amd
