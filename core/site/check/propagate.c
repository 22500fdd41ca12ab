#include "core/site/check/propagate.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    /* A block stays in the cache, unless a device wants long batches. */
    CPU_BLOCK_WEIGHT = 1 << 16,
    DEVICE_BLOCK_WEIGHT = 1 << 21
};

bool propagation_init(propagation *block, site_job *job, const uint32_t *place_of,
                      shf_error *error) {
    const finite_site *site = job->site;
    *block = (propagation){
        .job = job,
        .place_of = place_of,
        .full_weight = job->options.device_forced ? DEVICE_BLOCK_WEIGHT : CPU_BLOCK_WEIGHT,
        .claim_at = allocate(site->open_count, sizeof *block->claim_at, error),
        .path = allocate((size_t)site->graph.height + 1, sizeof *block->path, error),
    };
    return block->claim_at != NULL && block->path != NULL && mapper_init(&block->maps, job, error);
}

void propagation_clear(propagation *block) {
    free(block->claims);
    free(block->faults);
    free(block->path);
    free(block->claim_at);
    free(block->targets);
    free(block->ready);
    free(block->mappings);
    mapper_clear(&block->maps);
    number_store_clear(&block->values);
    *block = (propagation){0};
}

static inline bool make_room(propagation *block, size_t more, shf_error *error) {
    if (block->claim_count + more <= block->claim_capacity &&
        block->target_count + more <= block->target_capacity) {
        return true;
    }
    return reserve(&block->claims, &block->claim_capacity, block->claim_count + more,
                   sizeof *block->claims, error) &&
           reserve(&block->targets, &block->target_capacity, block->target_count + more,
                   sizeof *block->targets, error);
}

/* The view's claim at an open, which is added if it is new. The view's claims start at `root`. */
static inline uint32_t claim_for(propagation *block, uint32_t root, uint32_t view, uint32_t open) {
    uint32_t index = block->claim_at[open];
    if (index < root || index >= block->claim_count || block->claims[index].open != open) {
        index = (uint32_t)block->claim_count++;
        block->claim_at[open] = index;
        block->claims[index] = (site_claim){
            .open = open, .place = block->place_of[open], .view = view, .parent = NO_CLAIM};
    }
    return index;
}

/* Lists the view's claims and the restrictions between them, without any value. */
static bool lay_out_view(propagation *block, uint32_t root, shf_error *error) {
    const site_graph *graph = &block->job->site->graph;
    uint32_t view = block->claims[root].view;
    for (size_t next = root; next < block->claim_count; next++) {
        uint32_t open = block->claims[next].open;
        uint32_t first = graph->down.start[open];
        uint32_t end = graph->down.start[open + 1];
        if (!make_room(block, end - first, error)) {
            return false;
        }
        block->claims[next].first_target = (uint32_t)block->target_count;
        block->weight += 1 + end - first;
        for (uint32_t i = first; i < end; i++) {
            site_edge edge = graph->down.edges[i];
            uint32_t target = NO_CLAIM;
            if (block->place_of[edge.open] != NO_PLACE) {
                target = claim_for(block, root, view, edge.open);
                block->claims[target].waiting++;
                block->weight += edge.map == IDENTITY_MAP ? 0 : graph->dimension[edge.open] / 4;
            }
            block->targets[block->target_count++] = target;
        }
    }
    return true;
}

bool propagation_add_view(propagation *block, uint32_t open, shf_error *error) {
    const finite_site *site = block->job->site;
    if (!make_room(block, 1, error)) {
        return false;
    }
    uint32_t root = claim_for(block, (uint32_t)block->claim_count, site->opens[open].section, open);
    block->claims[root].state = CLAIM_MADE;
    block->claims[root].is_section = true;
    block->claims[root].value = site_section_of(site, open)->values;
    return lay_out_view(block, root, error) &&
           (block->weight < block->full_weight || propagation_finish_block(block, error));
}

static inline void count_arrival(propagation *block, uint32_t target) {
    if (--block->claims[target].waiting == 0) {
        block->ready[block->ready_count++] = target;
    }
}

static bool arrive_at_fault(propagation *block, propagation_fault fault, shf_error *error) {
    count_arrival(block, fault.claim);
    if (block->claims[fault.claim].state >= fault.state) {
        return true;
    }
    block->claims[fault.claim].state = fault.state;
    if (!reserve(&block->faults, &block->fault_capacity, block->fault_count + 1, sizeof fault,
                 error)) {
        return false;
    }
    block->faults[block->fault_count++] = fault;
    return true;
}

/* A coordinate that any path claims is claimed. */
static bool join_partial_values(propagation *block, site_claim *target, const number *value,
                                shf_error *error) {
    size_t dimension = block->job->site->graph.dimension[target->open];
    if (count_unclaimed(target->value, dimension) == 0) {
        return true;
    }
    number *joined = number_store_copy(&block->values, target->value, dimension, error);
    for (size_t i = 0; joined != NULL && i < dimension; i++) {
        if (is_unclaimed(&joined[i])) {
            number_set(&joined[i], &value[i]);
        }
    }
    target->value = joined;
    target->is_section = false;
    return joined != NULL;
}

