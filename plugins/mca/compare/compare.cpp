// Lays llvm-mca's results side by side: a column for each file, CPU and set of options.
//
//     figure        [f1] before.s  [f2] after.s
//     Total Cycles            413           412
#include <stallscope/plugin.hpp>
#include <stallscope/view_data.hpp>

#include <map>
#include <set>

namespace stallscope::mca {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> figures{
    {{"Instructions", "instructions"},
     {"Total Cycles", "cycles"},
     {"Total uOps", "uops"},
     {"Dispatch Width", "dispatch_width"},
     {"uOps Per Cycle", "uops_per_cycle"},
     {"IPC", "ipc"},
     {"Block RThroughput", "block_rthroughput"}}};

/// One run of llvm-mca.
struct Variant {
    std::string_view input;
    std::string_view cpu;
    std::string_view options;
    RowList rows{}; ///< of `regions`
    std::string label{};
};

/// A label names only what tells the variants apart.
void label_variants(std::vector<Variant>& variants) {
    std::set<std::string_view> inputs;
    std::set<std::string_view> names;
    std::set<std::string_view> cpus;
    std::set<std::string_view> options;
    for (const Variant& variant : variants) {
        inputs.insert(variant.input);
        names.insert(base_name(variant.input));
        cpus.insert(variant.cpu);
        options.insert(variant.options);
    }
    std::size_t number = 0;
    for (Variant& variant : variants) {
        std::vector<std::string> parts{"[f" + std::to_string(++number) + "]"};
        if (inputs.size() > 1 || variants.size() == 1) {
            parts.emplace_back(names.size() == inputs.size() ? base_name(variant.input) : variant.input);
        }
        parts.emplace_back(cpus.size() > 1 ? variant.cpu : "");
        parts.emplace_back(options.size() > 1 ? variant.options : "");
        variant.label = join(words(join(parts, " ")), " ");
    }
}

std::vector<Variant> variants_of(const Table& regions) {
    const Column position = regions["position"];
    std::vector<Variant> variants;
    for (std::size_t row = 0; row < regions.rows(); ++row) {
        const Variant next{regions["input"].text(row), regions["cpu"].text(row), regions["options"].text(row)};
        const bool continues = row > 0 && position.number(row) > position.number(row - 1) &&
                               std::tie(next.input, next.cpu, next.options) ==
                                   std::tie(variants.back().input, variants.back().cpu, variants.back().options);
        (continues ? variants.back() : variants.emplace_back(next)).rows.push_back(row);
    }
    label_variants(variants);
    return variants;
}

/// The same region in each variant that has it.
struct Counterparts {
    std::vector<std::string_view> names;
    double position;
    std::map<std::size_t, std::size_t> rows{}; ///< by variant
};

/// By name, and what is left of a variant by position.
std::vector<Counterparts> match_regions(const Table& regions, const std::vector<Variant>& variants) {
    const Column label = regions["label"];
    const Column named = regions["region"];
    const Column position = regions["position"];
    std::vector<Counterparts> matches;
    std::map<std::string_view, std::size_t> by_name;
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        RowList left;
        for (const std::size_t row : variants[variant].rows) {
            const auto found = named.text(row).empty() ? by_name.end() : by_name.find(label.text(row));
            if (found == by_name.end() || !matches[found->second].rows.try_emplace(variant, row).second) {
                left.push_back(row);
            }
        }
        for (const std::size_t row : left) {
            auto match = std::find_if(matches.begin(), matches.end(), [&](const Counterparts& other) {
                return other.position == position.number(row) && !other.rows.contains(variant);
            });
            match = match != matches.end() ? match : matches.insert(match, {{}, position.number(row)});
            match->rows.emplace(variant, row);
            if (by_name.try_emplace(label.text(row), match - matches.begin()).second || match->names.empty()) {
                match->names.push_back(label.text(row));
            }
        }
    }
    return matches;
}

struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value) {
        sum += is_absent(value) ? 0 : value;
        count += is_absent(value) ? 0 : 1;
    }
    double value() const { return count > 0 ? sum / count : absent_number; }
};

double ratio(double value, double first) { return first != 0 ? value / first : absent_number; }

class Comparison {
public:
    explicit Comparison(const Context& context)
        : regions_(context.table("regions")), pressure_(context.table("pressure")), variants_(variants_of(regions_)) {
        for (RowGroup& group : group_rows(rows_in_focus({}, pressure_, {}), pressure_["launch"])) {
            pressure_rows_[group.name] = std::move(group.rows);
        }
    }

    void append_to(Context& context) {
        for (const Counterparts& match : match_regions(regions_, variants_)) {
            add_region(match);
        }
        for (const Variant& variant : variants_) {
            variant_table_.add(variant.label, variant.input, variant.cpu, variant.options,
                               regions_["iterations"].number(variant.rows.front()));
            add_means(variant);
        }
        for (Rows* rows : {&variant_table_, &paces_, &figures_, &pressures_, &mean_figures_, &mean_pressures_}) {
            context.append(*rows);
        }
    }

    std::size_t variant_count() const { return variants_.size(); }

private:
    const RowList& pressure_of(std::size_t region) { return pressure_rows_[regions_["launch"].string(region)]; }

