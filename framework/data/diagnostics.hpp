#pragma once

#include <stallscope/rows.hpp>

#include <set>

namespace stallscope::host {

enum class Severity : std::uint8_t { note = SS_NOTE, warning = SS_WARNING, error = SS_ERROR };

std::string_view name_of(Severity severity);

struct Diagnostic {
    Severity severity = Severity::note;
    std::string input; ///< empty if it concerns all inputs
    std::string place;
    std::string message;

    bool operator==(const Diagnostic&) const = default;
};

/// What was skipped or went wrong, in order, without repeats.
class Diagnostics {
public:
    /// A flood from one input is cut short, with a count of the rest.
    void add(Diagnostic diagnostic);
    void add_all(const Diagnostics& other);
    void add_saved(const Table& saved);
    void drop_those_of_no_input();
    void rename_input(std::string_view from, const std::string& to);
    bool has_errors() const;

    std::vector<Diagnostic> all() const;
    Rows table() const;

private:
    std::vector<Diagnostic> kept_;
    std::set<std::string> seen_;
    std::size_t left_out_ = 0;
};

} // namespace stallscope::host
