#include "api/agreement.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/base/wire.h"

#include <stdlib.h>

/* What a rank holds, as pairs: a phrase for what differs, and bytes that must be equal. */
static void put_facet(buffer *facets, const char *phrase, const char *name, text value) {
    buffer words = {0};
    buffer_format(&words, name == NULL ? "%s" : "%s \"%s\"", phrase, name);
    wire_put_text(facets, buffer_text(&words));
    wire_put_text(facets, value);
    facets->failed |= words.failed;
    buffer_clear(&words);
}

static bool compare_facets(text first_ranks, text own, size_t rank, shf_error *error) {
    wire_reader theirs = {.rest = first_ranks};
    wire_reader ours = {.rest = own};
    while (ours.rest.length > 0) {
        text phrase = wire_get_text(&ours);
        if (!text_equal(wire_get_text(&theirs), phrase) ||
            !text_equal(wire_get_text(&theirs), wire_get_text(&ours))) {
            return fail_input(error, NOWHERE,
                              "rank 0 and rank %zu have %.*s; every rank needs the same", rank,
                              TEXT_ARG(phrase));
        }
    }
    return true;
}

/* Clears the facets. A rank that differs fails, which the next exchange tells the others. */
static bool agree_with_first_rank(team *ranks, buffer *facets, shf_error *error) {
    const size_t rank = ranks->transport->rank;
    const text own = buffer_text(facets);
    shf_bytes *heard = NULL;
    bool ok = buffer_check(facets, error) &&
              team_tell_all(ranks, rank == 0 ? own : text_of(""), &heard, error) &&
              compare_facets((text){heard[0].data, heard[0].length}, own, rank, error);
    team_forget(ranks, heard);
    buffer_clear(facets);
    return ok;
}

static bool agree_on_problem(job *work, team *ranks, const run_identity *own, shf_error *error) {
    digest calls;
    if (!history_digest_calls(&work->problem->history, &calls, error)) {
        return false;
    }
    buffer facets = {0};
    for (identity_facet facet = 0; facet < FACET_COUNT; facet++) {
        put_facet(&facets, FACET_DIFFERENCES[facet], NULL, text_of(own->facets[facet].hex));
    }
    put_facet(&facets, "different problems (views, shapes, origins, dtypes or rules)", NULL,
              text_of(calls.hex));
    put_facet(&facets, "different options for digests", NULL,
              text_of(work->inputs.kind == DIGEST_NONE ? "" : DIGEST_NAMES[work->inputs.kind]));
    return agree_with_first_rank(ranks, &facets, error);
}

typedef struct buffer_hashing {
    const job *work;
    digest *sums;
} buffer_hashing;

static bool hash_buffer(void *shared, size_t index, size_t worker, shf_error *error) {
    (void)worker;
    const buffer_hashing *all = shared;
    return history_digest_array(&all->work->problem->history.lent[index], &all->work->options,
                                &all->sums[index], error);
}

static bool agree_on_buffers(job *work, team *ranks, shf_error *error) {
    const build_history *history = &work->problem->history;
    buffer_hashing all = {work, allocate(history->lent_count, sizeof(digest), error)};
    bool ok = all.sums != NULL &&
              run_tasks(work->options.threads, history->lent_count, hash_buffer, &all, error);
    buffer facets = {0};
    for (size_t i = 0; ok && i < history->lent_count; i++) {
        put_facet(&facets, "different values in a buffer of the view", history->lent[i].view,
                  text_of(all.sums[i].hex));
    }
    free(all.sums);
    return ok && agree_with_first_rank(ranks, &facets, error);
}

/* Ranks that see the very same files, as on a shared file system, need not read them to agree. */
static bool see_same_files(const job *work, team *ranks, bool *same, shf_error *error) {
    buffer stamps = {0};
    *same = true;
    for (size_t i = 0; i < work->inputs.count; i++) {
        file_stamp stamp = work->problem->inputs[i].stamp;
        stamp.device = 0; /* each machine numbers its mounts by itself */
        buffer_add_bytes(&stamps, &stamp, sizeof stamp);
        *same &= work->inputs.prints[i].is_regular || work->inputs.prints[i].size == 0;
    }
    digest sum;
    shf_bytes *heard = NULL;
    bool ok = buffer_check(&stamps, error) && digest_of(buffer_text(&stamps), &sum, error) &&
              team_tell_all(ranks, text_of(*same ? sum.hex : ""), &heard, error);
    for (size_t rank = 0; ok && rank < ranks->transport->rank_count; rank++) {
        *same &= text_is((text){heard[rank].data, heard[rank].length}, sum.hex);
    }
    team_forget(ranks, heard);
    buffer_clear(&stamps);
    return ok;
}

static bool agree_on_files(job *work, team *ranks, shf_error *error) {
    bool same = false;
    if (!see_same_files(work, ranks, &same, error)) {
        return false;
    }
    if (same) {
        return true;
    }
    if (work->inputs.kind == DIGEST_NONE) {
        fingerprints_hash(&work->inputs, DIGEST_XXH128);
    }
    if (!fingerprints_wait(&work->inputs, error)) {
        return false;
    }
    buffer facets = {0};
    for (size_t i = 0; i < work->inputs.count; i++) {
        put_facet(&facets, "different input data in", work->problem->inputs[i].shown,
                  text_of(work->inputs.prints[i].sum.hex));
    }
    return agree_with_first_rank(ranks, &facets, error);
}

bool ranks_hold_the_same(job *work, team *ranks, const run_identity *own, shf_error *error) {
    return agree_on_problem(work, ranks, own, error) && agree_on_buffers(work, ranks, error) &&
           agree_on_files(work, ranks, error) && team_agree(ranks, true, error);
}
