// Evaluates configs/amd/model.yaml for each launch: the tree, the memory system, and what `diagnose` reads.
#include "analyzers.hpp"
#include "scope.hpp"

#include <stallscope/display.hpp>
#include <stallscope/kernels.hpp>

#include <fmt/core.h>

#include <numeric>
#include <set>

namespace stallscope::amd {
namespace {

/// All rows of `launches`; or, in a long run, each kernel's representative and its slowest launch.
std::vector<std::size_t> rows_to_explain(Context& context) {
    const Table launches = context.table("launches");
    std::vector<std::size_t> rows(launches.rows());
    if (static_cast<std::int64_t>(rows.size()) <= context.option("max_launches").integer()) {
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }
    const Column duration = launches["duration_ns"];
    std::set<std::size_t> chosen;
    for (const KernelGroup& group : group_kernels(launches)) {
        chosen.insert(group.representative);
        chosen.insert(*std::max_element(group.rows.begin(), group.rows.end(), [&](std::size_t a, std::size_t b) {
            return std::fmax(duration.number(a), 0) < std::fmax(duration.number(b), 0);
        }));
    }
    context.note("", fmt::format("of {} launches, each kernel's median and slowest were diagnosed. For others, use "
                                 "--launch N or --max-launches {}",
                                 rows.size(), rows.size()));
    return {chosen.begin(), chosen.end()};
}

double finite(double value) { return std::isinf(value) ? absent_number : value; }

class Model {
public:
    Model(Context& context, const Names& names, const Node& model)
        : context_(&context), model_(model), rows_(rows_to_explain(context)), scope_(names, &rows_),
          launch_(names.column("launch")), filled_in_(names.column("filled_in")),
          unsound_(scope_.evaluate(model.required("unsound").required("when"))) {}

    void add_quantities() {
        Rows rows("quantities", {{"launch", Type::int64}});
        rows.describe("machine", "amd");
        for (std::size_t at = 0; at < rows_.size(); ++at) {
            rows.add(launch(at));
        }
        const std::vector<std::string> kept = model_["unsound"]["keeps"].strings();
        for (const Node unit : model_["quantities"]) {
            for (const Node quantity : unit) {
                const Value value = scope_.evaluate(Expression(quantity.key()));
                if (value.missing().empty()) {
                    const bool is_kept = std::find(kept.begin(), kept.end(), quantity.key()) != kept.end();
                    ColumnBuilder& column =
                        rows.column({std::string(quantity.key()), Type::real,
                                     unit.key() == "count" ? "" : std::string(unit.key()), "derived"});
                    for (std::size_t at = 0; at < rows_.size(); ++at) {
                        column.push(is_kept ? finite(value.number(at)) : if_sound(value, at));
                    }
                }
            }
        }
        context_->append(rows);
    }

    void add_tree() {
        Rows rows("tree", {{"launch", Type::int64},
                           {"node", Type::text},
                           {"parent", Type::text},
                           {"label", Type::text},
                           {"value"},
                           {"unit", Type::text},
                           {"basis", Type::text},
                           {"detail", Type::text}});
        const std::vector<Item> nodes = items(model_["tree"]);
        for (std::size_t at = 0; at < rows_.size(); ++at) {
            std::set<std::string_view> present{""};
            const bool is_filled_in = filled_in_.number(rows_[at]) > 0;
            for (const Item& node : nodes) {
                const double value = if_sound(node.value, at);
                const std::string_view parent = node.source["parent"].text();
                if ((value > 0 || (value == 0 && node.source["keep_zero"].flag())) && present.contains(parent)) {
                    present.insert(node.source["node"].text());
                    rows.add(launch(at), node.source["node"].text(), unless_empty(parent), node.source["label"].text(),
                             value, "share", is_filled_in ? "assumed" : node.source["basis"].text("measured"),
                             unless_empty(detail(node, at)));
                }
            }
        }
        if (rows.size() != 0) {
            context_->append(rows);
            context_->show(
                View("tree", "tree", "tree", "Where the time goes").per_launch().headline().set("order", 30));
        }
    }

