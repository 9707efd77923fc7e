// rocprof-compute's --save-dfs: a rounded CSV file for each table, such as 7.1_Wavefront_Launch_Stats.csv:
//
//     Metric,Avg,Min,Max,Unit
//     Grid Size,1048576.00,1048576.00,1048576.00,Work Items
#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>

#include <map>

namespace stallscope::amd {
namespace {

class Tables : public Reporter {
public:
    static Spec spec() {
        return {.name = "amd-tables",
                .help = "A rounded CSV file of each panel table, in a folder; of several inputs, in 0/, 1/ and so on",
                .options = {{"decimal", "integer", "Decimals written", 2}}};
    }

    void report(Context& context, const std::string& path) override {
        decimals_ = std::clamp<std::int64_t>(context.option("decimal").integer(), 0, most_decimals);
        add_table(context.table("launches"), "0.2_Dispatch_List",
                  {{"dispatch", "Dispatch_ID"}, {"kernel", "Kernel_Name"}, {"gpu_id", "GPU_ID"}});
        add_top_kernels(context.table("top_kernels"));
        add_table(context.table("system"), "1.1_System_Info", {{"name", "Name"}, {"value", "Info"}});
        add_panels(context.table("panel_cells"));
        for (const auto& [key, file] : files_) {
            const std::string folder = inputs_.size() > 1 ? fmt::format("{}/{}", path, key.first) : path;
            Output(context, folder + "/" + key.second + ".csv").write(join(file.header, ",") + file.body + "\n");
        }
    }

private:
    static constexpr std::int64_t most_decimals = 17;
    using Titles = std::vector<std::pair<std::string, std::string>>;
    struct File {
        std::vector<std::string> header;
        std::string body;
    };

    static std::string escaped(std::string_view text) {
        return text.find_first_of(",\"\r\n") == std::string_view::npos ? std::string(text)
                                                                       : '"' + replace_all(text, "\"", "\"\"") + '"';
    }

    File& file_of(const Column& input, std::size_t row, std::string name) {
        std::ranges::replace_if(name, [](char c) { return is_space(c) || c == '/' || c == '\\'; }, '_');
        return files_[{inputs_.try_emplace(input.text(row), inputs_.size()).first->second, name}];
    }

    void add_cell(File& file, bool starts_row, const Column& column, std::size_t row) const {
        file.body += starts_row ? '\n' : ',';
        file.body += column.type() == Type::real && column.has(row)
                         ? fmt::format("{:.{}f}", column.number(row), decimals_)
                         : escaped(column.string(row));
    }

    void add_table(const Table& table, const std::string& name, const Titles& titles) {
        for (std::size_t row = 0; row < table.rows(); ++row) {
            File& file = file_of(table["input"], row, name);
            for (const auto& title : titles) {
                file.header.insert(file.header.end(), file.header.size() < titles.size() ? 1 : 0, title.second);
                add_cell(file, &title == &titles.front(), table[title.first], row);
            }
        }
    }

    void add_top_kernels(const Table& kernels) {
        for (const std::string unit : {"s", "ms", "us", "ns"}) {
            if (kernels["sum_" + unit]) {
                add_table(kernels, "0.1_Top_Kernels",
                          {{"kernel", "Kernel_Name"},
                           {"count", "Count"},
                           {"sum_" + unit, "Sum(" + unit + ")"},
                           {"mean_" + unit, "Mean(" + unit + ")"},
                           {"median_" + unit, "Median(" + unit + ")"},
                           {"percent", "Pct"}});
            }
        }
    }

    void add_panels(const Table& cells) {
        const Column input = cells["input"];
        const Column id = cells["table_id"];
        const Column title = cells["table_title"];
        const Column line = cells["row"];
        const Column heading = cells["column"];
        const Column value = cells["value"];
        const Column text = cells["text"];
        for (std::size_t row = 0; row < cells.rows(); ++row) {
            const std::int64_t table = id.integer(row).value_or(0);
            File& file = file_of(input, row, fmt::format("{}.{}_{}", table / 100, table % 100, title.text(row)));
            if (line.integer(row) == 0) {
                file.header.push_back(escaped(heading.text(row)));
            }
            add_cell(file, file.body.empty() || line.integer(row) != line.integer(row - 1),
                     text.has(row) ? text : value, row);
        }
    }

    std::int64_t decimals_ = 0;
    std::map<std::string_view, std::size_t> inputs_;
    std::map<std::pair<std::size_t, std::string>, File> files_;
};

} // namespace
} // namespace stallscope::amd

STALLSCOPE_PLUGINS(stallscope::amd::Tables)
