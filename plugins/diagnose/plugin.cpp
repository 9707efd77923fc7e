// Ranks the causes that the rules find in the evidence, together with an analyzer's own `suspects`.
#include "charts.hpp"
#include "evidence.hpp"
#include "findings.hpp"
#include "listings.hpp"
#include "slips.hpp"
#include "source_texts.hpp"

#include <stallscope/internal/made_once.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::diagnose {
namespace {

/// The bundled rules, then the words and constants of the machine that `quantities` names, then the user's files.
std::shared_ptr<const RuleBook> load_rules(const Context& context) {
    const Node folder = context.option("rule_folder");
    std::vector<std::string> bundled = context.configs(folder.text());
    if (bundled.empty()) {
        throw InputError("there are no rule files in the configuration folder \"" + folder.string() +
                         "\". Leave rule_folder out: the bundled rules serve every vendor");
    }
    const Document about = parse_json(context.table("quantities").meta());
    for (const std::string& machine : (folder.text() == "rules" ? about["machine"] : Node()).strings()) {
        std::ranges::copy_if(context.configs(machine), std::back_inserter(bundled),
                             [](const std::string& path) { return base_name(path) == "machine.yaml"; });
    }
    const std::vector<std::string> users = context.option("rules").strings();
    std::vector<Node> files;
    std::ranges::transform(bundled, std::back_inserter(files), load_yaml);
    files.emplace_back(); // a file counts differently as the user's
    std::ranges::transform(users, std::back_inserter(files), load_yaml);
    return made_once(files, [&] { return RuleBook(bundled, users); });
}

/// A bundled rule may well lack its counters. For a user's own, a typing mistake is as likely.
void warn_of_unknown_names(Context& context, const RuleBook& book, Facts& facts) {
    if (context.option("rules").size() == 0) {
        return;
    }
    std::vector<std::string> told;
    for (const Rule& rule : book.rules()) {
        facts.focus(rule);
        std::string missing(rule.from_user ? facts.missing(rule.when) : "");
        if (missing.empty()) {
            continue;
        }
        const auto sum = book.sums().find(missing);
        const std::string in_sum = sum != book.sums().end() ? facts.instructions().missing(sum->second) : "";
        const std::vector<std::string> known =
            in_sum.empty() ? facts.known_names() : facts.instructions().known_names();
        missing = in_sum.empty() ? missing : in_sum;
        context.warn(rule.when.node.place(), "rule \"" + rule.name + "\" was skipped: this input has no \"" + missing +
                                                 "\"" + suggestion(missing, known));
        told.push_back(missing);
    }
    std::vector<std::string> at_hand = facts.known_names();
    std::ranges::move(facts.instructions().known_names(), std::back_inserter(at_hand));
    warn_of_slips(context, book, std::move(at_hand), told);
}

/// For a gain that an analyzer priced by itself, and gave no range.
Uncertainty usual_uncertainty(Facts& facts) {
    return {facts.find("usual_doubt").scalar.value_or(0), facts.find("usual_margin").scalar.value_or(1)};
}

class Diagnose : public Analyzer {
public:
    static Spec spec() {
        return {.name = "diagnose",
                .help = "Ranks the causes of each launch's slowness by what fixing them would gain",
                .options = {{"rules", "path[]", "Rule files that add to the bundled ones, or change them"},
                            {"rule_folder", "text", "The configuration folder of the bundled rules", "rules"},
                            {"source_root", "path[]", "Folders in which to look for source files that the input lacks"},
                            {"explain", "bool", "Show the arithmetic behind each speedup", false}},
                .needs = {"quantities|suspects|code|instructions"},
                .makes = {"findings", "gains", "resources", "roofline", "ceilings", "dependencies", "lines", "source",
                          "source_listing"}};
    }

    /// Refuses a user's faulty rules before any input is opened.
    explicit Diagnose(Context& context) {
        if (context.option("rules").size() != 0 || context.option("rule_folder").text() != "rules") {
            const std::shared_ptr<const RuleBook> book = load_rules(context);
            if (context.setting("command").text() == "check") {
                warn_of_slips(context, *book);
            }
        }
    }

    void analyze(Context& context) override {
        complete_evidence(context);
        find_missing_source(context);
        const std::shared_ptr<const RuleBook> loaded = load_rules(context);
        const RuleBook& book = *loaded;
        Facts facts(context, book);
        Findings findings(book, context.option("explain").flag());
        std::optional<Charts> charts;
        constexpr std::size_t least_for_a_thread = 2000;
        if (facts.quantities().rows() < least_for_a_thread) {
            findings.add_verdicts(facts);
        } else {
            context.parallel_for(2, [&](std::size_t task) {
                task == 0 ? findings.add_verdicts(facts) : static_cast<void>(charts = charts_of(facts));
            });
        }
        findings.add_suspects(context.table("suspects"), usual_uncertainty(facts));
        findings.add_lines(context.table("blame"));
        warn_of_unknown_names(context, book, facts);
        findings.write(context);
        add_charts(context, charts ? std::move(*charts) : charts_of(facts));
        add_listings(context, facts.instructions());
    }
};

} // namespace
} // namespace stallscope::diagnose

STALLSCOPE_PLUGINS(stallscope::diagnose::Diagnose)
