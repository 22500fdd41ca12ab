#include "readers/hdf5/filters.h"

#include "core/base/order.h"

#include <endian.h>
#include <libdeflate.h>
#include <limits.h>
#include <lzf.h>
#include <zstd.h>

/* The first two are numbers from The HDF Group's register of filters. */
enum {
    FILTER_LZF = 32000,
    FILTER_ZSTD = 32015,
    CHECKSUM_BYTES = 4,
    FLETCHER_MODULUS = 65535,
    FLETCHER_RUN = 1 << 20, /* bytes whose sums fit in 64 bits */
    SHUFFLE_RUN = 32
};

static bool compresses(H5Z_filter_t id) {
    return id == H5Z_FILTER_DEFLATE || id == FILTER_LZF || id == FILTER_ZSTD;
}

static bool filter_is_ours(H5Z_filter_t id) {
    return compresses(id) || id == H5Z_FILTER_SHUFFLE || id == H5Z_FILTER_FLETCHER32;
}

bool pipeline_read(filter_pipeline *pipeline, hid_t creation) {
    const int count = H5Pget_nfilters(creation);
    unsigned options = 0;
    int compressors = 0;
    /* The one option leaves the chunks at the edges unfiltered. */
    if (count < 0 || count > MOST_FILTERS || H5Pget_chunk_opts(creation, &options) < 0 ||
        options != 0) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        unsigned first_value = 0;
        size_t values = 1;
        const H5Z_filter_t id =
            H5Pget_filter2(creation, (unsigned)i, NULL, &values, &first_value, 0, NULL, NULL);
        if (!filter_is_ours(id) ||
            (id == H5Z_FILTER_SHUFFLE && (first_value == 0 || pipeline->shuffled != 0))) {
            return false;
        }
        pipeline->ids[i] = id;
        pipeline->shuffled = id == H5Z_FILTER_SHUFFLE ? first_value : pipeline->shuffled;
        compressors += compresses(id);
    }
    /* After one, nothing tells how much another may give. */
    return compressors <= 1;
}

/* Fletcher's sums are over big-endian words. Their zero has two spellings. */
static bool passes_checksum(text bytes) {
    const unsigned char *data = (const unsigned char *)bytes.bytes;
    const size_t length = bytes.length - CHECKSUM_BYTES;
    uint64_t low = 0;
    uint64_t high = 0;
    for (size_t at = 0; at < length; low %= FLETCHER_MODULUS, high %= FLETCHER_MODULUS) {
        for (const size_t end = smaller(at + FLETCHER_RUN, length); at < end; at += 2) {
            low += (uint64_t)data[at] << 8 | (at + 1 < length ? data[at + 1] : 0U);
            high += low;
        }
    }
    const uint32_t stated = le32toh((uint32_t)element_load(data + length, CHECKSUM_BYTES));
    return (stated & UINT16_MAX) % FLETCHER_MODULUS == low &&
           (stated >> 16) % FLETCHER_MODULUS == high;
}

/* With a constant width and a run of fixed length, the compiler makes vector code of this. */
__attribute__((always_inline)) static inline size_t
interleave_runs(char *restrict out, const char *restrict planes, size_t count, size_t width) {
    size_t done = 0;
    for (; count - done >= SHUFFLE_RUN; done += SHUFFLE_RUN) {
        for (size_t i = 0; i < SHUFFLE_RUN; i++) {
#pragma GCC unroll 8
            for (size_t byte = 0; byte < width; byte++) {
                out[(done + i) * width + byte] = planes[byte * count + done + i];
            }
        }
    }
    return done;
}

__attribute__((noinline)) static void unshuffle(char *restrict out, const char *restrict planes,
                                                size_t length, size_t width) {
    const size_t count = length / width;
    size_t done = 0;
    if (width == sizeof(uint16_t)) {
        done = interleave_runs(out, planes, count, sizeof(uint16_t));
    } else if (width == sizeof(uint32_t)) {
        done = interleave_runs(out, planes, count, sizeof(uint32_t));
    } else if (width == sizeof(uint64_t)) {
        done = interleave_runs(out, planes, count, sizeof(uint64_t));
    }
    for (; done < count; done++) {
        for (size_t byte = 0; byte < width; byte++) {
            out[done * width + byte] = planes[byte * count + done];
        }
    }
    memcpy(out + count * width, planes + count * width, length % width);
}

