#include "core/compare/gather.h"

#include "core/base/order.h"
#include "core/value/dtype.h"

/* A shorter row is copied faster by a loop than by a call. */
enum {
    LONG_ROW = 8
};

void route_plan(route *way, const batch *work, const operand *source) {
    way->size = dtype_size(source->dtype);
    way->swapped = source->swapped && way->size > 1;
    way->rank = 0;
    for (size_t axis = 0; axis < work->rank; axis++) {
        int64_t extent = work->extents[axis];
        int64_t stride = source->strides[axis];
        int64_t span = 0;
        if (extent == 1) {
            continue;
        }
        if (way->rank > 0 && !__builtin_mul_overflow(extent, stride, &span) &&
            span == way->strides[way->rank - 1]) {
            way->rank--;
            extent *= way->extents[way->rank];
        }
        way->extents[way->rank] = extent;
        way->strides[way->rank++] = stride;
    }
    if (way->rank == 0) {
        way->extents[0] = 1;
        way->strides[way->rank++] = (int64_t)way->size;
    }
}

bool route_is_dense(const route *way) {
    return way->rank == 1 && way->strides[0] == (int64_t)way->size && !way->swapped;
}

static inline void copy_row(const unsigned char *from, int64_t stride, size_t size, bool swapped,
                            size_t count, unsigned char *out) {
    if (swapped) {
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = element_load(from + (int64_t)i * stride, size);
            element_store(out + i * size, size, element_swap(bits, size));
        }
    } else if (stride == (int64_t)size && count >= LONG_ROW) {
        memcpy(out, from, count * size);
    } else {
        for (size_t i = 0; i < count; i++) {
            memcpy(out + i * size, from + (int64_t)i * stride, size);
        }
    }
}

/* Inlined, so that `size` is a constant in the loops. */
static inline __attribute__((always_inline)) void gather_sized(const route *way, size_t size,
                                                               const unsigned char *data,
                                                               uint64_t first, size_t count,
                                                               unsigned char *out) {
    const size_t last = way->rank - 1;
    int64_t index[BATCH_MAX_RANK];
    int64_t row = 0;
    int64_t column = (int64_t)(first % (uint64_t)way->extents[last]);
    first /= (uint64_t)way->extents[last];
    for (size_t axis = last; axis-- > 0;) {
        index[axis] = (int64_t)(first % (uint64_t)way->extents[axis]);
        first /= (uint64_t)way->extents[axis];
        row += index[axis] * way->strides[axis];
    }
    while (count > 0) {
        size_t rest_of_row = (size_t)(way->extents[last] - column);
        size_t taken = smaller(rest_of_row, count);
        const unsigned char *from = data + row + column * way->strides[last];
        copy_row(from, way->strides[last], size, way->swapped, taken, out);
        out += taken * size;
        count -= taken;
        column = 0;
        for (size_t axis = last; axis-- > 0;) {
            if (++index[axis] < way->extents[axis]) {
                row += way->strides[axis];
                break;
            }
            row -= (way->extents[axis] - 1) * way->strides[axis];
            index[axis] = 0;
        }
    }
}

void route_gather(const route *way, const unsigned char *data, uint64_t first, size_t count,
                  unsigned char *out) {
    switch (way->size) {
    case 1:
        gather_sized(way, 1, data, first, count, out);
        break;
    case 2:
        gather_sized(way, 2, data, first, count, out);
        break;
    case 4:
        gather_sized(way, 4, data, first, count, out);
        break;
    default:
        gather_sized(way, 8, data, first, count, out);
    }
}
