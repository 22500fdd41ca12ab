/* Warns of a file that two views read alike, as when a glob also catches the other view's file. */
#include "core/problem/fingerprint.h"
#include "core/tables/plan.h"

static bool takes_rows_as_they_are(const table_view *view) {
    return view->definition_count == 0 && view->where.name.bytes == NULL && !view->rolls_up &&
           view->pointer.bytes == NULL;
}

bool plan_warn_of_shared_files(table_plan *plan, const run *options, result *found,
                               shf_error *error) {
    name_table files = {0};
    size_t *first_view = arena_allocate(&plan->pool, plan->source_count, sizeof *first_view);
    bool ok = arena_check(&plan->pool, error);
    for (size_t i = 0; ok && options->prints != NULL && i < plan->view_count; i++) {
        const table_view *view = plan->views[i].stated;
        for (size_t k = 0; ok && takes_rows_as_they_are(view) && k < view->files.count; k++) {
            const fingerprint *print = &options->prints[view->files.items[k]];
            if (!print->is_regular) {
                continue;
            }
            size_t known = files.count;
            uint32_t file = 0;
            text identity = {(const char *)print->identity, sizeof print->identity};
            ok = name_table_add(&files, identity, &file, error);
            if (ok && file == known) {
                first_view[file] = i;
            } else if (ok && first_view[file] != i) {
                ok = result_warn(
                    found, error, "shared_file",
                    "\"%.*s\" and \"%.*s\" both read %s, so it was compared with itself.",
                    TEXT_ARG(plan->views[first_view[file]].stated->name), TEXT_ARG(view->name),
                    plan->views[i].sources[k].shown);
            }
        }
    }
    name_table_clear(&files);
    return ok;
}
