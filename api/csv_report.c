#include "api/csv_report.h"

#include "api/finish.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/wire.h"
#include "core/formats/text_source.h"

#include <stdlib.h>

enum {
    GATHERED_AT_ONCE = 8 << 20,
    WRITTEN_AT_ONCE = 4 << 20,
    LONGEST_NAME = 120
};

static bool pack_findings(csv_sink *sink, size_t limit, buffer *message, shf_error *error) {
    message->length = 0;
    while (message->length < limit && !message->failed) {
        sorted_item item;
        if (!sorted_runs_next(&sink->runs, &item, error)) {
            return false;
        }
        if (item.order.bytes == NULL) {
            break;
        }
        wire_put_text(message, item.order);
        wire_put_text(message, item.payload);
    }
    return buffer_check(message, error);
}

static bool unpack_findings(shf_bytes message, csv_writer *own, shf_error *error) {
    wire_reader in = {.rest = {message.data, message.length}};
    bool ok = true;
    while (ok && in.rest.length > 0 && !in.damaged) {
        text order = wire_get_text(&in);
        sorted_item item = {order, wire_get_text(&in)};
        ok = in.damaged || run_writer_add(&own->run, item, error);
    }
    return ok;
}

/* The other ranks hear only whether there was a message, so that all stop after the same round. */
static bool send_to_first(team *ranks, text message, csv_writer *own, bool *any, shf_error *error) {
    const size_t count = ranks->transport->rank_count;
    text *outgoing = allocate(count, sizeof *outgoing, error);
    shf_bytes *heard = allocate(count, sizeof *heard, error);
    bool ok = outgoing != NULL && heard != NULL;
    for (size_t rank = 0; ok && rank < count; rank++) {
        outgoing[rank] = (text){message.bytes, rank == 0 ? message.length : message.length > 0};
    }
    ok = ok && team_exchange(ranks, outgoing, heard, error);
    *any = false;
    for (size_t rank = 0; ok && rank < count; rank++) {
        *any |= heard[rank].length > 0;
        ok = ranks->transport->rank > 0 || unpack_findings(heard[rank], own, error);
    }
    team_forget(ranks, heard);
    free(outgoing);
    return ok;
}

bool csv_gather(team *ranks, csv_writer *own, shf_error *error) {
    const bool sends = ranks->transport->rank > 0;
    const size_t limit = GATHERED_AT_ONCE / ranks->transport->rank_count + 1;
    buffer message = {0};
    bool ok = run_writer_flush(&own->run, error);
    for (bool any = true; ok && any;) {
        ok = (!sends || pack_findings(own->sink, limit, &message, error)) &&
             send_to_first(ranks, buffer_text(&message), own, &any, error);
    }
    buffer_clear(&message);
    return ok;
}

static bool expect_csv(const report *done, shf_error *error) {
    return done->found.csv.sink != NULL ||
           fail_input(error, NOWHERE,
                      "a CSV report needs shf_context_set_record_csv before the check; of several "
                      "ranks, only rank 0 can write it");
}

bool csv_render(buffer *out, report *const *results, size_t count, shf_error *error) {
    if (count > 1) {
        return fail_input(error, NOWHERE, "a CSV report is of one result; render each by itself");
    }
    if (!expect_csv(results[0], error)) {
        return false;
    }
    buffer_add(out, results[0]->found.csv.sink->written.contents);
    return buffer_check(out, error);
}

static bool write_with_guards(output_file *file, text lines, shf_error *error) {
    buffer copy = {0};
    buffer_add(&copy, lines);
    for (size_t i = 0; i < copy.length; i++) {
        if (copy.bytes[i] == CSV_GUARD_MARK) {
            copy.bytes[i] = '\'';
        }
    }
    bool ok = buffer_check(&copy, error) && output_file_write(file, buffer_text(&copy), error);
    buffer_clear(&copy);
    return ok;
}

static bool write_file(shf_outputs *outputs, const csv_sink *sink, const char *path,
                       shf_error *error) {
    const input_file *csv = &sink->written;
    output_file file = {0};
    bool ok = output_file_open(&file, path, error);
    for (size_t at = 0; ok && at < csv->contents.length; at += WRITTEN_AT_ONCE) {
        size_t length = smaller(WRITTEN_AT_ONCE, csv->contents.length - at);
        const text lines = {csv->contents.bytes + at, length};
        ok = sink->style.marks_guards ? write_with_guards(&file, lines, error)
                                      : output_file_write(&file, lines, error);
        text_source_release(csv);
    }
    ok = ok && outputs_take(outputs, &file, error);
    output_file_close(&file);
    return ok;
}

/* A problem's name may hold a slash, and two problems may share one. */
static bool choose_path(text path, const char *name, name_table *taken, buffer *chosen,
                        shf_error *error) {
    const size_t stem = path.length - (text_has_extension(path, ".csv") ? strlen(".csv") : 0);
    const size_t before = taken->count;
    bool ok = true;
    for (size_t attempt = 1; ok && taken->count == before; attempt++) {
        chosen->length = 0;
        buffer_add_bytes(chosen, path.bytes, stem);
        buffer_add_char(chosen, '.');
        for (size_t i = 0; name[i] != '\0' && (i < LONGEST_NAME || is_continuation_byte(name[i]));
             i++) {
            bool is_unsafe = name[i] == '/' || (unsigned char)name[i] < ' ';
            buffer_add_bytes(chosen, is_unsafe ? "_" : &name[i], 1);
        }
        if (attempt > 1) {
            buffer_format(chosen, "-%zu", attempt);
        }
        buffer_add(chosen, text_after(path, stem));
        uint32_t id = 0;
        ok = buffer_check(chosen, error) && name_table_add(taken, buffer_text(chosen), &id, error);
    }
    return ok;
}

bool csv_write_files(shf_outputs *outputs, report *const *results, size_t count, const char *path,
                     shf_error *error) {
    name_table taken = {0};
    buffer chosen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const report *done = results[i];
        if (done == NULL || done->failure != NULL) {
            continue;
        }
        ok = expect_csv(done, error) &&
             (count == 1 || choose_path(text_of(path), done->name, &taken, &chosen, error));
        const char *own = count == 1 ? path : buffer_string(&chosen);
        ok = ok && refuse_overwriting_inputs(results, count, own, error) &&
             write_file(outputs, done->found.csv.sink, own, error);
    }
    name_table_clear(&taken);
    buffer_clear(&chosen);
    return ok;
}
