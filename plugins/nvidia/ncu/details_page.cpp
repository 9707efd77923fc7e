// The details page and the summaries as CSV: a row for each launch and metric.
#include "readings.hpp"

namespace stallscope::ncu {
namespace {

class DetailsPage : public Page {
public:
    DetailsPage(TextFile& file, const CsvRow& header, char separator)
        : file_(&file), separator_(separator), launch_(header), table_(header.find("Body Item Label")),
          label_(header.find("Metric Name")), unit_(header.find("Metric Unit")),
          value_(header.find(header.has("Metric Value") ? "Metric Value" : "Average")), least_(header.find("Minimum")),
          greatest_(header.find("Maximum")), advice_(header.find("Rule Description")), readings_(file) {}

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
            readings_.add_advice(row[advice_]);
            return true;
        }
        if (std::string key = launch_.key(row); key != key_) {
            key_ = std::move(key);
            readings_.begin(launch_.read(row));
        }
        readings_.add(row[table_], row[label_], row[unit_], row[value_], line.number);
        if (least_ != CsvReader::missing) {
            readings_.add_extremes(row[least_], row[greatest_], line.number);
        }
        return true;
    }

    void finish() override { readings_.finish(); }

private:
    TextFile* file_;
    char separator_;
    LaunchColumns launch_;
    std::size_t table_, label_, unit_, value_, least_, greatest_, advice_;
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
