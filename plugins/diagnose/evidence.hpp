// The steps that turn any vendor's facts about instructions into what the rules and the reports read.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::diagnose {

/// Gives a row of `quantities` to each launch that has only instructions, and adds `dependencies` for the launches
/// that have code and stalls but none.
void complete_evidence(Context& context);

/// Finds the text of source lines, in `source` or else in `lines`.
class SourceTexts {
public:
    explicit SourceTexts(const Context& context) : tables_{context.table("source"), context.table("lines")} {}

    std::optional<std::string_view> at(std::string_view file, std::optional<std::int64_t> line);

private:
    std::array<Table, 2> tables_;
    bool is_indexed_ = false;
    TextMap<std::unordered_map<std::int64_t, std::string_view>> texts_;
};

} // namespace stallscope::diagnose
