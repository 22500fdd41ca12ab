#include "reports/prose/headline.h"

#include "reports/prose/culprit.h"
#include "reports/prose/repair_text.h"

static const char *const NOUNS[OBSTRUCTION_KIND_COUNT][2] = {
    [OBSTRUCTION_INVALID_COVER] = {"fault in a cover", "faults in covers"},
    [OBSTRUCTION_INVALID_OVERLAP] = {"invalid overlap", "invalid overlaps"},
    [OBSTRUCTION_SHAPE_MISMATCH] = {"shape mismatch", "shape mismatches"},
    [OBSTRUCTION_UNCOVERED] = {"array with uncovered elements", "arrays with uncovered elements"},
    [OBSTRUCTION_NO_GLUING] = {"system without a solution", "systems without a solution"},
    [OBSTRUCTION_MISMATCH] = {"mismatch", "mismatches"},
    [OBSTRUCTION_PATH_DEPENDENT] = {"path-dependent value", "path-dependent values"},
    [OBSTRUCTION_UNDEFINED_VALUE] = {"undefined value", "undefined values"},
    [OBSTRUCTION_MISSING_SECTION] = {"missing section", "missing sections"},
    [OBSTRUCTION_MISSING_OVERLAP] = {"missing overlap", "missing overlaps"},
    [OBSTRUCTION_MISSING_ARRAY] = {"missing array", "missing arrays"},
    [OBSTRUCTION_NOTHING_COMPARED] = {"view compared with nothing", "views compared with nothing"},
    [OBSTRUCTION_DUPLICATE_KEY] = {"duplicate key", "duplicate keys"},
    [OBSTRUCTION_MISSING_ROW] = {"missing row", "missing rows"},
    [OBSTRUCTION_MISSING_COLUMN] = {"missing column", "missing columns"},
    [OBSTRUCTION_MISSING_FIELD] = {"missing field", "missing fields"},
    [OBSTRUCTION_UNCOMPARED_ARRAY] = {"array compared with nothing",
                                      "arrays compared with nothing"},
    [OBSTRUCTION_DTYPE_MISMATCH] = {"type mismatch", "type mismatches"},
    [OBSTRUCTION_UNMATCHED_ROW] = {"unmatched row", "unmatched rows"},
    [OBSTRUCTION_MISSING_FILE] = {"missing file", "missing files"},
};

static text field_text(const datum *record, const char *name) {
    return datum_text(datum_get(record, name));
}

static bool is_positive(text exact) {
    return exact.length > 0 && !text_is(exact, "0");
}

static void say(report_headline *said, text sentence) {
    said->sentences[said->sentence_count++] = sentence;
}

text headline_count(arena *pool, obstruction_kind kind, uint64_t count) {
    return arena_format(pool, "%s %s", phrase_count(pool, count).bytes, NOUNS[kind][count != 1]);
}

text headline_tally(arena *pool, const result *found) {
    buffer out = {0};
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (found->by_kind[kind] > 0) {
            buffer_format(&out, "%s%s", out.length > 0 ? ", " : "",
                          headline_count(pool, kind, found->by_kind[kind]).bytes);
        }
    }
    return phrase_keep(pool, &out);
}

static void add_tolerance(arena *pool, buffer *out, const datum *tolerance) {
    size_t parts = 0;
    for (const datum *part = datum_first(tolerance); part != NULL; part = part->next) {
        if (is_positive(datum_text(part))) {
            buffer_format(out, "%s %s %s", parts++ == 0 ? ", with tolerance" : " +", part->name,
                          phrase_magnitude(pool, datum_text(part)).bytes);
        }
    }
}

static bool compared_only_keys(const report *done) {
    const datum *columns = datum_get(datum_get(done->fields, "summary"), "columns");
    return columns != NULL && datum_first(columns) == NULL && done->found.checked_overlaps == 0;
}

