#include "core/arrays/check/shape_findings.h"

#include "core/arrays/check/layout_hints.h"
#include "core/arrays/summary.h"
#include "core/formats/json_write.h"
#include "core/result/finding.h"

#include <stdlib.h>

typedef struct shape_reporter {
    const array_plan *plan; /* NULL once the parts are merged */
    result *found;
    uint64_t contents; /* arrays with elements */
    buffer order;
    buffer words;
    buffer hint;
    const global_array **twins; /* NULL until an array is missing */
} shape_reporter;

/* Counts an obstruction, and starts `item` if it is to be listed. */
static bool begin(shape_reporter *job, obstruction_kind kind, size_t array, size_t view,
                  entry *item) {
    job->order.length = 0;
    job->words.length = 0;
    job->hint.length = 0;
    order_add_count(&job->order, array);
    order_add_count(&job->order, view);
    job->found->by_kind[kind]++;
    if (!finding_wanted(job->found, kind, buffer_text(&job->order))) {
        return false;
    }
    *item = finding_begin(job->found, kind, buffer_text(&job->order));
    return true;
}

/* Ends `item` with the message in `words`. */
static bool keep(shape_reporter *job, entry *item, const char *hint, shf_error *error) {
    datum_add_text(&item->pool, item->record, "message", buffer_text(&job->words));
    if (*hint != '\0') {
        datum_add_string(&item->pool, item->record, "hint", hint);
    }
    return finding_keep(job->found, item, error);
}

static size_t number_of(const shape_reporter *job, const global_array *array) {
    return (size_t)(array - job->plan->arrays);
}

static void add_holders(const shape_reporter *job, const global_array *array, entry *item) {
    for (size_t i = 0; i < array->piece_count; i++) {
        if (piece_starts_view(array, i)) {
            finding_add_view(job->found, item, item->record, array->pieces[i].view);
        }
    }
}

/* Writes what a piece has, or nothing if it does not count. */
typedef void piece_speller(buffer *out, const array_plan *plan, const array_piece *piece);

/* Groups the views by what their pieces have, as a mismatch does by their values. */
static bool add_groups(shape_reporter *job, const global_array *array, piece_speller *spell,
                       entry *item, shf_error *error) {
    name_table spellings = {0};
    datum **groups = arena_allocate(&item->pool, array->piece_count, sizeof(datum *));
    uint32_t *last_views = arena_allocate(&item->pool, array->piece_count, sizeof *last_views);
    bool ok = arena_check(&item->pool, error);
    for (size_t i = 0; ok && i < array->piece_count; i++) {
        const array_piece *piece = &array->pieces[i];
        uint32_t id = 0;
        spell(&job->words, job->plan, piece);
        if (job->words.length == 0) {
            continue;
        }
        ok = name_table_add(&spellings, buffer_text(&job->words), &id, error);
        if (ok && groups[id] == NULL) {
            groups[id] = finding_add_value(item);
            datum_add_text(&item->pool, groups[id], "value", spellings.names[id]);
        }
        if (ok && last_views[id] != piece->view + 1) {
            finding_add_view(job->found, item, groups[id], piece->view);
            last_views[id] = piece->view + 1;
        }
        job->words.length = 0;
    }
    name_table_clear(&spellings);
    if (!ok) {
        arena_clear(&item->pool);
    }
    return ok;
}

static void spell_shape(buffer *out, const array_plan *plan, const array_piece *piece) {
    (void)plan;
    write_indices(out, piece->joined, piece->rank);
}

static void describe_misfit(shape_reporter *job, const global_array *array) {
    const array_piece *misfit = array->misfit;
    const array_piece *beside = array->misfit_beside;
    const text *names = job->found->view_names;
    if (beside != NULL) {
        buffer_format(&job->words, "\"%s\" has the shape ", piece_file(job->plan->problem, misfit));
        write_indices(&job->words, misfit->shape, misfit->rank);
        buffer_format(&job->words, ", but \"%s\" of the same view has ",
                      piece_file(job->plan->problem, beside));
        write_indices(&job->words, beside->shape, beside->rank);
        return;
    }
    buffer_format(&job->words, "\"%.*s\" has the shape ", TEXT_ARG(names[misfit->view]));
    write_indices(&job->words, misfit->joined, misfit->rank);
    if (array->stated_axes != 0) {
        buffer_add_string(&job->words, ", which does not fit the problem's ");
    } else {
        buffer_format(&job->words, ", but \"%.*s\" has ", TEXT_ARG(names[array->pieces->view]));
    }
    write_indices(&job->words, array->shape, array->rank);
}

