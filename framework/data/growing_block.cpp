#include "data/growing_block.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <sys/mman.h>

namespace stallscope::host {
namespace {

bool has_own_pages(std::size_t bytes) { return bytes >= std::size_t{1} << 18U; }

void* mapped_or_null(void* pages) { return pages != MAP_FAILED ? pages : nullptr; }

} // namespace

GrowingBlock::~GrowingBlock() {
    if (has_own_pages(capacity_)) {
        ::munmap(data_, capacity_);
    } else {
        std::free(data_);
    }
}

void GrowingBlock::reserve(std::size_t bytes) {
    if (bytes <= capacity_) {
        return;
    }
    // A small block is copied when it grows, so it grows seldom.
    const std::size_t capacity = std::max(bytes, (has_own_pages(capacity_) ? 2 : 4) * capacity_);
    void* grown = nullptr;
    if (has_own_pages(capacity_)) {
        grown = mapped_or_null(::mremap(data_, capacity_, capacity, MREMAP_MAYMOVE));
    } else if (has_own_pages(capacity)) {
        grown = mapped_or_null(::mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        if (grown != nullptr && data_ != nullptr) {
            std::memcpy(grown, data_, capacity_);
            std::free(data_);
        }
    } else {
        grown = std::realloc(data_, capacity);
    }
    if (grown == nullptr) {
        throw std::bad_alloc();
    }
    if (constexpr std::size_t several_large_pages = std::size_t{8} << 20U; capacity >= several_large_pages) {
        ::madvise(grown, capacity, MADV_HUGEPAGE); // they fault in quicker, and only the last is partly unused
    }
    data_ = grown;
    capacity_ = capacity;
}

} // namespace stallscope::host
