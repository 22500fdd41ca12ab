#include "core/arrays/check/shape_findings.h"

#include "core/arrays/summary.h"
#include "core/result/finding.h"

#include <inttypes.h>

enum {
    MOST_NAMES = 5
};

typedef struct shape_reporter {
    const array_plan *plan;
    const array_model *model;
    result *found;
    buffer order;
    buffer words;
} shape_reporter;

/* Counts an obstruction, and starts `item` if it is to be listed. */
static bool begin(shape_reporter *job, obstruction_kind kind, const global_array *array,
                  size_t view, entry *item) {
    job->order.length = 0;
    job->words.length = 0;
    order_add_count(&job->order, (uint64_t)(array - job->plan->arrays));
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
    if (hint != NULL) {
        datum_add_string(&item->pool, item->record, "hint", hint);
    }
    return finding_keep(job->found, item, error);
}

static void add_holders(const shape_reporter *job, const global_array *array, entry *item) {
    for (size_t i = 0; i < array->piece_count; i++) {
        finding_add_view(job->found, item, item->record, array->pieces[i].view);
    }
}

/* Groups the views by their shapes, as a mismatch does by their values. */
static bool add_shapes(shape_reporter *job, const global_array *array, entry *item,
                       shf_error *error) {
    name_table shapes = {0};
    datum **groups = arena_allocate(&item->pool, array->piece_count, sizeof(datum *));
    bool ok = arena_check(&item->pool, error);
    for (size_t i = 0; ok && i < array->piece_count; i++) {
        const array_piece *piece = &array->pieces[i];
        uint32_t id = 0;
        write_indices(&job->words, piece->shape, piece->rank);
        ok = name_table_add(&shapes, buffer_text(&job->words), &id, error);
        if (ok && groups[id] == NULL) {
            groups[id] = finding_add_value(item);
            datum_add_text(&item->pool, groups[id], "value", shapes.names[id]);
        }
        finding_add_view(job->found, item, groups[id], piece->view);
        job->words.length = 0;
    }
    name_table_clear(&shapes);
    return ok;
}

static bool report_shape_mismatch(shape_reporter *job, const global_array *array,
                                  shf_error *error) {
    const array_piece *misfit = array->misfit;
    entry item;
    for (size_t i = 0; i < array->piece_count; i++) {
        job->found->coverage[array->pieces[i].view].claims += piece_elements(&array->pieces[i]);
    }
    if (!begin(job, OBSTRUCTION_SHAPE_MISMATCH, array, 0, &item)) {
        return true;
    }
    datum_add_place(&item.pool, item.record, array, NULL);
    add_holders(job, array, &item);
    if (!add_shapes(job, array, &item, error)) {
        arena_clear(&item.pool);
        return false;
    }
    buffer_format(&job->words, "\"%.*s\" has the shape ",
                  TEXT_ARG(job->found->view_names[misfit->view]));
    write_indices(&job->words, misfit->shape, misfit->rank);
    if (job->model->has_shape) {
        buffer_add_string(&job->words, ", which does not fit the problem's ");
    } else {
        buffer_format(&job->words, ", but \"%.*s\" has ",
                      TEXT_ARG(job->found->view_names[array->pieces->view]));
    }
    write_indices(&job->words, array->shape, array->rank);
    if (array->sharded != NULL) {
        buffer_format(&job->words, "; shards are joined along axis %zu", array->sharded->axis);
    }
    buffer_add_string(&job->words, ", so the array was not compared.");
    return keep(job, &item, NULL, error);
}

static bool report_uncovered(shape_reporter *job, const global_array *array, shf_error *error) {
    entry item;
    if (array->first_uncovered == NULL || !begin(job, OBSTRUCTION_UNCOVERED, array, 0, &item)) {
        return true;
    }
    datum_add_place(&item.pool, item.record, array, array->first_uncovered);
    add_holders(job, array, &item);
    datum_add_numeral(&item.pool, item.record, "count", &array->uncovered);
    buffer_add_string(&job->words, "No view holds this element; such elements in all: ");
    number_write(&job->words, &array->uncovered);
    buffer_add_char(&job->words, '.');
    return keep(job, &item,
                "If the views are not meant to fill the shape, set \"partial\": true; glue then "
                "writes \"nodata\" there.",
                error);
}

