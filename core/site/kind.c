#include "core/site/kind.h"

#include "core/base/memory.h"
#include "core/site/algebra/site_algebra.h"
#include "core/site/check/check.h"
#include "core/site/load/load.h"

#include <stdlib.h>

static const char *const FIELDS[] = {"ring",     "opens",        "complex",       "dims",
                                     "maps",     "restrictions", "intersections", "covers",
                                     "sections", "bounds",       "weights",       NULL};

static bool create(shf_problem *problem, shf_error *error) {
    finite_site *site = allocate(1, sizeof *site, error);
    if (site == NULL) {
        return false;
    }
    site->settings = &problem->settings;
    site->source = &problem->source;
    problem->body = site;
    return true;
}

static void destroy(void *body) {
    if (body != NULL) {
        site_clear(body);
        free(body);
    }
}

const problem_kind SITE_KIND = {
    .name = "site",
    .traits = {.has_restrictions = true,
               .has_filter = true,
               .claims_numbers = true,
               .place_parts = {"open"}},
    .fields = FIELDS,
    .create = create,
    .load = site_load,
    .check = site_check,
    .glue = site_glue,
    .destroy = destroy,
};
