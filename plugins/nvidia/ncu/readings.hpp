// Launches whose metrics come one to a row, as on the details page.
#pragma once

#include "text.hpp"

namespace stallscope::ncu {

/// Holds cells back until the file's decimal mark is known, then adds their launches to the profile.
class Readings {
public:
    explicit Readings(TextFile& file) : file_(&file) {}

    void begin(Launch launch);
    /// `table` is the title above the row, if any.
    void add(std::string_view table, std::string_view label, std::string_view unit, std::string_view cell,
             std::size_t line);
    /// The least and greatest of a summary's row, after `add` took its average.
    void add_extremes(std::string_view least, std::string_view greatest, std::size_t line);
    /// The launch begun last, if any.
    Launch* current() { return pending_.empty() ? nullptr : &pending_.back().launch; }
    /// The text of one of the profiler's rules. Some quote exact totals that the page has no row for.
    void add_advice(std::string_view text);
    void finish();

private:
    /// What a label and its unit stand for.
    struct Meaning {
        std::string metric;
        std::size_t counter = 0;
        int power = 0;
        bool has_unit = false;
        bool is_label = false;
    };
    struct Reading {
        const Meaning* meaning;
        std::string cell;
        std::size_t line;
        double Launch::* extreme = nullptr; ///< where it goes, if it is no counter
    };
    struct Pending {
        Launch launch;
        std::vector<Reading> readings;
        std::vector<std::pair<std::size_t, double>> said{}; ///< counters that a rule's text gives
    };

    const Meaning& meaning(std::string_view table, std::string_view label, std::string_view unit);
    void add_busiest_pipe(std::string_view text);
    void convert(Pending& pending);
    void tell_elapsed_from_active(Launch& launch);
    void flush();

    TextFile* file_;
    TextMap<Meaning> meanings_;
    std::vector<Pending> pending_;
    bool has_labels_ = false;
    bool has_stalls_ = false;
};

} // namespace stallscope::ncu
