// Constructed runs, as the saved results that the program reads.
#pragma once

#include "support/support.hpp"

#include <stallscope/json.hpp>

namespace stallscope::test {

/// `count` launches that take about `ns`: they scatter by 1% in a fixed pattern whose mean is 0.
struct Launches {
    std::string kernel;
    double ns = 0;
    int count = 10;
    int grid = 1;
};

struct SavedRuns : Scratch {
    /// `tables` are further ones.
    std::string save(const std::string& name, const std::vector<Launches>& all, Json tables = Json::object()) const {
        Json rows = Json::list();
        for (int number = 0; const Launches& some : all) {
            for (int at = 0; at < some.count; ++at) {
                const double scatter = at + 1 == some.count && at % 2 == 0 ? 0 : 0.01 - (0.02 * (at % 2));
                rows.push(Json::object()
                              .set("launch", number++)
                              .set("kernel", some.kernel)
                              .set("grid", some.grid)
                              .set("duration_ns", some.ns * (1 + scatter)));
            }
        }
        return write(name + ".json",
                     Json::object().set("schema", 1).set("tables", tables.set("launches", rows)).text());
    }
};

} // namespace stallscope::test
