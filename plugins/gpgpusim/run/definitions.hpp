// What the keys of a visualizer log mean: the built-in variables, and those of a user's variables.txt.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::gpgpusim {

enum class Kind : std::uint8_t { scalar, vector, stackedbar, vector2d, sparse };

/// What one line of the log holds. `pairs` is CFLog's `ptx_line threads ...`.
enum class Organisation : std::uint8_t { scalar, implicit, index, index2d, sparse, pairs };

std::string_view name_of(Kind kind);
std::string_view name_of(Organisation organisation);

struct Definition {
    std::string name;
    std::string key{}; ///< in lower case
    Kind kind = Kind::scalar;
    Organisation organisation = Organisation::scalar;
    std::string source{}; ///< "builtin", "custom" or "inferred"
    std::string over_time{};
    std::string meaning{};
    std::string row{};
    std::vector<std::string> legend{};

    bool restarts() const { return over_time == "kernel"; }
    bool accumulates() const { return restarts() || over_time == "total"; }
};

using Definitions = std::vector<Definition>;

/// The built-in variables, and over them those of `custom_file` unless that is empty.
Definitions load_definitions(Context& context, const std::string& custom_file);

/// By name or log key, in any letter case. Null if there is none.
const Definition* find_definition(const Definitions& definitions, std::string_view name);

} // namespace stallscope::gpgpusim
