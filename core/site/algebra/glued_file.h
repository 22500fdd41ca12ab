/*
 * The file that glue writes for a site. It is itself a site problem: the target with its section,
 * and under it each view, with the composite map and the section's restriction.
 */
#ifndef CORE_SITE_ALGEBRA_GLUED_FILE_H
#define CORE_SITE_ALGEBRA_GLUED_FILE_H

#include "core/base/output_file.h"
#include "core/site/algebra/composites.h"

/* Refuses a name whose extension promises another format. */
bool glued_file_check_name(const char *path, shf_error *error);
/* `walk` began at the target, in a sheaf with offsets, and `section` is the target's. */
bool glued_file_write(output_file *file, const composites *walk, const number *section,
                      shf_error *error);

#endif
