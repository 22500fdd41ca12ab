/* The library's team over MPI_COMM_WORLD. */
#ifndef CLI_MPI_TRANSPORT_H
#define CLI_MPI_TRANSPORT_H

#include "sheafcheck.h"

/* After MPI_Init. An MPI error, or a lack of memory in an exchange, aborts the job. */
shf_team world_team(void);

#endif
