/* The files that a command line asks to have written. */
#ifndef CLI_DESTINATIONS_H
#define CLI_DESTINATIONS_H

#include "cli/actions.h"

/* By extension. */
bool report_format(const char *path, shf_format *format, shf_error *error);
/* Refuses outputs that the command cannot give, or that would replace another or the baseline. */
bool check_destinations(const arguments *parsed, shf_error *error);

#endif
