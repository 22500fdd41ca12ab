/*
 * The file that glue and repair write. It is itself a site problem, and a compatible one. With a
 * target it holds the target and the views under it, each with its composite map. With none it is
 * the whole site, with a section on every open.
 */
#ifndef CORE_SITE_ALGEBRA_GLUED_FILE_H
#define CORE_SITE_ALGEBRA_GLUED_FILE_H

#include "core/base/output_file.h"
#include "core/site/algebra/system.h"

/* Refuses a name whose extension promises another format. */
bool glued_file_check_name(const char *path, shf_error *error);
/* `target` may be NO_OPEN. */
bool glued_file_write(output_file *file, const site_system *system, const number *assignment,
                      uint32_t target, shf_error *error);

#endif
