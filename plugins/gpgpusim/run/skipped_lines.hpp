#pragma once

#include <stallscope/input.hpp>

namespace stallscope::gpgpusim {

/// Reports the first unreadable lines of a file one by one, and counts the rest.
class SkippedLines {
public:
    SkippedLines(Context& context, const LineReader& lines) : context_(context), lines_(lines) {}

    void add(const std::string& reason) {
        if (++count_ <= most_listed) {
            context_.warn(lines_.place(), "line skipped: " + reason);
        }
    }
    void finish() {
        if (count_ > most_listed) {
            context_.warn(lines_.input().path(), std::to_string(count_ - most_listed) + " more lines were skipped");
        }
    }

private:
    static constexpr std::size_t most_listed = 20;
    Context& context_;
    const LineReader& lines_;
    std::size_t count_ = 0;
};

} // namespace stallscope::gpgpusim
