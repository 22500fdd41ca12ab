// Clears the places of a box that certainly agree. SHF_FILTER makes a kernel for a dtype and rule.

struct __attribute__((aligned(KERNEL_PACK_BYTES))) pack {
    u64 low;
    u64 high;
};

// What one lane has seen at the places that it cleared.
struct lane_findings {
    u64 nan_places;
    kernel_gap widest;
};

// Dekker's exact sum of `greatest` and `-least`.
SHF_DEVICE kernel_gap gap_between(double least, double greatest, u64 place) {
    bool greatest_larger = greatest >= -least;
    double larger = greatest_larger ? greatest : -least;
    double smaller = greatest_larger ? -least : greatest;
    double rounded = larger + smaller;
    return {rounded, smaller - (rounded - larger), place};
}

SHF_DEVICE bool certainly_within(const filter_arguments &job, const kernel_gap &gap, double size) {
    const double LARGEST = 1.7976931348623157e308;
    const double FAR_FROM_UNDERFLOW = 1e-290;
    const double BELOW_ONE = 1 - 1.0 / (1ull << 50); // outweighs the four roundings below
    if (!(gap.rounded <= LARGEST)) {
        return false;
    }
    if (gap.rounded < job.absolute || (gap.rounded == job.absolute && gap.rest <= 0)) {
        return true;
    }
    double bound = job.absolute + job.relative * size;
    return bound >= FAR_FROM_UNDERFLOW && bound <= LARGEST && gap.rounded <= bound * BELOW_ONE;
}

// The operands at one place. The extremes mean something only if `exact` and there is no NaN.
struct place_summary {
    bool identical;
    bool exact;
    bool nodata;
    u64 nans;
    double least;
    double greatest;
};

template <u32 DTYPE> SHF_DEVICE place_summary summarise(const kernel_box &box, u64 place) {
    place_summary seen = {true, true, false, 0, 0, 0};
    u64 first_bits = 0;
#pragma unroll 1
    for (u64 k = 0; k < box.operand_count; k++) {
        const kernel_operand &source = operand_of(box, k);
        u32 dtype = DTYPE == KERNEL_MIXED ? (u32)source.dtype : DTYPE;
        u64 bits = load_bits(address_of(box, source, place), width_of(dtype), source.swapped != 0);
        double value = 0;
        first_bits = k == 0 ? bits : first_bits;
        seen.identical &= DTYPE != KERNEL_MIXED && bits == first_bits;
        seen.nodata |= is_nodata(source, dtype, bits);
        seen.nans += is_nan(dtype, bits);
        seen.exact &= decode(dtype, bits, value);
        seen.least = k == 0 || value < seen.least ? value : seen.least;
        seen.greatest = k == 0 || value > seen.greatest ? value : seen.greatest;
    }
    return seen;
}

template <u32 DTYPE, u32 RULE>
SHF_DEVICE bool clears_place(const filter_arguments &job, u64 place, lane_findings &found) {
    place_summary seen = summarise<DTYPE>(job.box, place);
    if (seen.nodata || (RULE == KERNEL_BITS && !seen.identical)) {
        return false;
    }
    if (seen.nans == job.box.operand_count) {
        found.nan_places++;
        return true;
    }
    if (seen.nans != 0 || !(seen.identical || seen.exact)) {
        return false;
    }
    if (seen.least == seen.greatest) {
        return true;
    }
    if (RULE != KERNEL_TOLERANCE) {
        return false;
    }
    kernel_gap gap = gap_between(seen.least, seen.greatest, place);
    if (!certainly_within(job, gap, seen.greatest >= -seen.least ? seen.greatest : -seen.least)) {
        return false;
    }
    keep_wider(found.widest, gap);
    return true;
}

// Tests all the elements of a word at once: a NaN's magnitude carries into its sign bit.
template <u32 DTYPE> SHF_DEVICE bool holds_nan(u64 word) {
    u64 each = ~0ull / (2 * sign_bit(DTYPE) - 1);
    u64 signs = each * sign_bit(DTYPE);
    u64 carried = (word & ~signs) + each * (sign_bit(DTYPE) - least_nan(DTYPE));
    return is_float(DTYPE) && (carried & signs) != 0;
}

SHF_DEVICE u64 difference(pack a, pack b) {
    return (a.low ^ b.low) | (a.high ^ b.high);
}

// With one axis nothing stands between the loads, so that several are in flight at once.
SHF_DEVICE u64 dense_differences(const kernel_box &box, u64 offset, pack &first) {
    u64 last = box.operand_count - 1;
    u64 differences = 0;
    first = *(const pack *)(operand_of(box, 0).data + offset);
#pragma unroll 1
    for (u64 k = 1; k <= last; k += 3) {
        pack a = *(const pack *)(operand_of(box, k).data + offset);
        pack b = *(const pack *)(operand_of(box, k + 1 < last ? k + 1 : last).data + offset);
        pack c = *(const pack *)(operand_of(box, k + 2 < last ? k + 2 : last).data + offset);
        differences |= difference(first, a) | difference(first, b) | difference(first, c);
    }
    return differences;
}

SHF_DEVICE u64 strided_differences(const kernel_box &box, u64 place, pack &first) {
    u64 differences = 0;
#pragma unroll 1
    for (u64 k = 0; k < box.operand_count; k++) {
        pack own = *(const pack *)address_of(box, operand_of(box, k), place);
        first = k == 0 ? own : first;
        differences |= difference(first, own);
    }
    return differences;
}

// The usual case: 16 bytes that are the same in every operand.
template <u32 DTYPE> SHF_DEVICE bool clears_pack(const kernel_box &box, u64 place) {
    pack first = {0, 0};
    u64 differences = box.rank == 1 ? dense_differences(box, place * width_of(DTYPE), first)
                                    : strided_differences(box, place, first);
    return differences == 0 && !holds_nan<DTYPE>(first.low) && !holds_nan<DTYPE>(first.high);
}

// Gives a bit for each of `count` places that is not cleared.
template <u32 DTYPE, u32 RULE>
SHF_DEVICE u32 filter_run(const filter_arguments &job, u64 first, u64 count, lane_findings &found) {
    u32 unsure = 0;
#pragma unroll 1
    for (u32 i = 0; i < count; i++) {
        unsure |= clears_place<DTYPE, RULE>(job, first + i, found) ? 0 : 1u << i;
    }
    return unsure;
}

template <u32 DTYPE, u32 RULE> SHF_DEVICE void filter_box(const filter_arguments &job) {
    const kernel_box &box = job.box;
    bool packed = DTYPE != KERNEL_MIXED && job.packed != 0;
    u64 step = packed ? KERNEL_PACK_BYTES / width_of(DTYPE) : 1;
    lane_findings found = {0, {0, 0, 0}};
    for (u64 start = block_start(); start * step < box.count; start += grid_size()) {
        u64 offset = (start + threadIdx.x) * step;
        u64 left = offset < box.count ? box.count - offset : 0;
        u64 place = box.first + offset;
        u32 unsure = 0;
        if (!(packed && left >= step && clears_pack<DTYPE>(box, place))) {
            unsure = filter_run<DTYPE, RULE>(job, place, left < step ? left : step, found);
        }
        list_suspects(job, place, unsure);
    }
    if (is_float(DTYPE)) {
        count_nan_places(job, found.nan_places);
    }
    if (RULE == KERNEL_TOLERANCE) {
        offer_gap(job, found.widest);
    }
}

#define SHF_FILTER(name, dtype, rule)                                                              \
    SHF_KERNEL name(filter_arguments job) {                                                        \
        filter_box<dtype, rule>(job);                                                              \
    }
