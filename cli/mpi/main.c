#include "cli/cli.h"
#include "cli/fatal.h"
#include "cli/mpi/transport.h"

#include <mpi.h>

int main(int argc, char **argv) {
    /* Only this thread calls MPI; the library's workers do not. */
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    catch_fatal_events();
    shf_team team = world_team();
    int status = cli_main(argc, argv, &team);
    MPI_Finalize();
    return status;
}
