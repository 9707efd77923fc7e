// Everything but time that two runs are compared by: counters, the tree, plugins' tables and findings.
#pragma once

#include "matching.hpp"

#include <stallscope/view_data.hpp>

#include <deque>

namespace stallscope::diff {

struct FigureKind {
    std::string name;
    std::string label;
    std::string table;
    std::string unit;
    bool explains = false;  ///< a candidate for what moved most
    bool is_branch = false; ///< a child of the root of `tree`
    std::size_t number = 0;
};

/// The kinds of figure in all runs, so that a figure of a kernel needs no text of its own.
class Catalog {
public:
    template <class Describe> const FigureKind* kind(const std::string& key, const Describe& describe) {
        const auto [found, added] = positions_.try_emplace(key, kinds_.size());
        if (added) {
            kinds_.emplace_back(describe()).number = found->second;
        }
        return &kinds_[found->second];
    }

private:
    std::deque<FigureKind> kinds_;
    TextMap<std::size_t> positions_;
};

/// A figure over a kernel's launches.
struct Figure {
    const FigureKind* kind = nullptr;
    double median = absent_number;
    double squares = 0; ///< of the launches' distances from the mean of their shape
    double freedom = 0;
    double count = 0;
    bool is_assumed = false;
};

struct FigureChange {
    const FigureKind* kind = nullptr;
    Change change{};
    bool is_assumed = false; ///< the figure itself, on either side
};

struct Finding {
    std::string cause;
    double speedup = absent_number;
    std::string place;
};

/// A null kernel stands for the whole run.
class FigureReader {
public:
    FigureReader(const RunTables& tables, const Run& run, Catalog& catalog, const std::string& cost);

    /// In the catalog's order. Where `other` has some of the kernel's shapes, only launches of those count.
    std::vector<Figure> figures(const Kernel* kernel, const Kernel* other = nullptr) const;
    /// Of its representative launch.
    std::vector<Finding> findings(const Kernel* kernel) const;

private:
    struct Launch {
        std::size_t kernel = 0;
        const std::string* shape = nullptr;
        double weight = 1;
    };
    struct Source {
        Table table;
        std::vector<RowList> rows{};                                 ///< of each kernel and, last, of the whole run
        std::vector<const Launch*> launches{};                       ///< of each row; null for a row of no launch
        std::vector<std::pair<Column, const FigureKind*>> columns{}; ///< of a table with a column for each figure
        Document how{};                                              ///< of a table with a row for each figure
        std::string name{};
    };

    Source source_of(const Table& table) const;
    void add_wide(const RunTables& tables, const std::string& name, const std::string& cost);
    void read_long(const Source& source, const RowList& rows, std::vector<Figure>& figures) const;
    static Figure summarise(const FigureKind* kind, const Column& column, const Source& source, const RowList& rows);
    std::size_t position(const Kernel* kernel) const;

    const Run* run_;
    Catalog* catalog_;
    Column launch_numbers_;
    std::unordered_map<std::int64_t, Launch> launches_;
    std::unordered_map<std::string_view, std::size_t> kernel_of_name_;
    std::vector<Source> sources_;
    Source findings_;
};

/// `risk` is as in `Measure::change`.
std::vector<FigureChange> compare_figures(const std::vector<Figure>& base, const std::vector<Figure>& next,
                                          double risk);

} // namespace stallscope::diff
