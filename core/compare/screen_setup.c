/* A screen's rule, memory and input. */
#include "core/compare/screen.h"

#include "core/base/memory.h"
#include "core/compare/gather.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* What bounds need to know of the type in which they are evaluated. */
typedef struct precision {
    double epsilon;
    double least; /* normal number */
    double greatest;
} precision;

enum {
    ROOM_BYTES = 8 << 20,
    BYTES_PER_PLACE = 2 * sizeof(uint64_t),
    CACHE_LINE = 64
};

const place_set NO_PLACES = {0};

static bool is_power_of_two(double value) {
    int exponent = 0;
    return frexp(value, &exponent) == 0.5;
}

static gap_bounds bounds_between(filter_rule below, filter_rule above, precision type) {
    double slack = 4 * type.epsilon; /* covers the few roundings that a bound takes */
    double margin = type.least;      /* covers a product that underflows */
    if (above.relative == 0) {
        slack = 0;
        margin = 0;
    } else if (above.absolute == 0 && above.relative == below.relative &&
               is_power_of_two(above.relative)) {
        slack = 0;
    }
    /* Floats lie closer below a value than above it: if one margin tells, so must the other. */
    return (gap_bounds){
        .below = {fmin(below.absolute, type.greatest), below.relative, 1 - slack, -margin},
        .above = {above.absolute, above.relative, 1 + slack, 4 * margin}};
}

static double float_below(double value) {
    const float near = (float)fmin(value, FLT_MAX);
    return near > value ? nextafterf(near, 0) : near;
}

static double float_above(double value) {
    const float near = (float)fmin(value, FLT_MAX);
    return near < value ? nextafterf(near, INFINITY) : near;
}

screen_rule screen_rule_between(filter_rule below, filter_rule above) {
    const filter_rule low = {false, float_below(below.absolute), float_below(below.relative)};
    const filter_rule high = {false, float_above(above.absolute), float_above(above.relative)};
    return (screen_rule){
        .by_bits = below.by_bits,
        .in_floats = bounds_between(low, high, (precision){FLT_EPSILON, FLT_MIN, FLT_MAX}),
        .in_doubles = bounds_between(below, above, (precision){DBL_EPSILON, DBL_MIN, DBL_MAX})};
}

static void free_columns(screen *sieve) {
    free(sieve->columns);
    free((void *)sieve->elements);
    free((void *)sieve->values);
    free(sieve->present);
}

static bool reserve_columns(screen *sieve, size_t count, shf_error *error) {
    if (count <= sieve->column_capacity) {
        return true;
    }
    free_columns(sieve);
    sieve->columns = calloc(count, sizeof *sieve->columns);
    sieve->elements = calloc(count, sizeof *sieve->elements);
    sieve->values = calloc(count, sizeof *sieve->values);
    sieve->present = calloc(count, sizeof *sieve->present);
    bool ok = sieve->columns != NULL && sieve->elements != NULL && sieve->values != NULL &&
              sieve->present != NULL;
    sieve->column_capacity = ok ? count : 0;
    return ok || fail_memory(error);
}

bool screen_begin(screen *sieve, const kernels *kernel, screen_rule rule, size_t column_count,
                  shf_error *error) {
    sieve->kernel = kernel;
    sieve->rule = rule;
    sieve->column_count = column_count;
    sieve->widest = (split_gap){0, 0};
    sieve->block_places = BLOCK_PLACES;
    while (sieve->block_places > GROUP_PLACES &&
           column_count * sieve->block_places * BYTES_PER_PLACE > ROOM_BYTES) {
        sieve->block_places /= 2;
    }
    return reserve_columns(sieve, column_count, error) &&
           reserve(&sieve->rooms, &sieve->room_capacity,
                   column_count * sieve->block_places * BYTES_PER_PLACE + CACHE_LINE, 1, error);
}

void screen_set_column(screen *sieve, size_t column, const operand *source) {
    screen_column *own = &sieve->columns[column];
    own->dtype = source->dtype;
    own->has_nodata = source->has_nodata;
    if (source->has_nodata) {
        own->nodata = pattern_of_value(source->dtype, source->nodata_bits);
    }
    unsigned char *aligned = sieve->rooms + CACHE_LINE - (uintptr_t)sieve->rooms % CACHE_LINE;
    own->room = aligned + column * sieve->block_places * BYTES_PER_PLACE;
    own->wide_room = own->room + sieve->block_places * sizeof(uint64_t);
}

void screen_clear(screen *sieve) {
    free_columns(sieve);
    free(sieve->rooms);
    *sieve = (screen){0};
}

void screen_use_room(screen *sieve, size_t column, size_t count) {
    const screen_column *own = &sieve->columns[column];
    size_t size = dtype_size(own->dtype);
    size_t padding = (GROUP_PLACES - count % GROUP_PLACES) % GROUP_PLACES;
    memset(own->room + count * size, 0, padding * size);
    sieve->elements[column] = own->room;
}

void screen_load(screen *sieve, size_t column, const route *way, const unsigned char *data,
                 uint64_t first, size_t count) {
    if (count % GROUP_PLACES == 0 && route_is_dense(way)) {
        sieve->elements[column] = data + first * way->size;
    } else {
        route_gather(way, data, first, count, sieve->columns[column].room);
        screen_use_room(sieve, column, count);
    }
}
