#pragma once

#include <functional>
#include <memory>

namespace stallscope::host {

class ThreadPool {
public:
    /// `jobs` counts the calling thread. The others start when they are first needed.
    explicit ThreadPool(std::size_t jobs);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ThreadPool(ThreadPool&&) = delete;
    ThreadPool& operator=(ThreadPool&&) = delete;
    ~ThreadPool();

    std::size_t jobs() const { return jobs_; }

    /// Tasks start in index order. The caller works too, so loops may nest. Rethrows the first failure by index.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& task);
    /// Ends the other threads until they are needed again. Not during a loop.
    void rest();

private:
    struct Workers;
    std::size_t jobs_;
    std::unique_ptr<Workers> workers_;
};

/// The processors that this process may use, which in a batch job can be far fewer than the machine has.
std::size_t available_processors();

} // namespace stallscope::host
