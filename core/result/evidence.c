#include "core/result/evidence.h"

#include "core/base/plural.h"

#include <inttypes.h>

static void state_comparison(report *done, datum *sentences) {
    const result *found = &done->found;
    arena *pool = &done->found.pool;
    datum_add_format(pool, sentences, NULL,
                     "Compared %" PRIu64 " claim%s of %zu view%s at %" PRIu64 " overlap%s.",
                     found->restriction_witnesses, plural_ending(found->restriction_witnesses),
                     found->view_count, plural_ending(found->view_count), found->checked_overlaps,
                     plural_ending(found->checked_overlaps));
    text absolute = datum_text(datum_get(done->tolerance, "abs"));
    text relative = datum_text(datum_get(done->tolerance, "rel"));
    if (!text_is(absolute, "0") || !text_is(relative, "0")) {
        datum_add_format(pool, sentences, NULL,
                         "The problem's tolerance, applied exactly, was %.*s absolute and %.*s "
                         "relative.",
                         TEXT_ARG(absolute), TEXT_ARG(relative));
    }
}

static void state_findings(report *done, datum *sentences) {
    arena *pool = &done->found.pool;
    uint64_t total = result_obstructions(&done->found);
    if (total == 0) {
        datum_add_string(pool, sentences, NULL, "Found no obstruction.");
    } else if (total <= done->max_findings) {
        datum_add_format(pool, sentences, NULL, "Found and listed %" PRIu64 " obstruction%s.",
                         total, plural_ending(total));
    } else {
        datum_add_format(pool, sentences, NULL, "Found %" PRIu64 " obstruction%s and listed %zu.",
                         total, plural_ending(total), done->max_findings);
    }
}

static void state_digests(report *done, datum *sentences, datum *non_claims) {
    arena *pool = &done->found.pool;
    size_t databases = 0;
    for (const datum *input = datum_first(done->inputs); input != NULL; input = input->next) {
        databases += datum_get(input, "digest_of") != NULL;
    }
    const size_t count = datum_count(done->inputs) - databases;
    bool is_fast = datum_get(datum_first(done->inputs), "xxh128") != NULL;
    bool has_digests =
        is_fast || datum_text(datum_get(datum_first(done->inputs), "sha256")).length > 0;
    if (has_digests && databases > 0) {
        datum_add_format(
            pool, sentences, NULL,
            "Recorded the %s digest%s of the rows that %zu view%s read from a database.",
            is_fast ? "xxh128" : "SHA-256", plural_ending(databases), databases,
            plural_ending(databases));
    }
    if (has_digests && count > 0) {
        datum_add_format(pool, sentences, NULL, "Recorded the %s digest%s of %zu input file%s.",
                         is_fast ? "xxh128" : "SHA-256", plural_ending(count), count,
                         plural_ending(count));
    }
    if (is_fast) {
        datum_add_string(pool, non_claims, NULL,
                         "An xxh128 digest identifies a file but is no proof against tampering; "
                         "--digest sha256 gives one that is.");
    }
}

static void append_copies(arena *pool, datum *sentences, const datum *more) {
    for (const datum *sentence = datum_first(more); sentence != NULL; sentence = sentence->next) {
        datum_add_copy(pool, sentences, NULL, sentence);
    }
}

void evidence_state(report *done) {
    arena *pool = &done->found.pool;
    datum *evidence = datum_add_list(pool, done->fields, "evidence");
    datum *non_claims = datum_add_list(pool, done->fields, "non_claims");
    if (done->command->success != NULL && !done->command->repairs) {
        state_comparison(done, evidence);
        state_findings(done, evidence);
        datum_add_string(pool, non_claims, NULL, "Views that agree may still all be wrong.");
        datum_add_string(pool, non_claims, NULL,
                         "A value that only one view holds was compared with nothing.");
    }
    append_copies(pool, evidence, done->found.evidence);
    append_copies(pool, non_claims, done->found.non_claims);
    state_digests(done, evidence, non_claims);
    datum_add_string(pool, non_claims, NULL,
                     "The program that wrote this report is tested, not proved.");
}
