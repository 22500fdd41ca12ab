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
           COMMANDS[parsed->command].role == ROLE_INFORMS;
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

static int dispatch(const arguments *parsed, shf_context *context, const shf_team *team) {
    shf_error error;
    if (only_informs(parsed)) {
        return !rank_speaks(team) || inform(parsed, &error) ? 0 : ranks_fail(team, &error);
    }
    if (COMMANDS[parsed->command].role == ROLE_REPORTS || option_given(parsed, OPTION_PART)) {
        return rank_speaks(team) ? run_problems(parsed, context, NULL) : 0;
    }
    return run_problems(parsed, context, team);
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
