#include "core/site/kind.h"

#include "core/base/memory.h"
#include "core/site/algebra/site_algebra.h"
#include "core/site/check.h"
#include "core/site/load.h"

#include <stdlib.h>

static const char *const FIELDS[] = {"ring",         "opens",         "complex", "dims",     "maps",
                                     "restrictions", "intersections", "covers",  "sections", NULL};

static bool create(problem *question, shf_error *error) {
    site *space = allocate(1, sizeof *space, error);
    if (space == NULL) {
        return false;
    }
    space->source = &question->source;
    question->body = space;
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
    .fields = FIELDS,
    .create = create,
    .load = site_load,
    .check = site_check,
    .glue = site_glue,
    .destroy = destroy,
};
