// The analyzers that replace `rocprof-compute analyze`, in the order in which they run.
#pragma once

#include <stallscope/plugin.hpp>

namespace stallscope::amd {

/// Applies rocprof-compute's filters, and makes its table of top kernels.
class Select : public Analyzer {
public:
    static Spec spec();
    void analyze(Context& context) override;
};

/// Runs panel files over the counters.
class Panels : public Analyzer {
public:
    static Spec spec();
    void analyze(Context& context) override;
};

/// Sets the metrics of later inputs against those of the first.
class Compare : public Analyzer {
public:
    static Spec spec();
    void analyze(Context& context) override;
};

} // namespace stallscope::amd
