/* The binary boundary between stallscope and its plugins. C++ authors use plugin.hpp instead.
 *
 * Every struct but ss_text begins with its own size and only ever grows at the end, so a plugin built today
 * loads in every later release. A plugin that uses a member added after its oldest supported host checks
 * `struct_size` first. No exception, allocator or standard-library type crosses.
 *
 * Unless a function says otherwise: text is UTF-8, arguments are only read during the call, and any thread may call.
 */
#ifndef STALLSCOPE_ABI_H
#define STALLSCOPE_ABI_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SS_ABI_VERSION 1U
#define SS_EXPORT __attribute__((visibility("default")))

/* Not NUL-terminated; may hold NULs. */
typedef struct ss_text {
    const char* data;
    uint64_t size;
} ss_text;

/* Also the program's exit statuses. */
typedef int32_t ss_status;
enum { SS_OK = 0, SS_BAD_INPUT = 2, SS_FAULT = 3 };

/* ---- Tables ---- */

/* An absent cell holds the type's least integer, NaN, or for text the code -1. */
enum { SS_INT8 = 1, SS_INT32 = 2, SS_INT64 = 3, SS_DOUBLE = 4, SS_TEXT = 5 };

typedef struct ss_column {
    uint32_t struct_size;
    uint32_t type;
    ss_text name;
    ss_text unit;
    ss_text basis; /* "measured", "derived", "assumed" or empty */
    uint64_t rows;
    const void* cells;         /* `rows` values; for text, int32_t positions in `dictionary` */
    const ss_text* dictionary; /* as the host lends it, no text is in it twice */
    uint64_t dictionary_size;
} ss_column;

typedef struct ss_table {
    uint32_t struct_size;
    uint32_t column_count;
    ss_text name;
    ss_text meta;  /* a JSON object, or empty; its "keys" lists the columns to renumber in a merge, besides `launch` */
    uint64_t rows; /* a shorter column is padded with absent cells */
    const ss_column* const* columns;
} ss_table;

/* ---- Parsed JSON and YAML ---- */

enum { SS_NULL = 0, SS_BOOL = 1, SS_NUMBER = 2, SS_STRING = 3, SS_LIST = 4, SS_MAP = 5 };

typedef struct ss_node {
    uint32_t struct_size;
    uint32_t kind;
    ss_text key;   /* in its parent map */
    ss_text text;  /* any scalar, as it was written */
    double number; /* a number's value; 1 or 0 for a boolean */
    ss_text file;
    uint32_t line; /* from 1; 0 where unknown */
    uint32_t child_count;
    const struct ss_node* const* children; /* in file order */
} ss_node;

/* ---- Expressions ---- */

typedef struct ss_scope {
    uint32_t struct_size;
    uint64_t rows;
    void* user;
    /* Returns the column of that name, or NULL if there is none. It has `rows` cells, or else one with `*scalar` set
     * to 1, and must stay valid until the evaluation returns. Called on the evaluating thread. */
    const ss_column* (*find)(void* user, ss_text name, int32_t* scalar);
} ss_scope;

typedef struct ss_value {
    uint32_t struct_size;
    int32_t scalar;          /* 1: the column has one cell, which stands for every row */
    ss_text missing;         /* the first name that the scope lacked; the value is then one absent scalar */
    const ss_column* column; /* doubles or text */
} ss_value;

/* ---- The host ---- */

typedef struct ss_context ss_context; /* one plugin instance's place in a run; valid from `create` to `destroy` */
typedef struct ss_input ss_input;
typedef struct ss_output ss_output;
typedef struct ss_expression ss_expression;

enum { SS_NOTE = 0, SS_WARNING = 1, SS_ERROR = 2 };

enum {
    SS_OPEN_TEXT = 1,     /* deliver UTF-8 with "\n" line ends and no byte-order mark */
    SS_OPEN_ALLOW_CUT = 2 /* a compressed file that breaks off ends with a warning, not an error */
};

