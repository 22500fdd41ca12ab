/* A filter's rule, memory and input. */
#include "core/compare/cpu/filter.h"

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

double float_below(double value) {
    const float near = (float)fmin(value, FLT_MAX);
    return near > value ? nextafterf(near, 0) : near;
}

static double float_above(double value) {
    const float near = (float)fmin(value, FLT_MAX);
    return near < value ? nextafterf(near, INFINITY) : near;
}

cpu_filter_rule cpu_filter_rule_between(filter_rule below, filter_rule above) {
    const filter_rule low = {.absolute = float_below(below.absolute),
                             .relative = float_below(below.relative)};
    const filter_rule high = {.absolute = float_above(above.absolute),
                              .relative = float_above(above.relative)};
    return (cpu_filter_rule){
        .by_bits = below.by_bits,
        .in_floats = bounds_between(low, high, (precision){FLT_EPSILON, FLT_MIN, FLT_MAX}),
        .in_doubles = bounds_between(below, above, (precision){DBL_EPSILON, DBL_MIN, DBL_MAX})};
}

static void free_columns(cpu_filter *filter) {
    free(filter->columns);
    free((void *)filter->elements);
    free((void *)filter->values);
    free(filter->present);
}

static bool reserve_columns(cpu_filter *filter, size_t count, shf_error *error) {
    if (count <= filter->column_capacity) {
        return true;
    }
    free_columns(filter);
    filter->columns = calloc(count, sizeof *filter->columns);
    filter->elements = calloc(count, sizeof *filter->elements);
    filter->values = calloc(count, sizeof *filter->values);
    filter->present = calloc(count, sizeof *filter->present);
    bool ok = filter->columns != NULL && filter->elements != NULL && filter->values != NULL &&
              filter->present != NULL;
    filter->column_capacity = ok ? count : 0;
    return ok || fail_memory(error);
}

size_t cpu_filter_block_places(size_t column_count) {
    size_t places = BLOCK_PLACES;
    while (places > GROUP_PLACES && column_count * places * BYTES_PER_PLACE > ROOM_BYTES) {
        places /= 2;
    }
    return places;
}

bool cpu_filter_begin(cpu_filter *filter, const kernels *kernel, cpu_filter_rule rule,
                      size_t column_count, shf_error *error) {
    filter->kernel = kernel;
    filter->rule = rule;
    filter->column_count = column_count;
    filter->is_ragged = false;
    filter->widest = (split_gap){0, 0};
    filter->block_places = cpu_filter_block_places(column_count);
    return reserve_columns(filter, column_count, error) &&
           reserve(&filter->rooms, &filter->room_capacity,
                   column_count * filter->block_places * BYTES_PER_PLACE + CACHE_LINE, 1, error);
}

void cpu_filter_set_column(cpu_filter *filter, size_t column, const operand *source) {
    cpu_filter_column *own = &filter->columns[column];
    own->dtype = source->dtype;
    own->has_nodata = source->has_nodata;
    if (source->has_nodata) {
        own->nodata = pattern_of_value(source->dtype, source->nodata_bits);
    }
    unsigned char *aligned = filter->rooms + CACHE_LINE - (uintptr_t)filter->rooms % CACHE_LINE;
    own->room = aligned + column * filter->block_places * BYTES_PER_PLACE;
    own->wide_room = own->room + filter->block_places * sizeof(uint64_t);
}

void cpu_filter_clear(cpu_filter *filter) {
    free_columns(filter);
    free(filter->rooms);
    *filter = (cpu_filter){0};
}

void cpu_filter_use_room(cpu_filter *filter, size_t column, size_t count) {
    const cpu_filter_column *own = &filter->columns[column];
    size_t size = dtype_size(own->dtype);
    size_t padding = (GROUP_PLACES - count % GROUP_PLACES) % GROUP_PLACES;
    memset(own->room + count * size, 0, padding * size);
    filter->elements[column] = own->room;
}

void cpu_filter_load(cpu_filter *filter, size_t column, const route *way, const unsigned char *data,
                     uint64_t first, size_t count) {
    if (count % GROUP_PLACES == 0 && route_is_dense(way)) {
        filter->elements[column] = data + first * way->size;
    } else {
        route_gather(way, data, first, count, filter->columns[column].room);
        cpu_filter_use_room(filter, column, count);
    }
}
