// What is known of each NVIDIA opcode, from Volta (sm_70) to Blackwell (sm_121).
#pragma once

#include <cstdint>
#include <string_view>

namespace stallscope::sass {

enum class Kind : std::uint8_t {
    fp32,
    fp64,
    fp16,
    integer,
    special,
    conversion,
    tensor,
    load,
    store,
    atomic,
    copy,
    shuffle,
    barrier,
    fence,
    wait,
    branch,
    move,
    other,
};

enum class Space : std::uint8_t { none, global, shared, local, constant, texture, generic };

/// The operations that the analysis tells apart. The uniform datapath's twin of an instruction has the same one.
enum class Op : std::uint8_t {
    other,
    move,
    select,
    special_register,
    add,
    multiply_add,
    multiply_wide,
    multiply_high,
    shift_add,
    shift,
    logic,
    predicate_logic,
    compare,
    absolute,
    extreme,
    add_extreme,
    permute,
    extend,
    count_bits,
    find_bit,
    reverse_bits,
    pack_predicates,
    unpack_predicates,
    vote,
    elect,
    shuffle,
    real_add,
    real_multiply,
    real_multiply_add,
    real_compare,
    check_division,
    function,
    to_real,
    to_integer,
    resize_real,
    matrix_access,
    await_count,
    try_wait,
    jump,
    jump_indirect,
    call,
    call_absolute,
    return_,
    exit,
    converge,
};

struct Opcode {
    std::uint16_t code; ///< the low nine bits; the next three choose the form of the operands
    std::string_view name;
    Kind kind;
    /// A letter for each operand, in capitals if it has 64 bits.
    ///
    ///     d  result register      u  uniform result      p q  result predicates
    ///     a b c  sources          s  the only source after `a`                    i j k  source predicates
    ///     m  address              v  value to store      t  target of a jump      *  all of the uniform datapath
    ///     w  address of 32 bytes
    std::string_view operands;
    Op op = Op::other;
    Space space = Space::none;
    std::uint8_t first_arch = 70;
    std::uint8_t last_arch = 121;
};

constexpr bool is_known_arch(unsigned arch) { return arch >= 70 && arch <= 121; }

/// Null if it is unknown.
const Opcode* find_opcode(unsigned code, unsigned arch);
const Opcode* find_opcode(std::string_view name);

std::string_view name_of(Kind kind);
/// Empty where the code does not say.
std::string_view name_of(Space space);

} // namespace stallscope::sass
