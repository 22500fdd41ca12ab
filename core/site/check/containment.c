#include "core/site/check/containment.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

typedef struct targeted_cover {
    uint32_t target;
    uint32_t deepest; /* the greatest level of a member that has no section */
    size_t cover;
} targeted_cover;

static targeted_cover describe_cover(const finite_site *site, size_t index) {
    const site_cover *cover = &site->covers[index];
    targeted_cover made = {.target = cover->target, .cover = index};
    for (size_t i = 0; i < cover->member_count; i++) {
        const uint32_t open = cover->members[i].open;
        if (site_section_of(site, open) == NULL && site->graph.level[open] > made.deepest) {
            made.deepest = site->graph.level[open];
        }
    }
    return made;
}

/* A target's first cover is the one that needs the deepest walk. */
static int compare_covers(const void *left, const void *right) {
    const targeted_cover *a = left;
    const targeted_cover *b = right;
    return a->target != b->target ? compare_unsigned(a->target, b->target)
                                  : compare_unsigned(b->deepest, a->deepest);
}

static bool test_members(containment *found, const finite_site *site, size_t index,
                         const site_walk *walk, shf_error *error) {
    const site_cover *cover = &site->covers[index];
    bool *is_inside = arena_allocate(&found->pool, cover->member_count, sizeof *is_inside);
    for (size_t i = 0; is_inside != NULL && i < cover->member_count; i++) {
        is_inside[i] = walk->has[cover->members[i].open];
    }
    found->of_cover[index] = is_inside;
    return arena_check(&found->pool, error);
}

bool containment_find(containment *found, const finite_site *site, site_walk *walk,
                      shf_error *error) {
    *found = (containment){.of_cover = allocate(site->cover_count, sizeof(bool *), error)};
    targeted_cover *covers = allocate(site->cover_count, sizeof *covers, error);
    bool ok = found->of_cover != NULL && covers != NULL;
    for (size_t i = 0; ok && i < site->cover_count; i++) {
        covers[i] = describe_cover(site, i);
    }
    if (ok) {
        qsort(covers, site->cover_count, sizeof *covers, compare_covers);
    }
    for (size_t i = 0; ok && i < site->cover_count; i++) {
        if (i == 0 || covers[i].target != covers[i - 1].target) {
            site_walk_to_views(walk, site, covers[i].cover, covers[i].deepest);
        }
        ok = test_members(found, site, covers[i].cover, walk, error);
    }
    free(covers);
    return ok;
}

void containment_clear(containment *found) {
    free((void *)found->of_cover);
    arena_clear(&found->pool);
}
