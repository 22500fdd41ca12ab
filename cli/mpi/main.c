#include "cli/cli.h"
#include "cli/fatal.h"

#include <sheafcheck_mpi.h>
#include <signal.h>

int main(int argc, char **argv) {
    prepare_descriptors();
    /* Only this thread calls MPI; the library's workers do not. */
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    catch_fatal_events();
    shf_team team;
    shf_error error;
    int status = (int)shf_mpi_team_create(MPI_COMM_WORLD, &team, &error);
    if (status == SHF_OK) {
        status = cli_main(argc, argv, &team);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    /* Once one rank has exited with a finding, the launcher ends the rest: no cause for alarm. */
    (void)signal(SIGTERM, SIG_DFL);
    shf_mpi_team_destroy(&team);
    MPI_Finalize();
    return status;
}
