// Reads the text of `llvm-mca -bottleneck-analysis`:
//
//     Cycles with backend pressure increase [ 73.49% ]
//       - Register Dependencies [ 73.49% ]
//      +----> 0.    vmulps %xmm0, %xmm1, %xmm2    ## REGISTER dependency:  %xmm0
#include "report.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::mca {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> shares{
    {{"Cycles with backend pressure increase", "backend_pressure"},
     {"Resource Pressure", "resource_pressure"},
     {"Data Dependencies", "data_dependencies"},
     {"- Register Dependencies", "register_dependencies"},
     {"- Memory Dependencies", "memory_dependencies"}}};

void take(Region& region, std::string_view line) {
    for (const auto& [heading, name] : shares) {
        if (line.starts_with("No resource or data dependency bottlenecks")) {
            region.bottlenecks.emplace_back(name, 0);
        } else if (line.starts_with(heading)) {
            const std::string_view percent = split(line.substr(line.find('[') + 1), '%').front();
            region.bottlenecks.emplace_back(name, parse_number(percent, Decimal::point, -2).value_or(absent_number));
        }
    }
    if (const std::vector<std::string_view> parts = words(line); line.starts_with("+----") && parts.size() > 1) {
        const auto index = static_cast<std::size_t>(parse_integer(split(parts[1], '.').front()).value_or(-1));
        if (index < region.instructions.size()) {
            region.instructions[index].critical = true;
        }
    }
}

} // namespace

void add_bottlenecks(Report& report, std::string_view text) {
    std::size_t summaries = 0;
    for (const std::string_view line : split(text, '\n')) {
        summaries += line.starts_with("Iterations:") ? 1 : 0;
        if (summaries >= 1 && summaries <= report.regions.size()) {
            take(report.regions[summaries - 1], trim(line));
        }
    }
}

} // namespace stallscope::mca
