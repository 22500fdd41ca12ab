/*
 * A value of a report: null, boolean, integer, text, list or record. Kinds describe findings with
 * these, so that reports, parts and baselines need to know no kind.
 *
 * A datum lives in an arena. Each datum_add function appends to `parent` (`name` is NULL in a
 * list) and copies its arguments. If memory runs out it returns NULL and marks the arena; a NULL
 * parent is accepted, so build the whole value and then call arena_check once.
 */
#ifndef CORE_RESULT_DATUM_H
#define CORE_RESULT_DATUM_H

#include "core/base/arena.h"
#include "core/value/number.h"

typedef struct shf_field datum;

struct shf_field {
    shf_field_type type;
    const char *name; /* NULL unless it is a record's member */
    datum *next;
    union {
        bool truth;
        text spelling; /* a text, or a number's digits; ends in a NUL */
        struct {
            datum *first;
            datum *last;
        };
    };
};

datum *datum_new_record(arena *pool);
datum *datum_new_list(arena *pool);

datum *datum_add_record(arena *pool, datum *parent, const char *name);
datum *datum_add_list(arena *pool, datum *parent, const char *name);
void datum_add_null(arena *pool, datum *parent, const char *name);
void datum_add_bool(arena *pool, datum *parent, const char *name, bool value);
void datum_add_text(arena *pool, datum *parent, const char *name, text value);
/* A NULL string adds null. */
void datum_add_string(arena *pool, datum *parent, const char *name, const char *value);
void datum_add_format(arena *pool, datum *parent, const char *name, const char *format, ...)
    PRINTF_LIKE(4);
/* These four are bare JSON numbers; `value` of datum_add_numeral is an integer of any size. */
void datum_add_literal(arena *pool, datum *parent, const char *name, text literal);
void datum_add_integer(arena *pool, datum *parent, const char *name, int64_t value);
void datum_add_count(arena *pool, datum *parent, const char *name, uint64_t value);
void datum_add_numeral(arena *pool, datum *parent, const char *name, const number *value);
/* An exact number, which a report holds as a string. NULL adds null. */
void datum_add_exact(arena *pool, datum *parent, const char *name, const number *value);
datum *datum_add_copy(arena *pool, datum *parent, const char *name, const datum *value);
/* Appends without copying. Both must outlive `parent`, and `value` leaves any other container. */
void datum_attach(datum *parent, const char *name, datum *value);
/* False if the record has no such member. */
bool datum_remove(datum *record, const char *name);
/* Keeps only the first `count` items. */
void datum_truncate(datum *container, size_t count);

/* The readers accept NULL and a datum of another type, and then give NULL, "" or 0. */
datum *datum_get(const datum *record, const char *name);
datum *datum_first(const datum *container);
datum *datum_next(const datum *item);
size_t datum_count(const datum *container);
text datum_text(const datum *value);
int64_t datum_integer(const datum *value);
/* Whether they hold the same, in the same order. NULL equals only NULL. */
bool datum_equal(const datum *a, const datum *b);

/* On one line, without spaces. */
void datum_write_json(buffer *out, const datum *value);

#endif
