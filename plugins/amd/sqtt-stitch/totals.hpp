#pragma once

#include "streams.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::stitch {

/// Sums batches of `records` per instruction and over time.
class Totals : public Analyzer {
public:
    static Spec spec();

    Totals();
    ~Totals() override;
    void consume(Context& context, const Batch& batch) override;
    void analyze(Context& context) override;

private:
    class Launch;
    PerLaunch<Launch> launches_;
};

} // namespace stallscope::stitch
