// Talking to llvm-mca and the compiler: finding them, their arguments and targets, and their complaints.
#pragma once

#include "assembly.hpp"

#include <stallscope/context.hpp>

namespace stallscope::mca {

using Arguments = std::vector<std::string>;

/// Splits at white space outside quotes. Nothing else of a shell's syntax means anything.
Arguments split_arguments(std::string_view text);
/// For people to read, and to paste into a shell.
std::string command_text(const Arguments& arguments);

/// Whether one of the arguments is `-NAME`, `--NAME` or either with `=VALUE`.
bool has_option(const Arguments& arguments, std::string_view name);
/// Removes each use of an option that takes a value, and returns the last value.
std::string take_option(Arguments& arguments, std::string_view name);
/// Removes each use of an option that takes no value, and returns whether there was one.
bool take_flag(Arguments& arguments, std::string_view name);

/// So that no program takes a file's name for an option or a response file.
std::string as_argument(const std::string& path);
/// Whether another program that opens `path` will read just this text.
bool file_holds(const std::string& path, std::string_view text);

/// The program that the user chose with `flag`; or, if that is empty, `usual` on PATH, under its plain name or its
/// highest versioned one.
std::string program_of(const std::string& chosen, const std::string& usual, std::string_view flag);

/// A line of llvm-mca's standard error.
struct Complaint {
    std::size_t line = 0; ///< of the assembly, or 0
    std::string message;
    bool is_error = false;
};

std::vector<Complaint> complaints_in(std::string_view errors);

/// Entries of configs/mca/targets.yaml; null if none fits.
Node target_of_cpu(const Node& targets, const std::string& cpu);
Node target_of_triple(const Node& targets, std::string_view triple);
Node target_of_code(const Node& targets, const Assembly& assembly);

bool is_native(const Node& target);

} // namespace stallscope::mca
