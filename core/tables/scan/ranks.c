/*
 * The scan on several ranks. Each reads a run of chunks of its own, in waves, and after each wave
 * sends the other ranks the records that they will join.
 *
 * A rank that starts inside a file guesses where its first row starts, and counts lines from 0. At
 * the end the ranks compare notes. If a guess was wrong, or there is an input error to place, or a
 * key holds a currency, every rank reads everything instead and keeps its own share.
 */
#include "core/tables/scan/scan.h"

#include "core/base/memory.h"
#include "core/problem/ranks.h"

#include <stdlib.h>
#include <sys/utsname.h>

enum {
    WAVE_CHUNKS = 32
};

typedef struct rank_exchange {
    scan *shared;
    size_t ranks;
    text *outgoing;
    shf_bytes *incoming;
} rank_exchange;

static size_t first_chunk_of(const rank_exchange *self, size_t rank) {
    return (size_t)((uint128)self->shared->job->plan.chunk_count * rank / self->ranks);
}

static bool tell_all(const rank_exchange *self, text message, shf_error *error) {
    for (size_t rank = 0; rank < self->ranks; rank++) {
        self->outgoing[rank] = message;
    }
    return team_exchange(self->shared->job->options->team, self->outgoing, self->incoming, error);
}

static text message_from(const rank_exchange *self, size_t rank) {
    return (text){self->incoming[rank].data, self->incoming[rank].length};
}

/* Every rank has every file open, so a wrong answer would only cost time. */
static bool compare_hosts(const rank_exchange *self, shf_error *error) {
    struct utsname host = {0};
    (void)uname(&host);
    if (!tell_all(self, text_of(host.nodename), error)) {
        return false;
    }
    self->shared->on_one_machine = true;
    for (size_t rank = 0; rank < self->ranks; rank++) {
        self->shared->on_one_machine &=
            text_equal(message_from(self, rank), text_of(host.nodename));
    }
    team_release(self->shared->job->options->team, self->incoming);
    return true;
}

static bool exchange_records(const rank_exchange *self, shf_error *error) {
    const table_job *job = self->shared->job;
    scanner *const *scanners = self->shared->scanners;
    for (size_t rank = 0; rank < self->ranks; rank++) {
        buffer *gathered = &scanners[0]->outboxes[rank];
        for (size_t i = 1; i < job->threads; i++) {
            if (scanners[i] != NULL) {
                buffer_add(gathered, buffer_text(&scanners[i]->outboxes[rank]));
                scanners[i]->outboxes[rank].length = 0;
            }
        }
        if (!buffer_check(gathered, error)) {
            return false;
        }
        self->outgoing[rank] = buffer_text(gathered);
        gathered->length = 0;
    }
    if (!team_exchange(job->options->team, self->outgoing, self->incoming, error)) {
        return false;
    }
    bool ok = true;
    for (size_t rank = 0; ok && rank < self->ranks; rank++) {
        ok = scanner_receive(scanners[0], rank, message_from(self, rank), error);
    }
    team_release(job->options->team, self->incoming);
    return ok;
}

/* `sound` turns false at an input error. The rank then reads no more, but keeps exchanging. */
static bool scan_in_waves(const rank_exchange *self, bool *sound, shf_error *error) {
    scan *shared = self->shared;
    const run *options = shared->job->options;
    size_t next = shared->first_chunk = first_chunk_of(self, options->part);
    size_t end = first_chunk_of(self, options->part + 1);
    size_t longest = shared->job->plan.chunk_count / self->ranks + 1;
    run_expect(options, end - next);
    for (size_t done = 0; done < longest; done += WAVE_CHUNKS) {
        size_t stop = end - next < WAVE_CHUNKS ? end : next + WAVE_CHUNKS;
        bool is_last = done + WAVE_CHUNKS >= longest;
        if (*sound) {
            *sound = scan_chunks(shared, next, stop, error) &&
                     (!is_last || scan_flush_totals(shared, error));
            if (!*sound && error->status != SHF_BAD_INPUT) {
                return false;
            }
        }
        next = stop;
        if (!exchange_records(self, error)) {
            return false;
        }
    }
    return true;
}

static void write_notes(buffer *out, const scan *shared, bool sound) {
    const table_plan *plan = &shared->job->plan;
    for (size_t i = 0; i < plan->column_count; i++) {
        sound = sound && shared->key_currencies[i] == NO_CURRENCY;
    }
    wire_put_integer(out, sound);
    wire_put_integer(out, shared->first_offset);
    wire_put_integer(out, shared->passed_on.offset);
    wire_put_integer(out, shared->passed_on.line);
    for (size_t i = 0; i < plan->source_count; i++) {
        const table_source *source = &plan->sources[i];
        for (size_t k = 0; k < source->mark_count; k++) {
            if (source->first_marks[k] != 0) {
                wire_put_integer(out, i);
                wire_put_integer(out, k);
            }
        }
    }
}

static void add_marks(const table_plan *plan, wire_reader *in) {
    while (in->rest.length > 0) {
        _Atomic uint64_t *marks = plan->sources[wire_get_integer(in)].first_marks;
        marks[wire_get_integer(in)] = 1;
    }
}

/* Sets the segments, and tells whether each rank began where the one before it ended. */
static bool read_notes(const rank_exchange *self) {
    table_job *job = self->shared->job;
    uint64_t offset = 0;
    uint64_t line = 0;
    bool fits = true;
    for (size_t rank = 0; rank < self->ranks; rank++) {
        size_t first = first_chunk_of(self, rank);
        size_t end = first_chunk_of(self, rank + 1);
        if (first == end) {
            continue;
        }
        wire_reader in = {.rest = message_from(self, rank)};
        const table_source *source = source_of_chunk(&job->plan, first);
        const table_source *last = source_of_chunk(&job->plan, end - 1);
        bool continues = first > source->first_chunk && source->reader->split != NULL;
        fits &= wire_get_integer(&in) != 0;
        fits &= wire_get_integer(&in) == offset || !continues;
        for (line = continues ? line : 0; source <= last; source++) {
            job->segments[(size_t)(source - job->plan.sources) + rank] = (segment){source, line};
            line = source == last ? line : 0;
        }
        offset = wire_get_integer(&in);
        line += wire_get_integer(&in);
        add_marks(&job->plan, &in);
    }
    return fits && marks_are_settled(&job->plan);
}

static bool compare_notes(const rank_exchange *self, bool sound, bool *done, shf_error *error) {
    team *ranks = self->shared->job->options->team;
    buffer notes = {0};
    write_notes(&notes, self->shared, sound);
    bool ok = buffer_check(&notes, error) && tell_all(self, buffer_text(&notes), error);
    if (ok) {
        *done = read_notes(self);
        team_release(ranks, self->incoming);
    }
    buffer_clear(&notes);
    return ok;
}

bool scan_together(scan *shared, bool *done, shf_error *error) {
    size_t ranks = shared->job->options->part_count;
    rank_exchange self = {shared, ranks, allocate(ranks, sizeof(text), error),
                          allocate(ranks, sizeof(shf_bytes), error)};
    bool sound = true;
    bool ok = self.outgoing != NULL && self.incoming != NULL && compare_hosts(&self, error) &&
              scan_in_waves(&self, &sound, error) && compare_notes(&self, sound, done, error);
    free(self.outgoing);
    free(self.incoming);
    return ok;
}
