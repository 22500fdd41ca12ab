/* Reading a result field by field. */
#include "api/handles.h"
#include "core/result/deferred.h"

shf_status shf_result_create_unchecked(const char *name, const shf_error *cause, shf_result **out,
                                       shf_error *error) {
    shf_error seen;
    bool ok = api_expect(out, "result", &seen);
    if (ok) {
        *out = api_expect(name, "name", &seen) && api_expect(cause, "cause", &seen)
                   ? report_create_unchecked(name, cause, &seen)
                   : NULL;
        ok = *out != NULL;
    }
    return api_status(ok, &seen, error);
}

void shf_result_destroy(shf_result *done) {
    report_destroy(done);
}

shf_verdict shf_result_verdict(const shf_result *done) {
    bool was_checked = done != NULL && done->failure == NULL;
    return was_checked && result_obstructions(&done->found) == 0 ? SHF_COMPATIBLE : SHF_OBSTRUCTED;
}

bool shf_result_passes(const shf_result *done) {
    return done != NULL && report_passes(done);
}

uint64_t shf_result_count(const shf_result *done, shf_count count) {
    switch (count) {
    case SHF_COUNT_VIEWS:
        return done->found.view_count;
    case SHF_COUNT_CHECKED_OVERLAPS:
        return done->found.checked_overlaps;
    case SHF_COUNT_RESTRICTION_WITNESSES:
        return done->found.restriction_witnesses;
    case SHF_COUNT_OBSTRUCTIONS:
        return result_obstructions(&done->found);
    case SHF_COUNT_ACCEPTED:
        return done->accepted;
    case SHF_COUNT_STALE:
        return done->stale;
    }
    return 0;
}

uint64_t shf_result_count_kind(const shf_result *done, const char *kind) {
    for (size_t i = 0; i < OBSTRUCTION_KIND_COUNT; i++) {
        if (strcmp(kind, OBSTRUCTION_NAMES[i]) == 0) {
            return done->found.by_kind[i];
        }
    }
    return 0;
}

const char *shf_result_max_gap(const shf_result *done) {
    return shf_field_text(datum_get(done->fields, "max_gap"), NULL);
}

const shf_field *shf_result_field(shf_result *done, const char *name) {
    shf_error ignored;
    if (done == NULL || !report_fill(done, deferred_field_named(name), &ignored)) {
        return NULL;
    }
    return datum_get(done->fields, name);
}

shf_field_type shf_field_type_of(const shf_field *field) {
    return field == NULL ? SHF_FIELD_NULL : field->type;
}

const shf_field *shf_field_get(const shf_field *record, const char *name) {
    return name == NULL ? NULL : datum_get(record, name);
}

const shf_field *shf_field_first(const shf_field *container) {
    return datum_first(container);
}

const shf_field *shf_field_next(const shf_field *item) {
    return datum_next(item);
}

const char *shf_field_name(const shf_field *member) {
    return member == NULL ? NULL : member->name;
}

const char *shf_field_text(const shf_field *field, size_t *length) {
    shf_field_type type = shf_field_type_of(field);
    text spelling = datum_text(field);
    if (length != NULL) {
        *length = spelling.length;
    }
    return type == SHF_FIELD_TEXT || type == SHF_FIELD_NUMBER ? spelling.bytes : NULL;
}

int64_t shf_field_integer(const shf_field *field) {
    return datum_integer(field);
}
