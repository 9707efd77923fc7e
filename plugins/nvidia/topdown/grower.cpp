#include "grower.hpp"

#include "ranking.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::topdown {
namespace {

constexpr std::string_view opcode_group = "opcodes";
constexpr std::string_view device_placeholder = "{device}";

double finite_or_absent(double value) { return std::isfinite(value) ? value : absent_number; }

} // namespace

void Gaps::add(const Gaps& other) {
    no_issue_rate += other.no_issue_rate;
    no_reasons += other.no_reasons;
    few_reasons += other.few_reasons;
    no_device += other.no_device;
    for (const auto& [flags, labels] : other.figures) {
        for (const auto& [label, count] : labels) {
            figures[flags][label] += count;
        }
    }
}

Grower::Grower(Context& context, const std::optional<Device>& chosen)
    : counters_(context.table("counters")), launches_(counters_["launch"]),
      shape_(context.config("topdown", "tree.yaml")), spellings_(context.config("topdown", "counters.yaml")),
      devices_(context, shape_.required("settings"), chosen),
      quantities_(counters_, devices_, spellings_.required("quantities")), rows_(counters_.rows()),
      opcodes_(context.table("opcodes")), lines_(context.table("lines")) {
    const Node definitions = spellings_.required("groups");
    definitions.required("stalls");
    definitions.required("units");
    std::vector<std::string> names{std::string(opcode_group)};
    for (const Node definition : definitions) {
        groups_.try_emplace(names.emplace_back(definition.key()), definition, counters_, quantities_);
    }
    branches_ = read_branches(shape_, names, quantities_, rows_);
}

void Grower::grow(std::size_t row) {
    row_ = row;
    launch_ = launches_.integer(row).value_or(0);
    nodes_.assign(1, {root_, absent_code, finite_or_absent(no_issue_[row])});
    nodes_.front().text.detail = rows_.detail_code(root_detail());
    gaps_.no_issue_rate += std::isnan(nodes_.front().value) ? 1 : 0;

    const Group& stalls = groups_.find("stalls")->second;
    stalls.read(row, reasons_);
    if (reasons_.empty()) {
        ++gaps_.no_reasons;
        advise_ = false; // nothing says that memory or occupancy is what holds the kernel up
        grow_branch(branches_.without_reasons, root_.name);
    } else if (!stalls.is_complete(reasons_.size())) {
        ++gaps_.few_reasons;
    }
    rank_by_share(reasons_, max_children_[row], max_share_[row]);
    for (const Member& reason : reasons_) {
        grow_reason(reason);
    }
    if (nodes_.size() > 1 || !std::isnan(nodes_.front().value)) {
        rows_.add(launch_, nodes_);
    }
}

std::string Grower::root_detail() {
    std::string detail;
    groups_.find("units")->second.read(row_, members_);
    keep_largest(members_, 1);
    if (!members_.empty()) {
        detail = fmt::format("busiest unit {} at {:.2f}%", members_.front().label, members_.front().value);
    }
    if (std::isfinite(issue_rate_[row_])) {
        detail += fmt::format("{}issues {:.2f} of {} per cycle", detail.empty() ? "" : "; ", issue_rate_[row_],
                              schedulers_[row_]);
    }
    return detail;
}

void Grower::grow_reason(const Member& reason) {
    auto found = branches_.reasons.find(reason.name);
    if (found == branches_.reasons.end()) { // newer chips bring reasons that tree.yaml has yet to describe
        Branch plain;
        plain.name = reason.name;
        plain.text = rows_.encode({reason.name, replace_all(reason.name, "_", " "), "share", "derived", {}, {}});
        found = branches_.reasons.emplace(reason.name, std::move(plain)).first;
    }
    const Branch& branch = found->second;
    nodes_.push_back({branch.text, root_.name, reason.value});
    advise_ = reason.value >= advice_share_[row_] && branch.advice_when.holds(row_);
    for (const Branch& child : branch.children) {
        if (child.kind != Branch::Kind::advice) {
            grow_branch(child, branch.text.name);
        }
    }
    grow_lines(branch);
    for (const Branch& child : branch.children) {
        if (child.kind == Branch::Kind::advice) {
            grow_branch(child, branch.text.name);
        }
    }
}

void Grower::grow_branch(const Branch& branch, std::int32_t parent) {
    if (!branch.when.holds(row_)) {
        return;
    }
    if (branch.kind == Branch::Kind::node) {
        grow_node(branch, parent);
    } else if (branch.kind != Branch::Kind::advice) {
        grow_ranked(branch, parent);
    } else if (advise_) {
        nodes_.push_back({branch.text, parent, absent_number});
    }
}

void Grower::grow_node(const Branch& branch, std::int32_t parent) {
    TreeNode node{branch.text, parent, finite_or_absent(branch.value[row_])};
    if (branch.assumed_when.holds(row_)) {
        node.text.basis = assumed_;
    }
    const bool needs_device = contains(branch.detail, device_placeholder);
    if (needs_device) {
        const std::string detail = replace_all(branch.detail, device_placeholder, devices_[row_].name);
        node.text.detail = std::isnan(node.value) ? absent_code : rows_.detail_code(detail);
    }
    nodes_.push_back(node);
    const std::size_t without_children = nodes_.size();
    for (const Branch& child : branch.children) {
        grow_branch(child, branch.text.name);
    }
    if (!std::isnan(node.value)) {
        return;
    }
    count_gap(branch);
    if (nodes_.size() == without_children) {
        nodes_.pop_back();
    } else if (needs_device && !devices_[row_].figures.contains("l1_latency")) {
        ++gaps_.no_device;
    }
}

void Grower::grow_ranked(const Branch& branch, std::int32_t parent) {
    members_.clear();
    for (auto group = branch.groups.begin(); group != branch.groups.end() && members_.empty(); ++group) {
        *group == opcode_group ? opcodes_.read(launch_, members_) : groups_.at(*group).read(row_, members_);
    }
    if (members_.empty()) {
        count_gap(branch);
    }
    const bool by_share = branch.kind == Branch::Kind::ranked_by_share;
    by_share ? rank_by_share(members_, max_children_[row_], max_share_[row_])
             : rank_by_utilisation(members_, max_children_[row_], busy_pipe_percent_[row_]);
    for (const Member& member : members_) {
        const auto [text, added] = member_texts_.try_emplace({&branch, member.name});
        if (added) {
            const std::string name = fmt::format("{}.{}", branch.name, member.name);
            text->second = rows_.encode({name, member.label, "share", by_share ? "derived" : "measured", {}, "figure"});
        }
        nodes_.push_back({text->second, parent, member.value});
    }
}

void Grower::grow_lines(const Branch& reason) {
    constexpr std::size_t longest_quote = 100;
    for (const HotLine& hot : lines_.hottest(launch_, reason.name, max_lines_[row_], lines_share_[row_])) {
        const std::string name = fmt::format("{}.{}:{}", reason.name, hot.file, hot.line);
        const std::string label =
            hot.file.empty() ? fmt::format("line {}", hot.line) : fmt::format("{}:{}", base_name(hot.file), hot.line);
        const std::string quote = shortened(trim(hot.text), longest_quote);
        nodes_.push_back({rows_.encode({name, label, "share", "derived", quote, "line"}), reason.text.name, hot.share});
    }
}

void Grower::count_gap(const Branch& branch) {
    if (!branch.collect.empty()) {
        ++gaps_.figures[branch.collect][branch.label];
    }
}

} // namespace stallscope::topdown
