#pragma once

#include "data/diagnostics.hpp"
#include "engine/request.hpp"

namespace stallscope::host {

struct Call;

/// What a call of the engine found. It can be written any number of times, and threads may share it.
class Result {
public:
    explicit Result(std::unique_ptr<Call> call);
    Result(const Result&) = delete;
    Result& operator=(const Result&) = delete;
    Result(Result&&) noexcept;
    Result& operator=(Result&&) noexcept;
    ~Result();

    /// False if every input failed. The diagnostics then say why.
    bool has_results() const;
    /// The program's exit status: 0, 1 if a gate tripped, 2 after bad input, 3 after a fault.
    int status() const;
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
    std::vector<std::string> tripped_gates() const;

    std::vector<std::string> table_names() const;
    /// Lends a table for the length of the call. An `InputError` with the nearest name if there is none.
    void read_table(std::string_view name, const std::function<void(const Table&)>& reader) const;

    /// Writes the reports of the request, and the files that steps made. Returns what the reporters had to say.
    std::vector<Diagnostic> write();
    std::vector<Diagnostic> write(const Reports& reports, std::stop_token stop = {});
    /// Writes only the files that steps made, and the reports that a pipeline always writes.
    void publish();

private:
    std::unique_ptr<Call> call_;
    std::vector<Diagnostic> diagnostics_;
};

/// The diagnostic's input and place as one text, for the start of a message.
std::string full_place(const Diagnostic& diagnostic);

} // namespace stallscope::host