static bool report_shape_mismatch(shape_reporter *job, const global_array *array,
                                  shf_error *error) {
    const array_piece *misfit = array->misfit;
    entry item;
    for (size_t i = 0; i < array->piece_count; i++) {
        job->found->coverage[array->pieces[i].view].claims += piece_elements(&array->pieces[i]);
    }
    if (!begin(job, OBSTRUCTION_SHAPE_MISMATCH, number_of(job, array), 0, &item)) {
        return true;
    }
    datum_add_place(&item.pool, item.record, array, NULL);
    add_holders(job, array, &item);
    if (!add_groups(job, array, spell_shape, &item, error)) {
        return false;
    }
    describe_misfit(job, array);
    if (array->sharded != NULL || misfit->is_shard) {
        buffer_format(&job->words, "; shards are joined along axis %zu",
                      array->sharded != NULL ? array->sharded->axis : misfit->shard_axis);
    }
    buffer_add_string(&job->words, ", so the array was not compared.");
    hint_at_layout(&job->hint, job->plan, array);
    return keep(job, &item, buffer_string(&job->hint), error);
}

/* An expression's results have no dtype. */
static bool keeps_dtype(const array_plan *plan, const array_piece *piece) {
    const array_view *view = &plan->model->views[piece->view];
    return view->expression == 0 && !view->unpacks;
}

static void spell_dtype(buffer *out, const array_plan *plan, const array_piece *piece) {
    buffer_add_string(out, keeps_dtype(plan, piece) ? piece_type_name(piece) : "");
}

/* A piece whose type is not that of `*first`; NULL if there is none. */
static const array_piece *find_other_dtype(const array_plan *plan, const global_array *array,
                                           const array_piece **first) {
    *first = NULL;
    for (const array_piece *piece = array->pieces; piece < array->pieces + array->piece_count;
         piece++) {
        if (keeps_dtype(plan, piece)) {
            *first = *first == NULL ? piece : *first;
            if (!pieces_share_type(piece, *first)) {
                return piece;
            }
        }
    }
    return NULL;
}

static bool report_dtypes(shape_reporter *job, const global_array *array, const array_piece *first,
                          const array_piece *other, shf_error *error) {
    entry item;
    if (other != NULL && allows(job->plan->problem->waived, ALLOW_DTYPE_CHANGES)) {
        return count_waived_array(job->found, ALLOW_DTYPE_CHANGES, 1, array->name, error);
    }
    if (other == NULL || !begin(job, OBSTRUCTION_DTYPE_MISMATCH, number_of(job, array), 0, &item)) {
        return true;
    }
    datum_add_place(&item.pool, item.record, array, NULL);
    add_holders(job, array, &item);
    if (!add_groups(job, array, spell_dtype, &item, error)) {
        return false;
    }
    buffer_format(&job->words, "\"%.*s\" has %s, but \"%.*s\" has %s.",
                  TEXT_ARG(job->found->view_names[other->view]), piece_type_name(other),
                  TEXT_ARG(job->found->view_names[first->view]), piece_type_name(first));
    return keep(job, &item, waiver_hint(ALLOW_DTYPE_CHANGES), error);
}

static bool report_uncovered(shape_reporter *job, const global_array *array, shf_error *error) {
    entry item;
    if (array->first_uncovered == NULL ||
        !begin(job, OBSTRUCTION_UNCOVERED, number_of(job, array), 0, &item)) {
        return true;
    }
    datum_add_place(&item.pool, item.record, array, array->first_uncovered);
    add_holders(job, array, &item);
    datum_add_numeral(&item.pool, item.record, "count", &array->uncovered);
    buffer_add_string(&job->words, "No view holds this element; such elements in all: ");
    number_write(&job->words, &array->uncovered);
    buffer_add_char(&job->words, '.');
    return keep(job, &item,
                "If the views are not meant to fill the shape, set \"partial\": true; a lost tile "
                "would then go unchecked, and glue writes \"nodata\" there.",
                error);
}

static bool report_missing_from(shape_reporter *job, const global_array *array, size_t view,
                                shf_error *error) {
    const text *names = job->found->view_names;
    job->twins = job->twins != NULL ? job->twins : find_prefix_twins(job->plan, error);
    if (job->twins == NULL) {
        return false;
    }
    const global_array *twin = job->twins[number_of(job, array)];
    entry item;
    if (!begin(job, OBSTRUCTION_MISSING_ARRAY, number_of(job, array), view, &item)) {
        return true;
    }
    datum_add_place(&item.pool, item.record, array, NULL);
    finding_add_view(job->found, &item, item.record, view);
    buffer_format(&job->words, "\"%.*s\" lacks this array, which \"%.*s\" holds.",
                  TEXT_ARG(names[view]), TEXT_ARG(names[array->pieces->view]));
    if (twin != NULL) {
        hint_at_rename(&job->hint, job->plan, array, twin);
    } else if (array->is_attribute) {
        buffer_add_string(&job->hint, ATTRIBUTE_HINT);
    } else {
        buffer_add_string(&job->hint, "If it may lack arrays, set \"partial\": true on view ");
        json_write_string(&job->hint, names[view]);
        buffer_add_string(&job->hint, "; any array that it loses would then go unchecked.");
    }
    return keep(job, &item, buffer_string(&job->hint), error);
}

