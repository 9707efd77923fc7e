// Grows the tree of each launch from the branches that its counters support.
#pragma once

#include "branches.hpp"
#include "samples.hpp"

#include <map>

namespace stallscope::topdown {

/// What the trees lack, counted in launches.
struct Gaps {
    std::size_t no_issue_rate = 0;
    std::size_t no_reasons = 0;
    std::size_t few_reasons = 0;
    std::size_t no_device = 0;
    std::map<std::string_view, std::map<std::string_view, std::size_t>> figures; ///< by ncu's flags, then by label

    void add(const Gaps& other);
};

class Grower {
public:
    Grower(Context& context, const std::optional<Device>& chosen);

    /// `row` is a row of `counters`.
    void grow(std::size_t row);
    Rows& rows() { return rows_.rows(); }
    const Gaps& gaps() const { return gaps_; }

private:
    std::string root_detail();
    void grow_reason(const Member& reason);
    void grow_branch(const Branch& branch, std::int32_t parent);
    void grow_node(const Branch& branch, std::int32_t parent);
    void grow_ranked(const Branch& branch, std::int32_t parent);
    void grow_lines(const Branch& reason);
    void count_gap(const Branch& branch);

    Table counters_;
    Column launches_;
    Node shape_;
    Node spellings_;
    LaunchDevices devices_;
    Quantities quantities_;
    TreeRows rows_;
    TextMap<Group> groups_;
    Branches branches_;
    Opcodes opcodes_;
    SampledLines lines_;

    Series no_issue_ = quantities_["no_issue"];
    Series issue_rate_ = quantities_["issue_rate"];
    Series schedulers_ = quantities_["schedulers"];
    Series max_children_ = quantities_.setting("max_children");
    Series max_share_ = quantities_.setting("max_share");
    Series busy_pipe_percent_ = quantities_.setting("busy_pipe_percent");
    Series advice_share_ = quantities_.setting("advice_share");
    Series max_lines_ = quantities_.setting("max_lines");
    Series lines_share_ = quantities_.setting("lines_share");
    NodeCodes root_ = rows_.encode({"no_issue", "No issue", "share", "derived", {}, {}});
    std::int32_t assumed_ = rows_.basis_code("assumed");
    std::map<std::pair<const Branch*, std::string_view>, NodeCodes> member_texts_;
    Gaps gaps_;

    // The launch being grown.
    std::size_t row_ = 0;
    std::int64_t launch_ = 0;
    bool advise_ = false;
    std::vector<TreeNode> nodes_;
    std::vector<Member> reasons_;
    std::vector<Member> members_;
};

} // namespace stallscope::topdown
