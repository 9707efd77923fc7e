// Writes one HTML file: the page in page/, with each view's rows as JSON inside it.
#include "details.hpp"
#include "thinning.hpp"

#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::html {

// page/bundle.js defines these.
extern const char* const page_before_data;
extern const char* const page_after_data;

namespace {

// In multiples of the option max_rows.
constexpr std::size_t rows_in_all_charts = 5;
constexpr std::size_t cells_in_details = 15;

/// The attached views, and after them the tables that are worth a look although no view shows them whole.
Document views_to_show(const Node& description) {
    const Node attached = description["views"];
    const auto any_view = [&](std::string_view table, bool must_be_whole) {
        for (const Node view : attached) {
            const bool is_whole = view["kind"].text() == "table" && !view["columns"] && !view["where"];
            if (view["table"].text() == table && (is_whole || !must_be_whole)) {
                return true;
            }
        }
        return false;
    };
    Json views = attached ? attached.json() : Json::list();
    const auto add = [&](const std::string& table, std::string_view scope) {
        View view("table", "all-" + table, table, "All " + table);
        views.push(view.set("scope", scope).set("section", "Data").set("order", 1e9).json());
    };
    const std::string main = description["main_table"].string("launches");
    if (main != "counters" && main != "launches" && !any_view(main, false)) {
        add(main, "run");
    }
    if (!any_view("counters", true)) {
        add("counters", "launch");
    }
    if (!any_view("launches", true)) {
        add("launches", "run");
    }
    return parse_json(views.text());
}

/// With no "<" in it, no text can end the script element that holds the JSON.
void write_in_script(Output& output, std::string_view json) { output.write(replace_all(json, "<", "\\u003c")); }

class HtmlReporter : public Reporter {
public:
    static Spec spec() {
        return {.name = "html",
                .help = "One interactive page that opens from disk",
                .options = {{"max_details", "integer", "How many launches, and inputs, get views of their own", 200},
                            {"max_rows", "integer", "Rows that a view keeps; larger views are thinned", 100000}},
                .suffixes = {".html", ".htm"}};
    }

    explicit HtmlReporter(Context& context)
        : max_details_(positive(context, "max_details")), max_rows_(positive(context, "max_rows")) {}

    void report(Context& context, const std::string& path) override {
        const Document shown = views_to_show(context.description().root());
        std::vector<SlicedView> views(shown.root().size());
        context.parallel_for(views.size(),
                             [&](std::size_t at) { views[at] = slice_view(context, shown.root().at(at)); });

        Json kept = Json::object();
        Json omitted = Json::object();
        for (const char* scope : {"launch", "input"}) {
            const Details details = keep_details(context, views, scope, max_details_, cells_in_details * max_rows_);
            kept.set(scope, details.kept);
            omitted.set(scope, details.omitted);
        }
        thin(context, views, max_rows_, rows_in_all_charts * max_rows_);

        const Json run = describe_run(context).set("details", kept).set("omitted", omitted);
        Output output(context, path);
        output.write(page_before_data);
        write_in_script(output, R"({"run":)" + run.text() + R"(,"views":[)");
        for (const SlicedView& sliced : views) {
            output.write(&sliced == views.data() ? "\n" : ",\n");
            Json json = Json::object().set("spec", sliced.view.json());
            write_in_script(output, json.set("rows", to_json(sliced.rows)).set("side", to_json(sliced.side)).text());
        }
        output.write("]}");
        output.write(page_after_data);
    }

private:
    static std::size_t positive(const Context& context, const std::string& option) {
        const std::int64_t value = context.option(option).integer();
        if (value < 1) {
            throw InputError(option + " must be at least 1");
        }
        return static_cast<std::size_t>(std::min<std::int64_t>(value, std::numeric_limits<std::int32_t>::max()));
    }

    static Json describe_run(const Context& context) {
        Json run = Json::object().set("version", context.setting("version").text());
        const auto add = [&](std::string_view table, std::initializer_list<std::string_view> columns) {
            run.set(table, to_json(slice_columns(context.table(table), columns)));
        };
        add("kernels", {"kernel", "launch"});
        add("launches", {"launch", "input", "kernel", "device", "arch", "duration_ns", "cycles"});
        add("diagnostics", {"severity", "input", "place", "message"});
        return run;
    }

    std::size_t max_details_;
    std::size_t max_rows_;
};

} // namespace
} // namespace stallscope::html

STALLSCOPE_PLUGINS(stallscope::html::HtmlReporter)
