// Runs a generated program on each row of 64-bit operands, and lists the rows that it is unsure of.

struct shf_row {
    const kernel_box &box;
    u64 place;

    __device__ i64 operand(u64 index) const {
        const kernel_operand &source = operand_of(box, index);
        return (i64)load_bits(address_of(box, source, place), 8, source.swapped != 0);
    }
};

// The generated source follows, and defines this.
SHF_DEVICE bool shf_program_agrees(const shf_row &row);

SHF_KERNEL shf_program(filter_arguments job) {
    for (u64 start = block_start(); start < job.box.count; start += grid_size()) {
        u64 offset = start + threadIdx.x;
        shf_row row = {job.box, job.box.first + offset};
        bool unsure = offset < job.box.count && !shf_program_agrees(row);
        list_suspects(job, row.place, unsure ? 1 : 0);
    }
}
