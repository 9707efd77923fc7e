// The tables that sum up a profile.
#pragma once

#include "busy.hpp"

namespace stallscope::explain {

class Summaries {
public:
    Summaries();

    void add(std::int64_t launch, const Profile& profile, const Busy& busy);
    void append_to(Context& context);

private:
    void add_tree(std::int64_t launch, const Profile& profile);
    void add_loops(std::int64_t launch, const Profile& profile);
    void add_waits(std::int64_t launch, const Profile& profile);
    void add_counters(std::int64_t launch, const Profile& profile, const Busy& busy);

    Rows tree_;
    Rows loops_;
    Rows awaited_;
    Rows counters_;
    Rows resources_;
};

} // namespace stallscope::explain
