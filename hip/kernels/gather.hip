// Collects the elements at some places of many boxes, so that one copy brings them to the host.

SHF_DEVICE void store_bits(u64 address, u32 width, u64 bits) {
    switch (width) {
    case 8:
        *global_at<u64>(address) = bits;
        break;
    case 4:
        *global_at<u32>(address) = (u32)bits;
        break;
    case 2:
        *global_at<u16>(address) = (u16)bits;
        break;
    default:
        *global_at<u8>(address) = (u8)bits;
    }
}

SHF_KERNEL shf_gather(gather_arguments launch) {
    const gather_job &job = own_job<gather_job>(launch.jobs, launch.job_count);
    const kernel_box &box = job.box;
    for (u64 i = block_start(box) + threadIdx.x; i < box.count; i += thread_count(box)) {
        u64 place = job.places != 0 ? global_at<u64>(job.places)[i] : box.first + i;
        for (u64 k = 0; k < box.operand_count; k++) {
            const kernel_operand &source = operand_of(box, k);
            u32 width = width_of((u32)source.dtype);
            u64 bits = load_bits(address_of(box, source, place), width, source.swapped != 0);
            store_bits(job.out + k * job.column_bytes + i * width, width, bits);
        }
    }
}
