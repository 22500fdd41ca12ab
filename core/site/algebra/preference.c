#include "core/site/algebra/preference.h"

#include "core/base/memory.h"

#include <stdlib.h>

bool preference_init(site_preference *choice, const sheaf *values, const char *const *views,
                     size_t view_count, shf_error *error) {
    const finite_site *site = values->site;
    *choice = (site_preference){.section_count = site->section_count};
    choice->priority = allocate(site->section_count, sizeof *choice->priority, error);
    choice->given_up = allocate(site->section_count, sizeof *choice->given_up, error);
    bool ok = choice->priority != NULL && choice->given_up != NULL &&
              composites_init(&choice->walk, values, error);
    for (size_t i = 0; ok && i < view_count; i++) {
        uint32_t section = NO_SECTION;
        ok = site_require_view(site, "--prefer", views[i], &section, error);
        if (ok && choice->priority[section] == 0) {
            choice->priority[section] = (uint32_t)(view_count - i);
        }
    }
    return ok;
}

/* Marks the coordinates of a view's section that one coordinate of its claim at `open` reads. */
static bool give_up(site_preference *choice, uint32_t view, uint32_t open, size_t coordinate,
                    shf_error *error) {
    composites *walk = &choice->walk;
    const finite_site *site = walk->values->site;
    bool **marks = &choice->given_up[site->opens[view].section];
    if (*marks == NULL) {
        *marks = allocate(site->graph.dimension[view], sizeof **marks, error);
        if (*marks == NULL) {
            return false;
        }
    }
    if (walk->step_count == 0 || walk->steps[0].open != view) {
        composites_forget(walk);
        if (!composites_walk(walk, view, error)) {
            return false;
        }
    }
    const matrix *map = composites_find(walk, open)->composite;
    if (map == NULL) {
        (*marks)[coordinate] = true;
        return true;
    }
    matrix_row reads = matrix_row_at(map, coordinate + 1);
    for (size_t i = 0; i < reads.count; i++) {
        if (reads.entries[i].column > 0) {
            (*marks)[reads.entries[i].column - 1] = true;
        }
    }
    return true;
}

bool preference_settle(void *user, uint32_t open, size_t count, const uint32_t *views,
                       const number *const *values, uint32_t *winner, shf_error *error) {
    site_preference *choice = user;
    const sheaf *glued = choice->walk.values;
    const finite_site *site = glued->site;
    size_t best = 0;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t priority = choice->priority[site->opens[views[i]].section];
        if (priority > highest) {
            best = i;
            highest = priority;
        }
    }
    *winner = highest == 0 ? NO_OPEN : views[best];
    bool ok = true;
    for (size_t i = 0; highest > 0 && i < count; i++) {
        /* A view of another cover has no equations to give up. */
        size_t dimension = glued->kept[views[i]] ? site->graph.dimension[open] : 0;
        for (size_t coordinate = 0; ok && coordinate < dimension; coordinate++) {
            ok = !claims_conflict(&values[i][coordinate], &values[best][coordinate], 1) ||
                 give_up(choice, views[i], open, coordinate, error);
        }
    }
    return ok;
}

bool preference_gives_up(const site_preference *choice, size_t section, size_t coordinate) {
    return choice->given_up[section] != NULL && choice->given_up[section][coordinate];
}

void preference_clear(site_preference *choice) {
    for (size_t i = 0; choice->given_up != NULL && i < choice->section_count; i++) {
        free(choice->given_up[i]);
    }
    free(choice->given_up);
    free(choice->priority);
    composites_clear(&choice->walk);
    *choice = (site_preference){0};
}
