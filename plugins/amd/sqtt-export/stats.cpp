// Writes a launch's totals as rocprofv3 does:
//
//     "CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source"
//     2,6400,"; _Z5saxpyPfS_f",0,0,0,0,"saxpy(float*, float*, float)"
//     2,6400,"s_load_dword s2, s[0:1], 0x10",4,16,0,120,"saxpy.hip:4"
#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

#include <map>

namespace stallscope::exports {
namespace {

std::string in_quotes(std::string_view text) { return '"' + replace_all(text, "\"", "\"\"") + '"'; }

std::string location(const Column& code_objects, const Column& addresses, std::size_t row) {
    return code_objects.string(row) + ',' + addresses.string(row) + ',';
}

class StatsCsv : public Reporter {
public:
    static Spec spec() {
        return {.name = "sqtt-stats",
                .help = "A thread trace's totals per instruction, as rocprofv3's stats CSV",
                .needs = {"instructions"},
                .suffixes = {".stats.csv"}};
    }

    void report(Context& context, const std::string& path) override {
        const Table code = context.table("instructions");
        if (!code["hits"]) {
            throw InputError(path, "a stats CSV can only be written for a thread trace");
        }
        const Column launches = code["launch"];
        if (code.rows() != 0 && launches.integer(0) != launches.integer(code.rows() - 1)) {
            throw InputError(path, "a stats CSV holds one dispatch; give one input, and pick its launch with --launch");
        }
        const Table functions = context.table("functions");
        std::map<std::optional<std::int64_t>, std::string> headings;
        for (std::size_t row = 0; row < functions.rows(); ++row) {
            headings[functions["first"].integer(row)] += location(functions["code_object"], functions["address"], row) +
                                                         in_quotes("; " + functions["symbol"].string(row)) +
                                                         ",0,0,0,0," + in_quotes(functions["name"].text(row)) + '\n';
        }
        const Column ids = code["id"];
        const Column code_objects = code["code_object"];
        const Column addresses = code["address"];
        const Column texts = code["text"];
        const Column files = code["file"];
        const Column lines = code["line"];
        const Column frames = code["frames"];
        const std::array counts{code["hits"], code["latency"], code["stall"], code["idle"]};
        std::string out = R"("CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source")"
                          "\n";
        for (std::size_t row = 0; row < code.rows(); ++row) {
            if (const auto heading = headings.find(ids.integer(row)); heading != headings.end()) {
                out += heading->second;
            }
            out += location(code_objects, addresses, row) + in_quotes(texts.text(row)) + ',';
            for (const Column& count : counts) {
                out += count.string(row) + ',';
            }
            const std::string source = files.string(row) + (lines.has(row) ? ':' + lines.string(row) : "");
            out += in_quotes(frames.has(row) ? frames.text(row) : source) + '\n';
        }
        Output(context, path).write(out);
    }
};

} // namespace
} // namespace stallscope::exports

STALLSCOPE_PLUGINS(stallscope::exports::StatsCsv)
