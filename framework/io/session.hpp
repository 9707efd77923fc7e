// What belongs to one call of the engine, and must be found without a context, as the C boundary's `limit` is.
#pragma once

#include "io/file_id.hpp"
#include "io/limits.hpp"

#include <stallscope/error.hpp>

#include <map>
#include <mutex>
#include <set>
#include <stop_token>

namespace stallscope::host {

class Cancelled : public Error {
public:
    Cancelled() : Error(SS_FAULT, {}, "cancelled") {}
};

class Session {
public:
    explicit Session(Limits limits, std::stop_token stop = {});

    /// Makes a session this thread's own, until the scope ends.
    class Scope {
    public:
        explicit Scope(Session* session);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        Scope(Scope&&) = delete;
        Scope& operator=(Scope&&) = delete;
        ~Scope();

    private:
        Session* outer_;
    };
    /// Null outside any scope.
    static Session* current();

    const Limits& limits() const { return limits_; }
    const std::stop_token& stop() const { return stop_; }
    /// Not while the session is at work.
    void set_stop(std::stop_token stop) { stop_ = std::move(stop); }

    void note_read(const std::string& path);
    bool has_read(const std::string& path) const;

    /// Calls `load` once for each path, so that a run sees one version of a file.
    const ss_node* document(const std::string& path, const ss_node* (*load)(const std::string&));

private:
    Limits limits_;
    std::stop_token stop_;
    mutable std::mutex mutex_; ///< guards the members below
    std::set<FileId> read_;
    std::map<std::string, const ss_node*> documents_;
};

/// Of this thread's session. A thread that a plugin started has none, and gets the latest session's.
Limit limit_named(std::string_view name);

/// Throws `Cancelled` if this thread's session has been asked to stop.
void check_cancelled();

} // namespace stallscope::host
