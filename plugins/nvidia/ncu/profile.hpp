// The launches and counters of one input, whatever its shape.
#pragma once

#include "code.hpp"

namespace stallscope::ncu {

struct Launch {
    std::optional<std::int64_t> id;
    std::string kernel;
    std::string device;
    std::vector<std::int64_t> capability; ///< major and minor, or empty
    std::vector<std::int64_t> grid;       ///< x, y and z, or empty
    std::vector<std::int64_t> block;
    std::string process;
    std::optional<std::int64_t> process_id;
    std::optional<std::int64_t> gpu; ///< as its process numbers them
    std::optional<std::int64_t> stream;
    std::optional<std::int64_t> invocations; ///< how many launches a summary averages
    double min_ns = absent_number;           ///< of those launches
    double max_ns = absent_number;
    bool debug_build = false;
    bool failed = false;     ///< the profiler printed that it could not measure
    bool unfinished = false; ///< the input breaks off in it
    std::vector<std::string> nvtx;
    std::vector<std::pair<std::string, double>> opcodes;
    std::vector<double> counters;     ///< by `Profile::counter`
    std::optional<std::int64_t> code; ///< its rows in the table of that name

    /// The first value of a counter stays.
    void set(std::size_t counter, double value) {
        if (counter >= counters.size()) {
            counters.resize(counter + 1, absent_number);
        }
        if (std::isnan(counters[counter])) {
            counters[counter] = value;
        }
    }
    double get(std::size_t counter) const { return counter < counters.size() ? counters[counter] : absent_number; }
};

class Profile {
public:
    explicit Profile(Context& context);

    /// The position of a metric in `Launch::counters`. With no unit given, it follows from the name.
    std::size_t counter(std::string_view name, std::string_view unit = {});
    std::string_view name_of(std::size_t counter) const { return known_[counter].name; }
    double value(const Launch& launch, std::string_view name) const;

    /// Takes the next launch.
    void add(Launch launch);
    /// Whether the user's filters keep the launch of this number.
    bool wants(std::size_t number, const Launch& launch) const;

    struct Entry {
        std::string kernel;
        bool wanted = false;
    };
    /// All launches so far, by number.
    const std::vector<Entry>& entries() const { return entries_; }
    CodeTables& code() { return code_; }

    /// Hands the host what it does not have yet. Refuses the input if the filters kept nothing.
    void finish(const std::string& path);

private:
    struct Counter {
        std::string_view name; ///< its key in `positions_`
        std::string unit;
        bool has_column = false; ///< from its first value on, so that text metrics get none
    };

    /// The launches that one warning is about.
    struct Doubt {
        std::size_t launches = 0;
        std::string first_kernel;
    };

    void mark(const char* column, Doubt& doubt, std::size_t number, const Launch& launch);
    void warn_of_doubts(const std::string& path) const;
    bool passes_filters(std::size_t number, const Launch& launch) const;
    void complete(Launch& launch);
    void add_launch_row(std::size_t number, const Launch& launch);
    void append_counters();
    void flush();
    [[noreturn]] void refuse_filters(const std::string& path) const;

    Context* context_;
    std::vector<std::string> wanted_ranges_;
    std::optional<std::int64_t> wanted_id_;
    std::vector<Entry> entries_;
    TextMap<bool> ranges_seen_;
    std::size_t kept_ = 0;
    Doubt debug_builds_;
    Doubt seeming_debug_builds_; ///< known by their counters alone
    Doubt failures_;

    TextMap<std::size_t> positions_;
    std::vector<Counter> known_;
    std::vector<Launch> unflushed_;
    Rows launches_;
    std::vector<std::int64_t> unflushed_numbers_;
    std::vector<std::size_t> columns_; ///< positions in `known_`, in the order in which they got a value
    std::vector<double> cells_;        ///< the unflushed counters, column after column
    Rows opcodes_;
    CodeTables code_;
};

} // namespace stallscope::ncu