    void add_memory_system() {
        Rows rows("memory_system", {{"launch", Type::int64},
                                    {"from", Type::text},
                                    {"to", Type::text},
                                    {"label", Type::text},
                                    {"value", Type::real, "", "derived"},
                                    {"unit", Type::text},
                                    {"busy", Type::real, "share", "derived"}});
        const std::vector<Item> links = items(model_["memory_system"]);
        for (std::size_t at = 0; at < rows_.size(); ++at) {
            for (const Item& link : links) {
                if (const double value = if_sound(link.value, at); !std::isnan(value)) {
                    rows.add(launch(at), link.source["from"].text(), unless_empty(link.source["to"].text()),
                             link.source["label"].text(), value, link.source["unit"].text(),
                             finite(link.busy.number(at)));
                }
            }
        }
        if (rows.size() != 0) {
            context_->append(rows);
            context_->show(View("flow", "memory", "memory_system", "Memory system")
                               .per_launch()
                               .set("section", "Memory")
                               .set("order", 70)
                               .set("from", "from")
                               .set("to", "to")
                               .set("label", "label")
                               .set("value", "value")
                               .set("unit", "unit")
                               .set("busy", "busy"));
        }
    }

    /// A hand-picked set, often of rocprofv3's derived counters, is what its user came to see.
    void add_hand_picked() {
        constexpr std::size_t most = 24;
        std::vector<Column> counters = context_->table("counters").columns();
        const std::vector<std::string> shape = model_["shape"].strings();
        std::erase_if(counters, [&](const Column& column) { return std::ranges::count(shape, column.name()) != 0; });
        if (counters.size() > most) {
            return;
        }
        Rows rows("collected",
                  {{"launch", Type::int64}, {"counter", Type::text}, {"value", Type::real, "", "measured"}});
        for (std::size_t at = 0; at < rows_.size(); ++at) {
            for (const Column& counter : counters) {
                if (counter.has(rows_[at])) {
                    rows.add(launch(at), counter.name(), counter.number(rows_[at]));
                }
            }
        }
        if (rows.size() == 0) {
            return;
        }
        context_->append(rows);
        context_->show(View("table", "collected", "collected", "Counters")
                           .per_launch()
                           .headline()
                           .set("order", 45)
                           .set("limit", most)
                           .list("columns", {"counter", "value"}));
    }

    void check() {
        for (const Node check : model_["checks"]) {
            const Value holds = scope_.evaluate(check.required("when"));
            std::size_t count = 0;
            for (std::size_t at = 0; at < rows_.size(); ++at) {
                count += holds.holds(at) ? 1 : 0;
            }
            if (count != 0) {
                const std::string message = replace_all(check["message"].text(), "{launches}",
                                                        fmt::format("{} of {} launches", count, rows_.size()));
                check["severity"].text() == "warning" ? context_->warn("", message) : context_->note("", message);
            }
        }
    }

private:
    /// An entry of one of the model's lists, with its expressions worked out.
    struct Item {
        Node source;
        Value value;
        Value busy;
        std::vector<Value> details{};
    };

    std::optional<std::int64_t> launch(std::size_t at) const { return launch_.integer(rows_[at]); }

    double if_sound(const Value& value, std::size_t at) const {
        return unsound_.holds(at) ? absent_number : finite(value.number(at));
    }

    std::vector<Item> items(const Node& list) {
        std::vector<Item> all;
        for (const Node source : list) {
            all.push_back({source, scope_.evaluate(source.required("value")), scope_.evaluate(source["busy"])});
            for (const Node figure : source["details"]) {
                all.back().details.push_back(scope_.evaluate(figure.required("value")));
            }
        }
        return all;
    }

    static std::string detail(const Item& node, std::size_t at) {
        std::vector<std::string> parts;
        for (std::size_t figure = 0; figure < node.details.size(); ++figure) {
            const Node source = node.source["details"].at(figure);
            if (const double value = node.details[figure].number(at); std::isfinite(value)) {
                parts.push_back(replace_all(source["text"].text(), "{}", format_value(value, source["unit"].text())));
            }
        }
        return join(parts, ", ");
    }

    Context* context_;
    Node model_;
    std::vector<std::size_t> rows_;
    Scope scope_;
    Column launch_;
    Column filled_in_;
    Value unsound_;
};

} // namespace

Spec TopDown::spec() {
    return {.name = "amd-topdown",
            .help = "Splits the time of AMD's waves into states, and restates the counters for diagnose",
            .options = {{"max_launches", "integer",
                         "With more launches than this, only each kernel's median and slowest are explained", 1000}},
            .needs = {"launches", "counters", "system"},
            .makes = {"tree", "quantities", "memory_system", "collected"}};
}

void TopDown::analyze(Context& context) {
    const Names names = Names::for_model(context);
    if (names.rows() == 0 || !names.column("Grid_Size")) {
        return;
    }
    Model model(context, names, context.config("amd", "model.yaml"));
    model.add_quantities();
    model.add_tree();
    model.add_memory_system();
    model.add_hand_picked();
    model.check();
}

} // namespace stallscope::amd
