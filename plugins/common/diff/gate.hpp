#pragma once

#include "matching.hpp"

namespace stallscope::diff {

/// `NAME > NUMBER` or `NAME < NUMBER` on the change from base to new, relative if the number ends in `%`.
class Gate {
public:
    explicit Gate(std::string_view text);

    const std::string& text() const { return text_; }
    const std::string& figure() const { return figure_; }

    /// A change inside the launches' own spread counts as none.
    bool trips(const Change& change) const;

private:
    std::string text_;
    std::string figure_;
    bool above_ = true;
    bool inclusive_ = false;
    bool relative_ = false;
    double threshold_ = 0;
};

/// Fills and shows `gates`, and trips the host's gate. A figure that a matched kernel lacks is an `InputError`.
void apply_gates(Context& context, const std::vector<Gate>& gates, const std::vector<Pair>& pairs,
                 const Pair& whole_run);

} // namespace stallscope::diff
