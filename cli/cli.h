#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "sheafcheck.h"

/* Runs a command line and gives its exit status. `team` is NULL outside MPI. */
int cli_main(int argc, char **argv, const shf_team *team);

/* For a host that reads Parquet and Arrow files itself. `reader` is borrowed. */
void cli_use_file_reader(const shf_file_reader *reader);

#endif
