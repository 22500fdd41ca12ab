#include "cli/devices.h"

#include "cli/terminal.h"

#include <string.h>

static bool ask_kernels(const arguments *parsed, shf_format format, char **answer,
                        shf_error *error) {
    const char *action = parsed->operands.items[0];
    const char *entry = parsed->operands.count > 1 ? parsed->operands.items[1] : NULL;
    const char *arch = option_value(parsed, OPTION_ARCH);
    bool all = option_given(parsed, OPTION_ALL);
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

bool run_device_command(const arguments *parsed, shf_error *error) {
    const char *chosen = option_value(parsed, OPTION_FORMAT);
    shf_format format = SHF_FORMAT_TEXT;
    if (chosen != NULL && strcmp(chosen, "json") == 0) {
        format = SHF_FORMAT_JSON;
    } else if (chosen != NULL && strcmp(chosen, "text") != 0) {
        return usage_error(error, "%s answers only as text or json",
                           COMMANDS[parsed->command].name);
    }
    char *answer = NULL;
    bool ok = parsed->command == COMMAND_DEVICES ? shf_devices(format, &answer, error) == SHF_OK
                                                 : ask_kernels(parsed, format, &answer, error);
    ok = ok && print_output(answer, error);
    shf_free(answer);
    return ok;
}
