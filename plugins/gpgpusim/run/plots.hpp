#pragma once

#include "log.hpp"
#include "plot_requests.hpp"
#include "ptx.hpp"

namespace stallscope::gpgpusim {

/// Makes the table `plots`, and a view for each plot. `ptx` may be null.
void add_plots(Context& context, const Log& log, const Definitions& definitions, const Ptx* ptx,
               const std::vector<PlotRequest>& requests);

} // namespace stallscope::gpgpusim
