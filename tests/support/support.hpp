// Runs the built program as a user would, and reads what it wrote. Also gives tests the SDK's host services.
#pragma once

#include <stallscope/node.hpp>

#include <boost/test/unit_test.hpp>

#include <map>
#include <string>
#include <vector>

namespace stallscope::test {

using Arguments = std::vector<std::string>;

/// Paths in the checkout, the build folder and the corpus.
std::string source_path(std::string_view relative);
std::string build_path(std::string_view relative);
std::string corpus_path(std::string_view relative);

/// Decorators that skip a case visibly: `BOOST_AUTO_TEST_CASE(name, *needs_corpus())`.
boost::unit_test::precondition needs_corpus();
boost::unit_test::precondition needs_program(const std::string& name_or_path);

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// Any program, with `input` on its standard input.
Outcome run_program(const Arguments& command, std::string_view input = {});
/// stallscope.
Outcome run(Arguments arguments, std::string_view input = {});

/// The JSON that a run wrote. A row is a `Node`: `results.table("launches").at(0)["kernel"].text()`.
class Results {
public:
    explicit Results(std::string_view json) : document_(parse_json(json, "results")) {}

    Node root() const { return document_.root(); }
    Node table(std::string_view name) const { return document_["tables"][name]; }
    /// The rows whose cells are written as in `where`.
    std::vector<Node> rows(std::string_view name, const std::map<std::string, std::string>& where = {}) const;
    /// The one such row; the test fails if there is none or several.
    Node row(std::string_view name, const std::map<std::string, std::string>& where = {}) const;
    /// Whether a diagnostic's message contains the text.
    bool says(std::string_view text) const;

private:
    Document document_;
};

/// Runs stallscope with `--format json`, and requires that exit status.
Results results_of(Arguments arguments, int status = 0);

/// Requires that stallscope exits with `status`, and that its standard error holds every one of `words`.
void check_refusal(const Arguments& arguments, const std::vector<std::string>& words, int status = 2);

/// Unpacked, if it is compressed.
std::string read_whole(const std::string& path);
/// A CSV or TSV file with a header, such as another tool's answers.
std::vector<std::map<std::string, std::string>> read_records(const std::string& path, char separator = ',');

/// A folder that is removed at the end of the test.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    Scratch(Scratch&&) = delete;
    Scratch& operator=(Scratch&&) = delete;
    ~Scratch();

    std::string path(std::string_view name = {}) const;
    /// Returns the path. Makes folders, and compresses a name that ends in .gz or .zst.
    std::string write(std::string_view name, std::string_view content) const;

private:
    std::string folder_;
};

} // namespace stallscope::test