/* Into the bytes that `out` has, which it cuts to those that are used. */
static bool decompress(H5Z_filter_t id, text encoded, buffer *out) {
    if (id == FILTER_ZSTD) {
        const size_t length =
            ZSTD_decompress(out->bytes, out->length, encoded.bytes, encoded.length);
        out->length = ZSTD_isError(length) ? 0 : length;
    } else if (id == FILTER_LZF) {
        out->length = lzf_decompress(encoded.bytes, (unsigned)encoded.length, out->bytes,
                                     (unsigned)smaller(out->length, UINT_MAX));
    } else {
        struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
        out->failed |= state == NULL;
        if (state == NULL ||
            libdeflate_zlib_decompress(state, encoded.bytes, encoded.length, out->bytes,
                                       out->length, &out->length) != LIBDEFLATE_SUCCESS) {
            out->length = 0;
        }
        libdeflate_free_decompressor(state);
    }
    return out->length > 0;
}

/* As the library calls a filter: it replaces `*bytes`, and gives their length, or 0. */
static size_t decode_in_library(H5Z_filter_t id, size_t most, text encoded, size_t *capacity,
                                void **bytes) {
    buffer out = {.bytes = most == 0 ? NULL : H5allocate_memory(most, false), .length = most};
    if (out.bytes == NULL || !decompress(id, encoded, &out)) {
        H5free_memory(out.bytes);
        return 0;
    }
    H5free_memory(*bytes);
    *bytes = out.bytes;
    *capacity = most;
    return out.length;
}

/* Its third parameter is the length of a chunk. */
static size_t undo_lzf(unsigned flags, size_t count, const unsigned *values, size_t length,
                       size_t *capacity, void **bytes) {
    const size_t most = (flags & H5Z_FLAG_REVERSE) != 0 && count > 2 ? values[2] : 0;
    return decode_in_library(FILTER_LZF, most, (text){*bytes, length}, capacity, bytes);
}

static size_t undo_zstd(unsigned flags, size_t count, const unsigned *values, size_t length,
                        size_t *capacity, void **bytes) {
    const unsigned long long stated = ZSTD_getFrameContentSize(*bytes, length);
    const size_t most = (flags & H5Z_FLAG_REVERSE) != 0 && stated <= UINT32_MAX ? stated : 0;
    (void)count;
    (void)values;
    return decode_in_library(FILTER_ZSTD, most, (text){*bytes, length}, capacity, bytes);
}

bool filter_is_available(H5Z_filter_t id) {
    if (H5Zfilter_avail(id) > 0) {
        return true;
    }
    const H5Z_class2_t decoder = {.version = H5Z_CLASS_T_VERS,
                                  .id = id,
                                  .decoder_present = 1,
                                  .name = id == FILTER_LZF ? "lzf" : "zstd",
                                  .filter = id == FILTER_LZF ? undo_lzf : undo_zstd};
    return (id == FILTER_LZF || id == FILTER_ZSTD) && H5Zregister(&decoder) >= 0;
}

const char *pipeline_decode(const filter_pipeline *pipeline, text encoded, buffer *out,
                            buffer *scratch) {
    const size_t most = pipeline->chunk_bytes + (size_t)MOST_FILTERS * CHECKSUM_BYTES;
    text bytes = encoded;
    for (size_t i = MOST_FILTERS; i-- > 0;) {
        const H5Z_filter_t id = pipeline->ids[i];
        if (id == 0 || (pipeline->skipped >> i & 1) != 0) {
            continue;
        }
        if (id == H5Z_FILTER_FLETCHER32) {
            if (bytes.length <= CHECKSUM_BYTES || !passes_checksum(bytes)) {
                return "it fails its checksum";
            }
            bytes.length -= CHECKSUM_BYTES;
            continue;
        }
        scratch->length = 0;
        if (buffer_extend(scratch, compresses(id) ? most : bytes.length) == NULL) {
            return NULL;
        }
        if (!compresses(id)) {
            unshuffle(scratch->bytes, bytes.bytes, bytes.length, pipeline->shuffled);
        } else if (!decompress(id, bytes, scratch)) {
            return "it cannot be decompressed";
        }
        const buffer done = *scratch;
        *scratch = *out;
        *out = done;
        bytes = buffer_text(out);
    }
    if (bytes.bytes == encoded.bytes) {
        out->length = 0;
        buffer_add(out, bytes);
    }
    return bytes.length == pipeline->chunk_bytes ? NULL : "it has the wrong length";
}
