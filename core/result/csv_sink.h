/*
 * Every finding as lines of CSV, whatever the limit on listed ones. Each thread spells its findings
 * into sorted runs, which stay within a share of the memory; at the end they are merged into a
 * temporary file. The columns are `kind`, any key columns, the kind's place_parts, `gap` and one
 * for each view.
 *
 * With a sink, finding_wanted is always true, and finding_keep spells the record. A kind that finds
 * millions can do without the records, for the kinds of finding that it names in `direct_kinds`:
 *
 *     csv_begin_finding(&found->csv, kind, order);
 *     csv_begin_line(&found->csv);         once or more
 *     csv_add_field(&found->csv, value);   for each column after `kind`
 *     ok = csv_end_finding(&found->csv, error);
 */
#ifndef CORE_RESULT_CSV_SINK_H
#define CORE_RESULT_CSV_SINK_H

#include "core/base/input_file.h"
#include "core/base/names.h"
#include "core/formats/sorted_runs.h"
#include "core/result/listing.h"
#include "core/result/obstruction.h"
#include "core/result/traits.h"

/* No UTF-8 has this byte. */
#define CSV_GUARD_MARK '\xff'

/* For a caller that reads the findings itself, and only perhaps. A zeroed one is the report's. */
typedef struct csv_style {
    bool marks_guards;     /* `written` has CSV_GUARD_MARK for each guard's apostrophe */
    uint64_t most_records; /* past so many, it gives up and writes nothing; 0 for no limit */
} csv_style;

typedef struct csv_sink {
    const kind_traits *traits;
    csv_style style;
    _Atomic uint64_t record_count;
    uint32_t direct_kinds; /* one bit for each; set it before any finding of that kind */
    uint64_t memory;
    name_table views;
    buffer key_header;
    size_t key_count;
    sorted_runs runs;
    input_file written; /* after csv_sink_finish */
} csv_sink;

/* One thread's way into the sink. */
typedef struct csv_writer {
    csv_sink *sink; /* NULL if no CSV is wanted */
    run_writer run;
    buffer item; /* the finding's order, and then its lines */
    size_t order_length;
} csv_writer;

/* NULL on failure. */
csv_sink *csv_sink_create(const kind_traits *traits, csv_style style, uint64_t memory,
                          size_t threads, shf_error *error);
void csv_sink_destroy(csv_sink *sink);
bool csv_sink_set_views(csv_sink *sink, const text *names, size_t count, shf_error *error);
/* Once for each key column, at any time before csv_sink_finish. It accepts a NULL sink. */
void csv_sink_add_key(csv_sink *sink, text name);

csv_writer csv_writer_for(csv_sink *sink);
void csv_writer_clear(csv_writer *writer);

static inline bool csv_sink_has_given_up(const csv_sink *sink) {
    return sink->style.most_records > 0 && sink->record_count > sink->style.most_records;
}

static inline bool csv_wants_record(const csv_writer *writer, obstruction_kind kind) {
    const csv_sink *sink = writer->sink;
    return sink != NULL && (sink->direct_kinds >> kind & 1U) == 0 && !csv_sink_has_given_up(sink);
}

void csv_begin_finding(csv_writer *writer, obstruction_kind kind, text order);
void csv_begin_line(csv_writer *writer);
/* Quotes and guards it. */
void csv_add_field(csv_writer *writer, text value);
/* For a line whose place has no key: leaves those columns empty. Call it first in the only line. */
void csv_skip_key(csv_writer *writer);
bool csv_end_finding(csv_writer *writer, shf_error *error);

/*
 * Merges the runs into `written`, and fails unless they hold `total` findings. The last `accepted`
 * of the sorted `listed` go last, as they do in the report. Every other writer has been flushed.
 */
bool csv_sink_finish(csv_writer *writer, uint64_t total, const listing *listed, size_t accepted,
                     shf_error *error);

#endif
