/*
 * Numbers cells so that neighbours lie together: those of degree 0 breadth first, and the others by
 * their first face. Elimination then runs from the cache, however the problem lists its cells.
 */
#include "core/site/algebra/cells.h"

#include "core/base/memory.h"

#include <stdlib.h>

#define UNNUMBERED UINT32_MAX

/*
 * A counting sort of the keys keys[0], keys[stride], ..., which are below `key_count`. It sets each
 * one's place, and gives where the places of each key end. The caller frees that list.
 */
static uint32_t *sort_keys(uint32_t *places, const uint32_t *keys, size_t count, size_t stride,
                           size_t key_count, shf_error *error) {
    uint32_t *ends = allocate(key_count + 1, sizeof *ends, error);
    if (ends == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        ends[keys[i * stride] + 1]++;
    }
    for (size_t key = 1; key < key_count; key++) {
        ends[key] += ends[key - 1];
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = ends[keys[i * stride]]++;
    }
    return ends;
}

static void search(uint32_t *places, size_t count, const uint32_t *ends, const uint32_t *neighbours,
                   uint32_t *queue) {
    memset(places, 0xff, count * sizeof *places);
    uint32_t queued = 0;
    uint32_t root = 0;
    for (size_t next = 0; next < count; next++) {
        for (; next == queued; root++) {
            if (places[root] == UNNUMBERED) {
                places[root] = queued;
                queue[queued++] = root;
            }
        }
        uint32_t cell = queue[next];
        for (uint32_t i = cell == 0 ? 0 : ends[cell - 1]; i < ends[cell]; i++) {
            if (places[neighbours[i]] == UNNUMBERED) {
                places[neighbours[i]] = queued;
                queue[queued++] = neighbours[i];
            }
        }
    }
}

static bool order_breadth_first(uint32_t *places, size_t count, const cell_layer *edges,
                                shf_error *error) {
    size_t end_count = 2 * edges->count;
    uint32_t *slots = allocate(end_count, sizeof *slots, error);
    uint32_t *neighbours = allocate(end_count, sizeof *neighbours, error);
    uint32_t *queue = allocate(count, sizeof *queue, error);
    uint32_t *ends = NULL;
    if (slots != NULL && neighbours != NULL && queue != NULL) {
        ends = sort_keys(slots, edges->faces, end_count, 1, count, error);
    }
    bool ok = ends != NULL;
    if (ok) {
        for (size_t i = 0; i < end_count; i++) {
            neighbours[slots[i]] = edges->faces[i ^ 1];
        }
        search(places, count, ends, neighbours, queue);
    }
    free(slots);
    free(neighbours);
    free(queue);
    free(ends);
    return ok;
}

/* Moves each item to its place. */
static bool permute(void *items, size_t item_size, const uint32_t *places, size_t count,
                    shf_error *error) {
    char *moved = allocate(count, item_size, error);
    if (moved == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(moved + places[i] * item_size, (char *)items + i * item_size, item_size);
    }
    memcpy(items, moved, count * item_size);
    free(moved);
    return true;
}

static bool renumber_layer(cells *complex, size_t degree, uint32_t *places, shf_error *error) {
    cell_layer *layer = &complex->layers[degree];
    size_t faces = degree + 1;
    bool ok = true;
    if (degree == 0) {
        ok = order_breadth_first(places, layer->count, &layer[1], error);
    } else {
        uint32_t *ends = sort_keys(places, layer->faces, layer->count, faces,
                                   complex->layers[degree - 1].count, error);
        ok = ends != NULL;
        free(ends);
        ok = ok && permute(layer->faces, faces * sizeof(uint32_t), places, layer->count, error) &&
             (layer->maps == NULL ||
              permute(layer->maps, faces * sizeof(matrix *), places, layer->count, error));
    }
    ok = ok && permute(layer->opens, sizeof(uint32_t), places, layer->count, error);
    size_t links = degree + 1 < complex->layer_count ? layer[1].count * (faces + 1) : 0;
    for (size_t i = 0; ok && i < links; i++) {
        layer[1].faces[i] = places[layer[1].faces[i]];
    }
    return ok;
}

bool cells_gather_neighbours(cells *complex, shf_error *error) {
    if (complex->layer_count < 2 || complex->layers[1].count > UINT32_MAX / 2) {
        return true;
    }
    bool ok = true;
    for (size_t degree = 0; ok && degree < complex->layer_count; degree++) {
        uint32_t *places = allocate(complex->layers[degree].count, sizeof *places, error);
        ok = places != NULL && renumber_layer(complex, degree, places, error);
        free(places);
    }
    return ok;
}
