/*
 * A table or query of a PostgreSQL server, read in one read-only snapshot. `open` has the server
 * describe the query. `read` selects the wanted columns from it, and takes the rows one at a time,
 * in binary. They have ended only when the server says that the query succeeded.
 */
#include "core/base/arena.h"
#include "core/base/memory.h"
#include "core/base/module.h"
#include "core/base/order.h"
#include "core/value/scan.h"
#include "readers/postgresql/columns.h"

#include <stdlib.h>

enum {
    BINARY_RESULTS = 1
};

/* What is read as text gets one spelling, and a table's rows one order for their digest. */
static const char BEGINNING[] =
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL client_encoding = 'UTF8'; "
    "SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres'; "
    "SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; "
    "SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0";

typedef struct postgresql_table {
    table_request request;
    const char *shown; /* NULL once the rows are being read, since the core then adds it */
    PGconn *connection;
    buffer query;
    column_facts *columns;
    row_supply supply;
    built_cell *cells;
    buffer list;
    arena row_pool;
    arena pool;
} postgresql_table;

static void ignore_notice(void *state, const PGresult *notice) {
    (void)state, (void)notice;
}

static text first_line(const char *message) {
    return (text){message, strcspn(message, "\n")};
}

/* The classes of SQLSTATE that blame the connection, the server or another session. */
static bool is_run_at_fault(const char *state) {
    static const char *const CLASSES[] = {"08", "40", "53", "55", "57", "58", "XX"};
    bool found = state == NULL;
    for (size_t i = 0; !found && i < sizeof CLASSES / sizeof *CLASSES; i++) {
        found = text_starts_with(text_of(state), CLASSES[i]);
    }
    return found;
}

static bool fail_for_result(const postgresql_table *self, const PGresult *result,
                            shf_error *error) {
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    const text cause = first_line(primary != NULL ? primary : PQerrorMessage(self->connection));
    if (is_run_at_fault(PQresultErrorField(result, PG_DIAG_SQLSTATE))) {
        return fail_run(error, "%s%sPostgreSQL did not give all the rows (%.*s); run again",
                        self->shown == NULL ? "" : self->shown, self->shown == NULL ? "" : ": ",
                        (int)cause.length, cause.bytes);
    }
    return fail_input(error, (position){.file = self->shown}, "PostgreSQL: %.*s%s%s",
                      (int)cause.length, cause.bytes, hint == NULL ? "" : ". ",
                      hint == NULL ? "" : hint);
}

static bool succeeded(const postgresql_table *self, const PGresult *result, shf_error *error) {
    const ExecStatusType status = PQresultStatus(result);
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ||
           fail_for_result(self, result, error);
}

static bool finish(const postgresql_table *self, PGresult *result, shf_error *error) {
    bool ok = succeeded(self, result, error);
    PQclear(result);
    return ok;
}

static PGresult *ask(const postgresql_table *self, const char *query, const char *parameter) {
    return PQexecParams(self->connection, query, 1, NULL, &parameter, NULL, NULL, 0);
}

static bool open_connection(postgresql_table *self, shf_error *error) {
    const position at = {.file = self->shown};
    const char *const keywords[] = {"dbname", "fallback_application_name", NULL};
    const char *const values[] = {self->request.path, "sheafcheck", NULL};
    /* libpq's own complaint about a URI would quote the password. */
    PQconninfoOption *options = PQconninfoParse(self->request.path, NULL);
    if (options == NULL) {
        return fail_input(error, at,
                          "this is no URI that libpq reads; check the parameters' names, and write "
                          "a %% as %%25, an & as %%26 and an = as %%3D");
    }
    PQconninfoFree(options);
    self->connection = PQconnectdbParams(keywords, values, true);
    if (self->connection == NULL) {
        return fail_memory(error);
    }
    if (PQstatus(self->connection) != CONNECTION_OK) {
        const text cause = first_line(PQerrorMessage(self->connection));
        return fail_input(error, at, "%.*s; check the URI, or PGHOST, PGUSER and PGPASSWORD",
                          (int)cause.length, cause.bytes);
    }
    PQsetNoticeReceiver(self->connection, ignore_notice, NULL);
    return finish(self, PQexec(self->connection, BEGINNING), error);
}

/* The server quotes the name: as it stands, or else as SCHEMA.TABLE. */
static bool select_table(postgresql_table *self, shf_error *error) {
    static const char LOOKUP[] =
        "SELECT pg_catalog.format('%I.%I', nspname, relname) FROM pg_catalog.pg_class c "
        "JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace "
        "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND (nspname || '.' || relname = $1::text OR "
        "relname = $1::text AND pg_catalog.pg_table_is_visible(c.oid)) "
        "ORDER BY relname = $1::text DESC, 1";
    const char *table = self->request.table;
    PGresult *found = ask(self, LOOKUP, table);
    bool ok = succeeded(self, found, error) &&
              (PQntuples(found) > 0 ||
               fail_input(error, (position){.file = self->shown},
                          "there is no table \"%s\"; mind its letter case, and write one outside "
                          "the search path as SCHEMA.TABLE",
                          table));
    if (ok) {
        buffer_format(&self->query, "SELECT * FROM %s", PQgetvalue(found, 0, 0));
    }
    PQclear(found);
    /* This makes it an error for a policy to hide some of the table's rows. */
    return ok && finish(self, PQexec(self->connection, "SET LOCAL row_security = off"), error);
}

