// The reader of Nsight Compute's reports and text exports.
#include "cubin_reader.hpp"
#include "listed_code.hpp"
#include "report.hpp"
#include "text.hpp"

#include <stallscope/internal/kernel_names.hpp>
#include <stallscope/plugin.hpp>

#include <numeric>
#include <set>

namespace stallscope::ncu {
namespace {

bool is_report(Context& context, const std::string& path) {
    std::string start;
    Input(context, path, Input::bytes | Input::allow_cut).append_to(start, report_magic.size());
    return start == report_magic;
}

std::string function_name(const std::string& name) { return bare_name(name); }

/// Whole names tell a template's instances apart, so they are used if the page has no others.
auto naming_for(const std::vector<KernelCode>& kernels, const Profile& profile) {
    std::set<std::string> launched;
    for (const Profile::Entry& entry : profile.entries()) {
        launched.insert(whole_name(entry.kernel));
    }
    const auto is_launched = [&](const KernelCode& one) { return launched.contains(whole_name(one.kernel)); };
    return std::ranges::all_of(kernels, is_launched) ? whole_name : function_name;
}

/// A source page by itself: each kernel is a launch, and its totals are the counters.
void add_as_launches(std::vector<KernelCode>& kernels, const std::string& path, Profile& profile) {
    for (auto& [kernel, code] : kernels) {
        Launch launch;
        launch.kernel = kernel.empty() ? "kernel of " + std::string(base_name(path)) : kernel;
        for (const auto& [metric, values] : code.figures) {
            launch.set(profile.counter(metric),
                       std::accumulate(values.begin(), values.end(), absent_number, sum_of_present));
        }
        const std::size_t number = profile.entries().size();
        if (profile.wants(number, launch)) {
            profile.code().add(number, code);
        }
        profile.add(std::move(launch));
    }
}

/// A page of every launch pairs with them in order. A shorter one is about the launches that the user picked,
/// and goes to the first of those with its kernel's name.
void add_to_launches(Context& context, std::vector<KernelCode>& kernels, const std::string& page, Profile& profile) {
    const auto& entries = profile.entries();
    const bool has_all = kernels.size() == entries.size();
    const auto name_of = naming_for(kernels, profile);
    TextMap<std::deque<Code*>> waiting;
    for (auto& [kernel, code] : kernels) {
        waiting[name_of(kernel)].push_back(&code);
    }
    std::size_t paired = 0;
    for (std::size_t number = 0; number < entries.size(); ++number) {
        auto found = waiting.find(name_of(entries[number].kernel));
        found = found != waiting.end() ? found : waiting.find("");
        if (found == waiting.end() || found->second.empty() || !(has_all || entries[number].wanted)) {
            continue;
        }
        if (entries[number].wanted) {
            profile.code().add(number, *found->second.front());
        }
        if (found->first.empty() && entries.size() > 1 && !context.option("id")) {
            context.note(page,
                         "names no kernel; taking it as launch " + std::to_string(number) + "'s, which -id can change");
        }
        found->second.pop_front();
        ++paired;
    }
    if (paired == 0) {
        context.warn(page, "not used: it is about " + kernels.front().kernel + ", which is not among the launches");
    }
}

class NcuReader : public Reader {
public:
    explicit NcuReader(Context& context) { check_source_roots(context); }

    static Spec spec() {
        return {
            .name = "ncu",
            .help = "Nsight Compute reports (.ncu-rep, .ncu-repz) and text exports",
            .options = {{"source", "path", "a source page (--page source --csv) that goes with a text export"},
                        {"source_root", "path[]", "folders to search for source files that the input does not hold"},
                        {"nvtx", "text[]", "keep the launches inside an NVTX range of one of these names"},
                        {"id", "integer", "keep the launch with this ID in Nsight Compute"}},
            .makes = {"launches", "counters", "opcodes", "lines", "sass", "source", "code"},
            .pipeline = "nvidia"};
    }

    static Match recognise(const Probe& probe) {
        if (probe.bytes.starts_with(report_magic)) {
            return Match::certain;
        }
        if (looks_like_export(probe.text)) {
            return Match::likely;
        }
        // The figures may come after much of the program's own output, or the profiler may have failed.
        const bool profiler_spoke = contains(probe.text, "==PROF==") || contains(probe.text, "==ERROR== ") ||
                                    contains(probe.text, "==WARNING== ");
        const bool is_plain_source_page = contains(probe.text, "/*\nFile Path: "); // to say that it needs --csv
        return profiler_spoke || is_plain_source_page ? Match::plausible : Match::unknown;
    }

    void read(Context& context, const std::string& path) override {
        Profile profile(context);
        if (is_report(context, path)) {
            read_report(context, path, profile);
        } else if (auto kernels = read_text(context, path, profile); profile.entries().empty()) {
            add_as_launches(kernels, path, profile);
        } else if (!kernels.empty()) {
            add_to_launches(context, kernels, path, profile);
        }
        if (const Node page = context.option("source")) {
            add_source_page(context, page.string(), profile);
        }
        profile.finish(path);
        add_listed_code(context);
    }

private:
    static void add_source_page(Context& context, const std::string& page, Profile& profile) {
        if (!profile.code().empty()) {
            context.note(page, "not used: the input has figures by instruction of its own");
            return;
        }
        auto kernels = is_report(context, page) ? std::vector<KernelCode>() : read_text(context, page, profile);
        if (kernels.empty()) {
            throw InputError(
                page, "is no source page; make one with ncu -i REPORT --page source --print-source cuda,sass --csv");
        }
        add_to_launches(context, kernels, page, profile);
    }
};

} // namespace
} // namespace stallscope::ncu

STALLSCOPE_PLUGINS(stallscope::ncu::NcuReader, stallscope::ncu::CubinReader)
