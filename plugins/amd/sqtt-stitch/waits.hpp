#pragma once

#include "streams.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::stitch {

/// Charges the cycles of each wait to the memory instructions that it waited for.
class Waits : public Analyzer {
public:
    static Spec spec();

    Waits();
    ~Waits() override;
    void consume(Context& context, const Batch& batch) override;
    void analyze(Context& context) override;

private:
    class Launch;
    PerLaunch<Launch> launches_;
};

} // namespace stallscope::stitch
