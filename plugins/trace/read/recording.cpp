#include "recording.hpp"

#include <fmt/core.h>

namespace stallscope::trace {
namespace {

bool is_sound(std::int64_t time) { return time > -farthest_time && time < farthest_time; }

/// The items of "[a, [b, c], d]", without white space and quotes.
std::vector<std::string> outer_items(std::string_view list) {
    std::vector<std::string> items(1);
    int depth = 0;
    for (const char c : list) {
        depth -= c == ']' ? 1 : 0;
        if (c == ',' && depth == 1) {
            items.emplace_back();
        } else if (depth > 0 && c != '"' && !is_space(c)) {
            items.back() += c;
        }
        depth += c == '[' ? 1 : 0;
        if (depth <= 0) {
            break;
        }
    }
    return items;
}

std::string_view short_type(std::string_view type) {
    static const TextMap<std::string_view> names{{"float", "fp32"},    {"double", "fp64"},        {"c10::Half", "fp16"},
                                                 {"longint", "int64"}, {"c10::BFloat16", "bf16"}, {"int", "int32"}};
    const auto found = names.find(type);
    return found != names.end() ? found->second : type.substr(type.rfind(':') + 1);
}

} // namespace

void Event::set_times(std::int64_t first, std::int64_t last) {
    start = first;
    duration = is_sound(first) && is_sound(last) ? last - first : unknown;
}

Word Recording::word(std::string_view text) {
    auto found = codes_.find(text);
    if (found == codes_.end()) {
        found = codes_.emplace(text, static_cast<Word>(texts_.size())).first;
        texts_.emplace_back(found->first);
    }
    return found->second;
}

Word Recording::track(std::string_view prefix, std::int64_t number) {
    std::string name(prefix);
    if (number != unknown) {
        append_number(name += ' ', number);
    }
    return word(name);
}

Word Recording::launch_shape(Extent grid, const Extent& block, bool counts_items) {
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        if (grid[axis] <= 0 || block[axis] <= 0) {
            return no_word;
        }
        grid[axis] = counts_items ? ((grid[axis] - 1) / block[axis]) + 1 : grid[axis];
    }
    return word(fmt::format("grid {}x{}x{}, block {}x{}x{}", grid[0], grid[1], grid[2], block[0], block[1], block[2]));
}

void Recording::add(Event event) {
    if (!is_sound(event.start) || !is_sound(event.duration) || event.duration < 0) {
        ++damaged;
        return;
    }
    if (event.kind == Kind::kernel) {
        const auto [known, is_new] = kernel_kinds_.try_emplace(event.name);
        event.kind = known->second = is_new ? kind_of_kernel(text(event.name)) : known->second;
    }
    processes.try_emplace(event.process);
    events.push_back(event);
}

void Recording::add_range(Event event, std::string_view label) {
    // torch.autograd.profiler.emit_nvtx writes "aten::mul, seq = 7, op_id = 9, sizes = [[4, 4], []]".
    constexpr std::string_view sizes_key = ", sizes = ";
    const std::size_t sizes = label.find(sizes_key);
    const std::size_t end = std::min({label.find(", seq = "), label.find(", op_id = "), sizes});
    const std::string_view name = label.substr(0, end);
    const bool is_annotation = name.starts_with("ProfilerStep#") || name.starts_with("enumerate(") ||
                               name.starts_with("Optimizer.") || name.starts_with("nccl:");
    event.kind =
        name.starts_with("aten::") || (end != std::string_view::npos && !is_annotation) ? Kind::op : Kind::range;
    event.name = word(name);
    if (sizes != std::string_view::npos) {
        event.detail = word(describe_inputs(label.substr(sizes + sizes_key.size()), {}));
    }
    add(event);
}

std::string describe_inputs(std::string_view sizes, std::string_view types) {
    constexpr std::size_t longest = 200; // an optimiser passes hundreds of tensors in one list
    const std::vector<std::string> each_size = outer_items(sizes);
    const std::vector<std::string> each_type = outer_items(types);
    std::string described;
    for (std::size_t at = 0; at < each_size.size() && described.size() < longest; ++at) {
        if (each_size[at].size() > 2) {
            described.append(described.empty() ? "" : " ")
                .append(at < each_type.size() ? short_type(each_type[at]) : "");
            described += each_size[at].size() > longest ? "[...]" : each_size[at];
        }
    }
    return described;
}

} // namespace stallscope::trace
