#include "source_texts.hpp"

#include <stallscope/input.hpp>
#include <stallscope/internal/source_roots.hpp>

namespace stallscope::diagnose {

void SourceTexts::add(const Table& table, std::string_view text_column) {
    const Column file = table["file"];
    const Column line = table["line"];
    const Column text = table[text_column];
    Lines* lines = nullptr;
    for (std::size_t row = 0; row < text.size(); ++row) {
        if (lines == nullptr || file.code(row) != file.code(row - 1)) {
            lines = &texts_[std::string(file.text(row))];
        }
        if (text.has(row)) {
            lines->try_emplace(line.integer(row).value_or(0), text.text(row));
        }
    }
}

const SourceTexts::Lines& SourceTexts::of_file(std::string_view file) {
    if (!std::exchange(is_indexed_, true)) {
        add(context_->table("source"), "text");
        add(context_->table("lines"), "text");
        add(context_->table("instructions"), "source_text");
    }
    const auto found = texts_.find(file);
    return found != texts_.end() ? found->second : texts_[std::string(file)];
}

std::optional<std::string_view> SourceTexts::at(std::string_view file, std::optional<std::int64_t> line) {
    if (!line) {
        return absent;
    }
    const Lines& lines = of_file(file);
    const auto found = lines.find(*line);
    return found != lines.end() ? std::optional(found->second) : absent;
}

void find_missing_source(Context& context) {
    if (context.table("lines")["text"]) {
        return;
    }
    const Column files = context.table("instructions")["file"];
    SourceTexts known(context);
    Rows source("source",
                {{"input", Type::text}, {"file", Type::text}, {"line", Type::int32, "id"}, {"text", Type::text}});
    std::vector<std::string_view> missing;
    for (std::int32_t code = 0; std::cmp_less(code, files.dictionary_size()); ++code) {
        const std::string_view file = files.word(code);
        if (known.knows(file)) {
            continue;
        }
        const std::string found = find_under_roots(context.option("source_root").strings(), file);
        if (found.empty()) {
            missing.push_back(base_name(file));
            continue;
        }
        LineReader lines(context, found);
        for (std::string_view text; lines.next(text);) {
            source.add(absent, file, lines.line(), text);
        }
    }
    if (!missing.empty()) {
        const std::size_t named = std::min<std::size_t>(missing.size(), 3);
        context.note({}, "no source text for " + join(std::span(missing).first(named), ", ") +
                             (named < missing.size() ? " and others" : "") + "; name its folder with --source-root");
    }
    if (source.size() != 0) {
        context.append(source);
    }
}

} // namespace stallscope::diagnose
