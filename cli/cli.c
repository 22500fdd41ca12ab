#include "cli/cli.h"

#include "cli/destinations.h"
#include "cli/help.h"
#include "cli/ranks.h"
#include "cli/terminal.h"
#include "cli/verdicts.h"

#include <stdio.h>

static const shf_file_reader *file_reader;

void cli_use_file_reader(const shf_file_reader *reader) {
    file_reader = reader;
}

static bool inform(const arguments *parsed, shf_error *error) {
    if (parsed->wants_version) {
        printf("sheafcheck %s\n", shf_version());
    } else {
        print_help(parsed);
    }
    return print_output("", error);
}

static bool prepare(invocation *call, shf_error *error) {
    const arguments *parsed = call->parsed;
    call->context = shf_context_create();
    call->outputs = shf_outputs_create();
    if (call->context == NULL || call->outputs == NULL) {
        return out_of_memory(error);
    }
    return check_destinations(parsed, error) &&
           shf_context_set_file_reader(call->context, file_reader, error) == SHF_OK &&
           shf_request_prepare(parsed->request, call->context, &call->problem_count, error) ==
               SHF_OK;
}

static int dispatch(invocation *call, const shf_team *team) {
    shf_error error;
    const command_action *action = call->parsed->request == NULL ? NULL : action_for(call->parsed);
    if (action != NULL && action->is_shared) {
        call->team = team;
    } else if (!rank_speaks(team)) {
        return 0;
    }
    if (action == NULL) {
        return inform(call->parsed, &error) ? 0 : ranks_fail(team, &error);
    }
    progress_line line;
    progress_attach(&line, call->context);
    if (action->answer != NULL) {
        return run_problems(call, action, &line);
    }
    bool ok = action->perform(call, &error);
    progress_erase(&line);
    return ok ? 0 : ranks_fail(team, &error);
}

int cli_main(int argc, char **argv, const shf_team *team) {
    shf_error error;
    arguments parsed;
    invocation call = {.parsed = &parsed};
    bool ok = arguments_parse(&parsed, argc, argv, &error) &&
              (parsed.request == NULL || prepare(&call, &error));
    int status = ranks_agree(team, ok, &error) ? dispatch(&call, team) : ranks_fail(team, &error);
    shf_outputs_destroy(call.outputs);
    shf_context_destroy(call.context);
    arguments_clear(&parsed);
    return status;
}
