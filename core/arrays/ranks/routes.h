/* Which rank checks each slice that has a local buffer in it, and in which exchange. */
#ifndef CORE_ARRAYS_RANKS_ROUTES_H
#define CORE_ARRAYS_RANKS_ROUTES_H

#include "core/arrays/plan/slices.h"

typedef struct slice_route {
    size_t box;
    uint64_t slice;
    size_t checker;
    uint64_t bytes_before; /* that the checker receives for earlier slices */
    uint64_t round;
} slice_route;

/* The slices that one rank checks or sends its part of, by round, box and slice. */
typedef struct route_list {
    slice_route *routes;
    size_t count;
    size_t capacity;
    uint64_t round_count; /* the same on every rank; 0 until it is planned */
} route_list;

/* It needs no messages: every rank derives its routes from the same plan. */
bool routes_plan(route_list *list, const array_plan *plan, const shf_team *ranks, shf_error *error);
void routes_clear(route_list *list);

#endif
