// Writes one HTML file: the page in page/, with each view's rows as JSON inside it.
#include "contents.hpp"

#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::html {

// page/bundle.js defines these.
extern const char* const page_before_data;
extern const char* const page_after_data;

namespace {

constexpr std::size_t usual_details = 200;
constexpr std::size_t usual_rows = 100'000;
constexpr std::size_t usual_bytes = 13'500'000; ///< with the page's own code, under 15 MB

class HtmlReporter : public Reporter {
public:
    static Spec spec() {
        return {.name = "html",
                .help = "One interactive page that opens from disk",
                .options = {{"max_details", "integer", "How many launches, and inputs, get views of their own",
                             usual_details},
                            {"max_rows", "integer", "Rows that a view keeps; larger views are thinned", usual_rows}},
                .suffixes = {".html", ".htm"}};
    }

    explicit HtmlReporter(Context& context)
        : max_details_(positive(context, "max_details")), max_rows_(positive(context, "max_rows")) {}

    void report(Context& context, const std::string& path) override {
        // Whoever raises a limit asks for a larger page.
        const double larger = std::max(
            {1.0, static_cast<double>(max_details_) / usual_details, static_cast<double>(max_rows_) / usual_rows});
        const std::string contents =
            page_contents(context, {max_details_, max_rows_, static_cast<std::size_t>(larger * usual_bytes)});
        Output output(context, path);
        output.write(page_before_data);
        output.write(contents);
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

    std::size_t max_details_;
    std::size_t max_rows_;
};

} // namespace
} // namespace stallscope::html

STALLSCOPE_PLUGINS(stallscope::html::HtmlReporter)
