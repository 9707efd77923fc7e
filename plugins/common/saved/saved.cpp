// Reads back the JSON that stallscope wrote, also after another tool has reordered or reformatted it.
#include <stallscope/input.hpp>
#include <stallscope/json_stream.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>

namespace stallscope::saved {
namespace {

constexpr int newest_schema = 1;

template <class Handler> void stream_file(Context& context, const std::string& path, Handler& handler) {
    Input input(context, path);
    JsonStream stream(handler, path);
    for (std::string block; !handler.done(); block.clear()) {
        if (input.append_to(block, std::size_t{1} << 18U) == 0) {
            stream.finish();
            return;
        }
        stream.feed(block);
    }
}

/// Copies everything but the rows, as JSON text. It stops at "tables" if the members that it needs came before.
class HeadCopier {
public:
    bool done() const { return done_; }
    std::string text() const { return text_ + "}"; }

    void open(bool is_map) {
        if (closers_.empty() && !is_map) {
            throw InputError("saved results are a JSON object");
        }
        put(is_map ? "{" : "[");
        closers_ += is_map ? '}' : ']';
    }
    void close() {
        if (copying() && closers_.size() > 1) {
            text_ += closers_.back();
        }
        closers_.pop_back();
    }
    void key(std::string_view name) {
        if (closers_.size() == 1) {
            in_tables_ = name == "tables";
            members_seen_ +=
                name == "schema" || name == "columns" || name == "meta" || name == "views" || name == "summary" ? 1 : 0;
            done_ |= in_tables_ && members_seen_ == 5;
        }
        if (copying()) {
            put(Json(name).text() + ":");
        }
    }
    void string(std::string_view text) { copying() ? put(Json(text).text()) : void(); }
    void number(std::string_view digits) { put(digits); }
    void boolean(bool value) { put(value ? "true" : "false"); }
    void null() { put("null"); }

private:
    bool copying() const { return !in_tables_ && !done_; }
    void put(std::string_view token) {
        if (copying()) {
            const bool follows_value = !text_.empty() && !contains("{[:", {&text_.back(), 1});
            text_.append(follows_value ? "," : "").append(token);
            if (text_.size() > limit("document-bytes")) {
                throw InputError("its size apart from the tables is " + past_limit("document-bytes"));
            }
        }
    }

    std::string text_;
    std::string closers_;
    int members_seen_ = 0;
    bool in_tables_ = false;
    bool done_ = false;
};

Type type_named(const Node& name) {
    constexpr std::array<std::string_view, 5> names{"int8", "int32", "int64", "double", "text"};
    const auto* found = std::find(names.begin(), names.end(), name.text());
    if (found == names.end()) {
        name.fail("unknown column type \"" + name.string() + "\"");
    }
    return static_cast<Type>(SS_INT8 + (found - names.begin()));
}

/// Turns the rows into tables, a block at a time.
class RowCollector {
public:
    RowCollector(Context& context, Node head) : context_(&context), head_(head) {}

    static bool done() { return false; }
    bool saw_tables() const { return saw_tables_; }