typedef struct ss_process {
    uint32_t struct_size;
    int32_t exit_status; /* 128 + the signal, if one ended it */
    int32_t timed_out;
    ss_text output;
    ss_text errors;
} ss_process;

/* A function that fails returns NULL or a status other than SS_OK, and `last_error` says why.
 * What is marked "owned" stays valid until it is passed to `release`. */
typedef struct ss_host {
    uint32_t struct_size;
    uint32_t abi_version;

    /* The calling thread's last failure; the texts last until its next one. */
    ss_status (*last_error)(ss_text* place, ss_text* message);
    /* Records why the plugin is about to return `status` on this thread, and returns it. `place` may be empty. */
    ss_status (*fail)(ss_status status, ss_text place, ss_text message);
    void (*release)(const void* owned);

    /* The checked options, with defaults filled in, as a JSON object. Lasts as long as the context. */
    ss_text (*options)(ss_context* context);
    /* Facts about the run as a JSON object, listed in docs/plugins.md. Lasts as long as the context. */
    ss_text (*settings)(ss_context* context);
    /* The value of a limit that `--limit` can change, or 0 for an unknown name. */
    uint64_t (*limit)(ss_text name);

    /* Tables are lent until that table next changes or the plugin returns. NULL if there is no such table. */
    const ss_table* (*table)(ss_context* context, ss_text name);
    const ss_table* (*table_at)(ss_context* context, uint64_t position);
    /* Copies rows to the end of the table of that name, which it creates if need be. Columns unite by name. */
    ss_status (*append_rows)(ss_context* context, const ss_table* rows);
    /* Adds columns to an existing table of as many rows, or replaces those of the same name. */
    ss_status (*set_columns)(ss_context* context, const ss_table* columns);
    /* Drops the rows whose byte in `keep` is 0. A dropped launch takes its rows in all other tables with it. */
    ss_status (*keep_rows)(ss_context* context, ss_text table, const uint8_t* keep, uint64_t rows);
    /* Lends a batch to the later analyzers that stream `tables[0]`, on this thread. `index` orders the batches. */
    ss_status (*emit)(ss_context* context, uint64_t index, const ss_table* const* tables, uint32_t table_count);
    /* Whether --launch and --kernel keep this launch of the input. The host drops the others by itself. */
    int32_t (*selected)(ss_context* context, uint64_t launch, ss_text kernel);

    /* `view` is a JSON object as in docs/views.md. It replaces this plugin's view of the same name. */
    ss_status (*add_view)(ss_context* context, ss_text view);
    /* A JSON object with the views, the main table and so on, valid until this context's next call of it. */
    ss_text (*description)(ss_context* context);
    /* For a reader of saved results, once it has appended their tables: adopts their description. */
    ss_status (*restore)(ss_context* context, ss_text description);

    /* SS_ERROR lets the run go on, and makes its exit status 2. */
    void (*diagnose)(ss_context* context, uint32_t severity, ss_text place, ss_text message);
    void (*progress)(ss_context* context, double share_done);
    /* Makes the exit status 1, once the reports are written. */
    void (*trip_gate)(ss_context* context, ss_text message);

    /* Calls `task` with 0 to `count` - 1 on the host's threads and waits. May nest. Of the tasks that fail,
     * the first by index gives the result. Diagnostics are recorded in index order. */
    ss_status (*parallel_for)(ss_context* context, uint64_t count, ss_status (*task)(void* user, uint64_t index),
                              void* user);

    /* Owned. Unpacks gzip and zstd. One thread at a time may read an input. */
    ss_input* (*open_input)(ss_context* context, ss_text path, uint32_t flags);
    /* Fills the buffer; `*size` is less than `capacity` only at the end. */
    ss_status (*read_input)(ss_input* input, char* buffer, uint64_t capacity, uint64_t* size);
    /* All that is left, valid until the input is released. */
    ss_status (*read_rest)(ss_input* input, ss_text* rest);

    /* Owned. "-" is standard output. Missing folders are created, and a name ending in .gz or .zst is compressed.
     * Files appear together once the whole run has succeeded. One thread at a time may write to an output. */
    ss_output* (*open_output)(ss_context* context, ss_text path);
    ss_status (*write_output)(ss_output* output, ss_text bytes);

    /* Owned. `file` names the text in errors. */
    const ss_node* (*parse_json)(ss_text text, ss_text file);
    /* Parsed once and kept until the program ends. */
    const ss_node* (*load_yaml)(ss_text path);
    /* The files that match `folder`/NAME on the configuration path, as a list; the first of each NAME. Owned. */
    const ss_node* (*list_configs)(ss_context* context, ss_text folder);

    /* Owned. Threads may evaluate one expression at the same time. */
    const ss_expression* (*compile)(ss_text source);
    /* The names that it reads, in order of first use; empty past the last. */
    ss_text (*expression_name)(const ss_expression* expression, uint64_t position);
    /* Owned. */
    const ss_value* (*evaluate)(const ss_expression* expression, const ss_scope* scope);

    /* The program's path on PATH, or empty. Valid until this thread's next call of it. */
    ss_text (*find_program)(ss_text name);
    /* Owned. Runs `arguments[0]` without a shell, and kills it after `seconds`. */
    const ss_process* (*run_process)(const ss_text* arguments, uint32_t argument_count, ss_text input, double seconds);
    /* Writes a file for a child process to read and gives its path. Both last as long as the context. */
    ss_status (*scratch_file)(ss_context* context, ss_text name, ss_text bytes, ss_text* path);

    /* Since 1.1. As `append_rows`, but the host may keep the cells in place of a copy. They must not change until it
     * calls `done(owner)`, which it does once, on any thread, even if this fails. */
    ss_status (*give_rows)(ss_context* context, const ss_table* rows, void (*done)(void* owner), void* owner);
} ss_host;

