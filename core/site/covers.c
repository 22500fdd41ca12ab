#include "core/site/covers.h"

#include "core/base/memory.h"
#include "core/site/intersections.h"

#include <stdlib.h>

static bool report_empty_cover(inspection *job, size_t index, shf_error *error) {
    const site_cover *cover = &job->space->covers[index];
    entry item;
    inspection_count(job, OBSTRUCTION_INVALID_COVER, cover->target);
    if (!inspection_begin(job, OBSTRUCTION_INVALID_COVER, (finding_rank){index, 0, 0},
                          cover->target, &item)) {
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

/* `fault` completes "In the cover of X, the member U ...". */
static bool report_member(inspection *job, obstruction_kind kind, size_t index, size_t place,
                          const char *fault, shf_error *error) {
    const site_cover *cover = &job->space->covers[index];
    const site_member *member = &cover->members[place];
    uint32_t at = kind == OBSTRUCTION_INVALID_COVER ? cover->target : member->open;
    entry item;
    inspection_count(job, kind, at);
    if (!inspection_begin(job, kind, (finding_rank){index, place, 0}, at, &item)) {
        return true;
    }
    text target = entry_open_name(job, &item, cover->target);
    text name = entry_open_name(job, &item, member->open);
    entry_add_views(job, &item, &member->open, 1);
    entry_add_origin(job, &item, member->open, member->origin);
    if (kind == OBSTRUCTION_INVALID_COVER) {
        const char *reason = job->walk.has[member->open] ? "repeated_member" : "outside_target";
        datum_add_string(&item.pool, item.record, "reason", reason);
    }
    datum_add_format(&item.pool, item.record, "message",
                     "In the cover of \"%.*s\", the member \"%.*s\" %s.", TEXT_ARG(target),
                     TEXT_ARG(name), fault);
    return finding_keep(job->found, &item, error);
}

static uint32_t deepest_without_section(const site *space, const site_cover *cover) {
    uint32_t deepest = 0;
    for (size_t i = 0; i < cover->member_count; i++) {
        uint32_t open = cover->members[i].open;
        if (site_section_of(space, open) == NULL && space->shape.level[open] > deepest) {
            deepest = space->shape.level[open];
        }
    }
    return deepest;
}

static bool keep_members(inspection *job, cover_members *kept, shf_error *error) {
    const site_cover *cover = &job->space->covers[kept->cover];
    site_walk_to_views(&job->walk, job->space, kept->cover,
                       deepest_without_section(job->space, cover));
    bool ok = cover->member_count > 0 || report_empty_cover(job, kept->cover, error);
    for (size_t i = 0; ok && i < cover->member_count; i++) {
        uint32_t open = cover->members[i].open;
        if (!job->walk.has[open]) {
            ok = report_member(job, OBSTRUCTION_INVALID_COVER, kept->cover, i,
                               "does not lie inside the target, and is left out", error);
        } else if (kept->number_of[open] != 0) {
            ok =
                report_member(job, OBSTRUCTION_INVALID_COVER, kept->cover, i, "is repeated", error);
        } else {
            kept->opens[kept->count++] = open;
            kept->number_of[open] = (uint32_t)kept->count;
            ok = site_section_of(job->space, open) != NULL ||
                 report_member(job, OBSTRUCTION_MISSING_SECTION, kept->cover, i, "has no section",
                               error);
        }
    }
    return ok;
}

bool site_inspect_covers(inspection *job, shf_error *error) {
    const site *space = job->space;
    cover_members kept = {.opens = allocate(space->open_count, sizeof *kept.opens, error),
                          .number_of = allocate(space->open_count, sizeof *kept.number_of, error)};
    intersection_index listings = {0};
    bool ok = kept.opens != NULL && kept.number_of != NULL &&
              (!space->has_intersections || inspect_intersections(job, &listings, error));
    for (; ok && kept.cover < space->cover_count; kept.cover++) {
        ok = keep_members(job, &kept, error) &&
             (!space->has_intersections || inspect_member_pairs(job, &listings, &kept, error));
        while (kept.count > 0) {
            kept.number_of[kept.opens[--kept.count]] = 0;
        }
    }
    intersection_index_clear(&listings);
    free(kept.opens);
    free(kept.number_of);
    return ok;
}
