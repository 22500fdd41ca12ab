#include "core/value/dtype.h"

#include <float.h>
#include <math.h>

const char *const DTYPE_NAMES[STATED_DTYPE_COUNT + 1] = {
    "bool",    "int8",          "int16",       "int32",     "int64",      "uint8",
    "uint16",  "uint32",        "uint64",      "float16",   "bfloat16",   "float32",
    "float64", "float8_e4m3fn", "float8_e5m2", "complex64", "complex128", NULL};

const dtype_layout DTYPE_LAYOUTS[DTYPE_COUNT] = {
    [SHF_BOOL] = {1, 1, 0, 0, false, false},
    [SHF_INT8] = {1, INT8_MAX, 0, 0, true, false},
    [SHF_INT16] = {2, INT16_MAX, 0, 0, true, false},
    [SHF_INT32] = {4, INT32_MAX, 0, 0, true, false},
    [SHF_INT64] = {8, INT64_MAX, 0, 0, true, false},
    [SHF_UINT8] = {1, UINT8_MAX, 0, 0, false, false},
    [SHF_UINT16] = {2, UINT16_MAX, 0, 0, false, false},
    [SHF_UINT32] = {4, UINT32_MAX, 0, 0, false, false},
    [SHF_UINT64] = {8, UINT64_MAX, 0, 0, false, false},
    [SHF_FLOAT16] = {2, 0x7bff, 10, 15, true, true},
    [SHF_BFLOAT16] = {2, 0x7f7f, 7, 127, true, true},
    [SHF_FLOAT32] = {4, 0x7f7fffff, 23, 127, true, true},
    [SHF_FLOAT64] = {8, 0x7fefffffffffffff, 52, 1023, true, true},
    [SHF_FLOAT8_E4M3FN] = {1, 0x7e, 3, 7, true, false},
    [SHF_FLOAT8_E5M2] = {1, 0x7b, 2, 15, true, true}};

static uint64_t least_nan(const dtype_layout *layout) {
    return layout->max_finite + (layout->has_infinity ? 2 : 1);
}

element_class element_classify(shf_dtype dtype, uint64_t bits) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[dtype];
    uint64_t magnitude = bits & (dtype_sign_bit(dtype) - 1);
    if (!dtype_is_float(dtype) || magnitude <= layout->max_finite) {
        return ELEMENT_FINITE;
    }
    if (magnitude >= least_nan(layout)) {
        return ELEMENT_NAN;
    }
    return magnitude == bits ? ELEMENT_PLUS_INFINITY : ELEMENT_MINUS_INFINITY;
}

int64_t element_to_int64(shf_dtype dtype, uint64_t bits) {
    uint64_t sign = dtype_sign_bit(dtype);
    return (int64_t)((bits ^ sign) - sign);
}

/* For a type narrower than a double, whose every power of two is a normal double. */
static double finite_float_to_double(shf_dtype dtype, uint64_t bits) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[dtype];
    uint64_t magnitude = bits & (dtype_sign_bit(dtype) - 1);
    uint64_t unit = UINT64_C(1) << layout->fraction_bits;
    int exponent = (int)(magnitude >> layout->fraction_bits);
    uint64_t significand = exponent == 0 ? magnitude : unit + (magnitude & (unit - 1));
    int power = (exponent == 0 ? 1 : exponent) - layout->bias - layout->fraction_bits;
    uint64_t scale_bits = (uint64_t)(power + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double scale = 0;
    memcpy(&scale, &scale_bits, sizeof scale);
    double value = (double)(int64_t)significand * scale;
    return magnitude == bits ? value : -value;
}

double element_to_double(shf_dtype dtype, uint64_t bits) {
    if (dtype == SHF_FLOAT64) {
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (dtype == SHF_BOOL) {
        return bits != 0;
    }
    if (!dtype_is_float(dtype)) {
        return DTYPE_LAYOUTS[dtype].is_signed ? (double)element_to_int64(dtype, bits)
                                              : (double)bits;
    }
    switch (element_classify(dtype, bits)) {
    case ELEMENT_NAN:
        return NAN;
    case ELEMENT_PLUS_INFINITY:
        return INFINITY;
    case ELEMENT_MINUS_INFINITY:
        return -INFINITY;
    default:
        return finite_float_to_double(dtype, bits);
    }
}

bool element_of_class(shf_dtype dtype, element_class wanted, uint64_t *bits) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[dtype];
    if (!dtype_is_float(dtype)) {
        return false;
    }
    *bits = layout->max_finite + 1;
    if (wanted == ELEMENT_NAN) {
        *bits |= UINT64_C(1) << (layout->fraction_bits - 1); /* a quiet one */
        return true;
    }
    if (wanted == ELEMENT_MINUS_INFINITY) {
        *bits |= dtype_sign_bit(dtype);
    }
    return layout->has_infinity;
}

bit_pattern pattern_of_value(shf_dtype dtype, uint64_t bits) {
    uint64_t magnitudes = dtype_sign_bit(dtype) - 1;
    if (dtype == SHF_BOOL && bits != 0) {
        return (bit_pattern){UINT8_MAX, 1, UINT8_MAX - 1};
    }
    if (element_classify(dtype, bits) == ELEMENT_NAN) {
        uint64_t least = least_nan(&DTYPE_LAYOUTS[dtype]);
        return (bit_pattern){magnitudes, least, magnitudes - least};
    }
    if (dtype_is_float(dtype) && (bits & magnitudes) == 0) {
        return (bit_pattern){magnitudes, 0, 0};
    }
    return (bit_pattern){2 * magnitudes + 1, bits, 0};
}

bit_pattern pattern_of_non_finite(shf_dtype dtype) {
    uint64_t magnitudes = dtype_sign_bit(dtype) - 1;
    uint64_t least = DTYPE_LAYOUTS[dtype].max_finite + 1;
    return (bit_pattern){magnitudes, least, magnitudes - least};
}
