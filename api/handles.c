#include "api/handles.h"

#include "core/base/order.h"
#include "core/base/suggest.h"

#include <stdlib.h>

enum {
    LARGEST_STRUCT = 4096
};

const char *shf_version(void) {
    return SHF_VERSION;
}

const char *shf_suggest(const char *word, const char *const *known, size_t known_count) {
    suggestion search = suggestion_for_keyword(text_of(word));
    for (size_t i = 0; i < known_count; i++) {
        suggestion_offer(&search, text_of(known[i]));
    }
    return search.nearest.bytes;
}

void shf_free(void *memory) {
    free(memory);
}

shf_status api_status(bool ok, const shf_error *seen, shf_error *error) {
    if (ok) {
        return SHF_OK;
    }
    if (error != NULL) {
        *error = *seen;
    }
    return seen->status == SHF_BAD_INPUT ? SHF_BAD_INPUT : SHF_FAILED;
}

shf_status api_built(shf_problem *problem, bool ok, const shf_error *seen, shf_error *error) {
    if (!ok && problem != NULL) {
        problem->broken = true;
    }
    return api_status(ok, seen, error);
}

bool api_expect_kind(const shf_problem *problem, const problem_kind *kind, shf_error *error) {
    if (!api_expect(problem, "problem", error)) {
        return false;
    }
    if (problem->kind != kind) {
        return fail_input(error, (position){.file = problem->source.file},
                          "this needs a problem of the kind \"%s\", not \"%s\"", kind->name,
                          problem->kind->name);
    }
    return !problem->broken ||
           fail_input(error, NOWHERE, "an earlier call failed to build this problem");
}

bool api_read_sized(void *out, size_t size, const void *given, size_t first_size, const char *type,
                    shf_error *error) {
    size_t stated = 0;
    memcpy(&stated, given, sizeof stated);
    if (stated < first_size || stated > LARGEST_STRUCT) {
        return fail_input(error, NOWHERE, "set its `size` to sizeof(%s)", type);
    }
    for (size_t i = size; i < stated; i++) {
        if (((const char *)given)[i] != 0) {
            return fail_input(error, NOWHERE,
                              "this %s sets a field that the library, version %s, does not know",
                              type, SHF_VERSION);
        }
    }
    memset(out, 0, size);
    memcpy(out, given, smaller(size, stated));
    return true;
}

bool api_hand_over(buffer *written, char **out, shf_error *error) {
    buffer_add_char(written, '\0');
    *out = NULL;
    if (!buffer_check(written, error)) {
        buffer_clear(written);
        return false;
    }
    *out = written->bytes;
    *written = (buffer){0};
    return true;
}

bool api_read_tolerance(const char *absolute, const char *relative, tolerance *out,
                        shf_error *error) {
    tolerance read = {0};
    bool ok = (absolute == NULL || number_parse(&read.absolute, text_of(absolute), error)) &&
              (relative == NULL || number_parse(&read.relative, text_of(relative), error)) &&
              tolerance_validate(&read, error);
    if (ok) {
        tolerance_set(out, &read);
    }
    tolerance_clear(&read);
    return ok;
}