static void take_query(postgresql_table *self) {
    text query = text_of(self->request.query);
    while (query.length > 0 && is_among(query.bytes[query.length - 1], "; \t\r\n")) {
        query.length--;
    }
    buffer_add(&self->query, query);
}

/* Gives a row for each column: the type of its items, through any domains, or 0. */
static PGresult *ask_for_item_types(const postgresql_table *self, const char *types) {
    static const char LOOKUP[] =
        "WITH RECURSIVE item(place, type) AS (SELECT place, "
        "CASE WHEN typoutput = 'pg_catalog.array_out'::pg_catalog.regproc AND typdelim = ',' "
        "THEN typelem ELSE 0 END FROM pg_catalog.unnest($1::pg_catalog.oid[]) "
        "WITH ORDINALITY AS u(type, place) JOIN pg_catalog.pg_type t ON t.oid = type UNION ALL "
        "SELECT place, typbasetype FROM item JOIN pg_catalog.pg_type t ON t.oid = type "
        "WHERE typtype = 'd') SELECT type FROM item LEFT JOIN pg_catalog.pg_type t ON t.oid = type "
        "WHERE typtype IS DISTINCT FROM 'd' ORDER BY place";
    return ask(self, LOOKUP, types);
}

static bool list_fields(postgresql_table *self, const PGresult *description, shf_error *error) {
    const int count = PQnfields(description);
    built_field *fields = arena_allocate(&self->pool, (size_t)count, sizeof *fields);
    self->columns = arena_allocate(&self->pool, (size_t)count, sizeof *self->columns);
    self->cells = arena_allocate(&self->pool, (size_t)count, sizeof *self->cells);
    if (!arena_check(&self->pool, error)) {
        return false;
    }
    buffer types = {0};
    for (int i = 0; i < count; i++) {
        buffer_format(&types, "%c%u", i == 0 ? '{' : ',', PQftype(description, i));
    }
    buffer_add_char(&types, '}');
    PGresult *items = types.failed ? NULL : ask_for_item_types(self, buffer_string(&types));
    bool ok = buffer_check(&types, error) && succeeded(self, items, error) &&
              (PQntuples(items) == count ||
               fail_run(error, "%s: a column's type is unknown to the server", self->shown));
    for (int i = 0; ok && i < count; i++) {
        const text name = arena_copy(&self->pool, text_of(PQfname(description, i)));
        self->columns[i] =
            facts_of_type(PQftype(description, i), (Oid)strtoul(PQgetvalue(items, i, 0), NULL, 10));
        fields[i] = field_of_column(name.bytes, self->columns[i]);
    }
    self->supply.fields = fields;
    self->supply.field_count = (size_t)count;
    PQclear(items);
    buffer_clear(&types);
    return ok && arena_check(&self->pool, error);
}

/* Preparing it also locks its tables against changes of their columns, until the end. */
static bool describe(postgresql_table *self, shf_error *error) {
    if (!buffer_check(&self->query, error) ||
        !finish(self, PQprepare(self->connection, "", buffer_string(&self->query), 0, NULL),
                error)) {
        return false;
    }
    PGresult *description = PQdescribePrepared(self->connection, "");
    bool ok = succeeded(self, description, error) &&
              ((PQnfields(description) > 0 && PQnparams(description) == 0) ||
               fail_input(error, (position){.file = self->shown},
                          "a query must be one SELECT, with some column and no parameter")) &&
              list_fields(self, description, error);
    PQclear(description);
    return ok;
}

static uint64_t figure_after(const char *line, const char *label) {
    const char *found = strstr(line, label);
    return found == NULL ? 0 : strtoull(found + strlen(label), NULL, 10);
}

/* The planner's guess, which it has for queries and views too. */
static bool estimate_size(postgresql_table *self, uint64_t *size, shf_error *error) {
    text explain = arena_format(&self->pool, "EXPLAIN SELECT * FROM (%s\n) AS stated",
                                buffer_string(&self->query));
    if (!arena_check(&self->pool, error)) {
        return false;
    }
    PGresult *plan = PQexecParams(self->connection, explain.bytes, 0, NULL, NULL, NULL, NULL, 0);
    bool ok = succeeded(self, plan, error);
    if (ok && PQntuples(plan) > 0) {
        const char *top = PQgetvalue(plan, 0, 0);
        *size = smaller(figure_after(top, " rows="), UINT32_MAX) *
                smaller(figure_after(top, " width=") + 2 * self->supply.field_count, UINT16_MAX);
    }
    PQclear(plan);
    return ok;
}

