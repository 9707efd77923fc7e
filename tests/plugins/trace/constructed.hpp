// Writes constructed PyTorch traces. Times are microseconds.
#pragma once

#include "support/support.hpp"

#include <fmt/core.h>

namespace stallscope::test {

class Trace {
public:
    explicit Trace(int rank = 0, double clock = 0) : rank_(rank), clock_(clock + 1e9) {}

    void host(std::string_view category, std::string_view name, double start, double length,
              std::string_view args = {}) {
        events_ += fmt::format(
            R"({}  {{"ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": 1, "ts": {:.3f}, "dur": {}, "args": {{{}}}}})",
            events_.empty() ? "\n" : ",\n", category, name, 100 + rank_, clock_ + start, length, args);
    }
    void step(int number, double start, double length) {
        host("user_annotation", fmt::format("ProfilerStep#{}", number), start, length);
    }
    void call(std::string_view name, double start, double length) {
        host("cuda_runtime", name, start, length, fmt::format(R"("correlation": {})", ++correlation_));
    }
    /// GPU work of the last call.
    void work(std::string_view category, std::string_view name, double start, double length, int stream = 7,
              std::string_view more = {}) {
        host(category, name, start, length,
             fmt::format(R"("device": 0, "stream": {}, "correlation": {}{})", stream, correlation_, more));
    }
    /// A call of 5 µs and its kernel.
    void kernel(std::string_view name, double called, double start, double length, int stream = 7,
                std::string_view more = {}) {
        call("cudaLaunchKernel", called, 5);
        work("kernel", name, start, length, stream, more);
    }

    std::string text() const {
        return fmt::format(R"({{"distributedInfo": {{"rank": {}}}, "traceEvents": [{}]}})", rank_, events_);
    }
    Results analysed(Arguments more = {}) const {
        const Scratch scratch;
        more.insert(more.begin(), {"analyze", scratch.write("trace.json", text())});
        return results_of(more);
    }

private:
    int rank_;
    double clock_;
    int correlation_ = 0;
    std::string events_;
};

inline Node first_cause(const Results& results) { return results.row("findings", {{"scope", "run"}, {"rank", "1"}}); }

} // namespace stallscope::test
