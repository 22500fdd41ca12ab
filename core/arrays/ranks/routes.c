#include "core/arrays/ranks/routes.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    ROUND_BYTES = 16 << 20 /* about what a rank sends, and receives, in one exchange */
};

typedef struct rank_load {
    uint64_t weight;
    uint64_t sent;
    uint64_t received;
} rank_load;

typedef struct router {
    route_list *list;
    const array_plan *plan;
    size_t rank;
    rank_load *loads;
} router;

/* Only a holder is asked, so elements go to none but the neighbours that overlap them. */
static size_t least_loaded_holder(const router *job, const array_box *box) {
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; i < box->member_count; i++) {
        const array_piece *piece = job->plan->fragments[box->members[i]].piece;
        if (piece->is_local &&
            (chosen == SIZE_MAX || job->loads[piece->holder].weight < job->loads[chosen].weight)) {
            chosen = piece->holder;
        }
    }
    return chosen;
}

static bool route_slice(router *job, size_t index, uint64_t slice, shf_error *error) {
    const array_box *box = &job->plan->boxes[index];
    const size_t checker = least_loaded_holder(job, box);
    const slice_route next = {index, slice, checker, job->loads[checker].received, 0};
    slab part = {.places = 0};
    if (box->is_read) {
        slab_of_slice(&part, job->plan, box, slice);
    }
    job->loads[checker].weight += box->slice_weight;
    bool takes_part = false;
    for (size_t i = 0; i < box->member_count; i++) {
        const array_piece *piece = job->plan->fragments[box->members[i]].piece;
        takes_part |= piece->is_local && piece->holder == job->rank;
        if (piece->is_local && piece->holder != checker) {
            job->loads[piece->holder].sent +=
                part.places * element_width(piece->dtype, piece->form);
            job->loads[checker].received += part.places * element_width(piece->dtype, piece->form);
        }
    }
    route_list *list = job->list;
    if (!takes_part) {
        return true;
    }
    if (!reserve(&list->routes, &list->capacity, list->count + 1, sizeof next, error)) {
        return false;
    }
    list->routes[list->count++] = next;
    return true;
}

static bool route_boxes(router *job, shf_error *error) {
    for (size_t box = 0; box < job->plan->box_count; box++) {
        const array_box *own = &job->plan->boxes[box];
        for (uint64_t slice = 0; own->is_local && slice < own->slice_count; slice++) {
            if (!route_slice(job, box, slice, error)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_routes(const void *left, const void *right) {
    const slice_route *a = left;
    const slice_route *b = right;
    if (a->round != b->round) {
        return compare_unsigned(a->round, b->round);
    }
    return a->box != b->box ? compare_unsigned(a->box, b->box)
                            : compare_unsigned(a->slice, b->slice);
}

/* Each checker spreads what it receives over all rounds, so that no rank idles through one. */
static void assign_rounds(route_list *list, const rank_load *loads, size_t rank_count) {
    uint64_t busiest = 0;
    for (size_t rank = 0; rank < rank_count; rank++) {
        busiest = larger(busiest, larger(loads[rank].sent, loads[rank].received));
    }
    list->round_count = busiest / ROUND_BYTES + 1;
    for (size_t i = 0; i < list->count; i++) {
        slice_route *each = &list->routes[i];
        each->round = (uint64_t)((uint128)each->bytes_before * list->round_count /
                                 (loads[each->checker].received + 1));
    }
    if (list->count > 0) {
        qsort(list->routes, list->count, sizeof *list->routes, compare_routes);
    }
}

bool routes_plan(route_list *list, const array_plan *plan, const shf_team *ranks,
                 shf_error *error) {
    routes_clear(list);
    router job = {list, plan, ranks->rank, allocate(ranks->rank_count, sizeof(rank_load), error)};
    const bool ok = job.loads != NULL && route_boxes(&job, error);
    if (ok) {
        assign_rounds(list, job.loads, ranks->rank_count);
    }
    free(job.loads);
    return ok;
}

void routes_clear(route_list *list) {
    free(list->routes);
    *list = (route_list){0};
}
