// Names the output of nvprof and the Visual Profiler, which NVIDIA has replaced.
#include <stallscope/text.hpp>
#include <stallscope/unread.hpp>

namespace stallscope::nvprof {
namespace {

constexpr std::string_view advice =
    "this is nvprof's output, which is not read; give a report of Nsight Compute "
    "(ncu --set full -o NAME PROGRAM) or a trace of Nsight Systems (nsys profile PROGRAM)";

/// The headers of its summary, its GPU trace, and its metrics and events, as CSV or as text.
bool has_header(std::string_view text) {
    constexpr std::size_t searched = std::size_t{1} << 16U;
    text = text.substr(0, searched);
    const auto has_line = [&](std::initializer_list<std::string_view> headings) {
        const std::size_t at = text.find(*headings.begin());
        if (at == std::string_view::npos) {
            return false;
        }
        const std::size_t start = text.rfind('\n', at) + 1;
        const std::string_view line = text.substr(start, text.find('\n', at) - start);
        return std::ranges::all_of(headings, [&](std::string_view heading) { return contains(line, heading); });
    };
    return has_line({"Time(%)", "Calls", "Avg", "Min", "Max"}) || has_line({"Regs*", "Duration"}) ||
           has_line({"Registers Per Thread\",\"Static SMem", "Duration"}) ||
           has_line({"Metric Description", "Invocations", "Avg"}) || has_line({"Event Name", "Invocations", "Total"});
}

class NvprofReader : public Reader {
public:
    static Spec spec() {
        return {.name = "nvprof", .help = "Reads nothing: names nvprof's output, and what to give instead"};
    }

    static Match recognise(const Probe& probe) {
        if (probe.bytes.starts_with("SQLite format 3")) {
            return contains(probe.bytes, "CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL") ? unread(advice) : Match::unknown;
        }
        // One log may hold the output of both tools.
        return has_header(probe.text) && !contains(probe.text, "==PROF==") ? unread(advice) : Match::unknown;
    }

    void read(Context& /*context*/, const std::string& path) override { throw InputError(path, std::string(advice)); }
};

} // namespace
} // namespace stallscope::nvprof

STALLSCOPE_PLUGINS(stallscope::nvprof::NvprofReader)
