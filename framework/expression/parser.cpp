// Precedence climbing. Only nesting recurses: a chain such as a + b + c + … is a loop here and in the evaluator.
#include "expression/lexer.hpp"
#include "expression/program.hpp"

#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::host::expression {
namespace {

constexpr std::size_t longest_source = 200'000;
/// What a thread's stack is sure to hold, however far the user raises the limit.
constexpr std::size_t deepest_nesting = 2'000;

/// From loosest to tightest.
enum Level : std::uint8_t { none, conditional, either, both, negation, comparison, sum, product, sign, power };

Level level_of(const Token& token) {
    using Entry = std::pair<std::string_view, Level>;
    static constexpr std::array<Entry, 16> infix{{{"+", sum},
                                                  {"-", sum},
                                                  {"*", product},
                                                  {"/", product},
                                                  {"//", product},
                                                  {"%", product},
                                                  {"**", power},
                                                  {"if", conditional},
                                                  {"or", either},
                                                  {"and", both},
                                                  {"==", comparison},
                                                  {"!=", comparison},
                                                  {"<", comparison},
                                                  {"<=", comparison},
                                                  {">", comparison},
                                                  {">=", comparison}}};
    constexpr std::size_t longest = 3;
    if (token.text.empty() || token.text.size() > longest) {
        return none;
    }
    for (const auto& [spelling, level] : infix) {
        if (spelling.front() == token.text.front() && token.is(spelling)) {
            return level;
        }
    }
    return none;
}

class Parser {
public:
    Parser(std::string_view source, std::size_t nesting_limit) : lexer_(source), nesting_limit_(nesting_limit) {}

    CompiledExpression::Program parse_all() {
        constexpr std::size_t usual_instructions = 16;
        program_.instructions.reserve(usual_instructions);
        parse_from(conditional);
        if (lexer_.peek().kind != Token::Kind::end) {
            expected("an operator or the end", lexer_.peek());
        }
        return std::move(program_);
    }

private:
    /// Parses an operand, and then operators that bind at least as tightly as `loosest`.
    void parse_from(Level loosest) {
        parse_operand(loosest);
        for (Level level = none; (level = level_of(lexer_.peek())) >= loosest;) {
            const Token infix = lexer_.take();
            if (level == conditional) {
                parse_from(either);
                require("else");
                parse_nested(conditional);
            } else if (level == power) {
                parse_nested(sign);
            } else {
                parse_from(static_cast<Level>(level + 1));
            }
            if (level == comparison && level_of(lexer_.peek()) == comparison) {
                lexer_.fail(lexer_.peek().offset, "comparisons do not chain; write \"a < b and b < c\"");
            }
            emit(find_function(infix.text, level == conditional ? 3 : 2));
        }
    }

    void parse_nested(Level loosest) {
        if (++depth_ > std::min(nesting_limit_, deepest_nesting)) {
            lexer_.fail(lexer_.peek().offset,
                        "nested past the limit of " + std::to_string(depth_ - 1) +
                            (depth_ > deepest_nesting ? "" : "; raise it with --limit nesting=N"));
        }
        parse_from(loosest);
        --depth_;
    }

    void parse_operand(Level loosest) {
        const Token token = lexer_.take();
        if (token.is("(")) {
            parse_nested(conditional);
            require(")");
        } else if (token.is("-") || token.is("+") || (token.is("not") && loosest <= negation)) {
            parse_nested(token.is("not") ? negation : sign);
            emit(find_function(token.text, 1));
        } else if (token.kind == Token::Kind::number) {
            emit_number(token);
        } else if (token.kind == Token::Kind::text) {
            emit_text(token.text);
        } else if (token.kind == Token::Kind::quoted_name) {
            emit_name(token.text);
        } else if (token.kind == Token::Kind::word && level_of(token) == none && !token.is("else") &&
                   !token.is("not")) {
            parse_word(token);
        } else {
            expected("a number, name, text or \"(\"", token);
        }
    }

    void parse_word(const Token& token) {
        if (lexer_.accept("(")) {
            parse_call(token);
        } else if (token.is("None")) {
            program_.instructions.emplace_back();
        } else if (token.is("True") || token.is("False")) {
            program_.instructions.push_back({.number = token.is("True") ? 1.0 : 0.0});
        } else {
            emit_name(token.text);
        }
    }

