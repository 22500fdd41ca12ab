// Deciding a pack of places from one wide load of each operand. Each function gives a bit for each
// place that it leaves to clears_place.

struct __attribute__((aligned(KERNEL_PACK_BYTES))) pack {
    u64 low;
    u64 high;
};

SHF_DEVICE constexpr u32 pack_places(u32 dtype) {
    return dtype == KERNEL_MIXED ? KERNEL_MIXED_PACK_PLACES : KERNEL_PACK_BYTES / width_of(dtype);
}

SHF_DEVICE u64 pack_element(const pack &loaded, u32 width, u32 index) {
    u32 start = index * width;
    u64 word = start < 8 ? loaded.low : loaded.high;
    return word >> (8 * (start % 8)) & ~0ull >> (64 - 8 * width);
}

SHF_DEVICE pack load_pack(u64 address) {
    const pack *source = global_at<pack>(address);
    return {source->low, source->high};
}

// Nothing stands between the loads of a round, so that they are in flight together.
template <typename Summary>
SHF_DEVICE void summarise_packs(const kernel_box &box, u64 place, Summary &seen) {
    u64 last = box.operand_count - 1;
    pack first = load_pack(address_of(box, operand_of(box, 0), place));
#pragma unroll 1
    for (u64 k = 1; k == 1 || k <= last; k += 3) {
        u64 a = address_of(box, operand_of(box, k < last ? k : last), place);
        u64 b = address_of(box, operand_of(box, k + 1 < last ? k + 1 : last), place);
        u64 c = address_of(box, operand_of(box, k + 2 < last ? k + 2 : last), place);
        seen.add(first, load_pack(a), load_pack(b), load_pack(c));
    }
}

// Tests all the elements of a word at once: a NaN's magnitude carries into its sign bit.
template <u32 DTYPE> SHF_DEVICE bool holds_nan(u64 word) {
    u64 each = ~0ull / (2 * sign_bit(DTYPE) - 1);
    u64 signs = each * sign_bit(DTYPE);
    u64 carried = (word & ~signs) + each * (sign_bit(DTYPE) - least_nan(DTYPE));
    return is_float(DTYPE) && (carried & signs) != 0;
}

struct pack_differences {
    u64 bits;
    pack common;

    __device__ void add(const pack &first, const pack &a, const pack &b, const pack &c) {
        bits |= (first.low ^ a.low) | (first.low ^ b.low) | (first.low ^ c.low);
        bits |= (first.high ^ a.high) | (first.high ^ b.high) | (first.high ^ c.high);
        common.low = first.low;
        common.high = first.high;
    }
};

// The usual case: 16 bytes that are the same in every operand.
template <u32 DTYPE> SHF_DEVICE u32 filter_identical_pack(const kernel_box &box, u64 place) {
    pack_differences seen = {0, {0, 0}};
    summarise_packs(box, place, seen);
    bool clear =
        seen.bits == 0 && !holds_nan<DTYPE>(seen.common.low) && !holds_nan<DTYPE>(seen.common.high);
    return clear ? 0 : (1u << pack_places(DTYPE)) - 1;
}

// An integer that orders elements as their values do. For a float it counts the steps from zero.
template <u32 DTYPE> struct rank_type { typedef int type; };
template <> struct rank_type<KERNEL_UINT32> { typedef i64 type; };
template <> struct rank_type<KERNEL_FLOAT64> { typedef i64 type; };

