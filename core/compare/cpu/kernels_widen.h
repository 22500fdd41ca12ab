/* The kernel that converts elements to the type in which they are measured. */
#ifndef CORE_COMPARE_CPU_KERNELS_WIDEN_H
#define CORE_COMPARE_CPU_KERNELS_WIDEN_H

/* Each loop here has a fixed count, so that the compiler vectorises it. */

SPECIALISED float short_to_float(const unsigned char *elements, size_t place, shf_dtype dtype) {
    uint32_t bits = 0;
    float value = 0;
    switch (dtype) {
    case SHF_BOOL:
        return elements[place] != 0 ? 1 : 0;
    case SHF_INT8:
        return (int8_t)elements[place];
    case SHF_UINT8:
        return elements[place];
    case SHF_INT16:
        return (int16_t)element_load(elements + 2 * place, 2);
    case SHF_UINT16:
        return (uint16_t)element_load(elements + 2 * place, 2);
    default:
        bits = (uint32_t)element_load(elements + 2 * place, 2) << 16;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
}

SPECIALISED void shorts_to_floats(const unsigned char *restrict elements, shf_dtype dtype,
                                  float *restrict values) {
    /* Once this is inlined, GCC vectorises the loop only over a copy. */
    const bool are_bytes = dtype == SHF_BOOL || dtype == SHF_INT8 || dtype == SHF_UINT8;
    uint16_t copy[GROUP_PLACES];
    memcpy(copy, elements, are_bytes ? sizeof copy / 2 : sizeof copy);
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        values[place] = short_to_float((const unsigned char *)copy, place, dtype);
    }
}

/* Moves sign, exponent and fraction to where float16 has them, then corrects the bias. */
SPECIALISED void float8s_to_floats(const unsigned char *restrict elements, int shift, float factor,
                                   float *restrict values) {
    uint16_t halves[GROUP_PLACES];
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        halves[place] =
            (uint16_t)((elements[place] & 0x80) << 8 | (elements[place] & 0x7f) << shift);
    }
    widen_halves((const unsigned char *)halves, values);
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        values[place] *= factor;
    }
}

SPECIALISED void group_to_floats(const unsigned char *restrict elements, shf_dtype dtype,
                                 float *restrict values) {
    switch (dtype) {
    case SHF_BOOL:
        shorts_to_floats(elements, SHF_BOOL, values);
        break;
    case SHF_INT8:
        shorts_to_floats(elements, SHF_INT8, values);
        break;
    case SHF_UINT8:
        shorts_to_floats(elements, SHF_UINT8, values);
        break;
    case SHF_INT16:
        shorts_to_floats(elements, SHF_INT16, values);
        break;
    case SHF_UINT16:
        shorts_to_floats(elements, SHF_UINT16, values);
        break;
    case SHF_BFLOAT16:
        shorts_to_floats(elements, SHF_BFLOAT16, values);
        break;
    case SHF_FLOAT16:
        widen_halves(elements, values);
        break;
    case SHF_FLOAT8_E4M3FN:
        float8s_to_floats(elements, 7, 256, values);
        break;
    case SHF_FLOAT8_E5M2:
        float8s_to_floats(elements, 8, 1, values);
        break;
    default:
        memcpy(values, elements, GROUP_PLACES * sizeof *values);
    }
}

/* Adding an integer to the bits of 1.5 * 2^52 adds it to the value, in a way that vectorises. */
SPECIALISED void integers_to_doubles(const unsigned char *restrict elements, size_t size,
                                     uint64_t sign_bit, double *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        uint64_t bits = (element_load(elements + size * place, size) ^ sign_bit) - sign_bit;
        double value = 0;
        bits += UINT64_C(0x4338000000000000);
        memcpy(&value, &bits, sizeof value);
        values[place] = value - 0x1.8p52;
    }
}

static void group_to_doubles(const unsigned char *restrict elements, shf_dtype dtype,
                             double *restrict values) {
    if (dtype == SHF_INT64 || dtype == SHF_UINT64) {
        integers_to_doubles(elements, 8, 0, values);
    } else if (dtype == SHF_INT32 || dtype == SHF_UINT32) {
        integers_to_doubles(elements, 4, dtype == SHF_INT32 ? dtype_sign_bit(dtype) : 0, values);
    } else {
        float narrow[GROUP_PLACES];
        group_to_floats(elements, dtype, narrow);
        for (size_t place = 0; place < GROUP_PLACES; place++) {
            values[place] = narrow[place];
        }
    }
}

static inline void group_to_truths(const unsigned char *restrict elements,
                                   unsigned char *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        values[place] = elements[place] != 0;
    }
}

static void widen(const unsigned char *elements, shf_dtype from, shf_dtype to, size_t groups,
                  void *out) {
    const size_t size = dtype_size(from);
    for (size_t place = 0; place < groups * GROUP_PLACES; place += GROUP_PLACES) {
        /* The next block's group, since what measures the widened values cannot ask for it. */
        for (size_t line = 0; line < GROUP_PLACES * size; line += LINE_BYTES) {
            __builtin_prefetch(elements + (place + groups * GROUP_PLACES) * size + line, 0, 2);
        }
        if (to == SHF_FLOAT32) {
            group_to_floats(elements + place * size, from, (float *)out + place);
        } else if (to == SHF_FLOAT64) {
            group_to_doubles(elements + place * size, from, (double *)out + place);
        } else {
            group_to_truths(elements + place, (unsigned char *)out + place);
        }
    }
}

#endif
