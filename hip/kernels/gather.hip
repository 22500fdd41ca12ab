// Collects the elements at some places, so that one copy brings them to the host.

SHF_KERNEL shf_gather(gather_arguments job) {
    const kernel_box &box = job.box;
    for (u64 i = block_start() + threadIdx.x; i < box.count; i += grid_size()) {
        u64 place = job.places != 0 ? ((const u64 *)job.places)[i] : box.first + i;
        for (u64 k = 0; k < box.operand_count; k++) {
            const kernel_operand &source = operand_of(box, k);
            u32 width = width_of((u32)source.dtype);
            u64 bits = load_bits(address_of(box, source, place), width, source.swapped != 0);
            u8 *out = (u8 *)(job.out + k * job.column_bytes + i * width);
            for (u32 byte = 0; byte < width; byte++) {
                out[byte] = (u8)(bits >> (8 * byte));
            }
        }
    }
}