static inline bool arrive(propagation *block, uint32_t source, uint32_t index, uint32_t map,
                          const number *value, shf_error *error) {
    site_claim *target = &block->claims[index];
    if (target->state == CLAIM_UNREACHED) {
        target->state = CLAIM_MADE;
        target->parent = source;
        target->value = value;
        target->is_section = map == IDENTITY_MAP && block->claims[source].is_section;
    } else if (target->state == CLAIM_MADE &&
               claims_conflict(target->value, value,
                               block->job->site->graph.dimension[target->open])) {
        propagation_fault fault = {index, source, CLAIM_PATH_DEPENDENT, value};
        return arrive_at_fault(block, fault, error);
    } else if (target->state == CLAIM_MADE && block->job->site->has_unclaimed &&
               !join_partial_values(block, target, value, error)) {
        return false;
    }
    count_arrival(block, index);
    return true;
}

static bool queue_mapping(propagation *block, uint32_t source, uint32_t target, site_edge edge,
                          shf_error *error) {
    if (!reserve(&block->mappings, &block->mapping_capacity, block->mapping_count + 1,
                 sizeof *block->mappings, error)) {
        return false;
    }
    block->mappings[block->mapping_count++] = (mapping){.map = edge.map,
                                                        .view = block->claims[source].view,
                                                        .open = edge.open,
                                                        .source = source,
                                                        .target = target,
                                                        .input = block->claims[source].value};
    return true;
}

/* Sends a finished claim down each restriction: at once, unless a map must be applied. */
static inline bool pass_on(propagation *block, uint32_t index, shf_error *error) {
    const site_edges *down = &block->job->site->graph.down;
    const site_claim *source = &block->claims[index];
    size_t next_target = source->first_target;
    bool ok = true;
    for (uint32_t i = down->start[source->open]; ok && i < down->start[source->open + 1]; i++) {
        uint32_t target = block->targets[next_target++];
        if (target == NO_CLAIM) {
            continue;
        }
        if (source->state != CLAIM_MADE) {
            block->claims[target].state = CLAIM_SILENT;
            count_arrival(block, target);
        } else if (down->edges[i].map == IDENTITY_MAP) {
            ok = arrive(block, index, target, IDENTITY_MAP, source->value, error);
        } else {
            ok = queue_mapping(block, index, target, down->edges[i], error);
        }
    }
    return ok;
}

static bool apply_mappings(propagation *block, shf_error *error) {
    bool ok =
        mapper_run(&block->maps, block->mappings, block->mapping_count, &block->values, error);
    for (size_t i = 0; ok && i < block->mapping_count; i++) {
        const mapping *item = &block->mappings[i];
        if (item->is_defined) {
            ok = arrive(block, item->source, item->target, item->map, item->output, error);
        } else {
            propagation_fault fault = {item->target, item->source, CLAIM_UNDEFINED, NULL};
            ok = arrive_at_fault(block, fault, error);
        }
    }
    block->mapping_count = 0;
    return ok;
}

/* All views move in step, so that the mappings of one wave can be applied together. */
static bool compute_claims(propagation *block, shf_error *error) {
    if (!reserve(&block->ready, &block->ready_capacity, block->claim_count, sizeof *block->ready,
                 error)) {
        return false;
    }
    block->ready_count = 0;
    for (uint32_t i = 0; i < block->claim_count; i++) {
        if (block->claims[i].waiting == 0) {
            block->ready[block->ready_count++] = i;
        }
    }
    for (size_t next = 0; next < block->ready_count;) {
        for (size_t wave_end = block->ready_count; next < wave_end; next++) {
            if (!pass_on(block, block->ready[next], error)) {
                return false;
            }
        }
        if (block->mapping_count > 0 && !apply_mappings(block, error)) {
            return false;
        }
    }
    return true;
}

bool propagation_finish_block(propagation *block, shf_error *error) {
    bool ok = compute_claims(block, error) && block->read(block->user, block, error);
    block->weight = 0;
    block->claim_count = 0;
    block->target_count = 0;
    block->fault_count = 0;
    number_store_reset(&block->values);
    return ok;
}

bool claim_says_something(const finite_site *site, const site_claim *made) {
    if (made->state != CLAIM_MADE || !site->has_unclaimed) {
        return made->state == CLAIM_MADE;
    }
    size_t dimension = site->graph.dimension[made->open];
    return dimension == 0 || count_unclaimed(made->value, dimension) < dimension;
}

size_t propagation_trace(propagation *block, uint32_t index) {
    size_t length = 0;
    for (uint32_t step = index; step != NO_CLAIM; step = block->claims[step].parent) {
        length++;
    }
    for (size_t i = length; i-- > 0; index = block->claims[index].parent) {
        block->path[i] = block->claims[index].open;
    }
    return length;
}
