#include "core/site/check/covers.h"

#include "core/base/memory.h"
#include "core/site/check/containment.h"
#include "core/site/check/intersections.h"

#include <stdlib.h>

static bool report_empty_cover(site_job *job, size_t index, shf_error *error) {
    const site_cover *cover = &job->site->covers[index];
    entry item;
    site_job_count(job, OBSTRUCTION_INVALID_COVER, cover->target);
    if (!site_job_begin(job, OBSTRUCTION_INVALID_COVER, (finding_rank){index, 0, 0}, cover->target,
                        &item)) {
        return true;
    }
    text target = entry_open_name(job, &item, cover->target);
    entry_add_views(job, &item, NULL, 0);
    entry_add_origin(job, &item, cover->target, cover->origin);
    datum_add_string(&item.pool, item.record, "reason", "no_members");
    datum_add_format(&item.pool, item.record, "message", "The cover of \"%.*s\" has no members.",
                     TEXT_ARG(target));
    return finding_keep(job->found, &item, error);
}

typedef struct member_fault {
    obstruction_kind kind;
    const char *reason; /* NULL if the kind says it all */
    const char *words;  /* they complete "In the cover of X, the member U ..." */
} member_fault;

static const member_fault OUTSIDE = {OBSTRUCTION_INVALID_COVER, "outside_target",
                                     "does not lie inside the target, and is left out"};
static const member_fault REPEATED = {OBSTRUCTION_INVALID_COVER, "repeated_member", "is repeated"};
static const member_fault SECTIONLESS = {OBSTRUCTION_MISSING_SECTION, NULL, "has no section"};

static bool report_member(site_job *job, const member_fault *fault, size_t index, size_t place,
                          shf_error *error) {
    const obstruction_kind kind = fault->kind;
    const site_cover *cover = &job->site->covers[index];
    const site_member *member = &cover->members[place];
    uint32_t at = kind == OBSTRUCTION_INVALID_COVER ? cover->target : member->open;
    entry item;
    site_job_count(job, kind, at);
    if (!site_job_begin(job, kind, (finding_rank){index, place, 0}, at, &item)) {
        return true;
    }
    text target = entry_open_name(job, &item, cover->target);
    text name = entry_open_name(job, &item, member->open);
    entry_add_views(job, &item, &member->open, 1);
    entry_add_origin(job, &item, member->open, member->origin);
    if (fault->reason != NULL) {
        datum_add_string(&item.pool, item.record, "reason", fault->reason);
    }
    datum_add_format(&item.pool, item.record, "message",
                     "In the cover of \"%.*s\", the member \"%.*s\" %s.", TEXT_ARG(target),
                     TEXT_ARG(name), fault->words);
    return finding_keep(job->found, &item, error);
}

static bool keep_members(site_job *job, cover_members *kept, const bool *is_inside,
                         shf_error *error) {
    const site_cover *cover = &job->site->covers[kept->cover];
    bool ok = cover->member_count > 0 || report_empty_cover(job, kept->cover, error);
    for (size_t i = 0; ok && i < cover->member_count; i++) {
        uint32_t open = cover->members[i].open;
        if (!is_inside[i]) {
            ok = report_member(job, &OUTSIDE, kept->cover, i, error);
        } else if (kept->number_of[open] != 0) {
            ok = report_member(job, &REPEATED, kept->cover, i, error);
        } else {
            kept->opens[kept->count++] = open;
            kept->number_of[open] = (uint32_t)kept->count;
            ok = site_section_of(job->site, open) != NULL ||
                 report_member(job, &SECTIONLESS, kept->cover, i, error);
        }
    }
    return ok;
}

bool site_check_covers(site_job *job, shf_error *error) {
    const finite_site *site = job->site;
    cover_members kept = {.opens = allocate(site->open_count, sizeof *kept.opens, error),
                          .number_of = allocate(site->open_count, sizeof *kept.number_of, error)};
    intersection_index listings = {0};
    containment members = {0};
    bool ok = kept.opens != NULL && kept.number_of != NULL &&
              containment_find(&members, site, &job->walk, error) &&
              (!site->has_intersections || check_intersections(job, &listings, error));
    for (; ok && kept.cover < site->cover_count; kept.cover++) {
        ok = keep_members(job, &kept, members.of_cover[kept.cover], error) &&
             (!site->has_intersections || check_member_pairs(job, &listings, &kept, error));
        while (kept.count > 0) {
            kept.number_of[kept.opens[--kept.count]] = 0;
        }
    }
    intersection_index_clear(&listings);
    containment_clear(&members);
    free(kept.opens);
    free(kept.number_of);
    return ok;
}
