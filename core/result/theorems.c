/*
 * Each name here is a Theorem of theory/, which tests/theory checks. A citation may depend only on
 * the question and the findings: threads, parts and the back end must not change a report.
 */
#include "core/result/theorems.h"

#include "core/base/plural.h"

#include <inttypes.h>

/* Returns the list of its assumptions. */
static datum *cite(report *done, const char *name, const char *statement) {
    arena *pool = &done->found.pool;
    datum *theorem = datum_add_record(pool, done->theorems, NULL);
    datum_add_string(pool, theorem, "name", name);
    datum_add_string(pool, theorem, "statement", statement);
    return datum_add_list(pool, theorem, "assumptions");
}

static void assume(report *done, datum *assumptions, const char *how_it_was_met) {
    datum_add_string(&done->found.pool, assumptions, NULL, how_it_was_met);
}

static bool is_kind(const report *done, const char *kind) {
    return strcmp(done->kind, kind) == 0;
}

static text tolerance_half(const report *done, const char *half) {
    return datum_text(datum_get(done->tolerance, half));
}

static void cite_propagation(report *done) {
    datum *assumptions =
        cite(done, "propagation_follows_every_path",
             "One pass over the opens in topological order gives the value that every path gives, "
             "or finds a map that fails or two paths that differ.");
    assume(done, assumptions, "The restrictions were sorted topologically, so they have no cycle.");
    assume(done, assumptions, "Values that came by different paths were compared exactly.");
}

static void cite_judge(report *done) {
    datum *assumptions = cite(done, "extremes_decide_all_pairs",
                              "With a relative tolerance from 0 to 1, all pairs of numbers at a "
                              "place agree exactly when the least and the greatest do.");
    text relative = tolerance_half(done, "rel");
    datum_add_format(&done->found.pool, assumptions, NULL, "The relative tolerance was %.*s.%s",
                     TEXT_ARG(relative),
                     is_kind(done, "tables") ? " A column's own was held to the same range." : "");
    assume(done, assumptions, "Numbers were ordered and subtracted as exact rationals.");
    if (!is_kind(done, "site")) {
        assumptions = cite(done, "representative_decides_all_pairs",
                           "Under an equivalence, all pairs of values agree exactly when each "
                           "agrees with one of them.");
        assume(done, assumptions, "Values other than numbers were compared for equality alone.");
    }
}

static void cite_filter(report *done) {
    datum *assumptions =
        cite(done, "sound_filter_preserves_findings",
             "A filter that clears only places that agree, followed by the exact judge, finds "
             "what the judge finds alone.");
    assume(done, assumptions, "Every place that no filter cleared went to the exact judge.");
    assume(done, assumptions, "That the filters clear only what agrees is tested, not proved.");
}

static void cite_merge(report *done) {
    datum *assumptions = cite(done, "merged_parts_equal_whole_run",
                              "However the places are divided, merging the parts' results gives "
                              "the counts, the largest gap and the first findings of one run.");
    assume(done, assumptions, "Each place belonged to one unit of work, which was merged once.");
    assume(done, assumptions, "Findings were kept in one total order.");
}

/* A table's column may have a tolerance of its own, which only glue is known to set aside. */
static bool agrees_exactly(const report *done) {
    if (result_obstructions(&done->found) > 0 ||
        datum_get(done->found.sections, "overridden") != NULL) {
        return false;
    }
    if (is_kind(done, "tables")) {
        return strcmp(done->command, "glue") == 0;
    }
    return text_is(tolerance_half(done, "abs"), "0") && text_is(tolerance_half(done, "rel"), "0");
}

static void cite_gluing_of_functions(report *done) {
    uint64_t mismatches = done->found.by_kind[OBSTRUCTION_MISMATCH];
    if (mismatches > 0) {
        datum *assumptions = cite(done, "mismatch_rules_out_gluing",
                                  "If two claims at one place differ, no function on the union of "
                                  "the views' places restricts to every view.");
        datum_add_format(&done->found.pool, assumptions, NULL,
                         "Claims differed at %" PRIu64 " place%s.", mismatches,
                         plural_ending(mismatches));
    } else if (agrees_exactly(done)) {
        datum *assumptions = cite(done, "compatible_functions_glue_uniquely",
                                  "Functions that agree wherever they overlap are the restrictions "
                                  "of exactly one function on the union of their places.");
        assume(done, assumptions, "The claims at every overlap were equal, with no tolerance.");
    }
}

static void cite_certificate(report *done) {
    datum *assumptions =
        cite(done, "certificate_rules_out_solution",
             "If a weighted sum of linear equations has every coefficient 0 and a right side that "
             "is not 0, by a modulus that the ring admits, the equations have no solution.");
    assume(done, assumptions, "The maps from the target to the views were affine and commuted.");
    assume(done, assumptions, "The no_gluing obstruction gives the weights and the modulus.");
}

void theorems_cite(report *done) {
    if (strcmp(done->command, "cohomology") == 0) {
        return;
    }
    if (is_kind(done, "site")) {
        cite_propagation(done);
    }
    if (done->found.checked_overlaps > 0) {
        cite_judge(done);
        if (!is_kind(done, "documents")) {
            cite_filter(done);
        }
        cite_merge(done);
        if (!is_kind(done, "site")) {
            cite_gluing_of_functions(done);
        }
    }
    if (done->found.by_kind[OBSTRUCTION_NO_GLUING] > 0) {
        cite_certificate(done);
    }
}
