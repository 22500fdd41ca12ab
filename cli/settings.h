/* From options to the library's context. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "cli/arguments.h"

/* Checks every option's value first, so that no mistake is found after a long run. */
bool settings_apply(const arguments *parsed, shf_context *context, shf_error *error);

shf_format standard_output_format(const arguments *parsed);
bool read_part_option(const arguments *parsed, size_t *part, size_t *count, shf_error *error);
/* Leaves `count` as it is if the option was not given. */
bool read_count_option(const arguments *parsed, option_id id, size_t *count, shf_error *error);

#endif
