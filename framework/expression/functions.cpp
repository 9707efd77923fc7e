// Every operator and function, and the loops that apply them to a block of numbers.
#include "expression/program.hpp"

#include <algorithm>
#include <cmath>

namespace stallscope::host::expression {
namespace {

/// Calls `use` with a function from position to cell. Each loop is thus compiled without a test for `repeated`.
template <class Cell = double, class Use> void with_cells(Lane lane, const Use& use) {
    const auto* const cells = static_cast<const Cell*>(lane.cells);
    if (lane.repeated) {
        use([cell = *cells](std::size_t /*position*/) { return cell; });
    } else {
        use([cells](std::size_t position) { return cells[position]; });
    }
}

template <auto apply, class Cell = double> void unary(const Lanes& in, double* out, std::size_t count) {
    with_cells<Cell>(in[0], [&](auto a) {
        for (std::size_t i = 0; i < count; ++i) {
            out[i] = apply(a(i));
        }
    });
}

template <auto apply, class Cell = double> void binary(const Lanes& in, double* out, std::size_t count) {
    with_cells<Cell>(in[0], [&](auto a) {
        with_cells<Cell>(in[1], [&](auto b) {
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = apply(a(i), b(i));
            }
        });
    });
}

/// False for 0 and for an absent value.
bool holds(double a) { return std::abs(a) > 0; }
double flag(bool truth) { return truth ? 1.0 : 0.0; }
double pick(double a, double condition, double b) { return holds(condition) ? a : b; }

void choose(const Lanes& in, double* out, std::size_t count) {
    with_cells(in[0], [&](auto a) {
        with_cells(in[1], [&](auto condition) {
            with_cells(in[2], [&](auto b) {
                for (std::size_t i = 0; i < count; ++i) {
                    out[i] = pick(a(i), condition(i), b(i));
                }
            });
        });
    });
}

double ratio(double a, double b) { return a / (b == 0 ? absent_number : b); }

double modulo(double a, double b) {
    const double rest = std::fmod(a, b);
    if (rest == 0) {
        return 0;
    }
    return (rest < 0) == (b < 0) ? rest : rest + b;
}

// Agrees with `modulo` where a / b would round up to a whole number, as in 1 // 0.1.
double floor_divide(double a, double b) {
    return b == 0 || !std::isfinite(a) || !std::isfinite(b) ? std::floor(a / b) : std::round((a - modulo(a, b)) / b);
}

// pow(1, NaN) and pow(NaN, 0) are 1, which would turn an absent value into a figure.
double raise(double a, double b) { return std::isnan(a) || std::isnan(b) ? absent_number : std::pow(a, b); }

double round_to(double a, double digits) {
    const double scale = std::pow(10.0, std::abs(digits));
    const double rounded = digits < 0 ? std::nearbyint(a / scale) * scale : std::nearbyint(a * scale) / scale;
    return std::isfinite(rounded) || std::isnan(digits) ? rounded : a;
}

double lesser(double a, double b) { return b < a || std::isnan(b) ? b : a; }
double greater(double a, double b) { return b > a || std::isnan(b) ? b : a; }

template <class Cell> double widen(Cell cell) { return is_absent(cell) ? absent_number : static_cast<double>(cell); }

double difference(std::int64_t a, std::int64_t b) {
    std::int64_t exact = 0;
    const bool fits = !is_absent(a) && !is_absent(b) && !__builtin_sub_overflow(a, b, &exact);
    return fits ? static_cast<double>(exact) : widen(a) - widen(b);
}

constexpr std::array operators{
    Function{"+", 2, binary<[](double a, double b) { return a + b; }>},
    Function{"-", 2, binary<[](double a, double b) { return a - b; }>, Role::subtraction},
    Function{"*", 2, binary<[](double a, double b) { return a * b; }>},
    Function{"/", 2, binary<[](double a, double b) { return a / b; }>},
    Function{"//", 2, binary<floor_divide>},
    Function{"%", 2, binary<modulo>},
    Function{"**", 2, binary<raise>},
    Function{"+", 1, unary<[](double a) { return a; }>},
    Function{"-", 1, unary<[](double a) { return 0 - a; }>}, // not -a, which shows a count of none as -0
    Function{"==", 2, binary<[](double a, double b) { return flag(a == b); }>, Role::comparison},
    Function{"!=", 2, binary<[](double a, double b) { return flag(a != b); }>, Role::comparison},
    Function{"<", 2, binary<[](double a, double b) { return flag(a < b); }>, Role::comparison},
    Function{"<=", 2, binary<[](double a, double b) { return flag(a <= b); }>, Role::comparison},
    Function{">", 2, binary<[](double a, double b) { return flag(a > b); }>, Role::comparison},
    Function{">=", 2, binary<[](double a, double b) { return flag(a >= b); }>, Role::comparison},
    Function{"and", 2, binary<[](double a, double b) { return flag(holds(a)) * flag(holds(b)); }>},
    Function{"or", 2, binary<[](double a, double b) { return pick(1, a, flag(holds(b))); }>},
    Function{"not", 1, unary<[](double a) { return pick(0, a, 1); }>},
    Function{"if", 3, choose, Role::choice},
};

constexpr std::array functions{
    Function{"ABS", 1, unary<[](double a) { return std::abs(a); }>},
    Function{"AVG", 1, nullptr, Role::mean},
    Function{"CEIL", 1, unary<[](double a) { return std::ceil(a); }>},
    Function{"COALESCE", 2, binary<[](double a, double b) { return std::isnan(a) ? b : a; }>, Role::fallback, true},
    Function{"CONCAT", 2, nullptr, Role::concat, true},
    Function{"CONTAINS", 2, nullptr, Role::contains},
    Function{"COUNT", 1, nullptr, Role::count},
    Function{"ENDS_WITH", 2, nullptr, Role::ends_with},
    Function{"EXP", 1, unary<[](double a) { return std::exp(a); }>},
    Function{"FLOOR", 1, unary<[](double a) { return std::floor(a); }>},
    Function{"LN", 1, unary<[](double a) { return std::log(a); }>},
    Function{"LOG10", 1, unary<[](double a) { return std::log10(a); }>},
    Function{"LOG2", 1, unary<[](double a) { return std::log2(a); }>},
    Function{"LOWER", 1, nullptr, Role::lower},
    Function{"MAX", 1, nullptr, Role::greatest},
    Function{"MAX", 2, binary<greater>, Role::arithmetic, true},
    Function{"MEDIAN", 1, nullptr, Role::median},
    Function{"MIN", 1, nullptr, Role::least},
    Function{"MIN", 2, binary<lesser>, Role::arithmetic, true},
    Function{"MOD", 2, binary<modulo>},
    Function{"NOISE_CLAMP", 2, binary<[](double a, double /*reference*/) { return a < 0 ? 0.0 : a; }>},
    Function{"QUANTILE", 2, nullptr, Role::quantile},
    Function{"RATIO", 2, binary<ratio>},
    Function{"ROUND", 1, unary<[](double a) { return std::nearbyint(a); }>},
    Function{"ROUND", 2, binary<round_to>},
    Function{"SQRT", 1, unary<[](double a) { return std::sqrt(a); }>},
    Function{"STARTS_WITH", 2, nullptr, Role::starts_with},
    Function{"STD", 1, nullptr, Role::deviation},
    Function{"SUM", 1, nullptr, Role::sum},
    Function{"TO_INT", 1, unary<[](double a) { return std::trunc(a); }>},
};

} // namespace

std::span<const Function> named_functions() { return functions; }

const Function* find_function(std::string_view name, std::size_t arity) {
    for (const auto table : {std::span<const Function>(operators), named_functions()}) {
        for (const Function& function : table) {
            if (function.arity == arity && function.is_named(name)) {
                return &function;
            }
        }
    }
    return nullptr;
}

Kernel widening_kernel(Type type) {
    switch (type) {
    case Type::int8: return unary<widen<std::int8_t>, std::int8_t>;
    case Type::int32: return unary<widen<std::int32_t>, std::int32_t>;
    default: return unary<widen<std::int64_t>, std::int64_t>;
    }
}

void subtract_exactly(const Lanes& in, double* out, std::size_t count) {
    binary<difference, std::int64_t>(in, out, count);
}

} // namespace stallscope::host::expression