static bool open_table(const table_request *request, opened_table *out, shf_error *error) {
    postgresql_table *self = out->handle = allocate(1, sizeof *self, error);
    if (self == NULL) {
        return false;
    }
    self->request = *request;
    self->shown = request->shown;
    if (request->table == NULL && request->query == NULL) {
        return fail_input(error, (position){.file = self->shown},
                          "choose the rows with \"table\" or \"query\", or as URI#TABLE");
    }
    if (request->query != NULL) {
        take_query(self);
    }
    out->piece_count = 1;
    return open_connection(self, error) && (request->query != NULL || select_table(self, error)) &&
           describe(self, error) && estimate_size(self, &out->size, error) &&
           arrow_build_schema(self->supply.fields, self->supply.field_count, &out->schema, error);
}

static bool decode_cell(postgresql_table *self, size_t field, text value) {
    bool ok = true;
    if (self->columns[field].items != ITEMS_UNKNOWN) {
        self->list.length = 0;
        ok = array_literal_write_json(&self->list, value, self->columns[field].items);
        value = arena_copy(&self->row_pool, buffer_text(&self->list));
    }
    return ok && decode_value(self->supply.fields[field].kind, value, &self->cells[field]);
}

static bool decode_row(postgresql_table *self, const PGresult *row, shf_error *error) {
    int column = 0;
    arena_reset(&self->row_pool);
    for (size_t i = 0; i < self->supply.field_count; i++) {
        if (!self->supply.wanted[i]) {
            continue;
        }
        self->cells[i] = (built_cell){0};
        text value = {PQgetvalue(row, 0, column), (size_t)PQgetlength(row, 0, column)};
        if (!PQgetisnull(row, 0, column++) && !decode_cell(self, i, value)) {
            return buffer_check(&self->list, error) &&
                   fail_input(error, NOWHERE,
                              "a value of \"%s\" cannot be read; cast it to text in a \"query\"",
                              self->supply.fields[i].name);
        }
    }
    return buffer_check(&self->list, error) && arena_check(&self->row_pool, error);
}

static bool add_row(void *state, batch_builder *batch, bool *has_ended, shf_error *error) {
    postgresql_table *self = state;
    PGresult *result = PQgetResult(self->connection);
    const ExecStatusType status = PQresultStatus(result);
    *has_ended = status == PGRES_TUPLES_OK && PQntuples(result) == 0;
    bool ok = status == PGRES_SINGLE_TUPLE ? decode_row(self, result, error)
                                           : *has_ended || fail_for_result(self, result, error);
    if (ok && !*has_ended) {
        batch_add_row(batch, self->cells);
    }
    PQclear(result);
    return ok;
}

/* Columns are renamed by their place, since a query may give two the same name. */
static void write_query(buffer *out, const postgresql_table *self) {
    const char *separator = "";
    buffer_add_string(out, "SELECT ");
    for (size_t i = 0; i < self->supply.field_count; i++) {
        if (self->supply.wanted[i]) {
            buffer_add_string(out, separator);
            write_selection(out, self->columns[i].type, i);
            separator = ", ";
        }
    }
    buffer_add_string(out, " FROM (");
    buffer_add(out, buffer_text(&self->query));
    buffer_add_string(out, "\n) AS stated");
    for (size_t i = 0; i < self->supply.field_count; i++) {
        buffer_format(out, "%cc%zu", i == 0 ? '(' : ',', i);
    }
    buffer_add_char(out, ')');
}

/* To cancel an earlier reading would lose the snapshot. */
static bool skip_earlier_rows(postgresql_table *self, shf_error *error) {
    bool ok = true;
    for (PGresult *result = NULL; ok && (result = PQgetResult(self->connection)) != NULL;) {
        ok = PQresultStatus(result) == PGRES_SINGLE_TUPLE || succeeded(self, result, error);
        PQclear(result);
    }
    return ok;
}

static bool read_table(void *handle, size_t piece, const bool *wanted, struct ArrowArrayStream *out,
                       shf_error *error) {
    (void)piece;
    postgresql_table *self = handle;
    self->shown = self->request.shown;
    self->supply.wanted = wanted;
    self->supply.add_rows = add_row;
    self->supply.state = self;
    self->supply.sum = self->request.rows_digest;
    self->supply.sum_kind = self->request.rows_digest_kind;
    buffer query = {0};
    write_query(&query, self);
    bool ok = buffer_check(&query, error) && skip_earlier_rows(self, error);
    if (ok && !(PQsendQueryParams(self->connection, buffer_string(&query), 0, NULL, NULL, NULL,
                                  NULL, BINARY_RESULTS) &&
                PQsetSingleRowMode(self->connection))) {
        ok = fail_for_result(self, NULL, error);
    }
    buffer_clear(&query);
    self->shown = NULL;
    return ok && arrow_build_stream(&self->supply, out, error);
}

static void close_table(void *handle) {
    postgresql_table *self = handle;
    PQfinish(self->connection);
    buffer_clear(&self->query);
    buffer_clear(&self->list);
    arena_clear(&self->row_pool);
    arena_clear(&self->pool);
    free(self);
}

static const table_module POSTGRESQL = {open_table, read_table, close_table};

const module_export sheafcheck_module = {SHF_VERSION, &POSTGRESQL};
