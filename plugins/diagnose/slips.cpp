#include "slips.hpp"

#include <stallscope/schema/tables.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::diagnose {
namespace {

using Names = std::set<std::string>;

constexpr std::array defining_sections{"terms", "instruction_terms", "sums"};

/// Two swapped letters are one.
std::size_t mistakes(const std::string& typed, const std::string& known) {
    const std::size_t edits = edit_distance(typed, known);
    return edits == 2 && std::ranges::is_permutation(typed, known) ? 1 : edits;
}

/// Names that differ in a digit, as `busy_l1` and `busy_l2` do, are different on purpose.
bool is_near(const std::string& typed, const std::string& known) {
    constexpr std::size_t long_name = 10;
    const std::size_t most = known.size() >= long_name ? 2 : 1;
    const auto digits = [](std::string name) {
        std::erase_if(name, std::not_fn(is_digit));
        return name;
    };
    return std::max(typed.size(), known.size()) - std::min(typed.size(), known.size()) <= most &&
           digits(typed) == digits(known) && mistakes(typed, known) <= most;
}

/// Empty if the name is known, or like none that is. A letter is more often dropped than wrong.
std::string meant(const std::string& typed, const Names& known) {
    std::vector<std::string> near;
    if (!known.contains(typed)) {
        std::ranges::copy_if(known, std::back_inserter(near), [&](const auto& name) { return is_near(typed, name); });
    }
    const auto distance = [&](const auto& name) {
        return std::pair(mistakes(typed, name), name.size() <= typed.size());
    };
    return near.empty() ? "" : std::ranges::min(near, {}, distance);
}

struct Vocabulary {
    Names figures;
    Names resources;
    Names stalls;
    Names rules; ///< and their causes

    void add_keys_of(Node file) {
        const auto add = [](Names& names, Node map) {
            for (const Node entry : map) {
                names.emplace(entry.key());
            }
        };
        std::ranges::for_each(defining_sections, [&](const char* section) { add(figures, file[section]); });
        add(resources, file["resources"]);
        add(rules, file["rules"]);
        for (const Node rule : file["rules"]) {
            rules.emplace(rule["cause"].text(rule.key()));
        }
    }

    std::string meant_figure(const std::string& typed) const {
        for (const std::string prefix : {"guilty_", "repeats_", "launch_"}) {
            if (typed.starts_with(prefix) && !typed.starts_with(prefix + "_") && !figures.contains(typed)) {
                const std::string rest = typed.substr(prefix.size());
                if (const std::string other = meant(rest, figures); !other.empty() || figures.contains(rest)) {
                    return other.empty() ? other : prefix + other;
                }
            }
        }
        return meant(typed, figures);
    }
};

/// One file serves all of a team's machines, so the names of each are known on all.
Vocabulary vocabulary(const Context& context, const RuleBook& book, const std::vector<std::string>& at_hand) {
    const Node documented = context.config("diagnose", "names.yaml");
    Vocabulary known{.figures = book.bundled_names(), .resources = {}, .stalls = {}, .rules = {}};
    for (const std::string& path : context.configs(context.option("rule_folder").text())) {
        known.add_keys_of(load_yaml(path));
    }
    for (const Node machine : documented["machines"]) {
        known.add_keys_of(context.config(machine.text(), "machine.yaml"));
    }
    for (const schema::TableInfo& table : schema::tables) {
        if (table.name == "launches" || table.name == "code" || table.name == "instructions") {
            std::ranges::for_each(table.columns, [&](const auto& column) { known.figures.emplace(column.name); });
        }
    }
    std::ranges::copy(documented["figures"].strings(), std::inserter(known.figures, known.figures.end()));
    std::ranges::copy(documented["stalls"].strings(), std::inserter(known.stalls, known.stalls.end()));
    known.figures.insert(at_hand.begin(), at_hand.end());
    for (const std::string& name : known.figures) {
        for (const auto& [prefix, names] : {std::pair("busy_", &known.resources), {"stall_", &known.stalls}}) {
            if (name.starts_with(prefix)) {
                names->insert(name.substr(std::string_view(prefix).size()));
            }
        }
    }
    for (const std::string& kind : known.stalls) {
        known.figures.insert({"stall_" + kind, "waiting_" + kind, "caused_" + kind});
    }
    std::ranges::for_each(known.resources, [&](const std::string& name) { known.figures.insert("busy_" + name); });
    return known;
}

class Proofreader {
public:
    Proofreader(Context& context, Vocabulary bundled, const std::vector<std::string>& told)
        : context_(&context), bundled_(std::move(bundled)), all_(bundled_), warned_(told.begin(), told.end()) {}

    void read(const std::vector<Node>& files, const std::vector<const Formula*>& formulas) {
        std::ranges::for_each(files, [&](Node file) { all_.add_keys_of(file); });
        std::ranges::for_each(all_.resources, [&](const std::string& name) { all_.figures.insert("busy_" + name); });
        Names used;
        for (const Formula* formula : formulas) {
            for (const std::string& name : formula->code.names()) {
                used.insert(name);
                warn(formula->node, name, "is unknown, and counts as absent", all_.meant_figure(name));
            }
        }
        for (const Node file : files) {
            for (const char* section : defining_sections) {
                for (const Node term : file[section]) {
                    if (!used.contains(std::string(term.key()))) {
                        check(term, term.key(), "is read by no rule", bundled_.figures);
                    }
                }
            }
            for (const Node resource : file["resources"]) {
                check(resource, resource.key(), "is no resource", bundled_.resources);
            }
            check_list(file["queues"], "is no kind of stall", all_.stalls);
            for (const Node rule : file["rules"]) {
                read_rule(rule);
            }
        }
    }

private:
    void read_rule(Node rule) {
        check(rule, rule.key(), "changes no bundled rule", bundled_.rules);
        check_list(rule["cause"], "is a new cause", bundled_.rules);
        check_list(rule["symptom_of"], "is no cause", all_.rules);
        for (const auto& [key, what, known] :
             {std::tuple("work", "is no resource", &all_.resources), {"waits", "is no kind of stall", &all_.stalls}}) {
            for (const Node factor : rule[key]) {
                for (const std::string_view target : words(factor.key())) {
                    check(factor, target, what, *known);
                }
            }
        }
    }

    void check_list(Node list, std::string_view what, const Names& known) {
        std::ranges::for_each(list.strings(), [&](const std::string& name) { check(list, name, what, known); });
    }

    void check(Node place, std::string_view typed, std::string_view what, const Names& known) {
        warn(place, std::string(typed), what, meant(std::string(typed), known));
    }

    void warn(Node place, const std::string& typed, std::string_view what, const std::string& other) {
        if (!other.empty() && warned_.insert(typed).second) {
            context_->warn(place.place(),
                           "\"" + typed + "\" " + std::string(what) + "; did you mean \"" + other + "\"?");
        }
    }

    Context* context_;
    Vocabulary bundled_;
    Vocabulary all_; ///< with the user's own
    Names warned_;
};

} // namespace

void warn_of_slips(Context& context, const RuleBook& book, std::vector<std::string> at_hand,
                   const std::vector<std::string>& told) {
    std::vector<Node> files;
    std::ranges::transform(context.option("rules").strings(), std::back_inserter(files), load_yaml);
    Vocabulary own;
    std::ranges::for_each(files, [&](Node file) { own.add_keys_of(file); });
    std::erase_if(at_hand, [&](const std::string& name) { return own.figures.contains(name); });
    Proofreader(context, vocabulary(context, book, at_hand), told).read(files, book.users_formulas());
}

} // namespace stallscope::diagnose
