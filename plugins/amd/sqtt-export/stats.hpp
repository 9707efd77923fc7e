#pragma once

#include <stallscope/plugin.hpp>

namespace stallscope::exports {

/// Writes a launch's totals as rocprofv3 does:
///
///     "CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source"
///     2,6400,"; _Z5saxpyPfS_f",0,0,0,0,"saxpy(float*, float*, float)"
///     2,6400,"s_load_dword s2, s[0:1], 0x10",4,16,0,120,"saxpy.hip:4"
class StatsCsv : public Reporter {
public:
    static Spec spec();
    void report(Context& context, const std::string& path) override;
};

} // namespace stallscope::exports
