#include "cli/cli.h"
#include "cli/fatal.h"
#include "cli/mpi/transport.h"

#include <mpi.h>
#include <signal.h>

int main(int argc, char **argv) {
    prepare_descriptors();
    /* Only this thread calls MPI; the library's workers do not. */
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    catch_fatal_events();
    shf_team team = world_team();
    int status = cli_main(argc, argv, &team);
    /* Once one rank has exited with a finding, the launcher ends the rest: no cause for alarm. */
    (void)signal(SIGTERM, SIG_DFL);
    MPI_Finalize();
    return status;
}
