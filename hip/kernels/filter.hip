// Clears the places of many boxes that certainly agree. SHF_FILTER makes a kernel for a dtype and
// rule.

// Gives those of the `chosen` places, a bit for each from `first` on, that are not cleared.
template <u32 DTYPE, u32 RULE>
SHF_DEVICE u32 filter_places(const filter_job &job, u64 first, u32 chosen, lane_findings &found) {
    u32 unsure = 0;
#pragma unroll 1
    for (; chosen != 0; chosen &= chosen - 1) {
        u32 i = (u32)__ffs((int)chosen) - 1;
        unsure |= clears_place<DTYPE, RULE>(job, first + i, found) ? 0 : 1u << i;
    }
    return unsure;
}

template <u32 DTYPE, u32 RULE> SHF_DEVICE void filter_boxes(const filter_arguments &launch) {
    const filter_job &job = own_job<filter_job>(launch.jobs, launch.job_count);
    const kernel_box &box = job.box;
    bool packed = job.packed != 0;
    u64 step = packed ? pack_places(DTYPE) : 1;
    lane_findings found = {0, {0, 0, 0}};
    for (u64 start = block_start(box); start * step < box.count; start += thread_count(box)) {
        u64 offset = (start + threadIdx.x) * step;
        u64 left = offset < box.count ? box.count - offset : 0;
        u64 place = box.first + offset;
        u32 chosen = packed && left >= step ? filter_pack<DTYPE, RULE>(job, place, found)
                                            : (1u << (left < step ? left : step)) - 1;
        u32 unsure = filter_places<DTYPE, RULE>(job, place, chosen, found);
        if (!list_suspects(launch, job, place, unsure)) {
            return;
        }
    }
    if (is_float(DTYPE)) {
        count_nan_places(job, found.nan_places);
    }
    if (RULE == KERNEL_TOLERANCE) {
        offer_gap(launch, job, found.widest);
    }
}

#define SHF_FILTER(name, dtype, rule)                                                              \
    SHF_KERNEL name(filter_arguments launch) {                                                     \
        filter_boxes<dtype, rule>(launch);                                                         \
    }
