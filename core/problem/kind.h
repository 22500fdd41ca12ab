/* What each kind of problem provides. */
#ifndef CORE_PROBLEM_KIND_H
#define CORE_PROBLEM_KIND_H

#include "core/problem/problem.h"
#include "core/problem/run.h"
#include "core/result/result.h"
#include "core/result/traits.h"

typedef struct problem_kind {
    const char *name;
    kind_traits traits;
    /* Its own top-level fields, ended by NULL. */
    const char *const *fields;
    /* Whether `check` honours run.part. If not, it is run whole for the first part only. */
    bool divides;
    bool hashes_as_it_reads; /* it calls fingerprint_follow */
    /* For `migrate`: the rules that bear on this kind, and how it reads a view's "file". */
    waiver_set waivers;
    bool view_for_each_file;
    bool names_in_braces;
    /* Whether its tolerance may have "ulp". */
    bool has_floats;

    /* Sets problem->body, which `destroy` frees. */
    bool (*create)(shf_problem *problem, shf_error *error);
    /* Reads its fields from problem->source, after the common ones have been read. */
    bool (*load)(shf_problem *problem, const json_node *root, shf_error *error);
    /* May be called again on the same problem. It calls result_set_views first. */
    bool (*check)(shf_problem *problem, run *options, result *found, shf_error *error);
    /*
     * Like `check` with no tolerance, and opens and writes options->output, at request->out, if no
     * obstruction is left. Mismatches that request->prefer settles are no obstructions: they go in
     * the section "overridden".
     */
    bool (*glue)(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
                 shf_error *error);
    /* Adds the findings of a check that show only after the last merge. May be NULL. */
    bool (*derive)(result *found, shf_error *error);
    /*
     * Turns the merged tallies and facts into "summary", warnings and the figure. It gets no
     * problem, since parts are merged without one. The findings are sorted by then. May be NULL.
     */
    bool (*finish)(result *found, shf_error *error);
    /* What `finish` leaves until the summary is read. May be NULL. */
    summariser *summarise;
    void (*destroy)(void *body);
} problem_kind;

#endif