    void parse_call(const Token& name) {
        require_function(name);
        const Function* const pairwise = find_function(name.text, 2);
        const bool folds = pairwise != nullptr && pairwise->folds;
        std::size_t arguments = 0;
        for (bool more = !lexer_.peek().is(")"); more; more = lexer_.accept(",")) {
            parse_nested(conditional);
            if (++arguments >= 2 && folds) {
                emit(pairwise);
            }
        }
        const bool folded = folds && arguments >= 2;
        const Function* const function = folded ? pairwise : find_function(name.text, arguments);
        std::size_t keys = 0;
        for (bool more = lexer_.accept("by"); more; more = lexer_.accept(",")) {
            parse_nested(conditional);
            ++keys;
        }
        require(")");
        if (function == nullptr) {
            fail_arity(name, arguments);
        }
        if (keys != 0 && !function->reduces()) {
            lexer_.fail(name.offset, "only a reduction takes \"by\", as in SUM(x by kernel)");
        }
        if (!folded) {
            emit(function, keys);
        }
    }

    void require_function(const Token& name) const {
        const auto all = named_functions();
        if (std::any_of(all.begin(), all.end(), [&](const Function& one) { return one.is_named(name.text); })) {
            return;
        }
        std::vector<std::string> known;
        for (const Function& function : all) {
            known.emplace_back(function.name);
        }
        known.erase(std::unique(known.begin(), known.end()), known.end());
        lexer_.fail(name.offset,
                    "no function named \"" + shortened(name.text, 60) + "\"" + suggestion(name.text, known));
    }

    [[noreturn]] void fail_arity(const Token& name, std::size_t given) const {
        std::vector<std::string> counts;
        for (const Function& function : named_functions()) {
            if (function.name == name.text) {
                counts.push_back(std::to_string(function.arity) + (function.folds ? " or more" : ""));
            }
        }
        const std::string wanted = join(counts, " or ");
        lexer_.fail(name.offset, name.text + " takes " + wanted + (wanted == "1" ? " argument" : " arguments") +
                                     ", not " + std::to_string(given));
    }

    void require(std::string_view spelling) {
        if (!lexer_.accept(spelling)) {
            expected("\"" + std::string(spelling) + "\"", lexer_.peek());
        }
    }

    [[noreturn]] void expected(const std::string& what, const Token& found) const {
        const bool ended = found.kind == Token::Kind::end;
        lexer_.fail(found.offset, "expected " + what + ", not " +
                                      (ended ? "the end" : "\"" + printable(shortened(found.text, 60)) + "\""));
    }

    void emit(const Function* function, std::size_t keys = 0) {
        program_.is_plain = program_.is_plain && (function == nullptr || function->role < Role::contains);
        program_.instructions.push_back({.code = Instruction::Code::call, .function = function, .keys = keys});
    }

    void emit_number(const Token& token) {
        const auto reads_as = [&](auto& value) {
            const char* const end = token.text.data() + token.text.size();
            const auto [stop, error] = std::from_chars(token.text.data(), end, value);
            return stop == end && error == std::errc();
        };
        Instruction literal;
        if (!reads_as(literal.number)) {
            expected("a number such as 12, 0.5 or 1e9", token);
        }
        if (std::int64_t whole = 0; reads_as(whole)) {
            literal.whole = whole;
        }
        program_.instructions.push_back(literal);
    }

    void emit_text(std::string_view text) {
        program_.instructions.push_back({.code = Instruction::Code::text, .index = program_.texts.size()});
        auto& cell = *program_.text_storage.emplace_back(std::make_unique<ColumnBuilder>(Field{{}, Type::text}));
        cell.push(text);
        program_.texts.push_back(cell.view());
    }

    void emit_name(const std::string& name) {
        const auto [found, added] = name_positions_.try_emplace(name, program_.names.size());
        if (added) {
            program_.names.push_back(name);
        }
        program_.instructions.push_back({.code = Instruction::Code::name, .index = found->second});
    }

    Lexer lexer_;
    std::size_t nesting_limit_;
    std::size_t depth_ = 0;
    TextMap<std::size_t> name_positions_;
    CompiledExpression::Program program_;
};

} // namespace

CompiledExpression::Program parse(std::string_view source, std::size_t nesting_limit) {
    if (source.size() > longest_source) {
        throw InputError("the expression has " + std::to_string(source.size()) + " bytes, past the limit of " +
                         std::to_string(longest_source));
    }
    if (trim(source).empty()) {
        throw InputError("the expression is empty");
    }
    return Parser(source, nesting_limit).parse_all();
}

} // namespace stallscope::host::expression
