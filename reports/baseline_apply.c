/* Accepting the findings that a baseline records. Only one finding is unpacked at a time. */
#include "core/base/memory.h"
#include "core/result/deferred.h"
#include "core/result/finding.h"
#include "reports/baseline_entries.h"
#include "reports/identity.h"

#include <stdlib.h>

/* How an identity stands in the problem at hand. */
typedef enum entry_state {
    NOT_RECORDED,
    RECORDED,
    RECORDED_AND_FOUND
} entry_state;

typedef struct baseline_pass {
    const baseline *known;
    report *done;
    unsigned char *states; /* an entry_state for each identity */
    name_table subjects;   /* the summary's columns or arrays */
    uint64_t *new_counts;  /* of mismatches, for each of those and one more */
    worst_set new_worst;
    arena scratch;
} baseline_pass;

static bool find_entry(baseline_pass *pass, const datum *finding) {
    uint32_t id =
        name_table_find(&pass->known->identities, finding_identity(&pass->scratch, finding));
    if (id == NO_NAME || pass->states[id] == NOT_RECORDED) {
        return false;
    }
    pass->states[id] = RECORDED_AND_FOUND;
    return true;
}

/* An entry without pins is from an earlier release, or was loosened by hand. */
static bool is_accepted(baseline_pass *pass, obstruction_kind kind, datum *finding) {
    const datum *pin = datum_get(finding, FINDING_PIN);
    bool has_unknown_pin = pin != NULL && pin->type == SHF_FIELD_NULL;
    bool is_recorded = !has_unknown_pin && find_entry(pass, finding);
    if (finding_drop_pins(finding)) {
        is_recorded |= find_entry(pass, finding);
    }
    return is_recorded && kind != OBSTRUCTION_NOTHING_COMPARED &&
           kind != OBSTRUCTION_UNCOMPARED_ARRAY;
}

static bool note_new_mismatch(baseline_pass *pass, const entry *item, shf_error *error) {
    const datum *finding = item->record;
    number gap = {0};
    const datum *subject = place_subject(datum_get(finding, "at"));
    uint32_t id = name_table_find(&pass->subjects, datum_text(subject));
    mismatch_rank rank = mismatch_rank_of(finding, &gap);
    rank.subject = id == NO_NAME ? pass->subjects.count : id;
    rank.order = item->order;
    pass->new_counts[rank.subject]++;
    bool ok = worst_offer(&pass->new_worst, &rank, item, error);
    number_clear(&gap);
    return ok;
}

static bool judge_entry(baseline_pass *pass, const packed_entry *item, bool *accepted,
                        shf_error *error) {
    report *done = pass->done;
    arena_reset(&pass->scratch);
    datum *finding = packed_record(item, &pass->scratch);
    text order = packed_order(item);
    obstruction_kind kind = finding_kind(order);
    *accepted = is_accepted(pass, kind, finding);
    if (!arena_check(&pass->scratch, error)) {
        return false;
    }
    if (*accepted) {
        done->accepted_by_kind[kind]++;
        return true;
    }
    const entry fresh = {.order = order, .record = finding};
    return listing_offer(&done->found.samples[kind], &fresh, error) &&
           (kind != OBSTRUCTION_MISMATCH || note_new_mismatch(pass, &fresh, error));
}

/* Moves the accepted findings behind the others. Both keep their order. */
static bool sort_out_findings(baseline_pass *pass, shf_error *error) {
    report *done = pass->done;
    listing *findings = &done->found.findings;
    packed_entry *accepted = allocate(findings->count, sizeof *accepted, error);
    if (accepted == NULL) {
        return false;
    }
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        listing_clear(&done->found.samples[kind]);
    }
    bool ok = true;
    for (size_t i = 0; i < findings->count; i++) {
        packed_entry item = findings->entries[i];
        bool is_known = false;
        ok = ok && judge_entry(pass, &item, &is_known, error);
        if (is_known) {
            accepted[done->accepted++] = item;
        } else {
            findings->entries[i - done->accepted] = item;
        }
    }
    for (size_t i = 0; i < done->accepted; i++) {
        findings->entries[findings->count - done->accepted + i] = accepted[i];
    }
    free(accepted);
    return ok;
}

static bool count_new_by_subject(baseline_pass *pass, shf_error *error) {
    result *found = &pass->done->found;
    datum *summary = datum_get(found->sections, "summary");
    datum *first = datum_first(summary_subjects(summary));
    for (const datum *row = first; row != NULL; row = row->next) {
        uint32_t id = 0;
        if (!name_table_add(&pass->subjects, datum_text(place_subject(row)), &id, error)) {
            return false;
        }
    }
    pass->new_counts = allocate(pass->subjects.count + 1, sizeof *pass->new_counts, error);
    if (pass->new_counts == NULL || !sort_out_findings(pass, error)) {
        return false;
    }
    for (datum *row = first; row != NULL; row = row->next) {
        uint32_t id = name_table_find(&pass->subjects, datum_text(place_subject(row)));
        datum_add_count(&found->pool, row, "new", pass->new_counts[id]);
        worst_unpack(&pass->new_worst, id, &found->pool,
                     datum_add_list(&found->pool, row, "new_worst"));
    }
    if (summary != NULL && summary_subjects(summary) == NULL) {
        worst_unpack(&pass->new_worst, 0, &found->pool,
                     datum_add_list(&found->pool, summary, "new_worst"));
    }
    return true;
}

/* Entries that were recorded for another problem of the same name are not this one's to miss. */
static bool list_stale(const baseline_pass *pass, uint32_t problem, shf_error *error) {
    const baseline *known = pass->known;
    report *done = pass->done;
    uint32_t file = done->problem_file == NULL
                        ? NO_NAME
                        : name_table_find(&known->files, text_of(done->problem_file));
    arena *pool = &done->found.pool;
    datum *stale = datum_add_list(pool, done->found.sections, "stale");
    for (size_t i = 0; i < known->count; i++) {
        const recorded_finding *recorded = &known->findings[i];
        bool of_namesake = file != NO_NAME && recorded->file != NO_NAME && recorded->file != file;
        if (recorded->problem != problem || of_namesake ||
            pass->states[recorded->identity] == RECORDED_AND_FOUND) {
            continue;
        }
        if (done->stale++ < done->max_findings && !recorded_unpack(recorded, pool, stale, error)) {
            return false;
        }
    }
    return arena_check(pool, error);
}

bool baseline_apply(const baseline *known, report *done, shf_error *error) {
    baseline_pass pass = {
        .known = known, .done = done, .states = allocate(known->identities.count, 1, error)};
    if (pass.states == NULL) {
        return false;
    }
    uint32_t problem = name_table_find(&known->problems, text_of(done->name));
    for (size_t i = 0; i < known->count; i++) {
        if (known->findings[i].problem == problem) {
            pass.states[known->findings[i].identity] = RECORDED;
        }
    }
    done->has_baseline = true;
    report_start_summary(done);
    bool ok = report_fill(done, DEFERRED_SUMMARY, error) && count_new_by_subject(&pass, error) &&
              list_stale(&pass, problem, error);
    free(pass.states);
    free(pass.new_counts);
    worst_set_clear(&pass.new_worst);
    name_table_clear(&pass.subjects);
    arena_clear(&pass.scratch);
    if (ok && problem == NO_NAME && done->found.findings.count > 0) {
        ok = result_warn(&done->found, error, "not_in_baseline",
                         "the baseline has no problem named \"%s\", so it accepts nothing here",
                         done->name);
    }
    return ok;
}
