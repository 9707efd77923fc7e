// The analyzers of AMD captures, in the order in which configs/pipelines/amd.yaml runs them.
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

/// Splits wave time into its states, and restates the counters for `diagnose`.
class TopDown : public Analyzer {
public:
    static Spec spec();
    void analyze(Context& context) override;
};

/// The roofline of the busiest kernels, and their spread over the L2 channels.
class Charts : public Analyzer {
public:
    static Spec spec();
    void analyze(Context& context) override;
};

/// Counts PC samples by source line and instruction.
class Sampling : public Analyzer {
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