static text describe_extent(arena *pool, const report *done) {
    if (compared_only_keys(done)) {
        return arena_format(pool, "Compared the keys of %s, and no values.",
                            phrase_counted(pool, done->found.view_count, "view").bytes);
    }
    buffer out = {0};
    buffer_format(&out, "Compared %s at %s",
                  phrase_counted(pool, done->found.view_count, "view").bytes,
                  phrase_counted(pool, done->found.checked_overlaps, "overlap").bytes);
    add_tolerance(pool, &out, datum_get(done->fields, "tolerance"));
    buffer_add_char(&out, '.');
    text gap = field_text(done->fields, "max_gap");
    text radius = field_text(done->fields, "consistency_radius");
    if (is_positive(gap)) {
        buffer_format(&out, " The largest gap is %s", phrase_magnitude(pool, gap).bytes);
        if (is_positive(radius)) {
            buffer_format(&out, " and the consistency radius %s",
                          phrase_magnitude(pool, radius).bytes);
        }
        buffer_add_char(&out, '.');
    }
    return phrase_keep(pool, &out);
}

static text describe_baseline(arena *pool, const report *done) {
    uint64_t total = result_obstructions(&done->found);
    buffer out = {0};
    buffer_format(&out, "Against the baseline: %s new, %s accepted, %s stale.",
                  phrase_count(pool, total - done->accepted).bytes,
                  phrase_count(pool, done->accepted).bytes, phrase_count(pool, done->stale).bytes);
    if (done->found.by_kind[OBSTRUCTION_NOTHING_COMPARED] > 0) {
        buffer_add_string(&out, " A baseline never accepts nothing_compared.");
    }
    if (done->found.by_kind[OBSTRUCTION_UNCOMPARED_ARRAY] > 0) {
        buffer_add_string(&out, " A baseline never accepts uncompared_array.");
    }
    return phrase_keep(pool, &out);
}

static text describe_budget(arena *pool, const report *done) {
    uint64_t mismatches = report_new_count(done, OBSTRUCTION_MISMATCH);
    const char *outcome = done->within_budget ? "is met, so the run passes" : "is exceeded";
    if (result_obstructions(&done->found) - done->accepted > mismatches) {
        outcome = "excuses no other kind of obstruction";
    }
    return arena_format(pool, "The limit on mismatches (%s) %s.", done->budget, outcome);
}

text headline_cut(arena *pool, const report *done, uint64_t shown) {
    uint64_t total = result_obstructions(&done->found);
    if (shown >= total) {
        return NO_TEXT;
    }
    if (shown == total - done->accepted && !done->lists_in_full) {
        return text_of("Accepted findings are left out; --max-findings all lists them.");
    }
    return arena_format(
        pool, "Listed %s of %s; --max-findings all or --report FILE.csv lists every one.",
        phrase_count(pool, shown).bytes, phrase_counted(pool, total, "obstruction").bytes);
}

static void describe_gluing(arena *pool, const report *done, report_headline *said) {
    int64_t overridden = datum_integer(datum_get(done->fields, "overridden_count"));
    if (overridden > 0) {
        say(said,
            arena_format(pool, "The preferred views settled %s.",
                         headline_count(pool, OBSTRUCTION_MISMATCH, (uint64_t)overridden).bytes));
    }
    const datum *freedom = datum_get(done->fields, "freedom");
    if (freedom != NULL && datum_integer(freedom) == 0) {
        say(said, text_of("The global section is unique."));
    } else if (freedom != NULL) {
        say(said, arena_format(pool, "The global section is one of many: their freedom is %s.",
                               phrase_value(pool, freedom).bytes));
    }
    text output = field_text(done->fields, "output");
    if (output.length > 0) {
        say(said, arena_format(pool, "Wrote %s.", phrase_plain(pool, output).bytes));
    } else if (said->mood == TONE_BAD && done->command->glues) {
        say(said, text_of("Nothing was written."));
    }
}

static text describe_device(arena *pool, const datum *backend) {
    bool matched = datum_integer(datum_get(backend, "cpu_oracle_matches")) != 0;
    bool sampled = text_is(field_text(backend, "oracle"), "sample");
    const char *checked = sampled ? "matched on a sample" : "matched";
    return arena_format(pool, "Kernels ran on %s; the CPU oracle %s.",
                        phrase_value(pool, datum_get(backend, "device")).bytes,
                        matched ? checked : "did not confirm them");
}

static text describe_cpu(arena *pool, const datum *backend) {
    text reason = phrase_plain(pool, field_text(backend, "fallback_reason"));
    return arena_format(pool, "Ran on the CPU%s%s.", reason.length > 0 ? ": " : "", reason.bytes);
}

