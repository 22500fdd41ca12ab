#include "core/problem/shared_files.h"
#include "core/tables/plan/plan.h"

static bool takes_rows_as_they_are(const table_view *view) {
    return view->definition_count == 0 && view->where.name.bytes == NULL && !view->rolls_up;
}

static text part_of(const table_view *view) {
    const text parts[] = {view->sheet, view->table, view->query};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (parts[i].bytes != NULL) {
            return parts[i];
        }
    }
    return view->pointer;
}

bool plan_warn_of_shared_files(table_plan *plan, const run *options, result *found,
                               shf_error *error) {
    shared_files seen = {.options = options, .found = found};
    bool ok = true;
    for (size_t index = 0; ok && index < plan->view_count; index++) {
        const table_view *view = plan->views[index].stated;
        for (size_t i = 0; ok && takes_rows_as_they_are(view) && i < view->files.count; i++) {
            ok = shared_files_note(&seen, index, view->files.items[i], part_of(view), error);
        }
    }
    shared_files_clear(&seen);
    return ok;
}
