// Fields of a protobuf message by number. A damaged message throws a `protozero::exception`.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <cmath>
#include <optional>
#include <string_view>

namespace stallscope::ncu {

using Tag = protozero::pbf_tag_type;

/// Calls `visit` with each text or message in a repeated field.
template <class Visit> void each_field(std::string_view message, Tag tag, const Visit& visit) {
    for (protozero::pbf_reader reader(message.data(), message.size());
         reader.next(tag, protozero::pbf_wire_type::length_delimited);) {
        const auto view = reader.get_view();
        visit(std::string_view(view.data(), view.size()));
    }
}

/// A text or message; empty if it is missing.
inline std::string_view bytes_field(std::string_view message, Tag tag) {
    protozero::pbf_reader reader(message.data(), message.size());
    if (!reader.next(tag, protozero::pbf_wire_type::length_delimited)) {
        return {};
    }
    const auto view = reader.get_view();
    return {view.data(), view.size()};
}

inline std::optional<std::uint64_t> number_field(std::string_view message, Tag tag) {
    protozero::pbf_reader reader(message.data(), message.size());
    return reader.next(tag, protozero::pbf_wire_type::varint) ? std::optional(reader.get_uint64()) : std::nullopt;
}

/// A metric's value, or what one of its instances belongs to: text or a number.
struct Value {
    explicit Value(std::string_view message) {
        protozero::pbf_reader reader(message.data(), message.size());
        if (!reader.next()) {
            return;
        }
        switch (reader.wire_type()) {
        case protozero::pbf_wire_type::varint: number = static_cast<double>(whole = reader.get_uint64()); break;
        case protozero::pbf_wire_type::fixed64: number = reader.get_double(); break;
        case protozero::pbf_wire_type::fixed32: number = reader.get_float(); break;
        default: text = bytes_field(message, reader.tag());
        }
    }

    std::string_view text;
    double number = NAN;
    std::uint64_t whole = 0; ///< with all the bits of an address
};

inline Value total_of(std::string_view metric) { return Value(bytes_field(metric, 2)); }

/// Calls `visit(key, value)` for each instance of a metric.
template <class Visit> void each_instance(std::string_view metric, const Visit& visit) {
    constexpr Tag instances = 3;
    each_field(metric, instances, [&](std::string_view instance) {
        visit(Value(bytes_field(instance, 1)), Value(bytes_field(instance, 2)));
    });
}

} // namespace stallscope::ncu
