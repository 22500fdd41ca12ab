/*
 * Each name here is a Theorem of theory/, which tests/theory checks. A citation may depend only on
 * the problem and the findings: threads, parts and the back end must not change a report.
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

static void cite_extremes(report *done) {
    datum *assumptions = cite(done, "extremes_decide_all_pairs",
                              "With a relative tolerance from 0 to 1, all pairs of numbers at a "
                              "place agree exactly when the least and the greatest do.");
    text relative = tolerance_half(done, "rel");
    datum_add_format(&done->found.pool, assumptions, NULL,
                     "The problem's relative tolerance was %.*s, and none above 1 is accepted.",
                     TEXT_ARG(relative));
    assume(done, assumptions,
           "Where the judge was asked, it ordered and subtracted numbers as exact rationals.");
}

static void cite_representative(report *done) {
    datum *assumptions = cite(done, "representative_decides_all_pairs",
                              "Under an equivalence, all pairs of values agree exactly when each "
                              "agrees with one of them.");
    assume(done, assumptions,
           "It served only for values that agree when equal, and not otherwise.");
}

/* Residues have no order, and steps between floats of unlike types are not decided by extremes. */
static void cite_judge(report *done) {
    bool has_order = !done->found.without_gaps;
    if (has_order && datum_get(done->tolerance, "ulp") == NULL) {
        cite_extremes(done);
    }
    if (!has_order || !done->traits.has_restrictions) {
        cite_representative(done);
    }
}

static void cite_filter(report *done) {
    datum *assumptions =
        cite(done, "three_way_filter_preserves_findings",
             "If a filter says of each place that it agrees, that it differs, or that it is "
             "unsure, and is right whenever it is sure, then asking the exact judge only where it "
             "is unsure finds what the judge finds alone.");
    assume(done, assumptions,
           "At each overlap a filter said that it agrees, a filter said that it differs, or the "
           "exact judge was asked.");
    assume(done, assumptions,
           "That the filters are right whenever they are sure is tested, not proved.");
}

static void cite_merge(report *done) {
    datum *assumptions = cite(done, "merged_parts_equal_whole_run",
                              "However the places are divided, merging the parts' results gives "
                              "the counts, the largest gap and the first findings of one run.");
    assume(done, assumptions, "Each place belonged to one unit of work, which was merged once.");
    assume(done, assumptions, "Findings were kept in one total order.");
}

/* A table's max_gap leaves out times, so only glue is known to have used no tolerance there. */
static bool agrees_exactly(const report *done) {
    if (result_obstructions(&done->found) > 0 ||
        datum_get(done->found.sections, "overridden") != NULL) {
        return false;
    }
    if (done->traits.omits_some_gaps) {
        return done->command->glues;
    }
    return number_sign(&done->found.max_gap) == 0;
}

static void cite_gluing_of_functions(report *done) {
    uint64_t mismatches = done->found.by_kind[OBSTRUCTION_MISMATCH];
    if (mismatches > 0) {
        datum *assumptions = cite(done, "mismatch_rules_out_gluing",
                                  "If two claims at one place differ, no function on the union of "
                                  "the views' places restricts to every view.");
        datum_add_format(&done->found.pool, assumptions, NULL,
                         "Claims differed beyond the tolerance at %" PRIu64 " place%s.", mismatches,
                         plural_ending(mismatches));
    } else if (agrees_exactly(done)) {
        datum *assumptions = cite(done, "compatible_functions_glue_uniquely",
                                  "Functions that agree wherever they overlap are the restrictions "
                                  "of exactly one function on the union of their places.");
        assume(done, assumptions, "The claims at every overlap were equal: no gap was above 0.");
    }
}

static void cite_certificate(report *done) {
    datum *assumptions =
        cite(done, "certificate_rules_out_global_section",
             "If a weighted sum of a site's equations and bounds has every coefficient 0 and is "
             "false, by a modulus that the ring admits, no global section meets them all.");
    assume(done, assumptions, "The maps were affine, and commuted if a target was solved for.");
    assume(done, assumptions, "The no_gluing obstruction gives the weights and the modulus.");
}

static void cite_duality(report *done) {
    datum *assumptions =
        cite(done, "weak_duality",
             "Multipliers whose left sides cancel, and which keep within the dual norm, bound the "
             "cost of every global section that keeps to the fixed views and the bounds.");
    assume(done, assumptions, "The ring was Q, the maps were affine and the weights positive.");
    assume(done, assumptions, "The repair's certificate gives the multipliers.");
}

void theorems_cite(report *done) {
    if (done->command->success == NULL) {
        return;
    }
    if (done->traits.has_restrictions && !done->command->repairs) {
        cite_propagation(done);
    }
    if (done->found.checked_overlaps > 0) {
        cite_judge(done);
        if (done->traits.has_filter) {
            cite_filter(done);
        }
        cite_merge(done);
        if (!done->traits.has_restrictions) {
            cite_gluing_of_functions(done);
        }
    }
    if (done->found.by_kind[OBSTRUCTION_NO_GLUING] > 0) {
        cite_certificate(done);
    }
    const datum *repair = datum_get(done->found.sections, "repair");
    if (datum_get(datum_get(repair, "certificate"), "weights") != NULL) {
        cite_duality(done);
    }
}