    void open(bool is_map) {
        ++depth_;
        if (in_tables_ && (depth_ > in_row || is_map == (depth_ == in_table))) {
            throw InputError("\"tables\" must map names to lists of rows, each an object of plain values");
        }
        position_ = 0;
    }
    void close() {
        constexpr std::size_t cells_per_block = 1000000;
        if (in_tables_ && depth_ == in_row) {
            ++row_;
        }
        if (in_tables_ && depth_ >= in_table &&
            (depth_ == in_table || row_ * rows_.column_count() >= cells_per_block)) {
            if (rows_.column_count() != 0) {
                rows_[0].resize(row_);
            }
            context_->append(rows_);
            rows_.clear();
            row_ = 0;
        }
        --depth_;
    }
    void key(std::string_view name) {
        if (depth_ == 1) {
            in_tables_ = name == "tables";
            saw_tables_ |= in_tables_;
        } else if (in_tables_ && depth_ == in_row) {
            // Cells nearly always come in the order of the columns.
            const bool in_order = position_ < rows_.column_count() && rows_[position_].field().name == name;
            column_ = in_order ? &rows_[position_] : nullptr;
            if (!in_order) {
                key_ = name;
            }
            ++position_;
        } else if (in_tables_) {
            start_table(name);
        }
    }
    void string(std::string_view text) {
        if (ColumnBuilder* column = cell(Type::text)) {
            if (column->field().type == Type::text) {
                column->push(text);
            } else if (column->field().type == Type::real && (text == "inf" || text == "-inf")) {
                column->push(text == "inf" ? INFINITY : -INFINITY);
            } else {
                refuse(*column, text);
            }
        }
    }
    void number(std::string_view digits) {
        if (ColumnBuilder* column = cell(Type::real)) {
            const char* const end = digits.data() + digits.size();
            std::int64_t whole = 0;
            double real = 0;
            if (column->field().type == Type::text) {
                column->push(digits);
            } else if (column->field().type != Type::real && std::from_chars(digits.data(), end, whole).ptr == end) {
                column->push(whole);
            } else if (std::from_chars(digits.data(), end, real).ec == std::errc()) {
                column->push(real);
            } else {
                refuse(*column, digits);
            }
        }
    }
    void boolean(bool value) { number(value ? "1" : "0"); }
    void null() {}

private:
    static constexpr int in_table = 3;
    static constexpr int in_row = 4;

    void start_table(std::string_view name) {
        table_ = name;
        rows_ = Rows(table_);
        for (const Node column : head_["columns"][name]) {
            rows_.column({column.required("name").string(), type_named(column["type"]), column["unit"].string(),
                          column["basis"].string()});
        }
        for (const Node fact : head_["meta"][name]) {
            rows_.describe(fact.key(), fact.json());
        }
    }

    /// The column to push the next value to, or null outside the tables. An undeclared one gets the value's type.
    ColumnBuilder* cell(Type type) {
        if (!in_tables_) {
            return nullptr;
        }
        if (depth_ != in_row) {
            throw InputError("\"tables\" must map names to lists of rows, each an object of plain values");
        }
        ColumnBuilder* column = column_ != nullptr ? column_ : &rows_.column({key_, type});
        if (column->size() != row_) {
            column->resize(row_);
        }
        return column;
    }

    [[noreturn]] void refuse(const ColumnBuilder& column, std::string_view text) const {
        throw InputError(fmt::format("table {}, column {}: \"{}\" is not a number", table_, column.field().name,
                                     text.substr(0, 60)));
    }

    Context* context_;
    Node head_;
    int depth_ = 0;
    bool in_tables_ = false;
    bool saw_tables_ = false;
    std::string table_;
    Rows rows_{""};
    std::size_t row_ = 0;
    std::size_t position_ = 0;
    std::string key_;
    ColumnBuilder* column_ = nullptr;
};

class SavedReader : public Reader {
public:
    static Spec spec() { return {.name = "saved", .help = "Results that stallscope saved as JSON", .makes = {"*"}}; }

    static Match recognise(const Probe& probe) {
        if (!trim(probe.text).starts_with('{')) {
            return Match::unknown;
        }
        if (contains(probe.text, "\"schema\"")) {
            return contains(probe.text, "\"tables\"") || contains(probe.text, "\"columns\"") ? Match::certain
                                                                                             : Match::plausible;
        }
        return Match::unknown;
    }

    void read(Context& context, const std::string& path) override {
        HeadCopier copier;
        stream_file(context, path, copier);
        const std::string head_text = copier.text();
        const Document head = parse_json(head_text, path);
        const std::int64_t schema = head.root().required("schema").integer();
        if (schema < 1 || schema > newest_schema) {
            throw InputError(fmt::format("it has schema {}, and this stallscope reads up to {}; upgrade stallscope",
                                         schema, newest_schema));
        }
        RowCollector collector(context, head.root());
        stream_file(context, path, collector);
        if (!collector.saw_tables()) {
            throw InputError("\"tables\" is missing");
        }
        detail::check(detail::host->restore(context.handle(), detail::to_c(head_text)));
    }
};

} // namespace
} // namespace stallscope::saved

STALLSCOPE_PLUGINS(stallscope::saved::SavedReader)
