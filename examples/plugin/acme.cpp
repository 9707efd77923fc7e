// Reads the profiles of Acme, a made-up vendor: a title line, then CSV with a row for each launch.
#include <stallscope/csv.hpp>
#include <stallscope/plugin.hpp>

using namespace stallscope;

class AcmeReader : public Reader {
public:
    static Spec spec() {
        return {.name = "acme",
                .help = "Profiles of the Acme A1",
                .options = {{"clock_mhz", "number", "the chip's clock", 1000}},
                .makes = {"launches", "counters", "tree"},
                .pipeline = "acme"};
    }

    static Match recognise(const Probe& probe) {
        return contains(probe.text, "ACME PROFILE") ? Match::certain : Match::unknown;
    }

    void read(Context& context, const std::string& path) override {
        CsvReader csv(context, path, [](const CsvRow& row) { return row.has("kernel"); }, "the column \"kernel\"");
        const std::size_t kernel_at = csv.require("kernel");
        const std::size_t cycles_at = csv.require("cycles");
        const std::size_t waiting_at = csv.require("waiting");
        const double ns_per_cycle = 1000 / context.option("clock_mhz").number();

        Rows launches("launches", {{"launch", Type::int64},
                                   {"kernel", Type::text},
                                   {"device", Type::text},
                                   {"duration_ns", Type::real, "ns", "derived"}});
        Rows counters("counters", {{"launch", Type::int64}, {"cycles"}, {"waiting"}});
        Rows tree("tree", {{"launch", Type::int64},
                           {"node", Type::text},
                           {"parent", Type::text},
                           {"label", Type::text},
                           {"value"},
                           {"unit", Type::text},
                           {"basis", Type::text}});
        for (CsvRow row; csv.next(row);) {
            const std::size_t launch = launches.size();
            const double cycles = csv.number(row, cycles_at); // NaN, and so absent, if it was not collected
            const double waiting = csv.number(row, waiting_at);
            launches.add(launch, row[kernel_at], "Acme A1", cycles * ns_per_cycle);
            counters.add(launch, cycles, waiting);
            tree.add(launch, "cycles", absent, "All cycles", cycles, "", "measured");
            tree.add(launch, "waiting", "cycles", "Waiting for memory", waiting / cycles, "share", "derived");
            tree.add(launch, "working", "cycles", "Working", 1 - (waiting / cycles), "share", "derived");
        }
        context.append(launches);
        context.append(counters);
        context.append(tree);
        context.show(View("tree", "cycles", "tree", "Where the cycles go").per_launch().headline());
    }
};

STALLSCOPE_PLUGINS(AcmeReader)
