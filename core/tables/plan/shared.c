/* Warns of files that two views read alike, as when a glob also catches the other view's file. */
#include "core/problem/fingerprint.h"
#include "core/tables/plan/plan.h"

typedef struct seen_files {
    name_table identities;
    size_t *first_view; /* for each identity */
} seen_files;

static bool takes_rows_as_they_are(const table_view *view) {
    return view->definition_count == 0 && view->where.name.bytes == NULL && !view->rolls_up &&
           view->pointer.bytes == NULL;
}

/* Sets `first_view` to the first that read this file, which may be `view` itself. */
static bool note_file(seen_files *seen, const fingerprint *print, size_t view, size_t *first_view,
                      shf_error *error) {
    size_t known = seen->identities.count;
    uint32_t file = 0;
    text identity = {(const char *)print->identity, sizeof print->identity};
    if (!name_table_add(&seen->identities, identity, &file, error)) {
        return false;
    }
    if (file == known) {
        seen->first_view[file] = view;
    }
    *first_view = seen->first_view[file];
    return true;
}

/* One warning is enough for a view, however many of its files are shared. */
static bool check_view(const table_plan *plan, size_t index, const fingerprint *prints,
                       seen_files *seen, result *found, shf_error *error) {
    const view_plan *view = &plan->views[index];
    bool warned = false;
    bool ok = true;
    for (size_t i = 0; ok && i < view->stated->files.count; i++) {
        const fingerprint *print = &prints[view->stated->files.items[i]];
        size_t first = index;
        ok = !print->is_regular || note_file(seen, print, index, &first, error);
        if (ok && first != index && !warned) {
            warned = true;
            ok = result_warn(found, error, "shared_file",
                             "\"%.*s\" and \"%.*s\" both read %s, so it was compared with itself.",
                             TEXT_ARG(plan->views[first].stated->name),
                             TEXT_ARG(view->stated->name), view->sources[i].shown);
        }
    }
    return ok;
}

bool plan_warn_of_shared_files(table_plan *plan, const run *options, result *found,
                               shf_error *error) {
    seen_files seen = {.first_view =
                           arena_allocate(&plan->pool, plan->source_count, sizeof(size_t))};
    bool ok = arena_check(&plan->pool, error);
    for (size_t i = 0; ok && options->prints != NULL && i < plan->view_count; i++) {
        ok = !takes_rows_as_they_are(plan->views[i].stated) ||
             check_view(plan, i, options->prints, &seen, found, error);
    }
    name_table_clear(&seen.identities);
    return ok;
}
