#include "core/site/algebra/changes.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

typedef struct moved_view {
    number distance; /* in the coordinate that moves most */
    size_t view;
    datum *item;
} moved_view;

static int compare_farthest_first(const void *first, const void *second) {
    const moved_view *a = first;
    const moved_view *b = second;
    int order = number_compare(&b->distance, &a->distance);
    return order != 0 ? order : compare_unsigned(a->view, b->view);
}

static bool has_moved(const site_section *given, const number *values) {
    bool differs = false;
    for (size_t i = 0; !differs && i < given->length; i++) {
        differs = !is_unclaimed(&given->values[i]) && !number_equal(&values[i], &given->values[i]);
    }
    return differs;
}

static void describe_change(arena *pool, moved_view *move, const site_section *given,
                            const number *values) {
    datum *item = move->item;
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
        number_abs(&change, &change);
        number_keep_greater(&move->distance, &change);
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
        const number *values = assignment + system->starts[given->open];
        if (has_moved(given, values)) {
            moved_view *move = &moves[count++];
            *move = (moved_view){.view = view, .item = datum_new_record(&found->pool)};
            datum_add_text(&found->pool, move->item, "view", found->view_names[view]);
            describe_change(&found->pool, move, given, values);
        }
    }
    qsort(moves, count, sizeof *moves, compare_farthest_first);
    datum *changes = datum_add_list(&found->pool, record, "changes");
    for (size_t i = 0; i < count; i++) {
        datum_attach(changes, NULL, moves[i].item);
        number_clear(&moves[i].distance);
    }
    free(moves);
    return true;
}
