// The analyzers that evaluate configs/amd/model.yaml and roofline.yaml.
#pragma once

#include <stallscope/plugin.hpp>

namespace stallscope::amd {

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

} // namespace stallscope::amd
