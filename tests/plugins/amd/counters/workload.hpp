// A constructed workload, small enough for its answers to be worked out by hand.
#pragma once

#include "support/support.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {

inline constexpr std::string_view sysinfo =
    "gpu_arch,cu_per_gpu,se_per_gpu,simd_per_cu,wave_size,max_waves_per_cu,max_sclk,max_mclk,total_l2_chan,num_xcd\n"
    "gfx90a,104,8,4,64,32,1700,1600,2,1\n";

/// By total time: b (4000), then a (3000), then c (500).
inline constexpr std::string_view pmc_perf = "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,SQ_WAVES,SQ_"
                                             "INSTS,TCC_HIT[0],TCC_HIT[1],Start_Timestamp,End_Timestamp\n"
                                             "0,\"a(int, int)\",2,640,64,10,100,1,5,1000,2000\n"
                                             "1,b,2,1280,64,20,600,2,6,3000,7000\n"
                                             "2,\"a(int, int)\",3,640,64,10,200,3,7,8000,10000\n"
                                             "3,c,3,2560,64,40,800,4,8,11000,11500\n";

inline constexpr std::string_view panel = R"yaml(Panel Config:
  id: 700
  title: Waves
  metrics_description: {Instructions: What the waves executed.}
  data source:
  - metric_table:
      id: 701
      title: Counts
      header: {metric: Metric, avg: Avg, max: Max, unit: Unit}
      metric:
        Instructions: {avg: AVG(SQ_INSTS / $denom), max: MAX(SQ_INSTS / $denom), unit: (Instructions + $normUnit)}
        Time: {avg: AVG(End_Timestamp - Start_Timestamp), max: None, unit: ns}
        Latency: {avg: AVG(SQ_ACCUM_PREV_HIRES / SQ_INSTS_LDS), max: null, unit: Cycles, coll_level: SQ_INST_LEVEL_LDS}
        Clock: {avg: AVG($GRBM_GUI_ACTIVE_PER_XCD), max: $max_sclk, unit: Cycles}
  - metric_table:
      id: 702
      title: Hits
      header: {metric: Channel, expr: Expression}
      cli_style: simple_box
      metric:
        ::_1:
          expr: TCC_HIT[::_1]
        placeholder_range:
          ::_1: $total_l2_chan
)yaml";

inline constexpr std::string_view agents =
    "Node_Id,Agent_Type,Name,Cu_Count,Num_Xcc,Num_Shader_Banks,Max_Engine_Clk_Fcompute\n"
    "0,CPU,host,64,1,0,0\n2,GPU,gfx942,304,8,32,2100\n3,GPU,gfx942,304,8,32,2100\n";
inline const std::string collection = // NOLINT(bugprone-throwing-static-initialization)
    "Dispatch_Id,Agent_Id,Kernel_Name,Grid_Size,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp\n";

/// A column's cells, separated by spaces, with "-" for an absent one.
inline std::string column(const Results& results, std::string_view table, std::string_view name) {
    std::vector<std::string> cells;
    for (const Node row : results.table(table)) {
        cells.push_back(row[name].string("-"));
    }
    return join(cells, " ");
}

/// The results for one of the constructed inputs in data/.
inline Results analysed(const std::string& name) {
    return results_of({"analyze", source_path("tests/plugins/amd/counters/data/" + name)});
}

struct Workload : Scratch {
    Workload() {
        write("run/sysinfo.csv", sysinfo);
        write("run/pmc_perf.csv", pmc_perf);
        write("panels/0700_waves.yaml", panel);
    }

    Arguments command(const Arguments& flags = {}) const {
        Arguments all{"amd", "--config-dir", path("panels"), "-p", path("run")};
        all.insert(all.end(), flags.begin(), flags.end());
        return all;
    }
    Results results(const Arguments& flags = {}) const { return results_of(command(flags)); }
};

inline Node cell(const Results& results, const std::string& metric, const std::string& column = "Avg") {
    return results.row("metrics", {{"metric", metric}, {"column", column}});
}

inline double value(const Results& results, const std::string& metric, const std::string& column = "Avg") {
    return cell(results, metric, column)["value"].number();
}

} // namespace stallscope::test
