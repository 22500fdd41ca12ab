#include "core/result/deferred.h"

#include "core/result/finding.h"

/* Version 1 parts kept no samples, so there the listed findings serve. */
static void unpack_samples(report *done) {
    result *found = &done->found;
    bool has_samples = !found->from_version_1 || done->has_baseline;
    done->samples = datum_new_list(&found->pool);
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        listing_sort(&found->samples[kind]);
        const listing *source = has_samples ? &found->samples[kind] : &found->findings;
        for (size_t i = 0; i < source->count && i < done->max_findings; i++) {
            if (finding_kind(packed_order(&source->entries[i])) == kind) {
                datum_attach(done->samples, NULL,
                             finding_unpack(&source->entries[i], &found->pool));
            }
        }
    }
}

static void fill_obstructions(report *done, datum *shown) {
    arena *pool = &done->found.pool;
    const listing *list = &done->found.findings;
    unpack_samples(done);
    for (size_t i = 0; i < list->count && i < done->max_findings; i++) {
        datum *record = finding_unpack(&list->entries[i], pool);
        if (i >= list->count - done->accepted) {
            datum_add_bool(pool, record, "accepted", true);
        }
        datum_attach(shown, NULL, record);
    }
}

static void fill_witnesses(report *done, datum *shown) {
    listing_sort(&done->found.witnesses);
    listing_unpack(&done->found.witnesses, done->max_witnesses, &done->found.pool, shown);
}

static void fill_summary(report *done, datum *summary) {
    shf_error ignored;
    result *found = &done->found;
    found->pool.failed |= done->summarise != NULL && !done->summarise(found, summary, &ignored);
}

static void fill_coverage(report *done, datum *list) {
    result *found = &done->found;
    for (size_t view = 0; view < found->view_count; view++) {
        datum *record = datum_add_record(&found->pool, list, NULL);
        datum_add_text(&found->pool, record, "view", found->view_names[view]);
        datum_add_count(&found->pool, record, "claims", found->coverage[view].claims);
        datum_add_count(&found->pool, record, "compared", found->coverage[view].compared);
    }
}

static const struct {
    deferred_field field;
    const char *name;
    void (*fill)(report *done, datum *empty);
} FILLERS[] = {
    {DEFERRED_OBSTRUCTIONS, "obstructions", fill_obstructions},
    {DEFERRED_WITNESSES, "witnesses", fill_witnesses},
    {DEFERRED_SUMMARY, "summary", fill_summary},
    {DEFERRED_COVERAGE, "coverage", fill_coverage},
};

unsigned deferred_field_named(const char *name) {
    for (size_t i = 0; i < sizeof FILLERS / sizeof *FILLERS; i++) {
        if (strcmp(name, FILLERS[i].name) == 0) {
            return FILLERS[i].field;
        }
    }
    return 0;
}

bool report_fill(report *done, unsigned fields, shf_error *error) {
    if (fields == 0 || done->failure != NULL) {
        return true;
    }
    const datum *holder = done->fields != NULL ? done->fields : done->found.sections;
    pthread_mutex_lock(&done->filling_lock);
    for (size_t i = 0; i < sizeof FILLERS / sizeof *FILLERS; i++) {
        if ((fields & ~done->filled & FILLERS[i].field) != 0) {
            FILLERS[i].fill(done, datum_get(holder, FILLERS[i].name));
        }
    }
    done->filled |= fields;
    const bool ok = arena_check(&done->found.pool, error);
    pthread_mutex_unlock(&done->filling_lock);
    return ok;
}
