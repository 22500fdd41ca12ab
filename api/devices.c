#include "api/handles.h"
#include "core/base/module.h"
#include "hip/commands/commands.h"

static bool begin_answer(reply *out, const char *command, shf_format format, char **written,
                         shf_error *error) {
    *out = (reply){0};
    if (!api_expect(written, "answer", error)) {
        return false;
    }
    *written = NULL;
    if (format != SHF_FORMAT_TEXT && format != SHF_FORMAT_COLOUR_TEXT &&
        format != SHF_FORMAT_JSON) {
        return fail_input(error, NOWHERE, "the format of \"%s\" must be text or json", command);
    }
    out->record = datum_new_record(&out->pool);
    datum_add_integer(&out->pool, out->record, "sheafcheck_devices", REPLY_FORMAT_VERSION);
    datum_add_string(&out->pool, out->record, "command", command);
    return true;
}

static shf_status end_answer(reply *out, bool ok, shf_format format, char **written,
                             shf_error *seen, shf_error *error) {
    ok = ok && arena_check(&out->pool, seen);
    if (ok && format == SHF_FORMAT_JSON) {
        buffer_clear(&out->words);
        datum_write_json(&out->words, out->record);
        buffer_add_char(&out->words, '\n');
    }
    ok = ok && api_hand_over(&out->words, written, seen);
    buffer_clear(&out->words);
    arena_clear(&out->pool);
    return api_status(ok, seen, error);
}

shf_status shf_devices(shf_format format, char **answer, shf_error *error) {
    shf_error seen;
    reply out;
    bool ok = begin_answer(&out, "devices", format, answer, &seen);
    if (ok) {
        command_devices(&out);
    }
    return end_answer(&out, ok, format, answer, &seen, error);
}

static void list_modules(reply *out) {
    datum *list = datum_add_list(&out->pool, out->record, "modules");
    reply_say(out, "Built in: CSV, JSON, JSON Lines, YAML, .npy, .safetensors, classic NetCDF and "
                   "raw arrays.");
    for (module_id which = 0; which < MODULE_COUNT; which++) {
        shf_error cause;
        const bool usable = module_load(which, NOWHERE, &cause) != NULL;
        datum *record = datum_add_record(&out->pool, list, NULL);
        datum_add_string(&out->pool, record, "name", MODULES[which].name);
        datum_add_string(&out->pool, record, "serves", MODULES[which].serves);
        datum_add_bool(&out->pool, record, "usable", usable);
        datum_add_string(&out->pool, record, "problem", usable ? NULL : cause.message);
        reply_say(out, "  %-12s%s", MODULES[which].name,
                  usable ? MODULES[which].serves : cause.message);
    }
}

shf_status shf_formats(shf_format format, char **answer, shf_error *error) {
    shf_error seen;
    reply out;
    bool ok = begin_answer(&out, "formats", format, answer, &seen);
    if (ok) {
        list_modules(&out);
    }
    return end_answer(&out, ok, format, answer, &seen, error);
}

shf_status shf_kernels_build(const char *arch, shf_format format, char **answer, shf_error *error) {
    shf_error seen;
    reply out;
    bool ok = begin_answer(&out, "kernels build", format, answer, &seen) &&
              api_expect(arch, "arch", &seen) && command_build(&out, arch, &seen);
    return end_answer(&out, ok, format, answer, &seen, error);
}

shf_status shf_kernels_list(shf_format format, char **answer, shf_error *error) {
    shf_error seen;
    reply out;
    bool ok =
        begin_answer(&out, "kernels list", format, answer, &seen) && command_list(&out, &seen);
    return end_answer(&out, ok, format, answer, &seen, error);
}

shf_status shf_kernels_inspect(const char *name, shf_format format, char **answer,
                               shf_error *error) {
    shf_error seen;
    reply out;
    bool ok = begin_answer(&out, "kernels inspect", format, answer, &seen) &&
              api_expect(name, "name", &seen) && command_inspect(&out, name, &seen);
    return end_answer(&out, ok, format, answer, &seen, error);
}

shf_status shf_kernels_prune(bool all, shf_format format, char **answer, shf_error *error) {
    shf_error seen;
    reply out;
    bool ok = begin_answer(&out, "kernels prune", format, answer, &seen) &&
              command_prune(&out, all, &seen);
    return end_answer(&out, ok, format, answer, &seen, error);
}
