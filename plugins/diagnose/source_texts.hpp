// The text of source lines.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::diagnose {

/// Looks in `source`, then in `lines`, then at the instructions' `source_text`. Valid until one of them changes.
class SourceTexts {
public:
    explicit SourceTexts(const Context& context) : context_(&context) {}

    std::optional<std::string_view> at(std::string_view file, std::optional<std::int64_t> line);
    bool knows(std::string_view file) { return !of_file(file).empty(); }

private:
    using Lines = std::unordered_map<std::int64_t, std::string_view>;

    const Lines& of_file(std::string_view file);
    void add(const Table& table, std::string_view text_column);

    const Context* context_;
    bool is_indexed_ = false;
    TextMap<Lines> texts_;
};

/// Reads from the option `source_root` the files of `instructions` that have no text, and names those not found.
/// A reader that gives `lines` a column `text` has seen to that itself.
void find_missing_source(Context& context);

} // namespace stallscope::diagnose
