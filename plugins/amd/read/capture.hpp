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
    /// The dispatches that follow ran on this node of a cluster.
    void begin_node(std::string name);
    void finish();

    Context& context() const { return *context_; }
    KernelNames& names() { return names_; }
    Machine& machine() { return machine_; }
    std::vector<Dispatch>& dispatches() { return dispatches_; }

private:
    struct NodeStart {
        std::string name;
        std::size_t launch;
    };

    Context* context_;
    KernelNames names_;
    Machine machine_;
    std::vector<Dispatch> dispatches_;
    std::vector<NodeStart> nodes_;
};

/// Joins passes, and says how many dispatches were lost because some pass lacks them.
Pass join_and_report(Context& context, const std::string& place, std::vector<Pass>& passes, JoinKey key);

/// The files and folders in a folder, as paths in natural order: pmc_2 comes before pmc_10.
struct Listing {
    explicit Listing(const std::string& folder);

    /// The file of that name, plain or compressed, or empty.
    std::string find(std::string_view name) const;

    std::vector<std::string> files;
    std::vector<std::string> folders;
};

bool is_folder(const std::string& path);
std::string folder_of(const std::string& path);
/// A file's name in lower case, without its folder and without .gz or .zst.
std::string plain_name(std::string_view path);

} // namespace stallscope::amd
