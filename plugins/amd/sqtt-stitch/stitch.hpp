#pragma once

#include "streams.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::stitch {

/// Turns batches of `tokens` into batches of `records`, each on its instruction, and gives every wave a status.
class Stitcher : public Analyzer {
public:
    static Spec spec();

    Stitcher();
    ~Stitcher() override;
    void consume(Context& context, const Batch& batch) override;
    void analyze(Context& context) override;

private:
    class Launch;
    PerLaunch<Launch> launches_;
};

} // namespace stallscope::stitch
