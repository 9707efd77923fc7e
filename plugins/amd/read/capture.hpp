// Gathers what one input holds, and hands it to the host as `launches`, `counters` and `system`.
#pragma once

#include "machine.hpp"
#include "pass.hpp"

namespace stallscope::amd {

class Capture {
public:
    explicit Capture(Context& context) : context_(&context) {}

    /// Appends the pass's rows to `counters`, and leaves it empty.
    void add(Pass& pass);
    /// Returns the machine's number. GPUs that are alike share one.
    std::size_t add_machine(Machine machine);
    /// The dispatches that follow ran on this node of a cluster.
    void begin_node(std::string name);
    void finish();

    Context& context() const { return *context_; }
    KernelNames& names() { return names_; }
    std::size_t machines() const { return machines_.size(); }
    std::vector<Dispatch>& dispatches() { return dispatches_; }

private:
    struct NodeStart {
        std::string name;
        std::size_t launch;
    };

    void drop_uncounted(Pass& pass);
    void add_optional_columns(Rows& launches) const;
    void report_counting() const;

    Context* context_;
    KernelNames names_;
    std::vector<Machine> machines_;
    std::vector<Dispatch> dispatches_;
    std::vector<NodeStart> nodes_;
    std::size_t uncounted_ = 0;
    bool has_counters_ = false;
    bool has_counted_any_ = false;
};

/// Joins passes, and says how many dispatches some pass lacks.
Pass join_and_report(Context& context, const std::string& place, std::vector<Pass> passes, const Join& how);

} // namespace stallscope::amd