static bool report_missing(shape_reporter *job, const global_array *array, shf_error *error) {
    const text *names = job->found->view_names;
    size_t next_piece = 0;
    for (size_t view = 0; view < job->found->view_count; view++) {
        entry item;
        if (next_piece < array->piece_count && array->pieces[next_piece].view == view) {
            next_piece++;
        } else if (!job->model->views[view].partial &&
                   begin(job, OBSTRUCTION_MISSING_ARRAY, array, view, &item)) {
            datum_add_place(&item.pool, item.record, array, NULL);
            finding_add_view(job->found, &item, item.record, view);
            buffer_format(&job->words, "\"%.*s\" lacks this array, which \"%.*s\" holds.",
                          TEXT_ARG(names[view]), TEXT_ARG(names[array->pieces->view]));
            if (!keep(job, &item,
                      "If a view may lack arrays, set \"partial\": true on it (with no problem "
                      "file, pass --partial).",
                      error)) {
                return false;
            }
        }
    }
    return true;
}

static bool warn_of_left_out(shape_reporter *job, shf_error *error) {
    const name_table *names = &job->plan->left_out;
    job->words.length = 0;
    for (size_t i = 0; i < names->count && i < MOST_NAMES; i++) {
        buffer_format(&job->words, "%s\"%.*s\"", i > 0 ? ", " : "", TEXT_ARG(names->names[i]));
    }
    return names->count == 0 ||
           result_warn(job->found, error, "ignored_arrays",
                       "Arrays that \"compare\" or \"ignore\" leaves out: %zu (%s%s).",
                       names->count, buffer_string(&job->words),
                       names->count > MOST_NAMES ? ", ..." : "");
}

static bool warn_of_idle_rules(const shape_reporter *job, shf_error *error) {
    const array_plan *plan = job->plan;
    for (size_t i = 0; i < job->model->sharded.count; i++) {
        const name_rule *rule = &job->model->sharded.rules[i];
        size_t array = 0;
        while (array < plan->array_count && plan->arrays[array].sharded != rule) {
            array++;
        }
        if (array == plan->array_count &&
            !result_warn(job->found, error, "unused_pattern",
                         "The pattern \"%.*s\" of \"sharded\" applies to no array.",
                         TEXT_ARG(rule->glob))) {
            return false;
        }
    }
    return true;
}

/* Sorting as text puts rank10 before rank2, and glue would join their shards that way. */
static bool warn_of_shard_order(const shape_reporter *job, shf_error *error) {
    const array_plan *plan = job->plan;
    for (size_t i = 0; i < plan->array_count; i++) {
        const global_array *array = &plan->arrays[i];
        for (size_t k = 1; array->sharded != NULL && k < array->piece_count; k++) {
            const char *before = piece_file(plan->problem, &array->pieces[k - 1]);
            const char *after = piece_file(plan->problem, &array->pieces[k]);
            if (before != NULL && after != NULL && strcmp(before, after) < 0 &&
                strverscmp(before, after) > 0) {
                return result_warn(job->found, error, "shard_order",
                                   "Shards are joined in the order of the views, which puts \"%s\" "
                                   "before \"%s\". If that is wrong, list the files in order.",
                                   before, after);
            }
        }
    }
    return true;
}

static bool warn_of_unread(const shape_reporter *job, shf_error *error) {
    const array_plan *plan = job->plan;
    size_t count = 0;
    size_t first = 0;
    for (size_t file = job->model->file_count; file-- > 0;) {
        if (plan->headers[file].listing.unread > 0) {
            count++;
            first = job->model->files[file].view;
        }
    }
    if (count > 0 &&
        !result_warn(job->found, error, "trailing_bytes",
                     "Files with bytes after their array, which were not compared: %zu, starting "
                     "with \"%.*s\".",
                     count, TEXT_ARG(job->found->view_names[first]))) {
        return false;
    }
    return plan->ignored_elements == 0 ||
           result_warn(job->found, error, "ignored_elements",
                       "Elements outside the shape, which \"boundary\" leaves out: %" PRIu64 ".",
                       plan->ignored_elements);
}

bool report_shape_findings(const array_plan *plan, result *found, shf_error *error) {
    const array_model *model = plan->model;
    shape_reporter job = {.plan = plan, .model = model, .found = found};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->array_count; i++) {
        const global_array *array = &plan->arrays[i];
        ok = (array->misfit == NULL || report_shape_mismatch(&job, array, error)) &&
             (model->partial ||
              (report_uncovered(&job, array, error) && report_missing(&job, array, error)));
    }
    ok = ok && warn_of_left_out(&job, error) && warn_of_idle_rules(&job, error) &&
         warn_of_shard_order(&job, error) && warn_of_unread(&job, error) &&
         buffer_check(&job.order, error) && buffer_check(&job.words, error);
    buffer_clear(&job.order);
    buffer_clear(&job.words);
    return ok;
}
