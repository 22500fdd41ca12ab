/* Shortcuts past opens that have no section, so that a cover does not pay for those under it. */
#include "core/site/model/graph.h"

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

static void add_leads_through(const finite_site *site, site_leads *leads, uint32_t inner) {
    const site_leads *further = &site->shape.leads[inner];
    if (site_section_of(site, inner) != NULL || further->count > MOST_LEADS) {
        add_lead(leads, inner);
        return;
    }
    for (uint32_t i = 0; i < further->count; i++) {
        add_lead(leads, further->opens[i]);
    }
}

bool site_find_section_shortcuts(finite_site *site, shf_error *error) {
    site_shape *shape = &site->shape;
    if (site->cover_count == 0) {
        return true;
    }
    shape->leads = allocate(site->open_count, sizeof *shape->leads, error);
    if (shape->leads == NULL) {
        return false;
    }
    for (size_t i = site->open_count; i-- > 0;) {
        uint32_t open = shape->order[i];
        for (uint32_t edge = shape->down.start[open]; edge < shape->down.start[open + 1]; edge++) {
            add_leads_through(site, &shape->leads[open], shape->down.edges[edge].open);
        }
    }
    return true;
}
