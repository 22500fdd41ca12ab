/* A simplex adds those of its faces that lie in none of its meetings with earlier simplices. */
#include "core/site/model/complex_size.h"

#include "core/site/model/site.h"

enum {
    WORD_LOG = 6, /* a word of the bitmap holds the subsets of six vertices */
    MOST_STEPS = 500000000
};

typedef struct incidence {
    uint32_t simplex;
    uint32_t earlier; /* the one before it with the same vertex, or PAIR_ABSENT */
} incidence;

typedef struct face_counter {
    const simplex_list *simplices;
    pair_table vertex_ids;
    uint32_t *latest;      /* for each vertex, its last incidence */
    incidence *incidences; /* one for each item of simplices->vertices */
    uint32_t *shared;      /* for each earlier simplex, a bit for each vertex of this one in it */
    uint32_t *met;         /* those that share any */
    uint64_t *old_faces;   /* a bit for each subset of this simplex */
    uint64_t steps;
} face_counter;

bool fail_complex_size(shf_error *error) {
    return fail_input(error, NOWHERE,
                      "the complex is past the limit of 10^8 faces; a simplex of n vertices has "
                      "2^n - 1 of them");
}

static uint64_t faces_of(const simplex_list *simplices, size_t simplex) {
    return ((uint64_t)1 << (simplices->start[simplex + 1] - simplices->start[simplex])) - 1;
}

/* Marks every subset of a marked set. */
static void close_downwards(uint64_t *bits, size_t word_count) {
    static const uint64_t WITH_VERTEX[WORD_LOG] = {0xaaaaaaaaaaaaaaaaU, 0xccccccccccccccccU,
                                                   0xf0f0f0f0f0f0f0f0U, 0xff00ff00ff00ff00U,
                                                   0xffff0000ffff0000U, 0xffffffff00000000U};
    for (size_t word = 0; word < word_count; word++) {
        for (unsigned vertex = 0; bits[word] != 0 && vertex < WORD_LOG; vertex++) {
            bits[word] |= (bits[word] & WITH_VERTEX[vertex]) >> (1U << vertex);
        }
    }
    for (size_t step = 1; step < word_count; step *= 2) {
        for (size_t word = step; word < word_count; word = (word + 1) | step) {
            bits[word ^ step] |= bits[word];
        }
    }
}

static bool meet_earlier(face_counter *counter, size_t simplex, size_t *met_count,
                         shf_error *error) {
    size_t first = counter->simplices->start[simplex];
    for (size_t i = first; i < counter->simplices->start[simplex + 1]; i++) {
        uint64_t vertex = counter->simplices->vertices[i];
        uint32_t id = pair_table_find(&counter->vertex_ids, vertex);
        if (id == PAIR_ABSENT) {
            id = (uint32_t)counter->vertex_ids.count;
            counter->latest[id] = PAIR_ABSENT;
            if (!pair_table_add(&counter->vertex_ids, vertex, id, error)) {
                return false;
            }
        }
        for (uint32_t at = counter->latest[id]; at != PAIR_ABSENT;
             at = counter->incidences[at].earlier) {
            uint32_t other = counter->incidences[at].simplex;
            if (counter->shared[other] == 0) {
                counter->met[(*met_count)++] = other;
            }
            counter->shared[other] |= 1U << (i - first);
            counter->steps++;
        }
        counter->incidences[i] = (incidence){(uint32_t)simplex, counter->latest[id]};
        counter->latest[id] = (uint32_t)i;
    }
    return true;
}

static uint64_t count_new_faces(face_counter *counter, size_t simplex, size_t met_count) {
    uint64_t subsets = faces_of(counter->simplices, simplex) + 1;
    size_t word_count = (size_t)((subsets - 1) >> WORD_LOG) + 1;
    memset(counter->old_faces, 0, word_count * sizeof *counter->old_faces);
    counter->old_faces[0] = 1; /* the empty set is no face */
    for (size_t i = 0; i < met_count; i++) {
        uint32_t *shared = &counter->shared[counter->met[i]];
        counter->old_faces[*shared >> WORD_LOG] |= (uint64_t)1 << (*shared % 64);
        *shared = 0;
    }
    close_downwards(counter->old_faces, word_count);
    for (size_t word = 0; word < word_count; word++) {
        subsets -= (uint64_t)__builtin_popcountll(counter->old_faces[word]);
    }
    counter->steps += word_count * SITE_MAX_SIMPLEX / 2;
    return subsets;
}

static bool count_faces(face_counter *counter, uint64_t limit, shf_error *error) {
    uint64_t faces = 0;
    for (size_t i = 0; i < counter->simplices->count && counter->steps < MOST_STEPS; i++) {
        size_t met_count = 0;
        if (!meet_earlier(counter, i, &met_count, error)) {
            return false;
        }
        faces += count_new_faces(counter, i, met_count);
        if (faces > limit) {
            return fail_complex_size(error);
        }
    }
    return true;
}

bool complex_check_size(const simplex_list *simplices, uint64_t limit, shf_error *error) {
    uint64_t most = 0;
    for (size_t i = 0; i < simplices->count; i++) {
        most += faces_of(simplices, i);
    }
    if (most <= limit) {
        return true;
    }
    size_t total = simplices->start[simplices->count];
    arena pool = {0};
    face_counter counter = {
        .simplices = simplices,
        .latest = arena_allocate(&pool, total, sizeof *counter.latest),
        .incidences = arena_allocate(&pool, total, sizeof *counter.incidences),
        .shared = arena_allocate(&pool, simplices->count, sizeof *counter.shared),
        .met = arena_allocate(&pool, simplices->count, sizeof *counter.met),
        .old_faces = arena_allocate(&pool, 1U << (SITE_MAX_SIMPLEX - WORD_LOG), sizeof(uint64_t)),
    };
    bool ok = arena_check(&pool, error) && count_faces(&counter, limit, error);
    pair_table_clear(&counter.vertex_ids);
    arena_clear(&pool);
    return ok;
}