static const char *excuse_of(bool by_baseline_alone) {
    return by_baseline_alone ? "obstructed, all accepted" : "obstructed, within the limit";
}

static void choose_verdict(arena *pool, const report *done, report_headline *said) {
    bool obstructed = result_obstructions(&done->found) > 0;
    if (obstructed && report_passes(done)) {
        said->verdict = text_of(excuse_of(result_obstructions(&done->found) == done->accepted));
        said->mood = TONE_ACCEPTED;
    } else if (obstructed) {
        said->verdict = text_of("obstructed");
        said->mood = TONE_BAD;
    } else if (done->command->success == NULL) {
        text ring = phrase_plain(pool, field_text(done->fields, "ring"));
        said->verdict =
            arena_format(pool, "cohomology%s%s", ring.length > 0 ? " over " : "", ring.bytes);
        said->mood = TONE_PLAIN;
    } else {
        said->verdict = text_of(done->command->success);
        said->mood = TONE_GOOD;
    }
}

void headline_of(arena *pool, const report *done, report_headline *said) {
    *said = (report_headline){.name = phrase_plain(pool, text_of(done->name)),
                              .tally = headline_tally(pool, &done->found),
                              .listed = datum_count(datum_get(done->fields, "obstructions")),
                              .culprit = culprit_sentence(pool, done),
                              .worst = culprit_worst(pool, done)};
    choose_verdict(pool, done, said);
    /* Equations can be glued without any overlap. */
    if (done->command->is_check || done->found.checked_overlaps > 0) {
        say(said, describe_extent(pool, done));
    }
    if (repair_text_is_wanted(done)) {
        say(said, repair_text_extent(pool, done));
        say(said, repair_text_cost(pool, done));
    }
    if (done->command->glues || done->command->repairs) {
        describe_gluing(pool, done, said);
    }
    const datum *backend = datum_get(done->fields, "backend");
    if (datum_integer(datum_get(backend, "hip_executed")) != 0) {
        say(said, describe_device(pool, backend));
    } else if (datum_get(done->fields, "timings") != NULL) {
        say(said, describe_cpu(pool, backend));
    }
    if (done->has_baseline) {
        say(said, describe_baseline(pool, done));
    }
    if (done->budget != NULL && result_obstructions(&done->found) > done->accepted) {
        say(said, describe_budget(pool, done));
    }
    said->cut = headline_cut(pool, done, said->listed);
}

static void add_share(buffer *out, size_t count, const char *words) {
    if (count > 0) {
        buffer_format(out, "%s%zu %s", out->length > 0 ? ", " : "", count, words);
    }
}

void headline_of_all(arena *pool, const report_set *run, report_headline *said) {
    size_t failed = 0;
    size_t obstructed = 0;
    size_t limited = 0;
    for (size_t i = 0; i < run->count; i++) {
        failed += !report_passes(run->reports[i]);
        obstructed += result_obstructions(&run->reports[i]->found) > 0;
        limited += run->reports[i]->within_budget &&
                   report_new_count(run->reports[i], OBSTRUCTION_MISMATCH) > 0;
    }
    *said = (report_headline){.name = phrase_counted(pool, run->count + run->unchecked, "problem"),
                              .verdict = text_of("compatible"),
                              .mood = TONE_GOOD,
                              .tally = NO_TEXT,
                              .culprit = NO_TEXT,
                              .worst = NO_TEXT,
                              .cut = NO_TEXT};
    if (failed > 0 || run->unchecked > 0) {
        said->verdict = text_of(failed > 0 ? "obstructed" : "incomplete");
        said->mood = TONE_BAD;
    } else if (obstructed > 0) {
        said->verdict = text_of(excuse_of(limited == 0));
        said->mood = TONE_ACCEPTED;
    } else {
        return;
    }
    buffer out = {0};
    add_share(&out, run->unchecked, "could not be checked");
    add_share(&out, failed, "obstructed");
    add_share(&out, limited, "within the limit");
    add_share(&out, obstructed - failed - limited, "accepted");
    add_share(&out, run->count - obstructed, "compatible");
    said->tally = phrase_keep(pool, &out);
}
