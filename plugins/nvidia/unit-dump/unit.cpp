#include "unit.hpp"

#include <stallscope/input.hpp>
#include <stallscope/numbers.hpp>

#include <fmt/core.h>

namespace stallscope::unit_dump {
namespace {

/// `name` for `name_q0` to `name_q3`, which count one scheduler each.
std::optional<std::string_view> summed_name(std::string_view name) {
    const bool per_scheduler =
        name.size() > 3 && name.substr(name.size() - 3).starts_with("_q") && name.back() >= '0' && name.back() <= '3';
    return per_scheduler ? std::optional(name.substr(0, name.size() - 3)) : std::nullopt;
}

/// Converters from XML write a list of one as the item itself.
std::vector<Node> items(const Node& list) {
    if (list.is_map()) {
        return {list};
    }
    std::vector<Node> all;
    for (const Node item : list) {
        all.push_back(item);
    }
    return all;
}

/// One JSON file. It counts the values that are no number, and names the first.
class DumpFile {
public:
    DumpFile(Context& context, const std::string& path) : path_(path), document_(load_json(context, path)) {}

    Node root() const { return document_.root(); }
    Node operator[](std::string_view key) const { return document_[key]; }

    double number(const Node& value, std::string_view name) {
        if (value.is_number() || !value) {
            return value.number();
        }
        const auto parsed = value.is_string() ? parse_number(trim(value.text())) : std::nullopt;
        if (!parsed && !(value.is_string() && means_absent(value.text())) && unreadable_++ == 0) {
            first_unreadable_ = name;
        }
        return parsed.value_or(absent_number);
    }

    Counters counters(const Node& owner, bool cycles_replace_zero) {
        Counters counters;
        Counters summed;
        for (const Node& stat : items(owner["results"]["stat"])) {
            const std::string_view name = stat["name"].text();
            double value = number(stat["content"], name);
            if (stat["cycles"] && (!stat["content"] || (value == 0 && cycles_replace_zero))) {
                value = number(stat["cycles"], name);
            }
            if (name.empty() || !std::isfinite(value)) {
                continue;
            }
            if (const auto whole = summed_name(name)) {
                summed[std::string(*whole)] += value;
            } else {
                counters.emplace(name, value);
            }
        }
        counters.merge(summed); // a total that the dump states is not replaced
        return counters;
    }

    void report_damage(Context& context) const {
        if (unreadable_ != 0) {
            context.warn(path_, fmt::format("skipped {} value(s) that are no number, the first for \"{}\"", unreadable_,
                                            first_unreadable_));
        }
    }

private:
    std::string path_;
    Document document_;
    std::size_t unreadable_ = 0;
    std::string first_unreadable_;
};

} // namespace

void Spread::add(std::string_view instance, double value) {
    if (instances == 0 || value < min) {
        min = value;
        min_instance = instance;
    }
    if (instances == 0 || value > max) {
        max = value;
        max_instance = instance;
    }
    sum += value;
    ++instances;
}

void read_totals(Context& context, const std::string& path, Unit& unit) {
    DumpFile file(context, path);
    if (!file["results"] && !file["SOL"]) {
        throw InputError(path, R"(this is no unit dump: it has neither "results" nor "SOL")");
    }
    unit.instances = file.number(file["instanceCount"], "instanceCount");
    unit.counters = file.counters(file.root(), false);
    if (file["SOL"]) {
        unit.sol_percent = 0;
    }
    for (const Node& entry : items(file["SOL"])) {
        for (const Node& stat : items(entry["stat"])) {
            unit.sol_percent = std::fmax(unit.sol_percent, file.number(stat["percent"], "SOL"));
        }
    }
    file.report_damage(context);
}

void read_instances(Context& context, const std::string& path, Unit& unit) {
    DumpFile file(context, path);
    if (!file["instances"]) {
        throw InputError(path, R"(this is no unit dump: it has no "instances")");
    }
    const std::vector<Node> instances = items(file["instances"]);
    for (const Node& instance : instances) {
        for (const auto& [name, value] : file.counters(instance, true)) {
            unit.spreads[name].add(instance["name"].text(), value);
        }
    }
    if (std::isnan(unit.instances)) {
        unit.instances = static_cast<double>(instances.size());
    }
    file.report_damage(context);
}

} // namespace stallscope::unit_dump
