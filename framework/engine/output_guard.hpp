// Nothing that is read may be written, by any path or link.
#pragma once

#include "pipeline/plan.hpp"

namespace stallscope::host {

class OutputGuard {
public:
    explicit OutputGuard(Run& run) : run_(&run) {}

    /// Takes an input file or folder.
    void protect(const std::string& path);

    /// Before the work. A folder is judged by the tables that it would get.
    void check_reports(const std::vector<ReportStep>& reports, const std::set<std::string>& tables);

    /// Once all is read and made: publishes the run's outputs, and clears the reports' folders of earlier tables.
    std::vector<Diagnostic> publish(const std::vector<ReportStep>& reports);

private:
    bool is_input(const std::string& path) const;
    void check_file(const std::string& path, const std::string& report, bool is_earlier_output);
    void check_folder(const std::string& folder, const std::set<std::string>& tables);
    bool is_earlier_report(const std::string& path) const;
    const std::map<FileId, std::string>& inside_folders();

    Run* run_;
    std::set<FileId> inputs_;
    std::set<FileId> replaceable_; ///< our earlier outputs in an input folder, which its reader may have glanced at
    std::map<FileId, std::string> folders_;               ///< their paths
    std::optional<std::map<FileId, std::string>> inside_; ///< the input folder that holds each file
};

} // namespace stallscope::host
