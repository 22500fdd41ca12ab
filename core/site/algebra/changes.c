#include "core/site/algebra/changes.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

typedef struct moved_view {
    number distance; /* in the coordinate that moves most */
    size_t view;
} moved_view;

static int compare_farthest_first(const void *first, const void *second) {
    const moved_view *a = first;
    const moved_view *b = second;
    int order = number_compare(&b->distance, &a->distance);
    return order != 0 ? order : compare_unsigned(a->view, b->view);
}

static void measure_distance(number *distance, const site_section *given, const number *values) {
    number change = {0};
    for (size_t i = 0; i < given->length; i++) {
        if (!is_unclaimed(&given->values[i])) {
            number_subtract(&change, &values[i], &given->values[i]);
            number_abs(&change, &change);
        }
        if (number_compare(&change, distance) > 0) {
            number_set(distance, &change);
        }
    }
    number_clear(&change);
}

static void describe_change(arena *pool, datum *item, const site_section *given,
                            const number *values) {
    datum *from = datum_add_list(pool, item, "from");
    datum *to = datum_add_list(pool, item, "to");
    datum *by = datum_add_list(pool, item, "by");
    number change = {0};
    for (size_t i = 0; i < given->length; i++) {
        bool is_claimed = !is_unclaimed(&given->values[i]);
        number_subtract(&change, &values[i], is_claimed ? &given->values[i] : &values[i]);
        datum_add_exact(pool, from, NULL, is_claimed ? &given->values[i] : NULL);
        datum_add_exact(pool, to, NULL, &values[i]);
        datum_add_exact(pool, by, NULL, is_claimed ? &change : NULL);
    }
    number_clear(&change);
}

bool changes_report(const site_system *system, const number *assignment, result *found,
                    datum *record, shf_error *error) {
    const finite_site *site = system->values->site;
    moved_view *moves = allocate(site->section_count, sizeof *moves, error);
    if (moves == NULL) {
        return false;
    }
    size_t count = 0;
    for (size_t view = 0; view < site->section_count; view++) {
        const site_section *given = &site->sections[view];
        moves[count].view = view;
        measure_distance(&moves[count].distance, given, assignment + system->starts[given->open]);
        count += number_sign(&moves[count].distance) != 0;
    }
    qsort(moves, count, sizeof *moves, compare_farthest_first);
    datum *changes = datum_add_list(&found->pool, record, "changes");
    for (size_t i = 0; i < count; i++) {
        const site_section *given = &site->sections[moves[i].view];
        datum *item = datum_add_record(&found->pool, changes, NULL);
        datum_add_text(&found->pool, item, "view", found->view_names[moves[i].view]);
        describe_change(&found->pool, item, given, assignment + system->starts[given->open]);
        number_clear(&moves[i].distance);
    }
    free(moves);
    return true;
}
