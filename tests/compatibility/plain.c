/* A reader in plain C. It takes a file of the form "PLAIN 1234", the duration of one launch. */
#include <stallscope/abi.h>

#include <stdlib.h>
#include <string.h>

#define TEXT(literal) {literal, sizeof(literal) - 1}

static const char magic[] = "PLAIN ";
static const ss_host* host;

static int32_t recognise(const ss_probe* probe) {
    return probe->text.size >= strlen(magic) && memcmp(probe->text.data, magic, strlen(magic)) == 0 ? SS_CERTAIN
                                                                                                    : SS_UNKNOWN;
}

static ss_status append_launch(ss_context* context, double duration) {
    const ss_text names[] = {TEXT("from_c")};
    const int32_t code = 0;
    const ss_column kernel = {sizeof kernel, SS_TEXT, TEXT("kernel"), TEXT(""), TEXT(""), 1, &code, names, 1};
    const ss_column time = {sizeof time, SS_DOUBLE, TEXT("duration_ns"), TEXT("ns"), TEXT("measured"), 1, &duration,
                            NULL,        0};
    const ss_column* const columns[] = {&kernel, &time};
    const ss_table launches = {sizeof launches, 2, TEXT("launches"), TEXT(""), 1, columns};
    return host->append_rows(context, &launches);
}

static ss_status run(void* instance, ss_context* context, ss_text path) {
    char line[64] = {0};
    uint64_t size = 0;
    ss_input* input = host->open_input(context, path, SS_OPEN_TEXT);
    (void)instance;
    if (input == NULL) {
        return SS_BAD_INPUT;
    }
    const ss_status status = host->read_input(input, line, sizeof line - 1, &size);
    host->release(input);
    if (status != SS_OK) {
        return status;
    }
    const double duration = strtod(line + strlen(magic), NULL);
    const ss_text complaint = TEXT("expected a duration");
    return duration > 0 ? append_launch(context, duration) : host->fail(SS_BAD_INPUT, path, complaint);
}

const ss_library* stallscope_library(const ss_host* services) {
    static const ss_plugin reader = {
        sizeof reader, SS_READER, TEXT("{\"name\": \"plain\", \"help\": \"A reader in C\", \"makes\": [\"launches\"]}"),
        recognise,     NULL,      NULL,
        run,           NULL};
    static const ss_plugin* const plugins[] = {&reader};
    static const ss_library library = {sizeof library, SS_ABI_VERSION, 1, plugins};
    host = services;
    return &library;
}
