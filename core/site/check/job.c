#include "core/site/check/job.h"

void site_job_count(site_job *job, obstruction_kind kind, uint32_t open) {
    job->found->by_kind[kind]++;
    if (open < FIGURE_MAX_OPENS) {
        job->obstructed[open] = true;
    }
}

/* If memory runs out it gives the first order of all, and the entry then carries the failure. */
static text order_of(site_job *job, finding_rank rank) {
    job->order.length = 0;
    order_add_count(&job->order, rank.cover);
    order_add_count(&job->order, rank.first);
    order_add_count(&job->order, rank.second);
    return buffer_text(&job->order);
}

void entry_add_place(const site_job *job, entry *item, uint32_t open) {
    face_name room;
    datum *at = datum_add_record(&item->pool, item->record, "at");
    datum_add_text(&item->pool, at, "open", site_open_name(job->site, open, &room));
}

static entry begin_finding(site_job *job, obstruction_kind kind, text order, uint64_t cover,
                           uint32_t open) {
    entry item = finding_begin(job->found, kind, order);
    shf_error unused;
    item.pool.failed |= job->order.failed || !json_index_positions(job->source, &unused);
    if (open != NO_OPEN) {
        entry_add_place(job, &item, open);
    }
    if (job->site->cover_count > 0 && kind != OBSTRUCTION_INVALID_OVERLAP) {
        datum_add_count(&item.pool, item.record, "cover", cover);
    }
    return item;
}

bool site_job_begin(site_job *job, obstruction_kind kind, finding_rank rank, uint32_t open,
                    entry *item) {
    text order = order_of(job, rank);
    if (!finding_wanted(job->found, kind, order)) {
        return false;
    }
    *item = begin_finding(job, kind, order, rank.cover, open);
    return true;
}

bool site_job_begin_mismatch(site_job *job, uint32_t cover, uint32_t open, mismatch_rank *rank,
                             entry *item) {
    rank->order = order_of(job, (finding_rank){cover, open, 0});
    if (!mismatch_wanted(job->found, rank)) {
        return false;
    }
    *item = begin_finding(job, OBSTRUCTION_MISMATCH, rank->order, cover, open);
    return true;
}

bool site_job_begin_witness(site_job *job, finding_rank rank, uint32_t view, uint32_t open,
                            entry *item) {
    text order = order_of(job, rank);
    if (!listing_wants(&job->found->witnesses, order)) {
        return false;
    }
    *item = witness_begin(job->found, view, order);
    item->pool.failed |= job->order.failed;
    entry_add_place(job, item, open);
    if (job->site->cover_count > 1) {
        datum_add_count(&item->pool, item->record, "cover", rank.cover);
    }
    return true;
}

text entry_open_name(const site_job *job, entry *item, uint32_t open) {
    face_name room;
    return arena_copy(&item->pool, site_open_name(job->site, open, &room));
}

static void add_names(const site_job *job, entry *item, datum *list, const uint32_t *opens,
                      size_t count) {
    face_name room;
    for (size_t i = 0; i < count; i++) {
        datum_add_text(&item->pool, list, NULL, site_open_name(job->site, opens[i], &room));
    }
}

void entry_add_views(const site_job *job, entry *item, const uint32_t *opens, size_t count) {
    add_names(job, item, datum_add_list(&item->pool, item->record, "views"), opens, count);
}

void entry_add_path(const site_job *job, entry *item, datum *record, const uint32_t *opens,
                    size_t count) {
    add_names(job, item, datum_add_list(&item->pool, record, "path"), opens, count);
}

void entry_add_origin(const site_job *job, entry *item, uint32_t open, size_t origin) {
    if (origin == 0) {
        return;
    }
    position at = site_position(job->site, origin);
    datum *sources = datum_add_list(&item->pool, item->record, "provenance");
    datum *source = datum_add_record(&item->pool, sources, NULL);
    datum_add_text(&item->pool, source, "view", entry_open_name(job, item, open));
    datum_add_string(&item->pool, source, "file", at.file);
    datum_add_count(&item->pool, source, "line", at.line);
    datum_add_count(&item->pool, source, "column", at.column);
}

void entry_add_value(const site_job *job, entry *item, datum *record, uint32_t open,
                     const number *value) {
    datum *list = datum_add_list(&item->pool, record, "value");
    for (size_t i = 0; i < job->site->graph.dimension[open]; i++) {
        datum_add_exact(&item->pool, list, NULL, is_unclaimed(&value[i]) ? NULL : &value[i]);
    }
}
