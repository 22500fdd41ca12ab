#include "core/site/check/filtration.h"

#include "core/algebra/integer.h"
#include "core/base/memory.h"
#include "core/site/check/propagate.h"

#include <stdlib.h>

/* Each view's open gets the farthest that its claims lie from the sections below it. */
static bool measure_block(void *user, propagation *block, shf_error *error) {
    (void)error;
    const finite_site *site = block->job->site;
    number *radii = user;
    number difference = {0};
    for (size_t i = 0; i < block->claim_count; i++) {
        const site_claim *made = &block->claims[i];
        const site_section *own = site_section_of(site, made->open);
        for (size_t j = 0; made->state == CLAIM_MADE && own != NULL && j < own->length; j++) {
            if (!is_unclaimed(&own->values[j]) && !is_unclaimed(&made->value[j])) {
                number_subtract(&difference, &own->values[j], &made->value[j]);
                number_abs(&difference, &difference);
                number_keep_greater(&radii[site->sections[made->view].open], &difference);
            }
        }
    }
    number_clear(&difference);
    return true;
}

static void list_radii(const finite_site *site, number *radii, result *found) {
    const site_edges *down = &site->graph.down;
    for (size_t i = site->open_count; i-- > 0;) {
        uint32_t open = site->graph.order[i];
        for (uint32_t edge = down->start[open]; edge < down->start[open + 1]; edge++) {
            number_keep_greater(&radii[open], &radii[down->edges[edge].open]);
        }
    }
    datum *record = datum_add_record(&found->pool, found->sections, "filtration");
    for (uint32_t open = 0; open < site->open_count; open++) {
        face_name room;
        datum_add_exact(&found->pool, record, site_open_name(site, open, &room).bytes,
                        found->without_gaps ? NULL : &radii[open]);
    }
}

bool site_report_filtration(site_job *job, shf_error *error) {
    const finite_site *site = job->site;
    uint32_t *place_of = allocate(site->open_count, sizeof *place_of, error);
    number *radii = allocate(site->open_count, sizeof *radii, error);
    propagation block = {0};
    bool ok = place_of != NULL && radii != NULL && site_check_field_names(site, NULL, error) &&
              propagation_init(&block, job, place_of, error);
    block.read = measure_block;
    block.user = radii;
    for (size_t view = 0; ok && view < site->section_count; view++) {
        ok = propagation_add_view(&block, site->sections[view].open, error);
    }
    ok = ok && propagation_finish_block(&block, error);
    if (ok) {
        list_radii(site, radii, job->found);
    }
    propagation_clear(&block);
    numbers_free(radii, site->open_count);
    free(place_of);
    return ok;
}
