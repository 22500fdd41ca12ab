#include "core/result/csv_sink.h"

#include "core/base/memory.h"
#include "core/formats/csv_guard.h"
#include "core/formats/spool.h"

#include <inttypes.h>
#include <stdlib.h>

/* The first byte of an item's payload. The key's width may be known only at the end. */
enum {
    HAS_EVERY_COLUMN,
    LACKS_KEY
};

csv_sink *csv_sink_create(const kind_traits *traits, csv_style style, uint64_t memory,
                          size_t threads, shf_error *error) {
    csv_sink *sink = allocate(1, sizeof *sink, error);
    if (sink != NULL) {
        *sink = (csv_sink){.traits = traits, .style = style, .memory = memory};
        sorted_runs_init(&sink->runs, memory, threads);
    }
    return sink;
}

void csv_sink_destroy(csv_sink *sink) {
    if (sink != NULL) {
        name_table_clear(&sink->views);
        buffer_clear(&sink->key_header);
        sorted_runs_clear(&sink->runs);
        input_file_close(&sink->written);
        free(sink);
    }
}

bool csv_sink_set_views(csv_sink *sink, const text *names, size_t count, shf_error *error) {
    bool ok = true;
    for (size_t view = 0; ok && view < count; view++) {
        uint32_t id = 0;
        ok = name_table_add(&sink->views, names[view], &id, error);
    }
    return ok;
}

static void add_field(const csv_sink *sink, buffer *out, text value) {
    buffer_add_char(out, ',');
    const size_t start = out->length;
    if (csv_write_guarded(out, value) && sink->style.marks_guards && !out->failed) {
        out->bytes[out->bytes[start] == '"' ? start + 1 : start] = CSV_GUARD_MARK;
    }
}

void csv_sink_add_key(csv_sink *sink, text name) {
    if (sink != NULL) {
        add_field(sink, &sink->key_header, name);
        sink->key_count++;
    }
}

csv_writer csv_writer_for(csv_sink *sink) {
    return (csv_writer){.sink = sink, .run.target = sink == NULL ? NULL : &sink->runs};
}

void csv_writer_clear(csv_writer *writer) {
    run_writer_clear(&writer->run);
    buffer_clear(&writer->item);
}

void csv_begin_finding(csv_writer *writer, obstruction_kind kind, text order) {
    writer->item.length = 0;
    buffer_add_char(&writer->item, (char)kind);
    buffer_add(&writer->item, order);
    writer->order_length = writer->item.length;
    buffer_add_char(&writer->item, HAS_EVERY_COLUMN);
}

void csv_begin_line(csv_writer *writer) {
    buffer *item = &writer->item;
    if (item->length > writer->order_length + 1) {
        buffer_add_char(item, '\n');
    }
    buffer_add_string(item, item->failed ? "" : OBSTRUCTION_NAMES[(size_t)item->bytes[0]]);
}

void csv_add_field(csv_writer *writer, text value) {
    add_field(writer->sink, &writer->item, value);
}

void csv_skip_key(csv_writer *writer) {
    if (!writer->item.failed) {
        writer->item.bytes[writer->order_length] = LACKS_KEY;
    }
}

bool csv_end_finding(csv_writer *writer, shf_error *error) {
    buffer_add_char(&writer->item, '\n');
    if (!buffer_check(&writer->item, error)) {
        return false;
    }
    text whole = buffer_text(&writer->item);
    if (whole.length > UINT32_MAX) {
        return fail_run(error, "one finding takes over 4 GiB of CSV");
    }
    sorted_item item = {{whole.bytes, writer->order_length},
                        text_after(whole, writer->order_length)};
    return run_writer_add(&writer->run, item, error);
}

static void write_header(const csv_sink *sink, buffer *out) {
    buffer_add_string(out, "kind");
    buffer_add(out, buffer_text(&sink->key_header));
    for (const char *const *part = sink->traits->place_parts; *part != NULL; part++) {
        add_field(sink, out, text_of(*part));
    }
    add_field(sink, out, text_of("gap"));
    for (size_t view = 0; view < sink->views.count; view++) {
        add_field(sink, out, sink->views.names[view]);
    }
    buffer_add_char(out, '\n');
    out->failed |= sink->key_header.failed;
}

static void write_lines(const csv_sink *sink, sorted_item item, buffer *out) {
    text lines = text_after(item.payload, 1);
    if (item.payload.bytes[0] == LACKS_KEY) {
        text kind = text_of(OBSTRUCTION_NAMES[(size_t)item.order.bytes[0]]);
        buffer_add(out, kind);
        for (size_t i = 0; i < sink->key_count; i++) {
            buffer_add_char(out, ',');
        }
        lines = text_after(lines, kind.length);
    }
    buffer_add(out, lines);
}

typedef struct csv_merge {
    spool out;
    const packed_entry *accepted; /* those that are still to come */
    size_t accepted_count;
    buffer last; /* their lines; a baseline holds all of them in memory anyway */
    uint64_t count;
} csv_merge;

static bool merge_runs(csv_sink *sink, csv_merge *merge, shf_error *error) {
    sorted_item item;
    while (sorted_runs_next(&sink->runs, &item, error)) {
        if (item.order.bytes == NULL) {
            buffer_add(&merge->out.pending, buffer_text(&merge->last));
            return buffer_check(&merge->last, error) && buffer_check(&merge->out.pending, error);
        }
        merge->count++;
        if (merge->accepted_count > 0 && text_equal(item.order, packed_order(merge->accepted))) {
            merge->accepted++;
            merge->accepted_count--;
            write_lines(sink, item, &merge->last);
            continue;
        }
        write_lines(sink, item, &merge->out.pending);
        if (merge->out.pending.length >= SPOOL_STEP && !spool_flush_if_full(&merge->out, error)) {
            return false;
        }
    }
    return false;
}

bool csv_sink_finish(csv_writer *writer, uint64_t total, const listing *listed, size_t accepted,
                     shf_error *error) {
    csv_sink *sink = writer->sink;
    if (csv_sink_has_given_up(sink)) {
        csv_writer_clear(writer);
        sorted_runs_clear(&sink->runs);
        return true;
    }
    csv_merge merge = {.out.memory = sink->memory / 16,
                       .accepted =
                           accepted == 0 ? NULL : &listed->entries[listed->count - accepted],
                       .accepted_count = accepted};
    write_header(sink, &merge.out.pending);
    bool ok = run_writer_flush(&writer->run, error) && merge_runs(sink, &merge, error) &&
              spool_finish(&merge.out, &sink->written, error);
    spool_clear(&merge.out);
    buffer_clear(&merge.last);
    csv_writer_clear(writer);
    sorted_runs_clear(&sink->runs);
    return ok && (merge.count == total ||
                  fail_run(error, "the CSV report would hold %" PRIu64 " of %" PRIu64 " findings",
                           merge.count, total));
}
