#include "definitions.hpp"

#include "skipped_lines.hpp"

#include <stallscope/numbers.hpp>

namespace stallscope::gpgpusim {
namespace {

constexpr std::array<std::string_view, 5> kind_names{"scalar", "vector", "stackedbar", "vector2d", "sparse"};
constexpr std::array<std::string_view, 6> organisation_names{"scalar",  "implicit", "index",
                                                             "index2d", "sparse",   "pairs"};

struct KindOfKey {
    Kind kind;
    Organisation organisation;
};

constexpr std::array<KindOfKey, 7> shapes{{{Kind::scalar, Organisation::scalar},
                                           {Kind::vector, Organisation::implicit},
                                           {Kind::vector, Organisation::index},
                                           {Kind::stackedbar, Organisation::implicit},
                                           {Kind::stackedbar, Organisation::index},
                                           {Kind::vector2d, Organisation::index2d},
                                           {Kind::sparse, Organisation::sparse}}};

constexpr std::string_view shape_rule = "the kind and organisation must be scalar and scalar, vector or stackedbar and "
                                        "implicit or index, vector2d and index2d, or sparse and sparse";

bool set_shape(Definition& definition, std::string_view kind, std::string_view organisation) {
    for (const KindOfKey& shape : shapes) {
        if (equal_ignoring_case(kind, name_of(shape.kind)) &&
            equal_ignoring_case(organisation, name_of(shape.organisation))) {
            definition.kind = shape.kind;
            definition.organisation = shape.organisation;
            return true;
        }
    }
    return false;
}

Definition built_in(const Node& entry) {
    Definition definition{.name = std::string(entry.key()),
                          .key = to_lower(entry["key"].text(entry.key())),
                          .source = "builtin",
                          .over_time = entry["over_time"].string(),
                          .meaning = entry["meaning"].string(),
                          .row = entry["row"].string(),
                          .legend = entry["legend"].strings()};
    if (!set_shape(definition, entry["kind"].text("scalar"), entry["organisation"].text("scalar"))) {
        entry.fail(std::string(shape_rule));
    }
    return definition;
}

/// The cells of a line, however a spreadsheet separated and quoted them.
std::vector<std::string> fields_of(std::string_view line) {
    const std::size_t separator = line.find_first_of(",;");
    std::vector<std::string> fields;
    for (const std::string_view field : split(line, separator == std::string_view::npos ? '\t' : line[separator])) {
        fields.emplace_back(trim(replace_all(field, "\"", "")));
    }
    return fields;
}

/// Takes `name, kind, reset, organisation, type`, and returns what is wrong with it, if anything.
std::string add_custom(Definitions& definitions, const std::vector<std::string>& fields) {
    if (fields.size() < 5 || fields[0].empty()) {
        return "expected name, kind, reset, organisation, type";
    }
    const Definition* replaced = find_definition(definitions, fields[0]);
    Definition definition = replaced != nullptr ? *replaced : Definition{fields[0], to_lower(fields[0])};
    if (!set_shape(definition, fields[1], fields[3])) {
        return std::string(shape_rule);
    }
    const auto reset = parse_integer(fields[2]);
    if (!reset) {
        return "reset must be a whole number";
    }
    if (!equal_ignoring_case(fields[4], "int") && !equal_ignoring_case(fields[4], "float")) {
        return "the type must be int or float";
    }
    if (*reset != 0 || definition.restarts()) {
        definition.over_time = *reset != 0 ? "kernel" : "";
    }
    definition.source = "custom";
    std::erase_if(definitions, [&](const Definition& other) { return other.key == definition.key; });
    definitions.push_back(std::move(definition));
    return {};
}

} // namespace

std::string_view name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

std::string_view name_of(Organisation organisation) {
    return organisation_names.at(static_cast<std::size_t>(organisation));
}

Definitions load_definitions(Context& context, const std::string& custom_file) {
    Definitions definitions;
    for (const Node entry : context.config("gpgpusim", "variables.yaml")) {
        definitions.push_back(built_in(entry));
    }
    if (custom_file.empty()) {
        return definitions;
    }
    LineReader lines(context, custom_file);
    SkippedLines skipped(context, lines);
    for (std::string_view line; lines.next(line);) {
        const std::vector<std::string> fields = fields_of(line);
        if (fields[0].starts_with('#') || join(fields, "").empty()) {
            continue;
        }
        if (const std::string fault = add_custom(definitions, fields); !fault.empty()) {
            skipped.add(fault);
        }
    }
    skipped.finish();
    return definitions;
}

const Definition* find_definition(const Definitions& definitions, std::string_view name) {
    const auto found = std::find_if(definitions.begin(), definitions.end(), [&](const Definition& definition) {
        return equal_ignoring_case(definition.name, name) || equal_ignoring_case(definition.key, name);
    });
    return found == definitions.end() ? nullptr : &*found;
}

} // namespace stallscope::gpgpusim
