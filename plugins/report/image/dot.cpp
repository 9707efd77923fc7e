// The reporter `dot`: a tree or flow view as Graphviz source. tree_graph.cpp shows what it draws.
#include "graphs.hpp"

#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::image {
namespace {

class Dot : public Reporter {
public:
    static Spec spec() {
        return {.name = "dot",
                .help = "Writes a tree or a flow diagram in Graphviz's DOT language",
                .options = {{"view", "text", "the view to write (default: --view, or else the tree)"}},
                .suffixes = {".dot", ".gv"}};
    }

    void report(Context& context, const std::string& path) override {
        const std::string source = graph_source(choose_scene(context, {"tree", "flow"}));
        Output(context, path).write(source);
    }
};

} // namespace
} // namespace stallscope::image

STALLSCOPE_PLUGINS(stallscope::image::Dot)
