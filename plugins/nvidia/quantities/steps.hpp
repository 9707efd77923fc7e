// The jobs of the nvidia-quantities analyzer.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::nvidia {

/// Makes `quantities` from `counters`, as configs/nvidia/quantities.yaml says, and tells what is missing.
void add_quantities(Context& context);

/// Makes `instructions` from `sass`; or from `lines`, where a source page lists no instructions.
void add_instructions(Context& context);

/// Fills the `text` of `sass` from its encodings.
void disassemble(Context& context, const std::string& nvdisasm);

/// Calls `visit(first, last)` for each run of rows with one launch.
template <class Visit> void for_each_launch(const Table& table, Visit visit) {
    const Column launch = table["launch"];
    for (std::size_t first = 0, last = 0; first < table.rows(); first = last) {
        while (last < table.rows() && launch.integer(last) == launch.integer(first)) {
            ++last;
        }
        visit(first, last);
    }
}

} // namespace stallscope::nvidia
