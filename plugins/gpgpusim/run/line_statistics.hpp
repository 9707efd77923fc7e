// gpgpu_inst_stats.txt: the whole run's totals for each line of PTX.
#pragma once

#include "ptx.hpp"

namespace stallscope::gpgpusim {

/// The rows of one PTX file.
struct Module {
    std::map<std::int64_t, std::vector<double>> figures; ///< by line, in the order of the columns
    std::optional<Ptx> ptx;
};

struct LineStatistics {
    std::vector<std::string> columns;
    std::map<std::string, Module> modules; ///< by the name of the PTX file
};

LineStatistics read_line_statistics(Context& context, const std::string& path);

} // namespace stallscope::gpgpusim
