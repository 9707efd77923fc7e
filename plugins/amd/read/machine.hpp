// The machine that a capture came from, under the names of sysinfo.csv.
#pragma once

#include <stallscope/csv.hpp>

namespace stallscope::amd {

/// A GPU as rocprofv3 describes it.
struct Agent {
    std::optional<std::int64_t> label; ///< what dispatches call it
    TextMap<std::string> fields;       ///< by name in lower case
};

bool is_sysinfo_header(const CsvRow& header);
bool is_agent_header(const CsvRow& header);
std::vector<Agent> read_agents(CsvReader& csv);

class Machine {
public:
    void read_sysinfo(Context& context, const std::string& path);
    /// The peaks in roofline.csv become `HBMBw_empirical_peak` and so on.
    void read_peaks(Context& context, const std::string& path);
    void describe(const Agent& agent, const std::string& place);

    void set(std::string_view name, std::string_view value, std::string_view basis = "measured");
    std::string_view text(std::string_view name) const;

    /// Applies the user's corrections, supplies what old files lack, warns of what looks wrong, and fills `system`.
    void publish(Context& context);

    /// The pairs of `--specs-correction name:value,…`.
    static std::vector<std::pair<std::string, std::string>> corrections(const Context& context);

private:
    struct Entry {
        std::string name;
        std::string value;
        std::string basis;
        std::string likely{}; ///< what the diagnosis uses in place of a suspect value
    };

    bool has(std::string_view name) const;
    double number(std::string_view name) const;
    Entry& entry(std::string_view name);
    void supply(std::string_view name, double value);
    void supply_missing(const Node& architecture);
    void check_dies(Context& context, const Node& architecture);
    void check_complete(Context& context);
    void check_clocks(Context& context, const Node& architecture);

    std::vector<Entry> entries_;
    std::string place_;
    bool from_sysinfo_ = false;
};

} // namespace stallscope::amd
