#include "io/limits.hpp"

#include <stallscope/error.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::host {
namespace {

constexpr std::uint64_t mebi = std::uint64_t{1} << 20U;

std::array<Limit, 8> all_limits{{
    {"unpacked-bytes", 4096 * mebi, "what one compressed file or pipe may unpack to"},
    {"document-bytes", 512 * mebi, "the same, where it must be held in memory whole; a child process's output"},
    {"line-bytes", 64 * mebi, "the length of a line"},
    {"preamble-lines", 1000000, "lines above a CSV file's header"},
    {"nesting", 200, "depth of JSON, YAML and expressions"},
    {"json-values", 8000000, "values in a JSON file that is held in memory whole"},
    {"yaml-bytes", 4 * mebi, "the size of a YAML file"},
    {"yaml-values", 1000000, "values in a YAML file, with its aliases expanded"},
}};

Limit* find_limit(std::string_view name) {
    auto* found = std::find_if(all_limits.begin(), all_limits.end(), [&](auto& limit) { return limit.name == name; });
    return found == all_limits.end() ? nullptr : found;
}

} // namespace

std::span<const Limit> limits() { return all_limits; }

std::uint64_t limit_named(std::string_view name) {
    const Limit* found = find_limit(name);
    return found != nullptr ? found->value : 0;
}

void set_limit(std::string_view assignment) {
    const std::string_view name = assignment.substr(0, assignment.find('='));
    Limit* limit = find_limit(name);
    if (limit == nullptr) {
        std::vector<std::string> names;
        names.reserve(all_limits.size());
        for (const Limit& known : all_limits) {
            names.emplace_back(known.name);
        }
        throw InputError("--limit", "no limit named \"" + std::string(name) + "\"" + suggestion(name, names));
    }
    std::string_view digits = assignment.substr(std::min(name.size() + 1, assignment.size()));
    const std::size_t power = digits.empty() ? 0 : std::string_view("kmg").find(to_lower(digits.back())) + 1;
    digits.remove_suffix(power != 0 ? 1 : 0);
    const std::int64_t number = parse_integer(digits).value_or(0);
    if (number <= 0 || number > (INT64_MAX >> (10 * power))) {
        throw InputError("--limit", "expected " + std::string(name) + "=N, with a positive number such as 500 or 8G");
    }
    limit->value = static_cast<std::uint64_t>(number) << (10 * power);
}

} // namespace stallscope::host
