#include "api/context.h"

#include "api/handles.h"
#include "core/base/suggest.h"
#include "core/base/uri.h"
#include "core/result/warnings.h"
#include "hip/run/device_pool.h"

#include <stdlib.h>

shf_context *shf_context_create(void) {
    shf_context *context = malloc(sizeof *context);
    if (context == NULL) {
        return NULL;
    }
    *context = (shf_context){
        .group = machine_own_group_limits(),
        .isa = machine_best_instruction_set(),
        .digest = DIGEST_NONE,
        .max_findings = DEFAULT_LISTED,
        .max_witnesses = DEFAULT_LISTED,
        .devices = device_pool_create(),
    };
    if (context->devices == NULL) {
        free(context);
        return NULL;
    }
    return context;
}

void shf_context_destroy(shf_context *context) {
    if (context == NULL) {
        return;
    }
    device_pool_destroy(context->devices);
    baseline_destroy(context->known);
    tolerance_clear(&context->allowed);
    name_table_clear(&context->warnings);
    number_clear(&context->budget.limit);
    free(context->reference);
    free(context->checkpoint);
    free(context);
}

void shf_context_set_threads(shf_context *context, size_t threads) {
    context->threads = threads;
}

void shf_context_set_max_findings(shf_context *context, size_t limit) {
    context->max_findings = limit;
    context->max_findings_chosen = true;
}

void shf_context_set_max_witnesses(shf_context *context, size_t limit) {
    context->max_witnesses = limit;
    context->max_witnesses_chosen = true;
}

void shf_context_set_backend(shf_context *context, shf_backend choice) {
    context->backend = choice;
}

void shf_context_set_oracle(shf_context *context, shf_oracle oracle) {
    context->oracle = oracle;
}

void shf_context_set_digests(shf_context *context, bool wanted) {
    context->digests = wanted;
}

shf_status shf_context_set_digest(shf_context *context, const char *name, shf_error *error) {
    shf_error seen;
    size_t chosen = DIGEST_NONE;
    bool ok = api_expect(context, "context", &seen) &&
              (name == NULL ||
               choose_word(text_of(name), DIGEST_NAMES, "digest", NOWHERE, &chosen, &seen));
    if (ok) {
        context->digest = (digest_kind)chosen;
    }
    return api_status(ok, &seen, error);
}

void shf_context_set_timings(shf_context *context, bool wanted) {
    context->timings = wanted;
}

void shf_context_set_filtration(shf_context *context, bool wanted) {
    context->filtration = wanted;
}

void shf_context_set_generators(shf_context *context, bool wanted) {
    context->generators = wanted;
}

void shf_context_set_cancel(shf_context *context, shf_cancel_function wanted, void *user) {
    context->wants_cancel = wanted;
    context->cancel_user = user;
}

void shf_context_set_memory(shf_context *context, uint64_t bytes) {
    context->memory = bytes;
}

void shf_context_set_progress(shf_context *context, shf_progress_function notify, void *user) {
    context->report_progress = notify;
    context->progress_user = user;
}

shf_status shf_context_set_file_reader(shf_context *context, const shf_file_reader *reader,
                                       shf_error *error) {
    shf_error seen;
    shf_file_reader given = {0};
    bool ok = api_expect(context, "context", &seen) &&
              (reader == NULL ||
               api_read_sized(&given, sizeof given, reader, SIZE_THROUGH(shf_file_reader, close),
                              "shf_file_reader", &seen));
    if (ok && reader != NULL && (given.open == NULL || given.read == NULL || given.close == NULL)) {
        ok = fail_input(&seen, NOWHERE, "an shf_file_reader needs all three of its functions");
    }
    if (ok) {
        context->file_reader = given;
    }
    return api_status(ok, &seen, error);
}

void shf_context_set_record_baseline(shf_context *context, bool wanted) {
    context->record_baseline = wanted;
}

void shf_context_set_record_csv(shf_context *context, bool wanted) {
    context->record_csv = wanted;
}

shf_status shf_context_set_tolerance(shf_context *context, const char *absolute,
                                     const char *relative, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(context, "context", &seen) &&
              api_read_tolerance(absolute, relative, &context->allowed, &seen);
    if (ok) {
        context->replaces_absolute = absolute != NULL;
        context->replaces_relative = relative != NULL;
    }
    return api_status(ok, &seen, error);
}

static bool choose_instruction_set(shf_context *context, const char *name, shf_error *error) {
    size_t index = machine_best_instruction_set();
    if (strcmp(name, "auto") != 0 && !choose_word(text_of(name), INSTRUCTION_SET_NAMES,
                                                  "instruction set", NOWHERE, &index, error)) {
        return false;
    }
    if (!machine_supports((instruction_set)index)) {
        return fail_input(error, NOWHERE, "this processor lacks the instruction set \"%s\"", name);
    }
    context->isa = (instruction_set)index;
    return true;
}

shf_status shf_context_set_instruction_set(shf_context *context, const char *name,
                                           shf_error *error) {
    shf_error seen;
    bool ok = api_expect(context, "context", &seen) && api_expect(name, "name", &seen) &&
              choose_instruction_set(context, name, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_context_load_baseline(shf_context *context, const char *path, shf_error *error) {
    shf_error seen;
    baseline *known = NULL;
    bool ok = api_expect(context, "context", &seen) && api_expect(path, "path", &seen) &&
              baseline_load(path, &known, &seen);
    if (ok) {
        baseline_destroy(context->known);
        context->known = known;
    }
    return api_status(ok, &seen, error);
}

shf_status shf_context_set_max_mismatches(shf_context *context, const char *limit,
                                          shf_error *error) {
    shf_error seen;
    bool ok = api_expect(context, "context", &seen);
    if (ok && limit == NULL) {
        context->budget.is_set = false;
    } else if (ok) {
        ok = mismatch_budget_parse(&context->budget, text_of(limit), &seen);
    }
    return api_status(ok, &seen, error);
}

static bool replace_string(char **kept, const char *value, shf_error *error) {
    free(*kept);
    *kept = value == NULL ? NULL : strdup(value);
    return value == NULL || *kept != NULL || fail_memory(error);
}

shf_status shf_context_set_reference(shf_context *context, const char *view, shf_error *error) {
    shf_error seen;
    bool ok =
        api_expect(context, "context", &seen) && replace_string(&context->reference, view, &seen);
    /* A database's view is named without its password. */
    if (ok && view != NULL) {
        drop_passwords_in(context->reference);
    }
    return api_status(ok, &seen, error);
}

shf_status shf_context_set_checkpoint(shf_context *context, const char *folder, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(context, "context", &seen);
    if (ok && folder != NULL && *folder == '\0') {
        ok = fail_input(&seen, NOWHERE, "the checkpoint folder's name is empty");
    }
    ok = ok && replace_string(&context->checkpoint, folder, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_context_add_warning(shf_context *context, const char *kind, const char *message,
                                   shf_error *error) {
    shf_error seen;
    bool ok = api_expect(context, "context", &seen) && api_expect(kind, "kind", &seen) &&
              api_expect(message, "message", &seen) &&
              warnings_add(&context->warnings, &seen, kind, "%s", message);
    return api_status(ok, &seen, error);
}
