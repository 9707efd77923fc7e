#include "rules.hpp"

#include <stallscope/keys.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::diagnose {
namespace {

Node checked_map(Node map) {
    if (map && !map.is_map()) {
        map.fail("expected a map of names to values");
    }
    return map;
}

Sentence parse_sentence(Node written) {
    Sentence sentence;
    if (written.is_map()) {
        check_keys(written, {"when", "text"}, "key of a sentence");
        sentence.when.emplace(written.required("when"));
        written = written.required("text");
    }
    std::string_view rest = trim(written.text());
    for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
        const std::size_t close = rest.find('}', open);
        if (close == std::string_view::npos) {
            written.fail(R"(a "{" has no "}")");
        }
        const std::string_view inside = rest.substr(open + 1, close - open - 1);
        const std::size_t colon = inside.rfind(':');
        sentence.figures.push_back({std::string(rest.substr(0, open)), Formula(written, inside.substr(0, colon)),
                                    colon == std::string_view::npos ? "" : std::string(inside.substr(colon + 1))});
        rest.remove_prefix(close + 1);
    }
    sentence.ending = rest;
    return sentence;
}

void read_key(std::vector<Sentence>& sentences, Node written) {
    if (!written) {
        return;
    }
    sentences.clear();
    if (!written.is_list()) {
        sentences.push_back(parse_sentence(written));
        return;
    }
    for (const Node item : written) {
        sentences.push_back(parse_sentence(item));
    }
}

void read_key(std::vector<Factor>& factors, Node written) {
    if (checked_map(written)) {
        factors.clear();
    }
    for (const Node entry : written) {
        const std::vector<std::string_view> targets = words(entry.key());
        factors.push_back({{targets.begin(), targets.end()}, Formula(entry)});
    }
}

void read_key(std::vector<Blame>& blame, Node written) {
    if (written) {
        blame.clear();
    }
    for (std::size_t at = 0; written && at < (written.is_list() ? written.size() : 1); ++at) {
        const Node item = written.is_list() ? written.at(at) : written;
        if (item.is_map()) {
            check_keys(item, {"weight", "note"}, "key of a blame");
        }
        blame.push_back({Formula(item.is_map() ? item.required("weight") : item), item["note"].string()});
    }
}

void read_key(TextMap<Formula>& named, Node written) {
    for (const Node entry : checked_map(written)) {
        named.insert_or_assign(std::string(entry.key()), Formula(entry));
    }
}

void read_key(std::optional<Formula>& formula, Node written) {
    if (written) {
        formula.emplace(written);
    }
}

/// Whole words, their plurals, and those that start a sentence; never a part of a name such as `threadIdx`.
void replace_words(std::string& text, Node words) {
    const auto is_name_at = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!is_name_at(at) || (at > 0 && is_name_at(at - 1))) {
            continue;
        }
        for (const Node word : words) {
            const std::size_t end = at + word.key().size();
            if (equal_ignoring_case(std::string_view(text).substr(at, word.key().size()), word.key()) &&
                !is_name_at(end < text.size() && text[end] == 's' ? end + 1 : end)) {
                const bool starts_sentence = text[at] != word.key()[0];
                text.replace(at, word.key().size(), word.text());
                text[at] = starts_sentence ? static_cast<char>(std::toupper(text[at])) : text[at];
                at += word.text().size();
                break;
            }
        }
    }
}

} // namespace

RuleBook::RuleBook(const std::vector<std::string>& bundled, const std::vector<std::string>& users) {
    for (const std::string& path : bundled) {
        load(path, false);
    }
    if (users.empty()) {
        return;
    }
    for (const Formula* formula : formulas()) {
        std::ranges::copy(formula->code.names(), std::inserter(bundled_names_, bundled_names_.end()));
    }
    for (const TextMap<Formula>* named : {&terms_, &instruction_terms_, &sums_}) {
        std::ranges::for_each(*named, [&](const auto& entry) { bundled_names_.insert(entry.first); });
    }
    for (const std::string& path : users) {
        load(path, true);
    }
    std::ranges::copy_if(formulas(), std::back_inserter(users_formulas_), [&](const Formula* formula) {
        return std::ranges::find(users, formula->node.file()) != users.end();
    });
    std::ranges::stable_sort(users_formulas_, {},
                             [](const Formula* one) { return std::pair(one->node.file(), one->node.line()); });
}

std::vector<const Formula*> RuleBook::formulas() const {
    std::vector<const Formula*> all;
    const auto add_sentences = [&](const std::vector<Sentence>& sentences) {
        for (const Sentence& sentence : sentences) {
            all.push_back(sentence.when ? &*sentence.when : nullptr);
            std::ranges::for_each(sentence.figures, [&](const auto& figure) { all.push_back(&figure.value); });
        }
    };
    for (const TextMap<Formula>* named : {&terms_, &instruction_terms_, &sums_}) {
        std::ranges::for_each(*named, [&](const auto& entry) { all.push_back(&entry.second); });
    }
    add_sentences(other_advice_);
    for (const Rule& rule : rules_) {
        all.push_back(&rule.when);
        for (const auto* formula : {&rule.lifetime, &rule.warps, &rule.crowding, &rule.least_latency, &rule.least_time,
                                    &rule.speedup, &rule.doubt, &rule.rough, &rule.from_code}) {
            all.push_back(*formula ? &**formula : nullptr);
        }
        for (const auto* factors : {&rule.work, &rule.waits}) {
            std::ranges::for_each(*factors, [&](const Factor& factor) { all.push_back(&factor.remaining); });
        }
        std::ranges::for_each(rule.blame, [&](const Blame& blame) { all.push_back(&blame.weight); });
        add_sentences(rule.evidence);
        add_sentences(rule.advice);
    }
    std::erase(all, nullptr);
    return all;
}

