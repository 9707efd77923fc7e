// The machine that a capture came from, under the names of sysinfo.csv.
#pragma once

#include "agents.hpp"

namespace stallscope::amd {

bool is_sysinfo_header(const CsvRow& header);

class Machine {
public:
    void read_sysinfo(Context& context, const std::string& path);
    /// The peaks in roofline.csv become `HBMBw_empirical_peak` and so on.
    void read_peaks(Context& context, const std::string& path);
    void describe(const Agent& agent, const std::string& place);

    void set(std::string_view name, std::string_view value, std::string_view basis = "measured");
    std::string_view text(std::string_view name) const;

    /// Whether they have the same chip, figures and clocks.
    bool is_like(const Machine& other) const;
    /// Takes note of a dispatch's register counts, which show whether the profiler halved them.
    void observe_registers(double vgprs, double agprs);

    /// Applies the user's corrections, supplies what the files lack, corrects what is wrong, and fills `system`.
    void publish(Context& context, bool has_counters, std::optional<std::size_t> position);

    /// The pairs of `--specs-correction name:value,…`.
    static std::vector<std::pair<std::string, std::string>> corrections(const Context& context);

private:
    struct Entry {
        std::string name;
        std::string value;
        std::string basis;
        std::string likely{}; ///< what is used in place of a wrong or missing value
    };

    bool has(std::string_view name) const;
    double number(std::string_view name) const;
    Entry& entry(std::string_view name);
    void supply(std::string_view name, double value);
    void supply_architecture(const Node& architectures);
    void supply_missing(const Node& architecture);
    double memory_channels(const Node& architecture) const;
    Node chip(const Node& architecture) const;
    void correct_counts(Context& context, const Node& architecture);
    void correct_registers(Context& context);
    void assume_clocks(Context& context, const Node& architecture);
    void check_complete(Context& context);

    std::vector<Entry> entries_;
    std::string place_;
    bool from_sysinfo_ = false;
    bool has_agprs_ = false;
    bool has_odd_vgprs_ = false;
};

} // namespace stallscope::amd
