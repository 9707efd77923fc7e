// The program allocates through mimalloc. Small inputs spend a third of their time in the C library's allocator, and
// large ones as much in faulting its pages in one by one.
#include <mimalloc.h>

namespace {

void use_large_pages() { mi_option_set_default(mi_option_large_os_pages, 1); }

// The first allocation takes a region with the options of that moment, and libraries allocate before `main`.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_all_libraries)() = use_large_pages;

} // namespace