    void add_region(const Counterparts& match) {
        constexpr std::size_t most_names = 3;
        const std::string region = join(std::span(match.names).first(std::min(match.names.size(), most_names)), " / ");
        const auto value_in = [&](std::size_t variant, const Column& column) {
            const auto found = match.rows.find(variant);
            return found != match.rows.end() ? column.number(found->second) : absent_number;
        };
        for (const auto& [title, name] : figures) {
            const Column column = regions_[name];
            for (std::size_t variant = 0; variant < variants_.size(); ++variant) {
                const double value = value_in(variant, column);
                figures_.add(region, title, variants_[variant].label, value, ratio(value, value_in(0, column)));
            }
        }
        const Column cycles = regions_["cycles_per_iteration"];
        const Column limit = regions_["limit"];
        for (const auto& [variant, row] : match.rows) {
            const std::string& label = variants_[variant].label;
            paces_.add(region, label, cycles.number(row), ratio(cycles.number(row), value_in(0, cycles)),
                       limit.has(row) ? std::optional(limit.text(row)) : absent, regions_["speedup"].number(row));
            for (const std::size_t entry : pressure_of(row)) {
                pressures_.add(region, label, pressure_["resource"].text(entry), pressure_["pressure"].number(entry));
            }
        }
    }

    void add_means(const Variant& variant) {
        for (const auto& [title, name] : figures) {
            Mean mean;
            for (const std::size_t row : variant.rows) {
                mean.add(regions_[name].number(row));
            }
            mean_figures_.add(title, variant.label, mean.value());
        }
        RowList entries;
        for (const std::size_t row : variant.rows) {
            entries.insert(entries.end(), pressure_of(row).begin(), pressure_of(row).end());
        }
        for (const RowGroup& resource : group_rows(entries, pressure_["resource"])) {
            Mean mean;
            for (const std::size_t entry : resource.rows) {
                mean.add(pressure_["pressure"].number(entry));
            }
            mean_pressures_.add(resource.name, variant.label, mean.value());
        }
    }

    const Field region_{"region", Type::text};
    const Field variant_{"variant", Type::text};
    const Field ratio_{"ratio", Type::real, "x"};
    Table regions_;
    Table pressure_;
    std::vector<Variant> variants_;
    TextMap<RowList> pressure_rows_;
    Rows variant_table_{"variants",
                        {variant_, {"file", Type::text}, {"cpu", Type::text}, {"options", Type::text}, {"iterations"}}};
    Rows paces_{
        "paces",
        {region_, variant_, {"cycles_per_iteration"}, ratio_, {"limit", Type::text}, {"speedup", Type::real, "x"}}};
    Rows figures_{"comparison", {region_, {"figure", Type::text}, variant_, {"value"}, ratio_}};
    Rows pressures_{"pressure_comparison", {region_, variant_, {"resource", Type::text}, {"pressure"}}};
    Rows mean_figures_{"mean_figures", {{"figure", Type::text}, variant_, {"value"}}};
    Rows mean_pressures_{"mean_pressure", {{"resource", Type::text}, variant_, {"pressure"}}};
};

void show_views(Context& context, bool several) {
    int order = 0;
    const auto view = [&](std::string_view kind, std::string_view name, std::string_view table,
                          std::string_view title) {
        return View(kind, name, table, title).set("section", "Comparison").set("order", ++order);
    };
    const auto by_region = [&](std::string_view name, std::string_view table, std::string_view title, const char* rows,
                               const char* columns, const char* value) {
        return view("table", name, table, title)
            .set("split", "region")
            .list("columns", {rows})
            .set("pivot", Json::object().set("column", columns).set("value", value));
    };
    context.show(view("table", "variants", "variants", "Compared").headline());
    context.show(by_region("comparison", "comparison", "Summary", "figure", "variant", "value").headline());
    context.show(by_region("pressure", "pressure_comparison", "Resource pressure per iteration", "variant", "resource",
                           "pressure")
                     .set("decimals", 2)
                     .headline());
    context.show(view("table", "paces", "paces", "What sets the pace")
                     .set("titles", Json::object()
                                        .set("cycles_per_iteration", "cycles/iteration")
                                        .set("ratio", "against [f1]")
                                        .set("speedup", "gain without it"))
                     .headline());
    if (several) {
        // One launch stands for each kernel in the terminal, but here every variant's finding is wanted.
        context.show(View("findings", "findings", "findings", "Findings").per_launch().set("order", 10));
        context.show(
            view("findings", "limits", "findings", "Findings").set("split", "kernel").set("limit", 4).headline());
        context.show(by_region("ratios", "comparison", "Ratios against [f1]", "figure", "variant", "ratio"));
    }
    context.show(view("bars", "plot", "mean_figures", "Mean over regions")
                     .set("split", "figure")
                     .set("label", "variant")
                     .list("values", {"value"}));
    context.show(
        view("bars", "plot-resource-pressure", "mean_pressure", "Resource pressure per iteration, mean over regions")
            .set("label", "resource")
            .set("series", "variant")
            .list("values", {"pressure"}));
}

class Compare : public Analyzer {
public:
    static Spec spec() {
        return {.name = "mca-compare",
                .help = "llvm-mca's figures side by side for each file, CPU and set of options",
                .needs = {"regions", "pressure"},
                .makes = {"variants", "paces", "comparison", "pressure_comparison", "mean_figures", "mean_pressure"},
                .after_merge = true};
    }

    void analyze(Context& context) override {
        if (context.table("regions").rows() != 0) {
            Comparison comparison(context);
            comparison.append_to(context);
            show_views(context, comparison.variant_count() > 1);
        }
    }
};

} // namespace
} // namespace stallscope::mca

STALLSCOPE_PLUGINS(stallscope::mca::Compare)
