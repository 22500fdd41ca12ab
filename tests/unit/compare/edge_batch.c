#include "tests/unit/compare/edge_batch.h"

#include "core/compare/gather.h"

#include <float.h>
#include <math.h>

static const double VALUES[] = {
    0,        -0.0,     1,         -1,       2,        3,         4,        0.5,     0.1,
    0.2,      10,       11,        127,      448,      65504,     0x1p24,   0x1p31,  0x1p51,
    -0x1p51,  0x1p53,   -0x1p53,   0x1p63,   -0x1p63,  0x1p64,    0x1p99,   0x1p-9,  0x1p-24,
    0x1p-149, DBL_MIN,  0x1p-1074, 0x1p-969, 0x1p-968, FLT_MAX,   -FLT_MAX, FLT_MIN, 0x1p-102,
    0x1p-101, 0x1p1022, DBL_MAX,   -DBL_MAX, INFINITY, -INFINITY, NAN};
static const double ABSOLUTES[] = {0, 0, 0, 1, 2, 0.1, 0.5, 0x1p53, 0x1p-1074, DBL_MAX};
static const double RELATIVES[] = {0, 0, 0, 0, 0.5, 0.1, 0x1p-53, 0x1p-23, 1};

static uint64_t draw(uint64_t *state, uint64_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 32) % bound;
}

static double pick(uint64_t *state, const double *choices, size_t bytes) {
    return choices[draw(state, bytes / sizeof *choices)];
}

static uint64_t all_bits(shf_dtype dtype) {
    return 2 * (dtype_sign_bit(dtype) - 1) + 1;
}

/* The least magnitude that is not below the value's, or the greatest; so equal if it can be. */
static uint64_t encode(shf_dtype dtype, double value) {
    uint64_t low = 0;
    if (!isfinite(value) && dtype_is_float(dtype)) {
        element_of_class(dtype, isnan(value) ? ELEMENT_NAN : ELEMENT_PLUS_INFINITY, &low);
    }
    for (uint64_t high = DTYPE_LAYOUTS[dtype].max_finite; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (element_to_double(dtype, middle) < fabs(value)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (!signbit(value)) {
        return low;
    }
    return dtype_is_float(dtype) ? low | dtype_sign_bit(dtype) : -low & all_bits(dtype);
}

static void choose_rule(edge_batch *made, uint64_t *state) {
    filter_rule *rule = &made->work.rule;
    rule->by_bits = draw(state, 8) == 0;
    rule->absolute = rule->by_bits ? 0 : pick(state, ABSOLUTES, sizeof ABSOLUTES);
    rule->relative = rule->by_bits ? 0 : pick(state, RELATIVES, sizeof RELATIVES);
    made->above = *rule;
    if (!rule->by_bits && rule->absolute < DBL_MAX && draw(state, 4) == 0) {
        made->above.absolute = nextafter(rule->absolute, INFINITY);
    }
    if (!rule->by_bits && rule->relative < 1 && draw(state, 4) == 0) {
        made->above.relative = nextafter(rule->relative, INFINITY);
    }
}

/* Unaligned, and sometimes with gaps, backwards, or in the other byte order. */
static void lay_out(edge_batch *made, size_t column, uint64_t *state) {
    static const int64_t STEPS[] = {1, 1, 1, 2, -1};
    operand *own = &made->operands[column];
    const size_t size = dtype_size(own->dtype);
    const int64_t stride = STEPS[draw(state, 5)] * (int64_t)size;
    unsigned char *first = made->bytes[column] + draw(state, sizeof(uint64_t));
    first += stride < 0 ? (EDGE_PLACES - 1) * size : 0;
    made->strides[column] = stride;
    own->strides = &made->strides[column];
    own->swapped = draw(state, 6) == 0;
    own->data = first;
    for (int64_t place = 0; place < made->extent; place++) {
        uint64_t bits = made->bits[column][place];
        element_store(first + place * stride, size, own->swapped ? element_swap(bits, size) : bits);
    }
}

static void fill_place(edge_batch *made, size_t place, uint64_t calm, uint64_t *state) {
    const double shared = pick(state, VALUES, sizeof VALUES);
    for (size_t column = 0; column < made->work.operand_count; column++) {
        const shf_dtype dtype = made->operands[column].dtype;
        const uint64_t change = draw(state, calm);
        uint64_t bits = encode(dtype, change == 0 ? pick(state, VALUES, sizeof VALUES) : shared);
        if (change == 1) {
            bits += draw(state, 5) - 2;
        } else if (change == 2 && draw(state, 4) == 0) {
            bits = draw(state, UINT32_MAX) << 32;
            bits |= draw(state, UINT32_MAX);
        }
        made->bits[column][place] = bits & all_bits(dtype);
    }
}

void edge_batch_make(edge_batch *made, uint64_t seed) {
    uint64_t state = seed * 0x9e3779b97f4a7c15U;
    *made = (edge_batch){.work = {.rank = 1, .extents = &made->extent, .operands = made->operands}};
    made->extent =
        draw(&state, 2) == 0 ? INT64_C(2) * GROUP_PLACES : 1 + (int64_t)draw(&state, EDGE_PLACES);
    made->work.operand_count = 1 + draw(&state, EDGE_OPERANDS);
    choose_rule(made, &state);
    const bool mixed = !made->work.rule.by_bits && draw(&state, 2) == 0;
    const bool has_nodata = draw(&state, 3) == 0;
    const double nodata = pick(&state, VALUES, sizeof VALUES);
    for (size_t column = 0; column < made->work.operand_count; column++) {
        operand *own = &made->operands[column];
        own->dtype = (shf_dtype)(mixed ? draw(&state, DTYPE_COUNT) : seed % DTYPE_COUNT);
        own->has_nodata = has_nodata && (!mixed || draw(&state, 4) != 0);
        own->nodata_bits = encode(own->dtype, nodata);
    }
    const uint64_t calm = draw(&state, 6) == 0 ? UINT32_MAX : 3 + draw(&state, 10);
    for (size_t place = 0; place < (size_t)made->extent; place++) {
        fill_place(made, place, calm, &state);
    }
    for (size_t column = 0; column < made->work.operand_count; column++) {
        lay_out(made, column, &state);
    }
}

bool edge_batch_filter(const edge_batch *made, instruction_set isa, cpu_filter *filter,
                       shf_error *error) {
    const batch *work = &made->work;
    if (!cpu_filter_begin(filter, kernels_for(isa),
                          cpu_filter_rule_between(work->rule, made->above), work->operand_count,
                          error)) {
        return false;
    }
    for (size_t column = 0; column < work->operand_count; column++) {
        route way;
        route_plan(&way, work, &work->operands[column]);
        cpu_filter_set_column(filter, column, &work->operands[column]);
        cpu_filter_load(filter, column, &way, work->operands[column].data, 0, (size_t)made->extent);
    }
    cpu_filter_block(filter, 0, (size_t)made->extent);
    return true;
}
