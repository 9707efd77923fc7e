// Translates Nsight Compute's counters and per-instruction figures for the diagnosis.
#include "steps.hpp"

#include <stallscope/plugin.hpp>
#include <stallscope/process.hpp>

namespace stallscope::nvidia {
namespace {

class NvidiaQuantities : public Analyzer {
public:
    static Spec spec() {
        return {.name = "nvidia-quantities",
                .help = "States NVIDIA's counters and samples in the terms that diagnose reads",
                .options = {{"sass", "bool", "Disassemble with nvdisasm even if no HTML report is written", false}},
                .needs = {"counters"},
                .makes = {"quantities", "instructions"}};
    }

    void analyze(Context& context) override {
        add_quantities(context);
        if (context.table("sass")["encoding_low"]) {
            disassemble_if_wanted(context);
        }
        add_instructions(context);
    }

private:
    // nvdisasm takes half a second to start, many times the rest of the analysis.
    static void disassemble_if_wanted(Context& context) {
        const bool asked = context.option("sass").flag();
        const std::vector<std::string> reporters = context.setting("reporters").strings();
        if (!asked && std::find(reporters.begin(), reporters.end(), "html") == reporters.end()) {
            return;
        }
        if (const std::string nvdisasm = find_program("nvdisasm"); !nvdisasm.empty()) {
            disassemble(context, nvdisasm);
        } else if (asked) {
            context.warn({}, "no SASS is shown: nvdisasm, which comes with the CUDA toolkit, is not on PATH");
        }
    }
};

} // namespace
} // namespace stallscope::nvidia

STALLSCOPE_PLUGINS(stallscope::nvidia::NvidiaQuantities)
