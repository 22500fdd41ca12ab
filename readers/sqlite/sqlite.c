/* A table or query of an SQLite file, which is opened read-only. Each cell has its own type. */
#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/base/memory.h"
#include "core/base/module.h"
#include "core/base/suggest.h"
#include "core/formats/arrow_builder.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    BUSY_MILLISECONDS = 5000
};

typedef struct sqlite_table {
    table_request request;
    sqlite3 *connection;
    sqlite3_stmt *rows;
    row_supply supply;
    built_cell *cells;
    arena pool;
} sqlite_table;

/* `shown` is NULL once the rows are being read. */
static bool fail_in_sqlite(const sqlite_table *self, const char *shown, shf_error *error) {
    const int code = sqlite3_errcode(self->connection);
    const char *message = sqlite3_errmsg(self->connection);
    if (code == SQLITE_NOMEM) {
        return fail_memory(error);
    }
    if (code == SQLITE_BUSY || code == SQLITE_IOERR) {
        return fail_run(error, "%s%sSQLite: %s; run again", shown == NULL ? "" : shown,
                        shown == NULL ? "" : ": ", message);
    }
    if (code == SQLITE_AUTH) {
        message = "a query must be a SELECT, since a database is only ever read";
    }
    return fail_input(error, (position){.file = shown}, "SQLite: %s", message);
}

static int keep_to_this_file(void *state, int action, const char *first, const char *second,
                             const char *schema, const char *view) {
    (void)state, (void)first, (void)second, (void)schema, (void)view;
    /* The read-only connection refuses the other writes, which virtual tables do prepare. */
    return action == SQLITE_ATTACH || action == SQLITE_TRANSACTION ? SQLITE_DENY : SQLITE_OK;
}

/* A relative path gets a "./", so that SQLite takes none for a URI or for :memory:. */
static bool open_file(sqlite_table *self, shf_error *error) {
    const char *path = self->request.path;
    path = arena_format(&self->pool, "%s%s", path[0] == '/' ? "" : "./", path).bytes;
    if (!arena_check(&self->pool, error)) {
        return false;
    }
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return fail_input(error, (position){.file = self->request.shown},
                          "SQLite cannot read a pipe or a device; save the database as a file");
    }
    bool ok = sqlite3_open_v2(path, &self->connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                              NULL) == SQLITE_OK &&
              sqlite3_busy_timeout(self->connection, BUSY_MILLISECONDS) == SQLITE_OK &&
              /* Otherwise a misspelled "column" would be a text. */
              sqlite3_db_config(self->connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL) == SQLITE_OK &&
              sqlite3_exec(self->connection, "BEGIN; SELECT count(*) FROM sqlite_master", NULL,
                           NULL, NULL) == SQLITE_OK &&
              sqlite3_set_authorizer(self->connection, keep_to_this_file, NULL) == SQLITE_OK;
    return ok || fail_in_sqlite(self, self->request.shown, error);
}

static bool list_tables(sqlite_table *self, suggestion *search, const char **chosen, size_t *count,
                        shf_error *error) {
    static const char LISTING[] = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') "
                                  "AND name NOT GLOB 'sqlite_*' ORDER BY name";
    const char *stated = self->request.table;
    sqlite3_stmt *names = NULL;
    int status = sqlite3_prepare_v2(self->connection, LISTING, -1, &names, NULL);
    while (status == SQLITE_OK && (status = sqlite3_step(names)) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(names, 0);
        status = name == NULL ? SQLITE_NOMEM : SQLITE_OK;
        text kept = arena_copy(&self->pool, text_of(name == NULL ? "" : name));
        suggestion_offer(search, kept);
        ++*count;
        if (stated == NULL || sqlite3_stricmp(stated, kept.bytes) == 0) {
            *chosen = kept.bytes;
        }
    }
    bool ok = status == SQLITE_DONE || fail_in_sqlite(self, self->request.shown, error);
    sqlite3_finalize(names);
    return ok && arena_check(&self->pool, error);
}

static bool fail_for_no_choice(position at, const suggestion *search, size_t count,
                               shf_error *error) {
    buffer names = {0};
    for (size_t i = 0; i < count && i < MOST_LISTED_NAMES; i++) {
        buffer_format(&names, "%s\"%.*s\"", i == 0 ? "" : ", ", TEXT_ARG(search->known[i]));
    }
    error_set_input(error, at,
                    "this database has %zu tables; choose one with \"table\", or as FILE#TABLE: %s",
                    count, buffer_string(&names));
    buffer_clear(&names);
    return false;
}

/* A database with one table needs none to be named. */
static bool select_table(sqlite_table *self, buffer *query, shf_error *error) {
    const position at = {.file = self->request.shown};
    const char *stated = self->request.table;
    suggestion search = suggestion_for(text_of(stated == NULL ? "" : stated));
    const char *chosen = NULL;
    size_t count = 0;
    if (!list_tables(self, &search, &chosen, &count, error)) {
        return false;
    }
    if (count == 0) {
        return fail_input(error, at, "this database has no tables");
    }
    if (stated == NULL && count > 1) {
        return fail_for_no_choice(at, &search, count, error);
    }
    if (chosen == NULL) {
        return fail_unknown(error, at, "table", &search);
    }
    buffer_add_string(query, "SELECT * FROM \"");
    for (; *chosen != '\0'; chosen++) {
        buffer_add_string(query, *chosen == '"' ? "\"" : "");
        buffer_add_char(query, *chosen);
    }
    buffer_add_char(query, '"');
    return buffer_check(query, error);
}

