// What the tables `lines` and `opcodes` hold for each launch.
#pragma once

#include "quantities.hpp"

#include <stallscope/launch_rows.hpp>

namespace stallscope::topdown {

class Opcodes {
public:
    explicit Opcodes(const Table& table) : rows_(table), opcode_(table["opcode"]), count_(table["inst_executed"]) {}

    void read(std::int64_t launch, std::vector<Member>& members) const {
        members.clear();
        for (const std::size_t row : rows_.all(launch)) {
            if (count_.number(row) > 0) {
                members.push_back({opcode_.text(row), opcode_.text(row), count_.number(row)});
            }
        }
    }

private:
    LaunchRows rows_;
    Column opcode_;
    Column count_;
};

struct HotLine {
    std::string_view file;
    std::int64_t line = 0;
    std::string_view text;
    double share = 0; ///< of the reason's samples
};

class SampledLines {
public:
    explicit SampledLines(const Table& table)
        : table_(table), rows_(table), file_(table["file"]), line_(table["line"]), text_(table["text"]) {}

    /// The hottest lines of a stall reason: `count` of them, or fewer if those reach `enough` of its samples.
    std::vector<HotLine> hottest(std::int64_t launch, std::string_view reason, double count, double enough) const {
        if (!rows_.find(launch)) {
            return {};
        }
        const Column samples = table_["stall_" + std::string(reason)];
        std::vector<HotLine> lines;
        double total = 0;
        for (const std::size_t row : rows_.all(launch)) {
            if (samples.number(row) > 0) {
                total += samples.number(row);
                lines.push_back(
                    {file_.text(row), line_.integer(row).value_or(0), text_.text(row), samples.number(row)});
            }
        }
        std::stable_sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) { return a.share > b.share; });
        std::size_t kept = 0;
        for (double covered = 0; kept < lines.size() && static_cast<double>(kept) < count && covered < enough; ++kept) {
            covered += lines[kept].share /= total;
        }
        lines.resize(kept);
        return lines;
    }

private:
    Table table_;
    LaunchRows rows_;
    Column file_;
    Column line_;
    Column text_;
};

} // namespace stallscope::topdown
