#ifndef CLI_DEVICES_H
#define CLI_DEVICES_H

#include "cli/arguments.h"

/* The commands `devices` and `kernels`. */
bool run_device_command(const arguments *parsed, shf_error *error);

#endif
