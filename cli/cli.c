#include "cli/cli.h"

#include "cli/devices.h"
#include "cli/help.h"
#include "cli/ranks.h"
#include "cli/settings.h"
#include "cli/terminal.h"
#include "cli/verdicts.h"

#include <stdio.h>

static bool only_informs(const arguments *parsed) {
    return parsed->version || option_given(parsed, OPTION_HELP) ||
           parsed->command == COMMAND_DEVICES || parsed->command == COMMAND_KERNELS;
}

static bool inform(const arguments *parsed, shf_error *error) {
    if (parsed->version) {
        printf("sheafcheck %s\n", shf_version());
    } else if (option_given(parsed, OPTION_HELP)) {
        print_help(parsed->command);
    } else {
        return run_device_command(parsed, error);
    }
    return print_output("", error);
}

/* Ranks share the work of a check. Any other command is rank 0's alone. */
static bool is_shared(const arguments *parsed) {
    return !only_informs(parsed) && option_applies(&OPTIONS[OPTION_ABS_TOL], parsed->command) &&
           !option_given(parsed, OPTION_PART);
}

static int dispatch(const arguments *parsed, shf_context *context, const shf_team *team) {
    shf_error error;
    if (is_shared(parsed)) {
        return run_problems(parsed, context, team);
    }
    if (!rank_speaks(team)) {
        return 0;
    }
    if (only_informs(parsed)) {
        return inform(parsed, &error) ? 0 : ranks_fail(team, &error);
    }
    return run_problems(parsed, context, NULL);
}

int cli_main(int argc, char **argv, const shf_team *team) {
    shf_error error;
    arguments parsed;
    shf_context *context = shf_context_create();
    bool ok = arguments_parse(&parsed, argc, argv, &error) &&
              (context != NULL || out_of_memory(&error)) &&
              (only_informs(&parsed) || settings_apply(&parsed, context, &error));
    int status =
        ranks_agree(team, ok, &error) ? dispatch(&parsed, context, team) : ranks_fail(team, &error);
    shf_context_destroy(context);
    arguments_clear(&parsed);
    return status;
}