static bool report_missing(shape_reporter *job, const global_array *array, shf_error *error) {
    size_t next_piece = 0;
    for (size_t view = 0; view < job->found->view_count; view++) {
        const size_t first_piece = next_piece;
        while (next_piece < array->piece_count && array->pieces[next_piece].view == view) {
            next_piece++;
        }
        if (next_piece == first_piece && !job->plan->model->views[view].partial &&
            !report_missing_from(job, array, view, error)) {
            return false;
        }
    }
    return true;
}

static bool holds_elements(const global_array *array) {
    bool found = false;
    for (size_t i = 0; i < array->piece_count && !found; i++) {
        found = piece_elements(&array->pieces[i]) > 0;
    }
    return found;
}

static bool has_nodata(const global_array *array) {
    bool found = array->nodata->kind != NODATA_NONE;
    for (size_t i = 0; i < array->piece_count && !found; i++) {
        found = array->pieces[i].has_nodata;
    }
    return found;
}

/* Leaves word for report_uncompared_arrays that this array must turn out to have an overlap. */
static bool expect_overlap(const shape_reporter *job, const global_array *array, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < array->piece_count; i++) {
        const tally_key holder = {TOPIC_HOLDER, number_of(job, array), array->pieces[i].view};
        ok = tally_add(&job->found->tallies, holder, 1, error);
    }
    return ok;
}

static bool report_array(shape_reporter *job, global_array *array, shf_error *error) {
    const array_piece *first = NULL;
    const array_piece *other = find_other_dtype(job->plan, array, &first);
    const uint64_t before = result_obstructions(job->found);
    const bool has_elements = holds_elements(array);
    if ((array->misfit != NULL && !report_shape_mismatch(job, array, error)) ||
        !report_dtypes(job, array, first, other, error) ||
        !(job->plan->model->partial ||
          (report_uncovered(job, array, error) && report_missing(job, array, error)))) {
        return false;
    }
    job->contents += has_elements;
    const bool is_named = result_obstructions(job->found) > before;
    const bool surely_overlaps = array->has_overlap && !has_nodata(array);
    array->is_sound = !is_named && other == NULL && has_elements && surely_overlaps;
    return is_named || !has_elements || surely_overlaps ||
           allows(job->plan->problem->waived, ALLOW_UNCOMPARED_ARRAYS) ||
           expect_overlap(job, array, error);
}

static bool close_reporter(shape_reporter *job, bool ok, shf_error *error) {
    ok = ok && buffer_check(&job->order, error) && buffer_check(&job->words, error) &&
         buffer_check(&job->hint, error);
    buffer_clear(&job->order);
    buffer_clear(&job->words);
    buffer_clear(&job->hint);
    free((void *)job->twins);
    return ok;
}

bool report_shape_findings(array_plan *plan, result *found, shf_error *error) {
    /* Views are not empty for having all their arrays left out. */
    shape_reporter job = {.plan = plan, .found = found, .contents = plan->left_out.count};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->array_count; i++) {
        job.contents += plan->arrays[i].is_sound;
        ok = plan->arrays[i].is_sound || report_array(&job, &plan->arrays[i], error);
    }
    ok = ok && waiver_count_contents(plan->problem, found, job.contents, error);
    return close_reporter(&job, ok, error);
}

static bool report_uncompared(shape_reporter *job, size_t array, text name, tally_run holders,
                              shf_error *error) {
    entry item;
    if (!begin(job, OBSTRUCTION_UNCOMPARED_ARRAY, array, 0, &item)) {
        return true;
    }
    datum_add_text(&item.pool, datum_add_record(&item.pool, item.record, "at"), "array", name);
    for (size_t i = 0; i < holders.count; i++) {
        if (holders.first[i].key.detail < job->found->view_count) {
            finding_add_view(job->found, &item, item.record, holders.first[i].key.detail);
        }
    }
    buffer_add_string(&job->words, "No element of this array was compared with another.");
    return keep(job, &item, waiver_hint(ALLOW_UNCOMPARED_ARRAYS), error);
}

bool report_uncompared_arrays(result *found, shf_error *error) {
    shape_reporter job = {.found = found};
    if (tally_topic_count(&found->tallies, TOPIC_HOLDER) == 0) {
        return true;
    }
    tally_set_sort(&found->tallies);
    bool ok = true;
    size_t array = 0;
    for (const datum *facts = datum_first(datum_get(found->facts, "arrays")); ok && facts != NULL;
         facts = facts->next, array++) {
        const tally_run holders = find_tally_run(&found->tallies, TOPIC_HOLDER, array);
        if (holders.count > 0 &&
            tally_count(&found->tallies, (tally_key){TOPIC_OVERLAPS, array, 0}) == 0) {
            ok = report_uncompared(&job, array, datum_text(datum_get(facts, "array")), holders,
                                   error);
        }
    }
    return close_reporter(&job, ok, error);
}
