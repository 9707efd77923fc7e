// The program allocates through mimalloc. Small inputs spend a third of their time in the C library's allocator, and
// larger ones as much in faulting its pages in one by one.
#include <mimalloc.h>

#include <memory>
#include <sys/mman.h>

namespace {

/// Only its first segment, because a large page is resident even where it is mostly unused.
void start_heap_on_large_pages() {
    constexpr std::size_t segment = std::size_t{32} << 20U;
    std::size_t room = 2 * segment;
    void* start = ::mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED && std::align(segment, segment, start, room) != nullptr) {
        ::madvise(start, segment, MADV_HUGEPAGE);
        mi_manage_os_memory(start, segment, /*is_committed=*/true, /*is_large=*/false, /*is_zero=*/true, -1);
    }
}

// Libraries allocate before `main`, and the first allocation takes a segment.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_all_libraries)() = start_heap_on_large_pages;

} // namespace
