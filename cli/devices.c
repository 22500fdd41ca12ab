#include "cli/devices.h"

#include "cli/terminal.h"

#include <string.h>

static bool ask_kernels(const arguments *parsed, shf_format format, char **answer,
                        shf_error *error) {
    const char *action = parsed->operands[0];
    const char *entry = parsed->operand_count > 1 ? parsed->operands[1] : NULL;
    const char *arch = option_value(parsed, "arch");
    bool all = option_given(parsed, "all");
    bool building = strcmp(action, "build") == 0;
    bool inspecting = strcmp(action, "inspect") == 0;
    bool pruning = strcmp(action, "prune") == 0;
    bool known = building || inspecting || pruning || strcmp(action, "list") == 0;
    if (!known || building != (arch != NULL) || inspecting != (entry != NULL) ||
        (all && !pruning)) {
        return usage_error(
            error,
            "usage: sheafcheck kernels list | build --arch ARCH | inspect ENTRY | prune [--all]");
    }
    if (building) {
        return shf_kernels_build(arch, format, answer, error) == SHF_OK;
    }
    if (inspecting) {
        return shf_kernels_inspect(entry, format, answer, error) == SHF_OK;
    }
    if (pruning) {
        return shf_kernels_prune(all, format, answer, error) == SHF_OK;
    }
    return shf_kernels_list(format, answer, error) == SHF_OK;
}

static bool choose_format(const arguments *parsed, shf_format *format, shf_error *error) {
    *format = standard_output_format(option_value(parsed, "format"));
    *format = *format == SHF_FORMAT_COLOUR_TEXT ? SHF_FORMAT_TEXT : *format;
    return *format == SHF_FORMAT_TEXT || *format == SHF_FORMAT_JSON ||
           usage_error(error, "%s answers only as text or json", parsed->command->name);
}

static bool print_list(const invocation *call, shf_status (*list)(shf_format, char **, shf_error *),
                       shf_error *error) {
    shf_format format = SHF_FORMAT_TEXT;
    char *answer = NULL;
    bool ok = choose_format(call->parsed, &format, error) &&
              list(format, &answer, error) == SHF_OK && print_output(answer, error);
    shf_free(answer);
    return ok;
}

bool list_formats(const invocation *call, shf_error *error) {
    return print_list(call, shf_formats, error);
}

bool list_devices(const invocation *call, shf_error *error) {
    return print_list(call, shf_devices, error);
}

bool manage_kernels(const invocation *call, shf_error *error) {
    shf_format format = SHF_FORMAT_TEXT;
    char *answer = NULL;
    bool ok = choose_format(call->parsed, &format, error) &&
              ask_kernels(call->parsed, format, &answer, error) && print_output(answer, error);
    shf_free(answer);
    return ok;
}
