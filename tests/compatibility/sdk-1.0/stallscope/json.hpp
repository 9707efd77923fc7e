// Writes JSON. Reading is the host's job: see node.hpp.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace stallscope {

inline void append_json_string(std::string& out, std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    out += '"';
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == '"' || c == '\\') {
            out += {'\\', c};
        } else if (byte < 0x20 || byte == 0x7f) {
            out += {'\\', 'u', '0', '0', hex[byte >> 4U], hex[byte & 15U]};
        } else {
            out += c;
        }
    }
    out += '"';
}

/// The shortest digits that read back as the same number. Whole numbers are written out in full.
template <class Number> void append_number(std::string& out, Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        constexpr double exact_integers = 9007199254740992.0;
        if (number != 0 && std::abs(number) <= exact_integers) {
            if (const auto whole = static_cast<long long>(number); static_cast<Number>(whole) == number) {
                append_number(out, whole);
                return;
            }
        }
    }
    std::array<char, 32> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// NaN is `null`, and the infinities are `"inf"` and `"-inf"`.
inline void append_json_number(std::string& out, double number) {
    if (std::isnan(number)) {
        out += "null";
    } else if (std::isinf(number)) {
        out += number > 0 ? R"("inf")" : R"("-inf")";
    } else {
        append_number(out, number);
    }
}

/// A JSON value, held as its text: `Json::object().set("x", "cycle").set("values", Json::list({"ipc"}))`.
class Json {
public:
    Json() = default;
    Json(std::string_view text) : text_() { append_json_string(text_, text); }
    Json(const std::string& text) : Json(std::string_view(text)) {}
    Json(const char* text) : Json(std::string_view(text)) {}

    template <class Number>
        requires std::is_arithmetic_v<Number>
    Json(Number number) : text_() {
        if constexpr (std::is_same_v<Number, bool>) {
            text_ = number ? "true" : "false";
        } else if constexpr (std::is_integral_v<Number>) {
            append_number(text_, number);
        } else {
            append_json_number(text_, number);
        }
    }

    template <class Item> Json(const std::vector<Item>& items) : text_("[]") {
        for (const Item& item : items) {
            push(item);
        }
    }

    /// Text that is JSON already.
    static Json raw(std::string_view text) {
        Json json;
        json.text_ = text;
        return json;
    }
    static Json object() { return raw("{}"); }
    static Json list(std::initializer_list<Json> items = {}) { return std::vector<Json>(items); }

    /// Adds a member to an object. Set each key once.
    Json& set(std::string_view key, const Json& value) { return add(Json(key).text_ + ':' + value.text_); }
    /// Adds an item to a list.
    Json& push(const Json& item) { return add(item.text_); }

    const std::string& text() const { return text_; }

private:
    Json& add(std::string_view element) {
        const char bracket = text_.back();
        text_.pop_back();
        text_.append(text_.size() > 1 ? "," : "").append(element) += bracket;
        return *this;
    }

    std::string text_ = "null";
};

} // namespace stallscope
