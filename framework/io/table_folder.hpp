// A folder of tables holds one run's. A hidden list there says which files were written, and with what content,
// so that the next run can remove those and no other.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace stallscope::host {

class TableFolder {
public:
    /// Reads the list, if there is one.
    explicit TableFolder(std::string folder);

    static bool is_one(const std::string& folder);

    /// Whether an earlier run wrote the file of this name, and nobody has changed it.
    bool owns(const std::string& name) const;
    /// The names on the list.
    std::vector<std::string> names() const;
    /// Replaces the list by these files, as they are now.
    void record(const std::set<std::string>& names) const;

private:
    std::string folder_;
    std::map<std::string, std::string> fingerprints_; ///< by name
};

} // namespace stallscope::host
