#include "io/session.hpp"

#include <utility>

namespace stallscope::host {
namespace {

thread_local Session* own_session = nullptr;

struct Latest {
    std::mutex mutex;
    Limits limits;
};

Latest& latest() {
    static Latest one;
    return one;
}

} // namespace

Session::Session(Limits limits, std::stop_token stop) : limits_(std::move(limits)), stop_(std::move(stop)) {
    const std::lock_guard lock(latest().mutex);
    latest().limits = limits_;
}

Session::Scope::Scope(Session* session) : outer_(std::exchange(own_session, session)) {}
Session::Scope::~Scope() { own_session = outer_; }

Session* Session::current() { return own_session; }

void Session::note_read(const std::string& path) {
    if (const auto file = FileId::of(path)) {
        const std::lock_guard lock(mutex_);
        read_.insert(*file);
    }
}

bool Session::has_read(const std::string& path) const {
    const auto file = FileId::of(path);
    const std::lock_guard lock(mutex_);
    return file && read_.contains(*file);
}

const ss_node* Session::document(const std::string& path, const ss_node* (*load)(const std::string&)) {
    std::unique_lock lock(mutex_);
    if (const auto found = documents_.find(path); found != documents_.end()) {
        return found->second;
    }
    lock.unlock();
    note_read(path);
    const ss_node* loaded = load(path);
    lock.lock();
    return documents_.emplace(path, loaded).first->second;
}

Limit limit_named(std::string_view name) {
    if (own_session != nullptr) {
        return own_session->limits()[name];
    }
    const std::lock_guard lock(latest().mutex);
    return latest().limits[name];
}

void check_cancelled() {
    if (own_session != nullptr && own_session->stop().stop_requested()) {
        throw Cancelled();
    }
}

} // namespace stallscope::host
