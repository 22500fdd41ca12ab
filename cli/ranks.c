#include "cli/ranks.h"

#include "cli/terminal.h"

bool rank_speaks(const shf_team *team) {
    return team == NULL || team->rank == 0;
}

bool ranks_agree(const shf_team *team, bool ok, shf_error *error) {
    if (team == NULL) {
        return ok;
    }
    return shf_team_agree(team, ok ? SHF_OK : error->status, error) == SHF_OK;
}

int ranks_fail(const shf_team *team, const shf_error *error) {
    if (!rank_speaks(team)) {
        return 0;
    }
    print_error(error);
    return (int)error->status;
}
