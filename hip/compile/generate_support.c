#include "hip/compile/generate_support.h"

#include "core/value/number.h"

#include <inttypes.h>

/* Device code has neither 128-bit integers nor overflow builtins on every compiler. */
static const char INTEGER_SUPPORT[] =
    "SHF_DEVICE i64 integer_add(i64 a, i64 b, bool &ok) {\n"
    "    i64 sum = (i64)((u64)a + (u64)b);\n"
    "    ok &= ((a ^ sum) & (b ^ sum)) >= 0;\n"
    "    return sum;\n"
    "}\n"
    "SHF_DEVICE i64 integer_subtract(i64 a, i64 b, bool &ok) {\n"
    "    i64 difference = (i64)((u64)a - (u64)b);\n"
    "    ok &= ((a ^ b) & (a ^ difference)) >= 0;\n"
    "    return difference;\n"
    "}\n"
    "SHF_DEVICE i64 integer_negate(i64 a, bool &ok) {\n"
    "    return integer_subtract(0, a, ok);\n"
    "}\n"
    "SHF_DEVICE i64 integer_abs(i64 a, bool &ok) {\n"
    "    return a < 0 ? integer_negate(a, ok) : a;\n"
    "}\n"
    "SHF_DEVICE i64 integer_multiply(i64 a, i64 b, bool &ok) {\n"
    "    i64 low = (i64)((u64)a * (u64)b);\n"
    "    u64 high = shf_multiply_high(a, b) - (a < 0 ? (u64)b : 0) - (b < 0 ? (u64)a : 0);\n"
    "    ok &= (i64)high == (low < 0 ? -1 : 0);\n"
    "    return low;\n"
    "}\n"
    "SHF_DEVICE i64 integer_divide(i64 a, i64 b, bool &ok) {\n"
    "    if (b == -1) {\n"
    "        return integer_negate(a, ok);\n"
    "    }\n"
    "    ok &= b != 0 && a % b == 0;\n"
    "    return b == 0 ? 0 : a / b;\n"
    "}\n"
    "SHF_DEVICE i64 integer_modulo(i64 a, i64 b, bool &ok) {\n"
    "    ok &= b != 0;\n"
    "    i64 rest = b == 0 || b == -1 ? 0 : a % b;\n"
    "    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;\n"
    "}\n"
    "SHF_DEVICE i64 integer_power(i64 base, i64 exponent, bool &ok) {\n"
    "    ok &= exponent >= 0;\n"
    "    i64 result = 1;\n"
    "    for (; exponent > 0; exponent /= 2) {\n"
    "        result = exponent % 2 ? integer_multiply(result, base, ok) : result;\n"
    "        base = exponent > 1 ? integer_multiply(base, base, ok) : base;\n"
    "    }\n"
    "    return result;\n"
    "}\n"
    "SHF_DEVICE i64 integer_round(i64 a, i64 places, bool &ok) {\n"
    "    ok &= places >= 0;\n"
    "    return a;\n"
    "}\n";

/*
 * A wide product is divided with a reciprocal of the modulus, shifted until its top bit is set
 * (Moller and Granlund's two-by-one division). An inverse comes from Euclid's algorithm.
 */
static const char RESIDUE_SUPPORT[] =
    "SHF_DEVICE i64 residue_add(i64 a, i64 b, bool &) {\n"
    "    u64 sum = (u64)a + (u64)b;\n"
    "    return (i64)(sum >= MODULUS ? sum - MODULUS : sum);\n"
    "}\n"
    "SHF_DEVICE i64 residue_subtract(i64 a, i64 b, bool &) {\n"
    "    return a < b ? a - b + (i64)MODULUS : a - b;\n"
    "}\n"
    "SHF_DEVICE i64 residue_negate(i64 a, bool &ok) {\n"
    "    return residue_subtract(0, a, ok);\n"
    "}\n"
    "SHF_DEVICE i64 residue_multiply(i64 a, i64 b, bool &) {\n"
    "    if (MODULUS >> 32 == 0) {\n"
    "        return (i64)((u64)a * (u64)b % MODULUS);\n"
    "    }\n"
    "    const u64 divisor = MODULUS << SHIFT;\n"
    "    u64 high = shf_multiply_high((u64)a << SHIFT, b);\n"
    "    u64 low = ((u64)a << SHIFT) * (u64)b;\n"
    "    u64 fraction = RECIPROCAL * high + low;\n"
    "    u64 quotient = shf_multiply_high(RECIPROCAL, high) + high + (fraction < low) + 1;\n"
    "    u64 rest = low - quotient * divisor;\n"
    "    rest += rest > fraction ? divisor : 0;\n"
    "    return (i64)((rest >= divisor ? rest - divisor : rest) >> SHIFT);\n"
    "}\n"
    "SHF_DEVICE i64 residue_divide(i64 a, i64 b, bool &ok) {\n"
    "    u64 common = MODULUS, rest = b, inverse = 0, next = 1;\n"
    "    while (rest != 0) {\n"
    "        u64 quotient = common / rest, old_common = common, old_inverse = inverse;\n"
    "        common = rest;\n"
    "        rest = old_common - quotient * rest;\n"
    "        inverse = next;\n"
    "        next = old_inverse - quotient * next;\n"
    "    }\n"
    "    ok &= common == 1;\n"
    "    return residue_multiply(a, (i64)((i64)inverse < 0 ? inverse + MODULUS : inverse), ok);\n"
    "}\n"
    "SHF_DEVICE i64 residue_power(i64 base, i64 exponent, bool &ok) {\n"
    "    base = exponent < 0 ? residue_divide(1, base, ok) : base;\n"
    "    i64 result = 1;\n"
    "    for (; exponent != 0; exponent /= 2) {\n"
    "        result = exponent % 2 ? residue_multiply(result, base, ok) : result;\n"
    "        base = residue_multiply(base, base, ok);\n"
    "    }\n"
    "    return result;\n"
    "}\n"
    "SHF_DEVICE i64 residue_input(i64 a, bool &ok) {\n"
    "    ok &= (u64)a < MODULUS;\n"
    "    return (u64)a < MODULUS ? a : 0;\n"
    "}\n";

void add_integer_support(buffer *out) {
    buffer_add_string(out, INTEGER_SUPPORT);
}

void add_residue_support(buffer *out, uint64_t modulus) {
    int shift = __builtin_clzll(modulus);
    uint64_t reciprocal = (uint64_t)(~(uint128)0 / (modulus << shift));
    buffer_format(out, "constexpr u64 MODULUS = %" PRIu64 "ull;\n", modulus);
    buffer_format(out, "constexpr u64 RECIPROCAL = %" PRIu64 "ull;\n", reciprocal);
    buffer_format(out, "constexpr int SHIFT = %d;\n", shift);
    buffer_add_string(out, RESIDUE_SUPPORT);
}
