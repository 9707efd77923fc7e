// A launch's instructions and source lines, from a report or a source page, and the tables made of them.
#pragma once

#include <stallscope/context.hpp>

#include <array>
#include <deque>

namespace stallscope::ncu {

struct SourceLine {
    std::int32_t file = -1; ///< in `SourceFiles`
    std::int32_t line = 0;

    bool known() const { return file >= 0 && line > 0; }
    auto operator<=>(const SourceLine&) const = default;
};

class SourceFiles {
public:
    explicit SourceFiles(Context& context) : context_(&context) {}

    /// The same for every spelling of a path.
    std::int32_t id(std::string_view path);
    const std::string& path(std::int32_t file) const { return at(file).path; }
    /// Whether it is one of CUDA's or the system's headers, by configs/nvidia/system-headers.yaml.
    bool is_system(std::int32_t file) const { return at(file).is_system; }

    /// Also looks for C, C++ and CUDA sources in the folder of this input.
    void look_beside(const std::string& input);
    /// The whole text, as a report holds it.
    void set_content(std::int32_t file, std::string_view content);
    /// One line, as a source page shows it.
    void set_line(SourceLine where, std::string_view text);

    /// Looks under --source-root for a file whose whole text is not known.
    std::optional<std::string_view> text(SourceLine where);
    /// Appends the table `source`, of the files that `text` was asked about. Returns those of them that have no text.
    std::vector<std::string> publish();

private:
    struct File {
        std::string path;
        bool is_system = false;
        bool is_whole = false;
        bool is_used = false;
        std::vector<std::pair<std::int32_t, std::string>> lines{}; ///< sorted by number
    };
    const File& at(std::int32_t file) const { return files_[static_cast<std::size_t>(file)]; }
    File& at(std::int32_t file) { return files_[static_cast<std::size_t>(file)]; }
    void search_roots(std::int32_t file);

    Context* context_;
    std::string own_folder_;
    std::deque<File> files_;
    TextMap<std::int32_t> ids_;
};

/// Refuses a --source-root that is no folder.
void check_source_roots(Context& context);

/// An instruction; or, with no address, a whole line of a source page that lists no instructions.
struct Instruction {
    std::optional<std::uint64_t> address;
    SourceLine where;
    std::optional<std::array<std::int64_t, 2>> encoding;
    std::string text;
    std::string memory_type;
    std::string memory_access_type;
    std::optional<std::int64_t> memory_access_bits;
    /// The user's other lines that the line table has at this address. The profiler's source page counts it there too.
    std::vector<SourceLine> callers;
};

struct Code {
    struct Figure {
        std::string metric;
        std::vector<double> values; ///< one for each instruction
    };
    std::vector<Instruction> instructions; ///< in address order
    std::vector<Figure> figures;
};

/// Absent only if both are.
inline double sum_of_present(double a, double b) {
    if (std::isnan(a) || std::isnan(b)) {
        return std::isnan(a) ? b : a;
    }
    return a + b;
}

/// The column of `lines` and `sass` that holds a per-instruction metric, or empty if they leave it out.
std::string figure_column(std::string_view metric);

class CodeTables {
public:
    explicit CodeTables(Context& context);

    SourceFiles& files() { return files_; }
    /// Call it in the order of the launches.
    void add(std::size_t launch, Code& code);
    bool empty() const { return launches_ == 0; }
    void finish(const std::string& path);

private:
    void charge_callers(Code& code) const;
    void add_instructions(std::size_t launch, const Code& code);
    void add_lines(std::size_t launch, const Code& code);
    const Field& field(const std::string& metric);
    void flush();

    Context* context_;
    SourceFiles files_;
    Rows sass_;
    Rows lines_;
    TextMap<Field> fields_;
    std::size_t launches_ = 0;
    std::size_t launches_without_lines_ = 0;
};

} // namespace stallscope::ncu
