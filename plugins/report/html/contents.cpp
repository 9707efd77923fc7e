#include "contents.hpp"

#include "details.hpp"
#include "packing.hpp"
#include "shared/views.hpp"

#include <unordered_set>

namespace stallscope::html {
namespace {

// In multiples of the limit on rows.
constexpr std::size_t rows_in_all_charts = 5;
constexpr std::size_t cells_in_details = 15;

/// The attached views, and after them the tables that are worth a look although no view shows them whole.
Document views_to_show(const Context& context) {
    const Document description = context.description();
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
    Json views = report::views_of_report(context);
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

RowList first_rows(const Table& table, std::size_t most) {
    RowList rows = rows_in_focus({}, table, {});
    rows.resize(std::min(most, rows.size()));
    return rows;
}

/// The doubts first, then the gravest.
Json describe_diagnostics(const Table& diagnostics, const Packer& packer) {
    constexpr std::size_t most_listed = 1000;
    RowList rows = report::doubts(diagnostics);
    const std::unordered_set<std::size_t> doubts(rows.begin(), rows.end());
    const Column severity = diagnostics["severity"];
    Json counts = Json::object();
    for (const char* grade : {"error", "warning", "note"}) {
        std::size_t count = 0;
        for (std::size_t row = 0; row < diagnostics.rows(); ++row) {
            count += severity.text(row) == grade ? 1 : 0;
            if (severity.text(row) == grade && !doubts.contains(row)) {
                rows.push_back(row);
            }
        }
        counts.set(grade, count);
    }
    rows.resize(std::min(rows.size(), most_listed));
    return Json::object()
        .set("doubts", doubts.size())
        .set("counts", counts)
        .set("rows", packer.pack(slice_columns(diagnostics, rows, {"severity", "input", "place", "message"})));
}

class Contents {
public:
    Contents(Context& context, const Limits& limits)
        : context_(&context), shown_(views_to_show(context)), views_(shown_.root().size()), most_rows_(limits.rows) {
        context.parallel_for(views_.size(),
                             [&](std::size_t at) { views_[at] = slice_view(context, shown_.root().at(at)); });
        for (const char* scope : {"launch", "kernel", "input"}) {
            details_[scope] = choose_details(context, views_, scope, limits.details, cells_in_details * limits.rows);
            keep_details(views_, scope, details_[scope]);
        }
    }

    std::string pack() {
        thin(*context_, views_, most_rows_, rows_in_all_charts * most_rows_);
        const Slice launches = listed_launches();
        const Packer packer(views_, launches);
        std::string json = R"({"run":)" + describe_run(packer, launches).text() + R"(,"views":[)";
        bytes_by_scope_ = {{"run", json.size()}};
        for (const SlicedView& sliced : views_) {
            const Json packed = packer.pack(sliced);
            json.append(&sliced == views_.data() ? "\n" : ",\n").append(packed.text());
            bytes_by_scope_[sliced.rows.scope] += packed.text().size();
        }
        return replace_all(json + "]}", "<", "\\u003c");
    }

    /// Takes from whatever was largest when last packed, which should keep `share` of its size. False if nothing can.
    bool shrink(double share) {
        constexpr std::size_t least_rows = 50;
        const auto part = [&](std::size_t count) {
            return std::max<std::size_t>(1, static_cast<std::size_t>(share * static_cast<double>(count)));
        };
        std::string largest = "run";
        for (const auto& [scope, details] : details_) {
            const bool is_larger = bytes_by_scope_[scope] > bytes_by_scope_[largest] || most_rows_ <= least_rows;
            largest = details.kept.size() > 1 && is_larger ? scope : largest;
        }
        if (largest == "run") {
            most_rows_ = part(std::min(most_rows_, longest_part()));
            return most_rows_ > 1;
        }
        Details& details = details_[largest];
        details.omitted += details.kept.size() - part(details.kept.size());
        details.kept.resize(part(details.kept.size()));
        keep_details(views_, largest, details);
        return true;
    }

private:
    std::size_t longest_part() const {
        std::size_t longest = context_->table("launches").rows();
        for (const SlicedView& sliced : views_) {
            for (const Part& part : sliced.rows.parts) {
                longest = std::max(longest, part.rows.size());
            }
        }
        return longest;
    }

    /// The first launches, and those that have details or stand for a kernel.
    Slice listed_launches() const {
        const Table launches = context_->table("launches");
        const Table kernels = context_->table("kernels");
        const Column number = launches["launch"];
        const Column representative = kernels["launch"];
        const std::vector<std::string>& detailed = details_.at("launch").kept;
        std::unordered_set<std::string> wanted(detailed.begin(), detailed.end());
        for (const std::size_t row : first_rows(kernels, most_rows_)) {
            wanted.insert(representative.string(row));
        }
        RowList rows = rows_in_focus({}, launches, {});
        std::erase_if(rows, [&](std::size_t row) { return row >= most_rows_ && !wanted.contains(number.string(row)); });
        return slice_columns(launches, rows, {"launch", "input", "kernel", "device", "arch", "duration_ns", "cycles"});
    }

    Json describe_run(const Packer& packer, const Slice& launches) const {
        Json kept = Json::object();
        Json omitted = Json::object();
        for (const auto& [scope, details] : details_) {
            kept.set(scope, details.kept);
            omitted.set(scope, details.omitted);
        }
        const Table kernels = context_->table("kernels");
        const Slice ranked = slice_columns(kernels, first_rows(kernels, most_rows_),
                                           {"launch", "launches", "all_fixes", "all_fixes_low", "all_fixes_high"});
        return Json::object()
            .set("version", context_->setting("version").text())
            .set("kernels", packer.pack(ranked))
            .set("launches", packer.pack(launches))
            .set("diagnostics", describe_diagnostics(context_->table("diagnostics"), packer))
            .set("details", kept)
            .set("omitted", omitted);
    }

    Context* context_;
    Document shown_;
    std::vector<SlicedView> views_;
    std::size_t most_rows_;
    std::map<std::string, Details> details_;
    std::map<std::string, std::size_t> bytes_by_scope_;
};

} // namespace

std::string page_contents(Context& context, Limits limits) {
    constexpr double margin = 0.85;
    Contents contents(context, limits);
    std::string json = contents.pack();
    while (json.size() > limits.bytes &&
           contents.shrink(margin * static_cast<double>(limits.bytes) / static_cast<double>(json.size()))) {
        json = contents.pack();
    }
    return json;
}

} // namespace stallscope::html
