#define BOOST_TEST_MODULE stallscope
#include "support/support.hpp"

#include "io/child_process.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "plugins/services.hpp"

#include <stallscope/csv.hpp>

#include <filesystem>

namespace stallscope::test {
namespace {

namespace fs = std::filesystem;

struct HostServices {
    HostServices() { host::services(); }
};
BOOST_TEST_GLOBAL_FIXTURE(HostServices);

/// Test programs lie somewhere below the build folder's `tests/`.
fs::path build_folder() {
    fs::path folder = fs::canonical("/proc/self/exe");
    while (!fs::exists(folder / "CMakeCache.txt") && folder.has_relative_path()) {
        folder = folder.parent_path();
    }
    return folder;
}

/// The build writes the source and corpus folders there, which keeps them out of the object files.
std::string configured_path(std::size_t line, std::string_view relative) {
    host::services(); // decorators ask for paths before main
    const std::string lines = read_whole(build_folder() / "tests/paths.txt");
    return (fs::path(split(lines, '\n').at(line)) / relative).lexically_normal();
}

boost::unit_test::precondition skip_unless(const std::function<bool()>& present, const std::string& what) {
    return boost::unit_test::precondition([=](boost::unit_test::test_unit_id id) {
        host::services();
        boost::test_tools::assertion_result result(present());
        if (!result) {
            const auto& unit = boost::unit_test::framework::get(id, boost::unit_test::TUT_ANY);
            std::printf("SKIPPED %s: needs %s\n", unit.full_name().c_str(), what.c_str());
        }
        return result;
    });
}

} // namespace

std::string source_path(std::string_view relative) { return configured_path(0, relative); }
std::string corpus_path(std::string_view relative) { return configured_path(1, relative); }
std::string build_path(std::string_view relative) { return build_folder() / relative; }

boost::unit_test::precondition needs_corpus() {
    return skip_unless([] { return fs::is_directory(corpus_path("")); }, "the corpus");
}

boost::unit_test::precondition needs_program(const std::string& name_or_path) {
    return skip_unless([=] { return !host::locate_program(name_or_path).empty(); }, name_or_path);
}

Outcome run_program(const Arguments& command, std::string_view input) {
    constexpr double seconds = 600;
    ProcessResult result = host::run_child(command, input, seconds);
    return {result.exit_status, std::move(result.output), std::move(result.errors)};
}

Outcome run(Arguments arguments, std::string_view input) {
    arguments.insert(arguments.begin(), build_path("bin/stallscope"));
    return run_program(arguments, input);
}

std::vector<Node> Results::rows(std::string_view name, const std::map<std::string, std::string>& where) const {
    std::vector<Node> found;
    for (const Node row : table(name)) {
        if (std::all_of(where.begin(), where.end(),
                        [&](auto& cell) { return row[cell.first].text() == cell.second; })) {
            found.push_back(row);
        }
    }
    return found;
}

Node Results::row(std::string_view name, const std::map<std::string, std::string>& where) const {
    const std::vector<Node> found = rows(name, where);
    std::string wanted;
    for (const auto& [column, value] : where) {
        wanted += " " + column + "=" + value;
    }
    BOOST_REQUIRE_MESSAGE(found.size() == 1, found.size() << " rows of " << name << " have" << wanted);
    return found.front();
}

bool Results::says(std::string_view text) const {
    const std::vector<Node> all = rows("diagnostics");
    return std::any_of(all.begin(), all.end(), [&](const Node& row) { return contains(row["message"].text(), text); });
}

Results results_of(Arguments arguments, int status) {
    arguments.insert(arguments.end(), {"--format", "json"});
    const Outcome outcome = run(arguments);
    BOOST_REQUIRE_MESSAGE(outcome.status == status && !outcome.out.empty(),
                          join(arguments, " ") << " exited with " << outcome.status << ": " << outcome.err);
    return Results(outcome.out);
}

void check_refusal(const Arguments& arguments, const std::vector<std::string>& words, int status) {
    const Outcome outcome = run(arguments);
    BOOST_CHECK_MESSAGE(outcome.status == status, join(arguments, " ")
                                                      << " exited with " << outcome.status << ": " << outcome.err);
    for (const std::string& word : words) {
        BOOST_CHECK_MESSAGE(contains(outcome.err, word), "\"" << word << "\" is not in: " << outcome.err);
    }
}

std::string read_whole(const std::string& path) { return std::string(host::InputFile(path, {}).rest()); }

std::vector<std::map<std::string, std::string>> read_records(const std::string& path, char separator) {
    CsvChunk chunk(std::string(host::InputFile(path, {.text = true}).rest()), {separator});
    CsvRow header;
    chunk.next(header);
    std::vector<std::map<std::string, std::string>> records;
    for (CsvRow row; chunk.next(row);) {
        auto& record = records.emplace_back();
        for (std::size_t column = 0; column < header.size(); ++column) {
            record.emplace(header[column], row[column]);
        }
    }
    return records;
}

Scratch::Scratch() : folder_(fs::temp_directory_path() / "stallscope-test-XXXXXX") {
    BOOST_REQUIRE(::mkdtemp(folder_.data()) != nullptr);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

std::string Scratch::path(std::string_view name) const {
    return name.empty() ? folder_ : folder_ + "/" + std::string(name);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
    host::Outputs outputs;
    outputs.open(path(name)).write(content);
    outputs.publish();
    return path(name);
}

} // namespace stallscope::test