/* ---- Plugins ---- */

enum { SS_READER = 1, SS_ANALYZER = 2, SS_REPORTER = 3 };

/* How well a reader knows an input. The best answer wins. Call `fail` first for SS_UNREAD, a format that the reader
 * knows and does not read, with what to give instead; and for SS_FAILED, when looking at the input went wrong. */
enum { SS_FAILED = -1, SS_UNKNOWN = 0, SS_PLAUSIBLE = 1, SS_LIKELY = 2, SS_CERTAIN = 3, SS_UNREAD = 4 };

typedef struct ss_probe {
    uint32_t struct_size;
    int32_t is_folder;
    ss_text path;
    ss_text bytes; /* the start of the file, unpacked */
    ss_text text;  /* the same, as SS_OPEN_TEXT delivers it */
} ss_probe;

/* The host creates an instance for each input, and one more, never run, to check the options.
 * Instances run on several threads at once. */
typedef struct ss_plugin {
    uint32_t struct_size;
    uint32_t kind;
    ss_text spec;                                /* JSON: name, help, options and tables; see docs/plugins.md */
    int32_t (*recognise)(const ss_probe* probe); /* readers only; may be NULL */
    ss_status (*create)(ss_context* context, void** instance); /* may be NULL */
    /* Analyzers that stream only; else NULL. Several threads may call it at once, in any order, before `run`. */
    ss_status (*consume)(void* instance, ss_context* context, uint64_t index, const ss_table* const* tables,
                         uint32_t table_count);
    /* `path` is a reader's input or a reporter's output, and empty for an analyzer. */
    ss_status (*run)(void* instance, ss_context* context, ss_text path);
    void (*destroy)(void* instance); /* may be NULL */
} ss_plugin;

typedef struct ss_library {
    uint32_t struct_size;
    uint32_t abi_version;
    uint32_t plugin_count;
    const ss_plugin* const* plugins;
} ss_library;

/* The one symbol that a plugin library exports. Both structs last until the program ends. */
SS_EXPORT const ss_library* stallscope_library(const ss_host* host);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
