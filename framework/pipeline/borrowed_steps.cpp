#include "pipeline/borrowed_steps.hpp"

namespace stallscope::host {
namespace {

std::set<std::string> tables_made_by(const Step& step) {
    const std::vector<std::string> tables = declared_tables(step, "makes");
    return {tables.begin(), tables.end()};
}

class Borrower {
public:
    Borrower(const Step& reader, std::set<std::string> listed, Run& run)
        : reader_(reader.plugin), run_(&run), made_(tables_made_by(reader)), taken_(std::move(listed)) {}

    /// Adds the step, after all that it needs.
    void add(const Step& step, bool diagnosed) {
        if (diagnosed) {
            borrow_all_before(step);
        }
        supply(step);
        made_.merge(tables_made_by(step));
        steps_.push_back(step);
    }

    void supply(const Step& step) {
        for (const std::string& need : declared_tables(step, "needs")) {
            if (const Step* maker = meets(made_, need) ? nullptr : maker_of(need, own())) {
                borrow(*maker);
            }
        }
    }

    std::vector<Step> steps() && { return std::move(steps_); }

private:
    const std::vector<Step>& own() {
        if (!own_) {
            own_ = own_analyzers(*reader_, *run_);
        }
        return *own_;
    }

    void borrow(const Step& step) {
        if (taken_.insert(step.plugin->name).second) {
            add(step, false);
        }
    }

    /// Keeps the order of the reader's pipeline, up to the diagnosis.
    void borrow_all_before(const Step& step) {
        const auto same = std::ranges::find(own(), step.plugin, &Step::plugin);
        for (auto earlier = own().begin(); same != own().end() && earlier != same; ++earlier) {
            borrow(*earlier);
        }
    }

    const PluginInfo* reader_;
    Run* run_;
    std::optional<std::vector<Step>> own_;
    std::set<std::string> made_;
    std::set<std::string> taken_;
    std::vector<Step> steps_;
};

} // namespace

std::vector<Step> own_analyzers(const PluginInfo& reader, Run& run) {
    const std::string name = reader.spec["pipeline"].string();
    if (!run.registry->pipelines().contains(name)) {
        return {};
    }
    return make_plan(Pipeline(name, *run.registry), {}, Mode::analyze, run).analyzers;
}

const Step* maker_of(std::string_view need, const std::vector<Step>& steps) {
    const auto found = std::ranges::find_if(steps, [&](const Step& step) { return meets(tables_made_by(step), need); });
    return found != steps.end() ? &*found : nullptr;
}

Plan with_borrowed_steps(Plan plan, const Step& reader, Run& run) {
    if (!plan.listed) {
        return plan;
    }
    Borrower borrower(reader, *plan.listed, run);
    const auto diagnosis =
        std::ranges::find_if(plan.analyzers, [](const Step& step) { return step.plugin->name == diagnosis_plugin; });
    for (auto step = plan.analyzers.begin(); step != plan.analyzers.end(); ++step) {
        borrower.add(*step, diagnosis != plan.analyzers.end() && step <= diagnosis);
    }
    for (const Step& step : plan.after_merge) {
        borrower.supply(step);
    }
    for (const ReportStep& report : plan.reports) {
        borrower.supply(report.step);
    }
    plan.analyzers = std::move(borrower).steps();
    return plan;
}

} // namespace stallscope::host
