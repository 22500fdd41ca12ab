/* Spells a finding's record as one line of the CSV report. */
#ifndef CORE_RESULT_CSV_RECORD_H
#define CORE_RESULT_CSV_RECORD_H

#include "core/result/csv_sink.h"

/* `order` is without the kind. It works in the entry's pool. */
bool csv_add_record(csv_writer *writer, obstruction_kind kind, text order, entry *item,
                    shf_error *error);

#endif
