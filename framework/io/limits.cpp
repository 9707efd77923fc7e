#include "io/limits.hpp"

#include <stallscope/error.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::host {
namespace {

constexpr std::uint64_t mebi = std::uint64_t{1} << 20U;

} // namespace

Limits::Limits()
    : all_{
          {"unpacked-bytes", 6144 * mebi,
           "what a pipe or compressed file may unpack to; by default a file may also grow 100 times"},
          {"document-bytes", 512 * mebi, "the same, where it must be held in memory whole; a child process's output"},
          {"line-bytes", 64 * mebi, "the length of a line"},
          {"preamble-lines", 1000000, "lines above a CSV file's header"},
          {"nesting", 200, "depth of JSON, YAML and expressions"},
          {"json-values", 8000000, "values in a JSON file that is held in memory whole"},
          {"yaml-bytes", 4 * mebi, "the size of a YAML file"},
          {"yaml-values", 1000000, "values in a YAML file, with its aliases expanded"},
      } {}

Limit Limits::operator[](std::string_view name) const {
    const auto found = std::ranges::find(all_, name, &Limit::name);
    return found != all_.end() ? *found : Limit{};
}

void Limits::set(std::string_view assignment) {
    const std::string_view name = assignment.substr(0, assignment.find('='));
    const auto limit = std::ranges::find(all_, name, &Limit::name);
    if (limit == all_.end()) {
        std::vector<std::string> names;
        names.reserve(all_.size());
        for (const Limit& known : all_) {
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
    limit->chosen = true;
}

} // namespace stallscope::host
