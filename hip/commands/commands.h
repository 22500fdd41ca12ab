/*
 * What the `devices` and `kernels` commands say. Each fills a record for programs and a text for
 * people; the caller checks both for lack of memory.
 */
#ifndef HIP_COMMANDS_COMMANDS_H
#define HIP_COMMANDS_COMMANDS_H

#include "core/result/datum.h"

#define REPLY_FORMAT_VERSION 1

typedef struct reply {
    arena pool;
    datum *record;
    buffer words;
} reply;

void command_devices(reply *out);
bool command_build(reply *out, const char *arch, shf_error *error);
bool command_list(reply *out, shf_error *error);
/* `name` is a path, a key, or the start of exactly one key. */
bool command_inspect(reply *out, const char *name, shf_error *error);
bool command_prune(reply *out, bool all, shf_error *error);

/* Adds a line to `words`, made safe for a terminal. */
void reply_say(reply *out, const char *format, ...) PRINTF_LIKE(2);

#endif
