/* Shortcuts past opens that have no section, so that a cover does not pay for those under it. */
#include "core/site/shape.h"

#include "core/base/memory.h"

static void add_lead(site_leads *leads, uint32_t open) {
    if (leads->count > MOST_LEADS) {
        return;
    }
    for (uint32_t i = 0; i < leads->count; i++) {
        if (leads->opens[i] == open) {
            return;
        }
    }
    if (leads->count < MOST_LEADS) {
        leads->opens[leads->count] = open;
    }
    leads->count++;
}

static void add_leads_through(const site *space, site_leads *leads, uint32_t inner) {
    const site_leads *further = &space->shape.leads[inner];
    if (site_section_of(space, inner) != NULL || further->count > MOST_LEADS) {
        add_lead(leads, inner);
        return;
    }
    for (uint32_t i = 0; i < further->count; i++) {
        add_lead(leads, further->opens[i]);
    }
}

bool site_find_leads(site *space, shf_error *error) {
    site_shape *shape = &space->shape;
    if (space->cover_count == 0) {
        return true;
    }
    shape->leads = allocate(space->open_count, sizeof *shape->leads, error);
    if (shape->leads == NULL) {
        return false;
    }
    for (size_t i = space->open_count; i-- > 0;) {
        uint32_t open = shape->order[i];
        for (uint32_t edge = shape->down.start[open]; edge < shape->down.start[open + 1]; edge++) {
            add_leads_through(space, &shape->leads[open], shape->down.edges[edge].open);
        }
    }
    return true;
}
