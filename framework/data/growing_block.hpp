#pragma once

#include <cstddef>

namespace stallscope::host {

/// Memory that keeps its bytes as it grows. A large block has pages of its own, whatever the allocator: they move
/// without a copy, and cost nothing until they are written.
class GrowingBlock {
public:
    GrowingBlock() = default;
    GrowingBlock(const GrowingBlock&) = delete;
    GrowingBlock(GrowingBlock&&) = delete;
    GrowingBlock& operator=(const GrowingBlock&) = delete;
    GrowingBlock& operator=(GrowingBlock&&) = delete;
    ~GrowingBlock();

    void* data() const { return data_; }
    /// Makes room for at least that many.
    void reserve(std::size_t bytes);

private:
    void* data_ = nullptr;
    std::size_t capacity_ = 0;
};

} // namespace stallscope::host