Resource RuleBook::resource(std::string_view name) const {
    const auto found = resources_.find(name);
    return found != resources_.end() ? found->second : Resource{std::string(name), replace_all(name, "_", " ")};
}

std::vector<std::string> RuleBook::resource_names() const {
    std::vector<std::string> names;
    names.reserve(resources_.size());
    for (const auto& [name, resource] : resources_) {
        names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
}

bool RuleBook::is_queue(std::string_view wait) const {
    return std::find(queues_.begin(), queues_.end(), wait) != queues_.end();
}

void RuleBook::load(const std::string& path, bool from_user) {
    const Node file = load_yaml(path);
    check_keys(file, {"words", "resources", "queues", "other_advice", "terms", "instruction_terms", "sums", "rules"},
               "key of a rule file");
    reword(checked_map(file["words"]));
    for (const Node resource : checked_map(file["resources"])) {
        load_resource(resource);
    }
    if (file["queues"]) {
        queues_ = file["queues"].strings();
    }
    read_key(other_advice_, file["other_advice"]);
    read_key(terms_, file["terms"]);
    if (from_user) {
        read_key(user_terms_, file["terms"]);
    }
    read_key(instruction_terms_, file["instruction_terms"]);
    read_key(sums_, file["sums"]);
    for (const Node rule : checked_map(file["rules"])) {
        load_rule(rule, from_user);
    }
}

void RuleBook::reword(Node words) {
    if (words.size() == 0) {
        return;
    }
    for (Rule& rule : rules_) {
        for (std::vector<Sentence>* sentences : {&rule.evidence, &rule.advice}) {
            for (Sentence& sentence : *sentences) {
                replace_words(sentence.ending, words);
                for (Sentence::Figure& figure : sentence.figures) {
                    replace_words(figure.before, words);
                }
            }
        }
        for (Blame& blame : rule.blame) {
            replace_words(blame.note, words);
        }
    }
}

void RuleBook::load_resource(Node written) {
    check_keys(written, {"label", "reach", "device_wide"}, "key of a resource");
    Resource changed = resource(written.key());
    changed.label = written["label"].string(changed.label);
    changed.reach = written["reach"].number(changed.reach);
    changed.device_wide = written["device_wide"].flag(changed.device_wide);
    if (changed.reach <= 0 || changed.reach > 1) {
        written["reach"].fail("expected a share above 0 and at most 1");
    }
    resources_.insert_or_assign(std::string(written.key()), std::move(changed));
}

void RuleBook::load_rule(Node written, bool from_user) {
    check_keys(written,
               {"cause", "when", "work", "waits", "lifetime", "warps", "crowding", "least_latency", "least_time",
                "speedup", "doubt", "rough", "from_code", "symptom_of", "alone", "evidence", "advice", "blame"},
               "key of a rule");
    const std::string name(written.key());
    const auto known = std::find_if(rules_.begin(), rules_.end(), [&](const Rule& rule) { return rule.name == name; });
    const bool is_new = known == rules_.end();
    if (is_new && !written["when"]) {
        std::vector<std::string> names;
        std::ranges::transform(rules_, std::back_inserter(names), &Rule::name);
        written.fail(R"("when" is missing, and there is no rule of this name to change)" + suggestion(name, names));
    }
    Rule& rule = is_new ? rules_.emplace_back(Rule{name, name, from_user, Formula(written["when"])}) : *known;
    if (!is_new && written["when"]) {
        rule.when = Formula(written["when"]);
        rule.from_user = from_user;
        if (from_user) {
            rule.from_code.reset();
        }
    }
    rule.cause = written["cause"].string(rule.cause);
    read_key(rule.work, written["work"]);
    read_key(rule.waits, written["waits"]);
    read_key(rule.lifetime, written["lifetime"]);
    read_key(rule.warps, written["warps"]);
    read_key(rule.crowding, written["crowding"]);
    read_key(rule.least_latency, written["least_latency"]);
    read_key(rule.least_time, written["least_time"]);
    read_key(rule.speedup, written["speedup"]);
    read_key(rule.doubt, written["doubt"]);
    read_key(rule.rough, written["rough"]);
    read_key(rule.from_code, written["from_code"]);
    rule.alone = written["alone"].flag(rule.alone);
    read_key(rule.evidence, written["evidence"]);
    read_key(rule.advice, written["advice"]);
    read_key(rule.blame, written["blame"]);
    if (written["symptom_of"]) {
        rule.symptom_of = written["symptom_of"].strings();
    }
}

} // namespace stallscope::diagnose
