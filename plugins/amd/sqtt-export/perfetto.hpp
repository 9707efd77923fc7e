#pragma once

#include <stallscope/plugin.hpp>

namespace stallscope::exports {

/// Writes the Trace Event JSON that ui.perfetto.dev opens. A launch is a process and a wave slot is a thread. Each wave
/// is a slice that holds its instructions if `records` was kept, and its states if not. One cycle shows as 1 ns.
class Perfetto : public Reporter {
public:
    static Spec spec();
    void report(Context& context, const std::string& path) override;
};

} // namespace stallscope::exports
