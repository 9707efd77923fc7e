// Streams JSON too large to hold as nodes. The one header of the SDK that needs a library: link Boost::json.
#pragma once

#include <stallscope/context.hpp>

#include <boost/json/basic_parser_impl.hpp>

namespace stallscope {

/// Feeds text to a handler with these members. An `InputError` that it throws with no place gets the file.
///
///     void open(bool is_map);   void close();   void key(std::string_view);
///     void string(std::string_view);   void number(std::string_view digits);   void boolean(bool);   void null();
///
/// Numbers arrive as written, for `std::from_chars`: Boost's own conversion is not always exact.
template <class Handler> class JsonStream {
public:
    JsonStream(Handler& handler, std::string file) : parser_(options(), handler), file_(std::move(file)) {}

    void feed(std::string_view text) { parse(text, true); }
    void finish() { parse({}, false); }

private:
    using Code = boost::json::error_code;
    using Text = boost::json::string_view;

    /// Joins the parts that Boost delivers where a token spans two blocks.
    struct Events {
        static constexpr std::size_t max_object_size = SIZE_MAX;
        static constexpr std::size_t max_array_size = SIZE_MAX;
        static constexpr std::size_t max_key_size = SIZE_MAX;
        static constexpr std::size_t max_string_size = SIZE_MAX;

        explicit Events(Handler& target) : handler(&target) {}

        bool part(Text text) {
            if (parts.append(text.data(), text.size()).size() > longest) {
                throw InputError("a value's length is " + past_limit("line-bytes"));
            }
            return true;
        }
        template <class Deliver> bool whole(Text last, Deliver deliver) {
            (handler->*deliver)(parts.empty() ? std::string_view(last.data(), last.size())
                                              : parts.append(last.data(), last.size()));
            parts.clear();
            return true;
        }

        bool on_document_begin(Code& /*code*/) { return true; }
        bool on_document_end(Code& /*code*/) { return true; }
        bool on_object_begin(Code& /*code*/) { return handler->open(true), true; }
        bool on_object_end(std::size_t /*size*/, Code& /*code*/) { return handler->close(), true; }
        bool on_array_begin(Code& /*code*/) { return handler->open(false), true; }
        bool on_array_end(std::size_t /*size*/, Code& /*code*/) { return handler->close(), true; }
        bool on_key_part(Text text, std::size_t /*size*/, Code& /*code*/) { return part(text); }
        bool on_key(Text text, std::size_t /*size*/, Code& /*code*/) { return whole(text, &Handler::key); }
        bool on_string_part(Text text, std::size_t /*size*/, Code& /*code*/) { return part(text); }
        bool on_string(Text text, std::size_t /*size*/, Code& /*code*/) { return whole(text, &Handler::string); }
        bool on_number_part(Text text, Code& /*code*/) { return part(text); }
        bool on_int64(std::int64_t /*value*/, Text text, Code& /*code*/) { return whole(text, &Handler::number); }
        bool on_uint64(std::uint64_t /*value*/, Text text, Code& /*code*/) { return whole(text, &Handler::number); }
        bool on_double(double /*value*/, Text text, Code& /*code*/) { return whole(text, &Handler::number); }
        bool on_bool(bool value, Code& /*code*/) { return handler->boolean(value), true; }
        bool on_null(Code& /*code*/) { return handler->null(), true; }
        bool on_comment_part(Text /*text*/, Code& /*code*/) { return true; }
        bool on_comment(Text /*text*/, Code& /*code*/) { return true; }

        Handler* handler;
        std::string parts;
        std::size_t longest = limit("line-bytes");
    };

    static boost::json::parse_options options() {
        boost::json::parse_options chosen;
        chosen.max_depth = limit("nesting");
        chosen.allow_trailing_commas = true;
        chosen.allow_invalid_utf8 = true;
        return chosen;
    }

    void parse(std::string_view text, bool more) {
        Code code;
        std::size_t used = 0;
        try {
            used = parser_.done() ? 0 : parser_.write_some(more, text.data(), text.size(), code);
        } catch (const InputError& error) {
            throw InputError(error.place().empty() ? file_ : error.place(), error.what());
        }
        line_ += static_cast<std::size_t>(std::count(text.begin(), text.begin() + used, '\n'));
        const auto fail = [&](const std::string& why) { throw InputError(file_ + ":" + std::to_string(line_), why); };
        if (code == boost::json::error::too_deep) {
            fail("the nesting is " + past_limit("nesting"));
        } else if (code) {
            fail(code == boost::json::error::incomplete ? "the JSON is cut off" : "bad JSON: " + code.message());
        } else if (!trim(text.substr(used)).empty()) {
            fail("bad JSON: more text follows its end");
        }
    }

    boost::json::basic_parser<Events> parser_;
    std::string file_;
    std::size_t line_ = 1;
};

} // namespace stallscope
