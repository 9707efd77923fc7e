#include "cli/commands.hpp"

#include <malloc.h>

namespace {

/// By default the allocator hands memory back after each input or chunk, and faults it in again for the next.
void tune_allocator() {
    constexpr int mebibyte = 1 << 20;
    mallopt(M_TRIM_THRESHOLD, 64 * mebibyte);
    mallopt(M_TOP_PAD, mebibyte);
    mallopt(M_MMAP_THRESHOLD, 4 * mebibyte); // larger columns grow without a copy
    mallopt(M_MXFAST, 0);                    // merging the fast bins again costs more than they save
}

} // namespace

int main(int argc, char** argv) {
    tune_allocator();
    return stallscope::host::run_command_line({argv + 1, argv + argc});
}
