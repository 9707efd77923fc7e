// A binary of release 1.0 finds every member and constant of the boundary as it left them.
#include <stallscope/abi.h>

#include <cstddef>

#undef STALLSCOPE_ABI_H
#define stallscope_library released_library // NOLINT(readability-identifier-naming)
namespace released {
#include "sdk-1.0/stallscope/abi.h"
} // namespace released

#define IN_PLACE(type, member)                                                                                         \
    (offsetof(type, member) == offsetof(released::type, member) &&                                                     \
     sizeof(type::member) == sizeof(released::type::member))
#define SAME(constant) (int{constant} == int{released::constant})

// NOLINTBEGIN(bugprone-sizeof-expression, misc-redundant-expression)
static_assert(IN_PLACE(ss_text, data) && IN_PLACE(ss_text, size));
static_assert(IN_PLACE(ss_column, struct_size) && IN_PLACE(ss_column, type) && IN_PLACE(ss_column, name) &&
              IN_PLACE(ss_column, unit) && IN_PLACE(ss_column, basis) && IN_PLACE(ss_column, rows) &&
              IN_PLACE(ss_column, cells) && IN_PLACE(ss_column, dictionary) && IN_PLACE(ss_column, dictionary_size));
static_assert(IN_PLACE(ss_table, struct_size) && IN_PLACE(ss_table, column_count) && IN_PLACE(ss_table, name) &&
              IN_PLACE(ss_table, meta) && IN_PLACE(ss_table, rows) && IN_PLACE(ss_table, columns));
static_assert(IN_PLACE(ss_node, struct_size) && IN_PLACE(ss_node, kind) && IN_PLACE(ss_node, key) &&
              IN_PLACE(ss_node, text) && IN_PLACE(ss_node, number) && IN_PLACE(ss_node, file) &&
              IN_PLACE(ss_node, line) && IN_PLACE(ss_node, child_count) && IN_PLACE(ss_node, children));
static_assert(IN_PLACE(ss_scope, struct_size) && IN_PLACE(ss_scope, rows) && IN_PLACE(ss_scope, user) &&
              IN_PLACE(ss_scope, find));
static_assert(IN_PLACE(ss_value, struct_size) && IN_PLACE(ss_value, scalar) && IN_PLACE(ss_value, missing) &&
              IN_PLACE(ss_value, column));
static_assert(IN_PLACE(ss_process, struct_size) && IN_PLACE(ss_process, exit_status) &&
              IN_PLACE(ss_process, timed_out) && IN_PLACE(ss_process, output) && IN_PLACE(ss_process, errors));
static_assert(IN_PLACE(ss_host, struct_size) && IN_PLACE(ss_host, abi_version) && IN_PLACE(ss_host, last_error) &&
              IN_PLACE(ss_host, fail) && IN_PLACE(ss_host, release) && IN_PLACE(ss_host, options) &&
              IN_PLACE(ss_host, settings) && IN_PLACE(ss_host, limit) && IN_PLACE(ss_host, table) &&
              IN_PLACE(ss_host, table_at) && IN_PLACE(ss_host, append_rows) && IN_PLACE(ss_host, set_columns) &&
              IN_PLACE(ss_host, keep_rows) && IN_PLACE(ss_host, emit) && IN_PLACE(ss_host, selected) &&
              IN_PLACE(ss_host, add_view) && IN_PLACE(ss_host, description) && IN_PLACE(ss_host, restore) &&
              IN_PLACE(ss_host, diagnose) && IN_PLACE(ss_host, progress) && IN_PLACE(ss_host, trip_gate) &&
              IN_PLACE(ss_host, parallel_for) && IN_PLACE(ss_host, open_input) && IN_PLACE(ss_host, read_input) &&
              IN_PLACE(ss_host, read_rest) && IN_PLACE(ss_host, open_output) && IN_PLACE(ss_host, write_output) &&
              IN_PLACE(ss_host, parse_json) && IN_PLACE(ss_host, load_yaml) && IN_PLACE(ss_host, list_configs) &&
              IN_PLACE(ss_host, compile) && IN_PLACE(ss_host, expression_name) && IN_PLACE(ss_host, evaluate) &&
              IN_PLACE(ss_host, find_program) && IN_PLACE(ss_host, run_process) && IN_PLACE(ss_host, scratch_file));
static_assert(IN_PLACE(ss_probe, struct_size) && IN_PLACE(ss_probe, is_folder) && IN_PLACE(ss_probe, path) &&
              IN_PLACE(ss_probe, bytes) && IN_PLACE(ss_probe, text));
static_assert(IN_PLACE(ss_plugin, struct_size) && IN_PLACE(ss_plugin, kind) && IN_PLACE(ss_plugin, spec) &&
              IN_PLACE(ss_plugin, recognise) && IN_PLACE(ss_plugin, create) && IN_PLACE(ss_plugin, consume) &&
              IN_PLACE(ss_plugin, run) && IN_PLACE(ss_plugin, destroy));
static_assert(IN_PLACE(ss_library, struct_size) && IN_PLACE(ss_library, abi_version) &&
              IN_PLACE(ss_library, plugin_count) && IN_PLACE(ss_library, plugins));
static_assert(sizeof(ss_text) == sizeof(released::ss_text));
static_assert(SAME(SS_OK) && SAME(SS_BAD_INPUT) && SAME(SS_FAULT) && SAME(SS_INT8) && SAME(SS_INT32) &&
              SAME(SS_INT64) && SAME(SS_DOUBLE) && SAME(SS_TEXT) && SAME(SS_NULL) && SAME(SS_BOOL) && SAME(SS_NUMBER) &&
              SAME(SS_STRING) && SAME(SS_LIST) && SAME(SS_MAP) && SAME(SS_NOTE) && SAME(SS_WARNING) && SAME(SS_ERROR) &&
              SAME(SS_OPEN_TEXT) && SAME(SS_OPEN_ALLOW_CUT) && SAME(SS_READER) && SAME(SS_ANALYZER) &&
              SAME(SS_REPORTER) && SAME(SS_UNKNOWN) && SAME(SS_PLAUSIBLE) && SAME(SS_LIKELY) && SAME(SS_CERTAIN));
// NOLINTEND(bugprone-sizeof-expression, misc-redundant-expression)
