// Runs a generated program on each row of integer operands, and lists the rows that it is unsure
// of.

struct shf_row {
    const kernel_box &box;
    u64 place;

    __device__ i64 operand(u64 index) const {
        const kernel_operand &source = operand_of(box, index);
        u32 dtype = (u32)source.dtype;
        u64 sign = is_signed_integer(dtype) ? sign_bit(dtype) : 0;
        return (i64)((bits_of(source) ^ sign) - sign);
    }

    __device__ bool holds_nodata() const {
#pragma unroll 1
        for (u64 k = 0; k < box.operand_count; k++) {
            const kernel_operand &source = operand_of(box, k);
            if (source.has_nodata != 0 && bits_of(source) == source.nodata_bits) {
                return true;
            }
        }
        return false;
    }

    __device__ u64 bits_of(const kernel_operand &source) const {
        u32 width = width_of((u32)source.dtype);
        return load_bits(address_of(box, source, place), width, source.swapped != 0);
    }
};

// The generated source follows, and defines this.
SHF_DEVICE bool shf_program_agrees(const shf_row &row);

SHF_KERNEL shf_program(filter_arguments launch) {
    const filter_job &job = own_job<filter_job>(launch.jobs, launch.job_count);
    for (u64 start = block_start(job.box); start < job.box.count; start += thread_count(job.box)) {
        u64 offset = start + threadIdx.x;
        shf_row row = {job.box, job.box.first + offset};
        bool unsure = offset < job.box.count && (row.holds_nodata() || !shf_program_agrees(row));
        if (!list_suspects(launch, job, row.place, unsure ? 1 : 0)) {
            return;
        }
    }
}
