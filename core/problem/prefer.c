#include "core/problem/prefer.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

size_t *rank_preferred_views(const name_table *views, const shf_glue_options *request,
                             const char *what, shf_error *error) {
    size_t *ranks = allocate(views->count, sizeof *ranks, error);
    if (ranks == NULL) {
        return NULL;
    }
    for (size_t view = 0; view < views->count; view++) {
        ranks[view] = NOT_PREFERRED;
    }
    for (size_t i = 0; i < request->prefer_count; i++) {
        uint32_t view = 0;
        if (!name_table_require(views, text_of(request->prefer[i]), what, NOWHERE, &view, error)) {
            free(ranks);
            return NULL;
        }
        ranks[view] = smaller(ranks[view], i);
    }
    return ranks;
}