static bool prepare(sqlite_table *self, const char *query, shf_error *error) {
    const position at = {.file = self->request.shown};
    sqlite3_stmt *second = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(self->connection, query, -1, &self->rows, &rest) != SQLITE_OK ||
        sqlite3_prepare_v2(self->connection, rest, -1, &second, NULL) != SQLITE_OK) {
        return fail_in_sqlite(self, at.file, error);
    }
    const bool is_single = second == NULL;
    sqlite3_finalize(second);
    if (!is_single || sqlite3_column_count(self->rows) == 0 || !sqlite3_stmt_readonly(self->rows)) {
        return fail_input(error, at,
                          "a query must be one SELECT, since a database is only ever read");
    }
    return sqlite3_bind_parameter_count(self->rows) == 0 ||
           fail_input(error, at, "the query has a parameter, to which nothing gives a value");
}

static bool read_cell(const sqlite_table *self, int column, built_cell *out, shf_error *error) {
    const int type = sqlite3_column_type(self->rows, column);
    *out = (built_cell){.is_present = type != SQLITE_NULL};
    if (type == SQLITE_INTEGER) {
        out->integer = sqlite3_column_int64(self->rows, column);
    } else if (type == SQLITE_FLOAT) {
        out->kind = FIELD_FLOAT64;
        out->real = sqlite3_column_double(self->rows, column);
    } else if (type != SQLITE_NULL) {
        out->kind = type == SQLITE_TEXT ? FIELD_TEXT : FIELD_BYTES;
        out->bytes.bytes = type == SQLITE_TEXT
                               ? (const void *)sqlite3_column_text(self->rows, column)
                               : sqlite3_column_blob(self->rows, column);
        if (out->bytes.bytes == NULL && sqlite3_errcode(self->connection) == SQLITE_NOMEM) {
            return fail_memory(error);
        }
        out->bytes.length = (size_t)sqlite3_column_bytes(self->rows, column);
    }
    return true;
}

static bool add_row(void *state, batch_builder *batch, bool *has_ended, shf_error *error) {
    sqlite_table *self = state;
    const int status = sqlite3_step(self->rows);
    *has_ended = status == SQLITE_DONE;
    if (status != SQLITE_ROW) {
        return *has_ended || fail_in_sqlite(self, NULL, error);
    }
    for (size_t i = 0; i < self->supply.field_count; i++) {
        if (self->supply.wanted[i] && !read_cell(self, (int)i, &self->cells[i], error)) {
            return false;
        }
    }
    batch_add_row(batch, self->cells);
    return true;
}

static bool describe(sqlite_table *self, opened_table *out, shf_error *error) {
    const size_t count = (size_t)sqlite3_column_count(self->rows);
    built_field *fields = arena_allocate(&self->pool, count, sizeof *fields);
    self->cells = arena_allocate(&self->pool, count, sizeof *self->cells);
    for (size_t i = 0; fields != NULL && i < count; i++) {
        const char *name = sqlite3_column_name(self->rows, (int)i);
        if (name == NULL) {
            return fail_memory(error);
        }
        fields[i] = (built_field){arena_copy(&self->pool, text_of(name)).bytes, FIELD_ANY, NULL};
    }
    self->supply = (row_supply){.fields = fields,
                                .field_count = count,
                                .add_rows = add_row,
                                .state = self,
                                .sum = self->request.rows_digest,
                                .sum_kind = self->request.rows_digest_kind};
    struct stat status;
    out->size = stat(self->request.path, &status) == 0 ? (uint64_t)status.st_size : 0;
    out->piece_count = 1;
    out->types_each_cell = true;
    return arena_check(&self->pool, error) &&
           arrow_build_schema(fields, count, &out->schema, error);
}

static bool open_table(const table_request *request, opened_table *out, shf_error *error) {
    sqlite_table *self = out->handle = allocate(1, sizeof *self, error);
    if (self == NULL) {
        return false;
    }
    self->request = *request;
    buffer selection = {0};
    bool ok =
        open_file(self, error) &&
        (request->query != NULL || select_table(self, &selection, error)) &&
        prepare(self, request->query != NULL ? request->query : buffer_string(&selection), error) &&
        describe(self, out, error);
    buffer_clear(&selection);
    return ok;
}

static bool read_table(void *handle, size_t piece, const bool *wanted, struct ArrowArrayStream *out,
                       shf_error *error) {
    (void)piece;
    sqlite_table *self = handle;
    sqlite3_reset(self->rows);
    self->supply.wanted = wanted;
    return arrow_build_stream(&self->supply, out, error);
}

static void close_table(void *handle) {
    sqlite_table *self = handle;
    sqlite3_finalize(self->rows);
    sqlite3_close(self->connection);
    arena_clear(&self->pool);
    free(self);
}

static const table_module SQLITE = {open_table, read_table, close_table};

const module_export sheafcheck_module = {SHF_VERSION, &SQLITE};
