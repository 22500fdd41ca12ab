/* A set of warnings is a name_table whose names are a kind, a NUL and a message. */
#ifndef CORE_RESULT_WARNINGS_H
#define CORE_RESULT_WARNINGS_H

#include "core/base/names.h"

/* The same warning is kept once. */
bool warnings_add(name_table *warnings, shf_error *error, const char *kind, const char *format, ...)
    PRINTF_LIKE(4);
bool warnings_add_list(name_table *warnings, const char *kind, const char *format,
                       va_list arguments, shf_error *error);
bool warnings_add_all(name_table *warnings, const name_table *more, shf_error *error);

#endif