template <u32 DTYPE> struct pack_extremes {
    typedef typename rank_type<DTYPE>::type rank;
    rank least[pack_places(DTYPE)];
    rank greatest[pack_places(DTYPE)];
    bool started;

    static __device__ rank rank_of(const pack &loaded, u32 index) {
        u64 bits = pack_element(loaded, width_of(DTYPE), index);
        if (!is_float(DTYPE)) {
            u64 sign = is_signed_integer(DTYPE) ? sign_bit(DTYPE) : 0;
            return (rank)((bits ^ sign) - sign);
        }
        rank magnitude = (rank)magnitude_bits(DTYPE, bits);
        return (bits & sign_bit(DTYPE)) != 0 ? -magnitude : magnitude;
    }

    static __device__ double value_of(rank steps) {
        if (!is_float(DTYPE)) {
            return (double)steps;
        }
        double size = float_value(DTYPE, (u64)(steps < 0 ? -steps : steps));
        return steps < 0 ? -size : size;
    }

    __device__ void include(const pack &loaded) {
#pragma unroll
        for (u32 i = 0; i < pack_places(DTYPE); i++) {
            rank own = rank_of(loaded, i);
            least[i] = !started || own < least[i] ? own : least[i];
            greatest[i] = !started || own > greatest[i] ? own : greatest[i];
        }
        started = true;
    }

    __device__ void add(const pack &first, const pack &a, const pack &b, const pack &c) {
        if (!started) {
            include(first);
        }
        include(a);
        include(b);
        include(c);
    }
};

template <u32 DTYPE>
SHF_DEVICE u32 filter_near_pack(const filter_job &job, u64 place, lane_findings &found) {
    pack_extremes<DTYPE> seen = {};
    summarise_packs(job.box, place, seen);
    u32 left = 0;
#pragma unroll
    for (u32 i = 0; i < pack_places(DTYPE); i++) {
        auto least = seen.least[i];
        auto greatest = seen.greatest[i];
        i64 nan = (i64)least_nan(DTYPE);
        bool has_nan = is_float(DTYPE) && (least <= -nan || greatest >= nan);
        bool near = is_float(DTYPE) && within_steps(job, DTYPE, least, greatest);
        if (has_nan ||
            (least != greatest && !clears_gap(job, seen.value_of(least), seen.value_of(greatest),
                                              near, place + i, found))) {
            left |= 1u << i;
        }
    }
    return left;
}

SHF_DEVICE pack load_mixed_pack(u64 address, u32 width) {
    if (width == 4) {
        return load_pack(address);
    }
    return {width == 2 ? *global_at<u64>(address) : *global_at<u32>(address), 0};
}

template <u32 RULE>
SHF_DEVICE u32 filter_mixed_pack(const filter_job &job, u64 place, lane_findings &found) {
    double least[KERNEL_MIXED_PACK_PLACES] = {};
    double greatest[KERNEL_MIXED_PACK_PLACES] = {};
    u32 left = 0;
#pragma unroll 1
    for (u64 k = 0; k < job.box.operand_count; k++) {
        const kernel_operand &source = operand_of(job.box, k);
        u32 dtype = (u32)source.dtype;
        pack loaded = load_mixed_pack(address_of(job.box, source, place), width_of(dtype));
#pragma unroll
        for (u32 i = 0; i < KERNEL_MIXED_PACK_PLACES; i++) {
            u64 bits = pack_element(loaded, width_of(dtype), i);
            double value = 0;
            left |= !decode(dtype, bits, value) || is_nan(dtype, bits) ? 1u << i : 0;
            least[i] = k == 0 || value < least[i] ? value : least[i];
            greatest[i] = k == 0 || value > greatest[i] ? value : greatest[i];
        }
    }
#pragma unroll
    for (u32 i = 0; i < KERNEL_MIXED_PACK_PLACES; i++) {
        if ((left >> i & 1) == 0 &&
            !clears_extremes<RULE>(job, least[i], greatest[i], place + i, found)) {
            left |= 1u << i;
        }
    }
    return left;
}

template <u32 DTYPE, u32 RULE>
SHF_DEVICE u32 filter_pack(const filter_job &job, u64 place, lane_findings &found) {
    // A double does not hold every 64-bit integer, and any byte but 0 is true.
    constexpr bool RANKED = DTYPE != KERNEL_INT64 && DTYPE != KERNEL_UINT64 && DTYPE != KERNEL_BOOL;
    if constexpr (DTYPE == KERNEL_MIXED) {
        return RULE == KERNEL_BITS ? (1u << pack_places(DTYPE)) - 1
                                   : filter_mixed_pack<RULE>(job, place, found);
    } else if constexpr (RULE == KERNEL_TOLERANCE && RANKED) {
        return filter_near_pack<DTYPE>(job, place, found);
    } else {
        return filter_identical_pack<DTYPE>(job.box, place);
    }
}
