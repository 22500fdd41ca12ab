// Deciding one place from its least and greatest value, in any layout.

constexpr double LARGEST_DOUBLE = 1.7976931348623157e308;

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

SHF_DEVICE bool certainly_within(const filter_job &job, const kernel_gap &gap, double size) {
    const double FAR_FROM_UNDERFLOW = 1e-290;
    const double BELOW_ONE = 1 - 1.0 / (1ull << 50); // outweighs the four roundings below
    if (gap.rounded < job.absolute || (gap.rounded == job.absolute && gap.rest <= 0)) {
        return true;
    }
    double bound = job.absolute + job.relative * size;
    return bound >= FAR_FROM_UNDERFLOW && bound <= LARGEST_DOUBLE &&
           gap.rounded <= bound * BELOW_ONE;
}

SHF_DEVICE bool within_steps(const filter_job &job, u32 dtype, i64 least, i64 greatest) {
    i64 largest = (i64)largest_finite(dtype);
    return least >= -largest && greatest <= largest && (u64)greatest - (u64)least < job.ulp_limit;
}

SHF_DEVICE bool within_ulps(const filter_job &job, double least, double greatest) {
    u32 dtype = (u32)job.ulp_dtype;
    return job.ulp_limit != 0 && within_steps(job, dtype, steps_from_zero(dtype, least),
                                              steps_from_zero(dtype, greatest));
}

// The extremes differ, and neither is NaN.
SHF_DEVICE bool clears_gap(const filter_job &job, double least, double greatest, bool near_in_ulps,
                           u64 place, lane_findings &found) {
    kernel_gap gap = gap_between(least, greatest, place);
    double size = greatest >= -least ? greatest : -least;
    if (!(gap.rounded <= LARGEST_DOUBLE && (near_in_ulps || certainly_within(job, gap, size)))) {
        return false;
    }
    keep_wider(found.widest, gap);
    return true;
}

template <u32 RULE>
SHF_DEVICE bool clears_extremes(const filter_job &job, double least, double greatest, u64 place,
                                lane_findings &found) {
    return least == greatest ||
           (RULE == KERNEL_TOLERANCE &&
            clears_gap(job, least, greatest, within_ulps(job, least, greatest), place, found));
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
SHF_DEVICE bool clears_place(const filter_job &job, u64 place, lane_findings &found) {
    place_summary seen = summarise<DTYPE>(job.box, place);
    if (seen.nodata || (RULE == KERNEL_BITS && !seen.identical)) {
        return false;
    }
    if (seen.nans == job.box.operand_count) {
        found.nan_places++;
        return true;
    }
    return seen.nans == 0 && (seen.identical || seen.exact) &&
           clears_extremes<RULE>(job, seen.least, seen.greatest, place, found);
}
