// Gathering a wave's results, with one atomic operation for the whole wave.

// Lists place `first + i` for each bit i of `unsure`. Each round takes one place from every lane
// that still has one. False, in every lane, once the job has too many to be worth finishing.
SHF_DEVICE bool list_suspects(const filter_arguments &launch, const filter_job &job, u64 first,
                              u32 unsure) {
    const u64 NO_ROOM = ~0ull;
    u64 lower_lanes = (1ull << lane_index()) - 1;
    for (u64 voters = SHF_BALLOT(unsure != 0); voters != 0; voters = SHF_BALLOT(unsure != 0)) {
        u64 count = (u64)__popcll(voters);
        u64 start = NO_ROOM;
        if (lane_index() == 0 &&
            atomicAdd(&global_at<kernel_tally>(job.tally)->suspects, count) + count <=
                job.most_suspects) {
            start = atomicAdd(&global_at<kernel_lengths>(launch.lengths)->suspects, count);
        }
        start = SHF_SHUFFLE(start, 0);
        if (start == NO_ROOM) {
            return false;
        }
        if (unsure != 0) {
            u64 slot = start + (u64)__popcll(voters & lower_lanes);
            global_at<u64>(launch.suspects)[slot] = job.base + first + (u64)__ffs((int)unsure) - 1;
        }
        unsure &= unsure - 1;
    }
    return true;
}

SHF_DEVICE void count_nan_places(const filter_job &job, u64 count) {
    if (SHF_BALLOT(count != 0) == 0) {
        return;
    }
#pragma unroll 1
    for (u32 distance = (u32)warpSize / 2; distance > 0; distance /= 2) {
        count += SHF_SHUFFLE(count, (int)(lane_index() ^ distance));
    }
    if (lane_index() == 0) {
        atomicAdd(&global_at<kernel_tally>(job.tally)->nan_places, count);
    }
}

SHF_DEVICE void keep_wider(kernel_gap &widest, const kernel_gap &gap) {
    if (gap.rounded > widest.rounded || (gap.rounded == widest.rounded && gap.rest > widest.rest)) {
        widest = gap;
    }
}

// No atomic operation is as wide as a gap, so each wave that might hold the widest lists its own,
// and the host chooses.
SHF_DEVICE void offer_gap(const filter_arguments &launch, const filter_job &job,
                          kernel_gap widest) {
    if (SHF_BALLOT(widest.rounded > 0) == 0) {
        return;
    }
#pragma unroll 1
    for (u32 distance = (u32)warpSize / 2; distance > 0; distance /= 2) {
        int lane = (int)(lane_index() ^ distance);
        kernel_gap other = {SHF_SHUFFLE(widest.rounded, lane), SHF_SHUFFLE(widest.rest, lane),
                            SHF_SHUFFLE(widest.place, lane)};
        keep_wider(widest, other);
    }
    kernel_tally *tally = global_at<kernel_tally>(job.tally);
    u64 bits = (u64)__double_as_longlong(widest.rounded); // positive doubles order as their bits
    if (lane_index() == 0 && atomicMax(&tally->greatest_gap_bits, bits) <= bits) {
        u64 slot = atomicAdd(&global_at<kernel_lengths>(launch.lengths)->gaps, 1ull);
        global_at<kernel_gap>(launch.gaps)[slot] = {widest.rounded, widest.rest,
                                                    job.base + widest.place};
    }
}
