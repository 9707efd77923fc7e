#include "plugins/thread_pool.hpp"

#include "io/session.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <sched.h>

namespace stallscope::host {
namespace {

/// Shared with the workers, some of which may only arrive after the loop is over.
class Loop {
public:
    Loop(std::size_t count, const std::function<void(std::size_t)>& task) : end_(count), task_(&task) {}

    void work() {
        const Session::Scope scope(session_);
        std::unique_lock lock(mutex_);
        while (next_ < end_) {
            const std::size_t index = next_++;
            ++running_;
            lock.unlock();
            std::exception_ptr failure;
            try {
                check_cancelled();
                (*task_)(index);
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            if (failure && index < end_) {
                end_ = index;
                failure_ = std::move(failure);
            }
            --running_;
        }
        idle_.notify_all();
    }

    void finish() {
        work();
        std::unique_lock lock(mutex_);
        idle_.wait(lock, [&] { return running_ == 0; });
        if (failure_) {
            std::rethrow_exception(std::exchange(failure_, nullptr));
        }
    }

private:
    std::mutex mutex_;
    std::condition_variable idle_;
    std::size_t next_ = 0;
    std::size_t end_; ///< lowered to the first index that failed
    std::size_t running_ = 0;
    const std::function<void(std::size_t)>* task_;
    Session* session_ = Session::current();
    std::exception_ptr failure_;
};

} // namespace

struct ThreadPool::Workers {
    std::once_flag started;
    std::optional<boost::asio::thread_pool> threads;
};

ThreadPool::ThreadPool(std::size_t jobs) : jobs_(jobs), workers_(std::make_unique<Workers>()) {}
ThreadPool::~ThreadPool() = default;

void ThreadPool::rest() { workers_ = std::make_unique<Workers>(); }

void ThreadPool::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
    const auto loop = std::make_shared<Loop>(count, task);
    for (std::size_t helper = 1; helper < std::min(count, jobs_); ++helper) {
        std::call_once(workers_->started, [&] { workers_->threads.emplace(jobs_ - 1); });
        boost::asio::post(*workers_->threads, [loop] { loop->work(); });
    }
    loop->finish();
}

std::size_t available_processors() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed)) : 1;
}

} // namespace stallscope::host
