#include "cli/settings.h"

#include "cli/destinations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool wants_colour(void) {
    const char *refused = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    /* Open MPI's launcher gives its ranks a terminal, wherever their output goes in the end. */
    bool launched = getenv("OMPI_COMM_WORLD_RANK") != NULL;
    return isatty(STDOUT_FILENO) && !launched && (refused == NULL || *refused == '\0') &&
           (terminal == NULL || strcmp(terminal, "dumb") != 0);
}

shf_format standard_output_format(const arguments *parsed) {
    static const shf_format CHOICES[] = {SHF_FORMAT_TEXT, SHF_FORMAT_JSON, SHF_FORMAT_MARKDOWN,
                                         SHF_FORMAT_HTML, SHF_FORMAT_JUNIT};
    shf_format format = CHOICES[option_choice(parsed, OPTION_FORMAT)];
    return format == SHF_FORMAT_TEXT && wants_colour() ? SHF_FORMAT_COLOUR_TEXT : format;
}

static bool refuse_value(const arguments *parsed, option_id id, const char *wanted,
                         shf_error *error) {
    return usage_error(error, "--%s takes %s, not \"%s\"", OPTIONS[id].name, wanted,
                       option_value(parsed, id));
}

bool read_count_option(const arguments *parsed, option_id id, size_t *count, shf_error *error) {
    const char *value = option_value(parsed, id);
    if (value == NULL) {
        return true;
    }
    const char *rest = read_count(value, count);
    return (rest != NULL && *rest == '\0' && *count != SIZE_MAX) ||
           refuse_value(parsed, id, "a whole number", error);
}

bool read_part_option(const arguments *parsed, size_t *part, size_t *count, shf_error *error) {
    const char *rest = read_count(option_value(parsed, OPTION_PART), part);
    rest = rest != NULL && *rest == '/' ? read_count(rest + 1, count) : NULL;
    return (rest != NULL && *rest == '\0') ||
           refuse_value(parsed, OPTION_PART, "I/N, such as 2/8", error);
}

static bool apply_limit(const arguments *parsed, option_id id, shf_context *context,
                        void (*set)(shf_context *, size_t), shf_error *error) {
    const char *value = option_value(parsed, id);
    size_t limit = SHF_ALL;
    if (value == NULL) {
        return true;
    }
    if (strcmp(value, "all") != 0 && !read_count_option(parsed, id, &limit, error)) {
        return refuse_value(parsed, id, "a whole number or \"all\"", error);
    }
    set(context, limit);
    return true;
}

/* K, M, G and T are powers of 1024, whether "B" or "iB" follows or not. */
static bool apply_memory(const arguments *parsed, shf_context *context, shf_error *error) {
    static const char UNITS[] = "KMGT";
    const char *value = option_value(parsed, OPTION_MEMORY);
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
        return refuse_value(parsed, OPTION_MEMORY, "a size such as 512M or 4G", error);
    }
    shf_context_set_memory(context, (uint64_t)bytes);
    return true;
}

static bool apply_threads(const arguments *parsed, shf_context *context, shf_error *error) {
    size_t threads = 0;
    if (option_given(parsed, OPTION_THREADS) &&
        (!read_count_option(parsed, OPTION_THREADS, &threads, error) || threads == 0)) {
        return refuse_value(parsed, OPTION_THREADS, "a whole number from 1", error);
    }
    shf_context_set_threads(context, threads);
    return true;
}

static bool apply_tolerance(const arguments *parsed, shf_context *context, shf_error *error) {
    const char *absolute = option_value(parsed, OPTION_ABS_TOL);
    const char *relative = option_value(parsed, OPTION_REL_TOL);
    shf_error cause;
    if (shf_context_set_tolerance(context, absolute, NULL, &cause) != SHF_OK) {
        *error = cause;
        return cause.status == SHF_BAD_INPUT && usage_error(error, "--abs-tol: %s", cause.message);
    }
    if (shf_context_set_tolerance(context, absolute, relative, &cause) != SHF_OK) {
        *error = cause;
        return cause.status == SHF_BAD_INPUT && usage_error(error, "--rel-tol: %s", cause.message);
    }
    return true;
}

static void apply_switches(const arguments *parsed, shf_context *context) {
    bool shows_digests =
        option_choice(parsed, OPTION_FORMAT) > 0 || option_given(parsed, OPTION_REPORT);
    shf_context_set_digests(context, shows_digests && !option_given(parsed, OPTION_NO_DIGEST));
    shf_context_set_timings(context, option_given(parsed, OPTION_TIMINGS));
    shf_context_set_generators(context, option_given(parsed, OPTION_GENERATORS));
    shf_context_set_record_baseline(context, option_given(parsed, OPTION_WRITE_BASELINE));
    /* The choices are listed in the order of these two enumerations. */
    shf_context_set_backend(context, (shf_backend)option_choice(parsed, OPTION_BACKEND));
    shf_context_set_oracle(context, (shf_oracle)option_choice(parsed, OPTION_ORACLE));
}

bool settings_apply(const arguments *parsed, shf_context *context, shf_error *error) {
    apply_switches(parsed, context);
    const char *isa = option_value(parsed, OPTION_INSTRUCTION_SET);
    const char *baseline = option_value(parsed, OPTION_BASELINE);
    return check_destinations(parsed, error) && apply_threads(parsed, context, error) &&
           apply_memory(parsed, context, error) &&
           apply_limit(parsed, OPTION_MAX_FINDINGS, context, shf_context_set_max_findings, error) &&
           apply_limit(parsed, OPTION_WITNESSES, context, shf_context_set_max_witnesses, error) &&
           apply_tolerance(parsed, context, error) &&
           shf_context_set_checkpoint(context, option_value(parsed, OPTION_CHECKPOINT), error) ==
               SHF_OK &&
           (isa == NULL || shf_context_set_instruction_set(context, isa, error) == SHF_OK) &&
           (baseline == NULL || shf_context_load_baseline(context, baseline, error) == SHF_OK);
}
