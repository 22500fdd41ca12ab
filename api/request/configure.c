/* From the options of a run to a context. */
#include "api/request/request.h"

#include "api/context.h"
#include "core/result/warnings.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static bool apply_limit(const shf_request *request, const char *name, shf_context *context,
                        void (*set)(shf_context *, size_t), shf_error *error) {
    const char *value = request_value(request, name);
    size_t limit = SHF_ALL;
    if (value == NULL) {
        return true;
    }
    if (strcmp(value, "all") != 0 && !read_whole_number(text_of(value), &limit)) {
        return request_refuse_value(name, "a whole number or \"all\"", text_of(value), error);
    }
    set(context, limit);
    return true;
}

/* K, M, G and T are powers of 1024, whether "B" or "iB" follows or not. */
static bool apply_memory(const shf_request *request, shf_context *context, shf_error *error) {
    static const char UNITS[] = "KMGT";
    const char *value = request_value(request, "memory");
    if (value == NULL) {
        return true;
    }
    char *rest = NULL;
    double bytes = strtod(value, &rest);
    const char *unit = *rest == '\0' ? NULL : strchr(UNITS, toupper((unsigned char)*rest));
    if (unit != NULL) {
        bytes *= (double)(UINT64_C(1024) << (10 * (unit - UNITS)));
        rest += rest[1] == 'i' ? 2 : 1;
    }
    bool in_range = bytes >= 1 && bytes < 0x1p63;
    if (!in_range || (*rest != '\0' && strcasecmp(rest, "B") != 0)) {
        return request_refuse_value("memory", "a size such as 512M or 4G", text_of(value), error);
    }
    shf_context_set_memory(context, (uint64_t)bytes);
    return true;
}

static bool apply_threads(const shf_request *request, shf_context *context, shf_error *error) {
    const char *value = request_value(request, "threads");
    size_t threads = 0;
    if (value != NULL && (!read_whole_number(text_of(value), &threads) || threads == 0)) {
        return request_refuse_value("threads", "a whole number from 1", text_of(value), error);
    }
    shf_context_set_threads(context, threads);
    return true;
}

/* Puts the option's name before the complaint about its value. */
static bool blame(const char *name, shf_error *error) {
    return error->status == SHF_BAD_INPUT &&
           fail_input(error, NOWHERE, "--%s: %s", name, error->message);
}

static bool apply_tolerance(const shf_request *request, shf_context *context, shf_error *error) {
    const char *absolute = request_value(request, "abs-tol");
    const char *relative = request_value(request, "rel-tol");
    return (shf_context_set_tolerance(context, absolute, NULL, error) == SHF_OK ||
            blame("abs-tol", error)) &&
           (shf_context_set_tolerance(context, absolute, relative, error) == SHF_OK ||
            blame("rel-tol", error));
}

/* The options that one of the context's functions takes as they are. */
static bool apply_words(const shf_request *request, shf_context *context, shf_error *error) {
    static const struct {
        const char *name;
        shf_status (*set)(shf_context *, const char *, shf_error *);
    } SETTERS[] = {
        {"checkpoint", shf_context_set_checkpoint},
        {"instruction-set", shf_context_set_instruction_set},
        {"digest", shf_context_set_digest},
        {"max-mismatches", shf_context_set_max_mismatches},
        {"reference", shf_context_set_reference},
        {"baseline", shf_context_load_baseline},
    };
    for (size_t i = 0; i < sizeof SETTERS / sizeof *SETTERS; i++) {
        const char *value = request_value(request, SETTERS[i].name);
        if (value != NULL && SETTERS[i].set(context, value, error) != SHF_OK) {
            return false;
        }
    }
    return true;
}

static void apply_switches(const shf_request *request, shf_context *context) {
    bool wants_csv = false;
    bool wants_other_report = false;
    for (const datum *path = request_values(request, "report"); path != NULL; path = path->next) {
        *(text_has_extension(datum_text(path), ".csv") ? &wants_csv : &wants_other_report) = true;
    }
    shf_context_set_record_csv(context, wants_csv);
    bool shows_digests = request_choice(request, "format") > 0 || wants_other_report ||
                         request_has(request, "digest");
    shf_context_set_digests(context, shows_digests && !request_has(request, "no-digest"));
    shf_context_set_timings(context, request_has(request, "timings"));
    shf_context_set_filtration(context, request_has(request, "filtration"));
    shf_context_set_generators(context, request_has(request, "generators"));
    shf_context_set_record_baseline(context, request_has(request, "write-baseline"));
    /* The choices are listed in the order of these two enumerations. */
    shf_context_set_backend(context, (shf_backend)request_choice(request, "backend"));
    shf_context_set_oracle(context, (shf_oracle)request_choice(request, "oracle"));
}

bool request_configure(const shf_request *request, shf_context *context, shf_error *error) {
    apply_switches(request, context);
    return apply_threads(request, context, error) && apply_memory(request, context, error) &&
           apply_limit(request, "max-findings", context, shf_context_set_max_findings, error) &&
           apply_limit(request, "witnesses", context, shf_context_set_max_witnesses, error) &&
           apply_tolerance(request, context, error) && apply_words(request, context, error) &&
           warnings_add_all(&context->warnings, &request->warnings, error);
}
