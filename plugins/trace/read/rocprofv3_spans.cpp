// rocprofv3 writes counters and timelines into the same files. AMD's readers take the dispatches; this adds the rest.
#include "formats.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::trace {
namespace {

class Rocprofv3Spans : public Analyzer {
public:
    static Spec spec() {
        return {.name = "rocprofv3-spans",
                .help = "Adds the timeline of a rocprofv3 input that has neither counters nor samples",
                .needs = {"launches"},
                .makes = {"spans"}};
    }

    void analyze(Context& context) override {
        // Collecting counters serialises the kernels, so their timeline says nothing of the application.
        const std::vector<std::string> names = context.table("counters").column_names();
        const auto is_counter = [](const std::string& name) { // and not a column that every kernel trace has
            return name != "launch" && !contains_any(name, {"_Size", "_Per_Work", "VGPR", "SGPR"});
        };
        if (std::any_of(names.begin(), names.end(), is_counter) || context.table("pc_samples").rows() != 0) {
            return;
        }
        const std::string path = context.setting("input_path").string(context.setting("input").text());
        try {
            write_tables(context, read_rocprofv3(context, path), false);
        } catch (const InputError& error) {
            context.note(path, std::string("it has no timeline: ") + error.what());
        }
    }
};

} // namespace
} // namespace stallscope::trace

STALLSCOPE_PLUGINS(stallscope::trace::Rocprofv3Spans)
