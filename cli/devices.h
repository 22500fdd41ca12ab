#ifndef CLI_DEVICES_H
#define CLI_DEVICES_H

#include "cli/actions.h"

/* The commands `formats`, `devices` and `kernels`. */
bool list_formats(const invocation *call, shf_error *error);
bool list_devices(const invocation *call, shf_error *error);
bool manage_kernels(const invocation *call, shf_error *error);

#endif
