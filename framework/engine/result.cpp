#include "engine/result.hpp"

#include "engine/call.hpp"

#include <stallscope/suggest.hpp>

namespace stallscope::host {
namespace {

std::vector<std::string> names_in(const Dataset& dataset) {
    std::vector<std::string> names;
    names.reserve(dataset.tables().size());
    for (const auto& table : dataset.tables()) {
        names.push_back(table->name());
    }
    return names;
}

Table required_table(const Dataset& dataset, std::string_view name, const std::string& place) {
    const Table table = dataset.view(name);
    if (!table) {
        throw InputError(place,
                         "there is no table \"" + std::string(name) + "\"" + suggestion(name, names_in(dataset)));
    }
    return table;
}

} // namespace

Result::Result(std::unique_ptr<Call> call) : call_(std::move(call)) {
    Dataset& dataset = call_->analysis.dataset;
    diagnostics_ = dataset.diagnostics.all();
    dataset.append(std::exchange(dataset.diagnostics, {}).table().view());
    call_->run.pool.rest(); // a client may keep thousands of results
}

Result::Result(Result&&) noexcept = default;
Result& Result::operator=(Result&&) noexcept = default;
Result::~Result() = default;

bool Result::has_results() const { return call_->analysis.has_results; }

int Result::status() const {
    constexpr int gate_tripped = 1;
    const std::lock_guard lock(call_->run.mutex);
    if (call_->run.status != SS_OK) {
        return call_->run.status;
    }
    return call_->run.tripped_gates.empty() ? 0 : gate_tripped;
}

std::vector<std::string> Result::tripped_gates() const {
    const std::lock_guard lock(call_->run.mutex);
    return call_->run.tripped_gates;
}

std::vector<std::string> Result::table_names() const {
    const std::lock_guard lock(call_->mutex);
    return names_in(call_->analysis.dataset);
}

void Result::read_table(std::string_view name, const std::function<void(const Table&)>& reader) const {
    const std::lock_guard lock(call_->mutex);
    reader(required_table(call_->analysis.dataset, name, {}));
}

std::vector<Diagnostic> Result::write() { return write(call_->requested.value_or(Reports())); }

std::vector<Diagnostic> Result::write(const Reports& reports, std::stop_token stop) {
    const std::lock_guard lock(call_->mutex);
    Run& run = call_->run;
    Dataset& dataset = call_->analysis.dataset;
    run.session.set_stop(std::move(stop));
    const Session::Scope scope(&run.session);
    for (const std::string& name : reports.tables) {
        required_table(dataset, name, "--tables");
    }
    call_->choose_reports(reports);
    const std::vector<std::string> tables = reports.tables.empty() ? names_in(dataset) : reports.tables;
    call_->guard.check_reports(call_->reports, {tables.begin(), tables.end()});
    try {
        report(call_->reports, dataset, run);
        for (Diagnostic& remark : call_->guard.publish(call_->reports)) {
            dataset.diagnostics.add(std::move(remark));
        }
    } catch (...) {
        run.outputs.discard();
        check_cancelled();
        throw;
    }
    run.pool.rest();
    return std::exchange(dataset.diagnostics, {}).all();
}

void Result::publish() {
    const std::lock_guard lock(call_->mutex);
    const Session::Scope scope(&call_->run.session);
    std::vector<ReportStep> reports;
    std::ranges::copy_if(call_->pipelines_reports, std::back_inserter(reports), &ReportStep::always);
    std::erase_if(call_->pipelines_reports, [](const ReportStep& step) { return step.always; });
    report(reports, call_->analysis.dataset, call_->run);
    call_->guard.publish(reports);
}

std::string full_place(const Diagnostic& diagnostic) {
    const std::string& input = diagnostic.input;
    const std::string& place = diagnostic.place;
    return input.empty() || place.starts_with(input) ? place : input + (place.empty() ? "" : ": ") + place;
}

} // namespace stallscope::host
