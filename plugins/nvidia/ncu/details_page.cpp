// The details page and the summaries as CSV, and the readings that they share with plain text.
#include "readings.hpp"

#include <stallscope/units.hpp>

namespace stallscope::ncu {

const Readings::Meaning& Readings::meaning(std::string_view table, std::string_view label, std::string_view unit) {
    const auto [found, added] = meanings_.try_emplace(join(std::array{table, label, unit}, "\n"));
    if (added) {
        const Unit parsed = parse_unit(unit);
        const std::string metric = file_->names.metric(label, parsed.base, table);
        found->second = {metric, file_->profile.counter(metric, parsed.base), parsed.power, !unit.empty(),
                         !contains(label, "__")};
        has_labels_ = has_labels_ || found->second.is_label;
        has_stalls_ = has_stalls_ || contains(metric, "_issue_stalled_");
    }
    return found->second;
}

void Readings::begin(Launch launch) {
    constexpr std::size_t most_held_back = 1000;
    if (file_->numbers.is_settled() || pending_.size() >= most_held_back) {
        flush();
    }
    pending_.push_back({std::move(launch), {}});
}

void Readings::add(std::string_view table, std::string_view label, std::string_view unit, std::string_view cell,
                   std::size_t line) {
    if (pending_.empty() || label.empty()) {
        return;
    }
    const Meaning& meant = meaning(table, label, unit);
    if (meant.metric == device_name_metric) {
        pending_.back().launch.device = cell;
    } else if (!meant.metric.empty()) {
        if (pending_.size() > 1 || !file_->numbers.is_settled() || file_->profile.entries().empty()) {
            file_->numbers.observe(cell);
        }
        pending_.back().readings.push_back({&meant, std::string(cell), line});
    }
}

/// Later releases give "Issue Slots Busy" and "SM Busy" over elapsed cycles, under the same labels. Over active
/// cycles, the first would be a quarter of the issue rate.
void Readings::tell_elapsed_from_active(Launch& launch) {
    constexpr double rounding = 0.2;
    Profile& profile = file_->profile;
    const double over_active = 25 * profile.value(launch, "sm__inst_issued.avg.per_cycle_active");
    if (profile.value(launch, "sm__inst_issued.avg.pct_of_peak_sustained_active") < over_active - rounding) {
        for (const std::string stem : {"sm__inst_issued", "sm__instruction_throughput"}) {
            const std::size_t active = profile.counter(stem + ".avg.pct_of_peak_sustained_active");
            launch.set(profile.counter(stem + ".avg.pct_of_peak_sustained_elapsed"), launch.get(active));
            launch.counters[active] = absent_number;
        }
    }
}

void Readings::convert(Pending& pending) {
    for (const auto& [meant, cell, line] : pending.readings) {
        if (const auto value = file_->numbers.figure(cell, meant->power)) {
            pending.launch.set(meant->counter, *value);
        } else if (meant->has_unit && is_garbled(cell)) {
            file_->skip(line, meant->metric + ", because \"" + cell.substr(0, 40) + "\" is no number");
        }
        if (meant->metric == opcodes_metric && pending.launch.opcodes.empty()) {
            pending.launch.opcodes = file_->numbers.named_instances(cell);
        }
    }
    if (has_labels_) {
        tell_elapsed_from_active(pending.launch);
    }
}

void Readings::flush() {
    for (Pending& pending : std::exchange(pending_, {})) {
        if (!pending.readings.empty()) {
            convert(pending);
            file_->profile.add(std::move(pending.launch));
        }
    }
}

void Readings::finish() {
    flush();
    if (has_labels_ && !has_stalls_ && !std::exchange(file_->told_of_details, true)) {
        file_->context.note(file_->path, "this details page has no stall breakdown; profile with ncu --set full, and "
                                         "give the report itself or print it with --print-details all");
    }
}

namespace {

class DetailsPage : public Page {
public:
    DetailsPage(TextFile& file, const CsvRow& header, char separator)
        : file_(&file), separator_(separator), launch_(header), table_(header.find("Body Item Label")),
          label_(header.find("Metric Name")), unit_(header.find("Metric Unit")),
          value_(header.find(header.has("Metric Value") ? "Metric Value" : "Average")), readings_(file) {}

    bool take(const TextLine& line) override {
        const CsvLine split(line.text, separator_);
        const CsvRow& row = split.row;
        // Metric rows are shorter than the header, because only rule rows fill the last columns.
        const bool has_value = row.size() > value_ + (row.open_quote ? 1 : 0);
        const bool fits = launch_.fits(row) && !is_details_header(row);
        if (line.unterminated && (fits || line.text.starts_with('"')) && (row.open_quote || !has_value)) {
            file_->refuse_cut_off(line.number);
        }
        if (!fits) {
            return false;
        }
        if (!has_value) {
            file_->skip(line.number, "a row that ends before its value");
            return true;
        }
        if (row[label_].empty()) { // a rule's row, which old releases print with the wrong stream
            return true;
        }
        if (std::string key = launch_.key(row); key != key_) {
            key_ = std::move(key);
            readings_.begin(launch_.read(row));
        }
        readings_.add(row[table_], row[label_], row[unit_], row[value_], line.number);
        return true;
    }

    void finish() override { readings_.finish(); }

private:
    TextFile* file_;
    char separator_;
    LaunchColumns launch_;
    std::size_t table_, label_, unit_, value_;
    std::string key_;
    Readings readings_;
};

} // namespace

bool is_details_header(const CsvRow& row) {
    return row.has("Metric Name") && (row.has("Metric Value") || row.has("Average")) && row.has("Kernel Name");
}

std::unique_ptr<Page> details_page(TextFile& file, const TextLine& header, char separator) {
    return std::make_unique<DetailsPage>(file, CsvLine(header.text, separator).row, separator);
}

} // namespace stallscope::ncu
