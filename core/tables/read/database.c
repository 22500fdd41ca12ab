/* Opens a table or query of a database through its module, which gives the digest of the rows. */
#include "core/base/module.h"
#include "core/problem/fingerprint.h"
#include "core/tables/read/typed.h"

static bool open_database(module_id which, table_source *source, const source_request *request,
                          shf_error *error) {
    const table_view *view = request->view;
    const position at = {.file = source->shown};
    if (view->files.count == 0) {
        return fail_input(error, at, "a database is read from its file or server, not from memory");
    }
    const table_module *module = module_load(which, at, error);
    fingerprint_set *inputs = request->options->inputs;
    fingerprint *print = &inputs->prints[view->files.items[request->file]];
    /* Ranks compare the digests of their rows even where none is to be reported. */
    const table_request asked = {.shown = source->shown,
                                 .path = print->input->path,
                                 .table = view->table.bytes,
                                 .query = view->query.bytes,
                                 .rows_digest_kind =
                                     inputs->kind == DIGEST_NONE ? DIGEST_XXH128 : inputs->kind,
                                 .rows_digest = &print->sum};
    opened_table table = {0};
    if (module == NULL) {
        return false;
    }
    if (!module->open(&asked, &table, error)) {
        table_release(module, &table);
        return false;
    }
    return typed_start(source, request, module, &table, error);
}

static bool open_sqlite(table_source *source, const source_request *request, shf_error *error) {
    return open_database(MODULE_SQLITE, source, request, error);
}

static bool open_postgresql(table_source *source, const source_request *request, shf_error *error) {
    return open_database(MODULE_POSTGRESQL, source, request, error);
}

const table_reader SQLITE_READER = {.open = open_sqlite, TYPED_READER_FUNCTIONS};
const table_reader POSTGRESQL_READER = {.open = open_postgresql, TYPED_READER_FUNCTIONS};
