/* CSV for spreadsheets, which run text that starts like a formula. */
#ifndef CORE_FORMATS_CSV_GUARD_H
#define CORE_FORMATS_CSV_GUARD_H

#include "core/base/buffer.h"

/* As csv_write_field, with an apostrophe before such text. Says whether it put one. */
bool csv_write_guarded(buffer *out, text value);

#endif
