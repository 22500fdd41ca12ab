/*
 * What a run found. Results over disjoint sets of places merge into the result of their union:
 * counts add, gaps take the maximum, and the first findings in a total order are kept. Threads,
 * parts, checkpoints and ranks all use this one merge.
 *
 * 1. result_init, then the kind's result_set_views.
 * 2. Each worker takes a result_fork, counts in it, and describes the findings that are wanted.
 * 3. result_merge joins the forks, and then any parts (part.h).
 * 4. What needs the whole picture is derived: conclude.h, the kind's `finish`, a baseline.
 * 5. report_assemble makes the report's fields.
 */
#ifndef CORE_RESULT_RESULT_H
#define CORE_RESULT_RESULT_H

#include "core/result/csv_sink.h"
#include "core/result/listing.h"
#include "core/result/obstruction.h"
#include "core/result/tally.h"
#include "core/result/worst.h"

#define NO_REFERENCE SIZE_MAX

typedef struct view_coverage {
    uint64_t claims;
    uint64_t compared; /* its claims at overlaps */
    bool met;          /* whether it escapes nothing_compared */
    uint32_t group;    /* a view that it is linked to; see result_link_views */
} view_coverage;

typedef struct result {
    /* These merge. A kind changes the counters directly. */
    uint64_t checked_overlaps;
    uint64_t restriction_witnesses;
    uint64_t by_kind[OBSTRUCTION_KIND_COUNT];
    number max_gap;
    bool has_radius;
    number radius; /* a site's consistency radius */
    view_coverage *coverage;
    size_t view_count;
    listing findings;
    listing samples[OBSTRUCTION_KIND_COUNT]; /* the first few of each, so that no kind hides one */
    worst_set worst;
    tally_set pairs;     /* see result_count_pair */
    bool from_version_1; /* a part of that format was merged, so the last three are not whole */
    csv_writer csv;      /* the report owns its sink, which forks share */
    listing witnesses;
    listing overridden; /* the mismatches that `glue --prefer` settled; glue has no parts */
    uint64_t overridden_count;
    name_table warnings; /* each is a kind, a NUL and a message */
    tally_set tallies;

    /* Every part of a run sets these alike. A fork lacks them, but for the first two. */
    text *view_names;
    size_t reference;           /* the view that is taken to be right, or NO_REFERENCE */
    const char *reference_name; /* borrowed until result_set_views looks it up; may be NULL */
    bool without_gaps;          /* over Z/n: max_gap is null */
    bool lists_overridden;      /* even if nothing was settled */
    datum *facts;    /* a record for the kind's own `finish`, such as the names of its columns */
    datum *sections; /* a record of further report fields, such as "summary" or "cohomology" */
    datum *evidence; /* lists of sentences, which follow the general ones */
    datum *non_claims;
    datum *figure; /* a record of what the HTML report draws; the JSON report leaves it out */
    arena pool;    /* holds all of these */
    shared_arena *kept_facts; /* or this, for facts that a problem keeps too; may be NULL */

    buffer scratch;
} result;

/* Fills the "summary" that a kind's `finish` began, and the figure. */
typedef bool summariser(result *found, datum *summary, shf_error *error);

/* Call result_clear afterwards, even if these fail. */
bool result_init(result *found, size_t max_findings, size_t max_witnesses, shf_error *error);
/* An empty result for one worker, with the views and limits of `whole`, which must outlive it. */
bool result_fork(result *share, const result *whole, shf_error *error);
void result_clear(result *found);

/* A kind calls this once, before anything else. The names are copied. */
bool result_set_views(result *found, const text *names, size_t count, shf_error *error);
/* By its name, else by its number from 1, which serves problems whose views are named unalike. */
bool result_choose_reference(result *found, text name, shf_error *error);
/* Moves what `share` found, over the same views, into `whole`; it can then only be cleared. */
bool result_merge(result *whole, result *share, shf_error *error);

void result_raise_gap(result *found, const number *gap);
void result_raise_radius(result *found, const number *difference);
/* Notes that two views share an overlap, so that separate groups can be reported. */
void result_link_views(result *found, size_t view, size_t other);
/* The least view that is linked to this one, directly or through others. */
size_t result_group_of(result *found, size_t view);
/*
 * Counts mismatches at which two views, in either order, differ beyond the tolerance. It costs one
 * hash lookup, so a kind that finds mismatches in bulk should count them in bulk.
 */
bool result_count_pair(result *found, size_t view, size_t other, uint64_t count, shf_error *error);
/* The same warning from several workers or parts is kept once. */
bool result_warn(result *found, shf_error *error, const char *kind, const char *format, ...)
    PRINTF_LIKE(4);

uint64_t result_obstructions(const result *found);

#endif
