// `stallscope amd-split`: decides which files a folder should hold, and writes or checks them.
#include "split.hpp"

#include <stallscope/csv.hpp>
#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>
#include <nettle/sha2.h>

#include <filesystem>
#include <set>

namespace stallscope::amd_split {
namespace {

namespace fs = std::filesystem;

/// Where things are, relative to the root. What has no path is not written.
struct Tree {
    std::string_view unified;
    std::string_view panels;
    std::string_view unified_sets;
    std::string_view sets;
    std::string_view descriptions;
    std::string_view hashes;
};

constexpr Tree rocprof_compute_tree{"utils/unified_config.yaml",
                                    "src/rocprof_compute_soc/analysis_configs/",
                                    "utils/unified_sets.yaml",
                                    "src/rocprof_compute_soc/profile_configs/sets/",
                                    "docs/data/metrics_description.yaml",
                                    "utils/autogen_hash.yaml"};
constexpr Tree panel_folder{"unified.yaml", "", "", "", "", ""};

struct File {
    std::string path; ///< relative to the root
    std::string bytes;
};

std::string sha256(std::string_view bytes) {
    sha256_ctx state{};
    sha256_init(&state);
    sha256_update(&state, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
    std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
    sha256_digest(&state, digest.size(), digest.data());
    std::string hex;
    for (const std::uint8_t byte : digest) {
        hex += fmt::format("{:02x}", byte);
    }
    return hex;
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// The option as a comment with its line end.
std::string header_line(const Node& option, std::string_view source) {
    const std::string line =
        option.string(fmt::format("# Made from {} by stallscope amd-split. Edit that file.", source));
    if (line.find_first_of("\r\n") != std::string::npos) {
        throw InputError(std::string(option.key()) + ": expected one line");
    }
    return (line.starts_with('#') ? "" : "# ") + line + '\n';
}

std::vector<Section> read_sections(Context& context, const std::string& path) {
    const auto is_header = [](const CsvRow& row) { return row.has("section") && row.has("table_id"); };
    CsvReader reader(context, path, is_header, "the columns section and table_id");
    std::vector<Section> sections;
    for (CsvRow row; reader.next(row);) {
        const auto id = reader.integer(row, reader.find("table_id"));
        const std::string_view title = row[reader.find("section")];
        if (!id || title.empty()) {
            throw InputError(reader.place(row), "expected both a section and a table_id");
        }
        sections.push_back({std::string(title), *id});
    }
    return sections;
}

void show_states(Context& context, const Column& states) {
    Rows counts("split_states", {{"state", Type::text}, {"files", Type::int64}});
    for (std::int32_t code = 0; std::cmp_less(code, states.dictionary_size()); ++code) {
        const auto codes = states.cells<std::int32_t>();
        counts.add(states.word(code), std::count(codes.begin(), codes.end(), code));
    }
    context.append(counts);
    context.show(View("table", "split-states", "split_states", "Files made from the unified file").headline());
    context.show(
        View("table", "split-files", "split_files", "Files that differed from it")
            .list("columns", {"state", "path"})
            .set("where", Json::object().set("state", Json::list({"written", "stale", "missing", "left over"})))
            .set("limit", 20)
            .headline());
}

class Splitter : public Reader {
public:
    static Spec spec() {
        return {.name = "amd-split",
                .help = "Splits a unified AMD panel file into the files of each architecture",
                .options = {{"header", "text", "the comment that starts each file"},
                            {"sets_header", "text", "the comment that starts each counter sets file"},
                            {"sections", "path", "the descriptions' sections: a table of section and table_id"},
                            {"all_descriptions", "bool", "give each section its whole panel, and write no sets", false},
                            {"check", "bool", "write nothing, and fail if a file is stale", false}},
                .makes = {"split_files", "split_states"}};
    }

    void read(Context& context, const std::string& path) override {
        root_ = path;
        tree_ = is_file(root_ / std::string(rocprof_compute_tree.unified)) ? rocprof_compute_tree : panel_folder;
        if (!is_file(locate(tree_.unified))) {
            throw InputError(path, fmt::format("expected a folder that holds {} or {}", rocprof_compute_tree.unified,
                                               panel_folder.unified));
        }
        header_ = header_line(context.option("header"), tree_.unified);
        const UnifiedFile unified(load_yaml(locate(tree_.unified)));
        add_panels(unified);
        if (!tree_.sets.empty() && !context.option("all_descriptions").flag()) {
            add_sets(context, unified);
        }
        if (!tree_.descriptions.empty()) {
            add_descriptions(context, unified);
            add_hashes();
        }
        settle(context);
    }

private:
    std::string locate(std::string_view relative) const { return (root_ / std::string(relative)).string(); }

    void add_panels(const UnifiedFile& unified) {
        for (const UnifiedFile::Panel& panel : unified.panels()) {
            for (std::size_t position = 0; position < architectures.size(); ++position) {
                files_.push_back({fmt::format("{}{}/{}", tree_.panels, architectures[position], panel.file_name),
                                  header_ + write_yaml(Yaml::wrap("Panel Config", panel.configs[position]))});
            }
        }
    }

    void add_sets(Context& context, const UnifiedFile& unified) {
        const std::string source = locate(tree_.unified_sets);
        if (!is_file(source)) {
            context.warn(source, "not found, so no counter sets are made");
            return;
        }
        const std::string header = header_line(context.option("sets_header"), tree_.unified_sets);
        for (std::size_t position = 0; position < architectures.size(); ++position) {
            files_.push_back({fmt::format("{}{}_sets.yaml", tree_.sets, architectures[position]),
                              header + write_yaml(unified.sets(load_yaml(source), position))});
        }
    }

    void add_descriptions(Context& context, const UnifiedFile& unified) {
        const Node list = context.option("sections");
        const auto sections = list ? read_sections(context, list.string()) : unified.table_sections();
        const Yaml descriptions = unified.descriptions(sections, context.option("all_descriptions").flag());
        files_.push_back({std::string(tree_.descriptions), header_ + write_yaml(descriptions)});
    }

    void add_hashes() {
        Yaml hashes;
        for (const File& file : files_) {
            hashes.set(file.path, Yaml::of(sha256(file.bytes)));
        }
        files_.push_back({std::string(tree_.hashes), header_ + write_yaml(hashes)});
    }

    /// Panel files that an earlier split made and this one does not, as after a change of title.
    std::set<std::string> leftovers(Context& context) const {
        std::set<std::string> found;
        for (const std::string_view architecture : architectures) {
            const std::string folder = fmt::format("{}{}/", tree_.panels, architecture);
            std::error_code absent_folder;
            for (const auto& entry : fs::directory_iterator(locate(folder), absent_folder)) {
                const std::string path = folder + entry.path().filename().string();
                const bool made =
                    std::any_of(files_.begin(), files_.end(), [&](auto& file) { return file.path == path; });
                if (!made && path.ends_with(".yaml") && is_file(entry.path()) &&
                    read_file(context, locate(path)).starts_with(header_)) {
                    found.insert(path);
                }
            }
        }
        return found;
    }

    /// Writes the files that differ from those on disk, or only names them.
    void settle(Context& context) const {
        const bool check = context.option("check").flag();
        Rows report("split_files", {{"path", Type::text}, {"state", Type::text}, {"sha256", Type::text}});
        std::vector<std::string> stale;
        for (const File& file : files_) {
            const std::string path = locate(file.path);
            const bool exists = is_file(path);
            const bool current = exists && read_file(context, path, Input::bytes) == file.bytes;
            const char* state = "current";
            if (!current && check) {
                state = exists ? "stale" : "missing";
                stale.push_back(file.path);
            } else if (!current) {
                state = "written";
                Output(context, path).write(file.bytes);
            }
            report.add(file.path, state, sha256(file.bytes));
        }
        for (const std::string& path : leftovers(context)) {
            context.warn(locate(path), "no panel makes this file any more; delete it, or it is loaded with the others");
            report.add(path, "left over");
            stale.push_back(path);
        }
        context.append(report);
        show_states(context, report.view()["state"]);
        if (check && !stale.empty()) {
            context.trip_gate(fmt::format("files out of date: {1}, starting with {0}; run again without --check",
                                          locate(stale.front()), stale.size()));
        }
    }

    fs::path root_;
    Tree tree_;
    std::string header_;
    std::vector<File> files_;
};

} // namespace
} // namespace stallscope::amd_split

STALLSCOPE_PLUGINS(stallscope::amd_split::Splitter)
