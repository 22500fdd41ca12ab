// Finding and decoding elements. Where the dtype is a constant, its tests fold away.

SHF_DEVICE constexpr u32 width_of(u32 dtype) {
    switch (dtype) {
    case KERNEL_INT64:
    case KERNEL_UINT64:
    case KERNEL_FLOAT64:
        return 8;
    case KERNEL_INT32:
    case KERNEL_UINT32:
    case KERNEL_FLOAT32:
        return 4;
    case KERNEL_INT16:
    case KERNEL_UINT16:
    case KERNEL_FLOAT16:
    case KERNEL_BFLOAT16:
        return 2;
    default:
        return 1;
    }
}

SHF_DEVICE bool is_float(u32 dtype) {
    return dtype >= KERNEL_FLOAT16;
}

SHF_DEVICE bool is_signed_integer(u32 dtype) {
    return dtype >= KERNEL_INT8 && dtype <= KERNEL_INT64;
}

SHF_DEVICE u64 sign_bit(u32 dtype) {
    return 1ull << (8 * width_of(dtype) - 1);
}

SHF_DEVICE u64 magnitude_bits(u32 dtype, u64 bits) {
    return bits & (sign_bit(dtype) - 1);
}

// A float is NaN if its magnitude's bits are at least these.
SHF_DEVICE u64 least_nan(u32 dtype) {
    switch (dtype) {
    case KERNEL_FLOAT64:
        return 0x7ff0000000000001ull;
    case KERNEL_FLOAT32:
        return 0x7f800001;
    case KERNEL_BFLOAT16:
        return 0x7f81;
    case KERNEL_FLOAT16:
        return 0x7c01;
    case KERNEL_FLOAT8_E5M2:
        return 0x7d;
    default:
        return 0x7f;
    }
}

SHF_DEVICE bool is_nan(u32 dtype, u64 bits) {
    return is_float(dtype) && magnitude_bits(dtype, bits) >= least_nan(dtype);
}

SHF_DEVICE double double_of(u64 bits) {
    return __longlong_as_double((i64)bits);
}

SHF_DEVICE u32 fraction_bits(u32 dtype) {
    switch (dtype) {
    case KERNEL_FLOAT64:
        return 52;
    case KERNEL_FLOAT32:
        return 23;
    case KERNEL_FLOAT16:
        return 10;
    case KERNEL_BFLOAT16:
        return 7;
    case KERNEL_FLOAT8_E4M3FN:
        return 3;
    default:
        return 2;
    }
}

SHF_DEVICE u64 exponent_bias(u32 dtype) {
    return (sign_bit(dtype) >> (fraction_bits(dtype) + 1)) - 1;
}

SHF_DEVICE u64 largest_finite(u32 dtype) {
    return least_nan(dtype) - (dtype == KERNEL_FLOAT8_E4M3FN ? 1 : 2);
}

// Moves a narrow float's fields into a double's. Multiplying by a power of two then corrects the
// exponent's bias exactly, for subnormal numbers too.
SHF_DEVICE double widen(u32 dtype, u64 bits) {
    u32 fraction = fraction_bits(dtype);
    u64 magnitude = magnitude_bits(dtype, bits);
    u64 bias = exponent_bias(dtype);
    bool infinite = magnitude > largest_finite(dtype);
    double value = double_of(magnitude << (52 - fraction)) * double_of((2046 - bias) << 52);
    if (infinite) {
        value = double_of(least_nan(KERNEL_FLOAT64) - 1);
    }
    return (bits & sign_bit(dtype)) != 0 ? -value : value;
}

SHF_DEVICE double float_value(u32 dtype, u64 bits) {
    return dtype == KERNEL_FLOAT64 ? double_of(bits) : widen(dtype, bits);
}

// The signed number of steps from zero to `value`, rounded to nearest-even in `dtype`. Beyond the
// type's range the count goes on.
SHF_DEVICE i64 steps_from_zero(u32 dtype, double value) {
    u64 magnitude = magnitude_bits(KERNEL_FLOAT64, (u64)__double_as_longlong(value));
    if (dtype != KERNEL_FLOAT64) {
        u64 exponent = magnitude >> 52;
        u64 least_normal = 1024 - exponent_bias(dtype);
        u64 shift = 52 - fraction_bits(dtype);
        if (exponent >= least_normal) {
            magnitude -= (least_normal - 1) << 52;
        } else {
            magnitude = (magnitude & ((1ull << 52) - 1)) | 1ull << 52;
            shift = least_normal - exponent < 63 - shift ? shift + least_normal - exponent : 63;
        }
        magnitude = (magnitude + (1ull << (shift - 1)) - 1 + (magnitude >> shift & 1)) >> shift;
    }
    return value < 0 ? -(i64)magnitude : (i64)magnitude;
}

// False if `value` may not be exactly the element, which must not be NaN.
SHF_DEVICE bool decode(u32 dtype, u64 bits, double &value) {
    if (is_float(dtype)) {
        value = float_value(dtype, bits);
        return true;
    }
    bool negative = is_signed_integer(dtype) && (bits & sign_bit(dtype)) != 0;
    u64 magnitude = negative ? sign_bit(dtype) - magnitude_bits(dtype, bits) : bits;
    value = negative ? -(double)magnitude : (double)magnitude;
    return magnitude <= (dtype == KERNEL_BOOL ? 1 : 1ull << 53);
}

SHF_DEVICE bool is_nodata(const kernel_operand &source, u32 dtype, u64 bits) {
    if (source.has_nodata == 0) {
        return false;
    }
    u64 nodata = source.nodata_bits;
    bool both_zero = is_float(dtype) && magnitude_bits(dtype, bits | nodata) == 0;
    bool both_nan = is_nan(dtype, bits) && is_nan(dtype, nodata);
    bool both_true = dtype == KERNEL_BOOL && bits != 0 && nodata != 0;
    return bits == nodata || both_zero || both_nan || both_true;
}

SHF_DEVICE const kernel_operand &operand_of(const kernel_box &box, u64 index) {
    return constant_at<kernel_operand>(box.operands)[index];
}

// Negative strides work because addresses wrap.
SHF_DEVICE u64 address_of(const kernel_box &box, const kernel_operand &source, u64 place) {
    const u64 *extents = constant_at<u64>(box.extents);
    const u64 *strides = constant_at<u64>(source.strides);
    u64 address = source.data;
#pragma unroll 1
    for (u64 axis = box.rank - 1; axis > 0; axis--) {
        u64 outer = place / extents[axis];
        address += (place - outer * extents[axis]) * strides[axis];
        place = outer;
    }
    return address + place * strides[0];
}

SHF_DEVICE u64 load_bits(u64 address, u32 width, bool swapped) {
    if (swapped || (address & (width - 1)) != 0) {
        u64 bits = 0;
#pragma unroll 1
        for (u32 i = 0; i < width; i++) {
            bits = bits << 8 | global_at<u8>(address)[swapped ? i : width - 1 - i];
        }
        return bits;
    }
    switch (width) {
    case 8:
        return *global_at<u64>(address);
    case 4:
        return *global_at<u32>(address);
    case 2:
        return *global_at<u16>(address);
    default:
        return *global_at<u8>(address);
    }
}
