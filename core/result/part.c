#include "core/result/part.h"

#include "core/base/input_file.h"
#include "core/base/output_file.h"
#include "core/result/result_wire.h"

/* A part is this line, its fields as wire.h writes them, and the SHA-256 of all that. */
static const char ANY_VERSION[] = "sheafcheck part ";
static const char THIS_VERSION[] = "sheafcheck part 2\n";
static const char FIRST_VERSION[] = "sheafcheck part 1\n";

const char *const FACET_DIFFERENCES[FACET_COUNT] = {
    [FACET_ENGINE] = "a different release of sheafcheck",
    [FACET_PROBLEM] = "a different problem file",
    [FACET_INPUTS] = "different input data",
    [FACET_OPTIONS] = "different options (tolerance, listing limits, reference or baseline)",
};

const char *identity_difference(const run_identity *a, const run_identity *b) {
    for (size_t facet = 0; facet < FACET_COUNT; facet++) {
        if (strcmp(a->facets[facet].hex, b->facets[facet].hex) != 0) {
            return FACET_DIFFERENCES[facet];
        }
    }
    return NULL;
}

static void put_optional(buffer *out, const char *string) {
    wire_put_integer(out, string != NULL);
    if (string != NULL) {
        wire_put_text(out, text_of(string));
    }
}

static const char *take_optional(wire_reader *in, arena *pool) {
    return wire_get_integer(in) == 0 ? NULL : arena_copy(pool, wire_get_text(in)).bytes;
}

static void put_share(buffer *out, const report *share) {
    wire_put_text(out, text_of(share->kind));
    put_optional(out, share->name);
    put_optional(out, share->description);
    put_optional(out, share->folder);
    put_optional(out, share->problem_file);
    wire_put_integer(out, share->allow_disjoint);
    wire_put_integer(out, share->max_findings);
    wire_put_integer(out, share->max_witnesses);
    datum_put(out, share->tolerance);
    datum_put(out, share->inputs);
    datum_put(out, share->backend);
    result_put(out, &share->found);
}

static bool take_share(wire_reader *in, unsigned version, report *share, shf_error *error) {
    arena *pool = &share->found.pool;
    share->kind = arena_copy(pool, wire_get_text(in)).bytes;
    share->name = take_optional(in, pool);
    share->description = version == 1 ? NULL : take_optional(in, pool);
    share->folder = version == 1 ? NULL : take_optional(in, pool);
    share->problem_file = take_optional(in, pool);
    share->allow_disjoint = wire_get_integer(in) != 0;
    share->max_findings = wire_get_integer(in);
    share->max_witnesses = wire_get_integer(in);
    share->tolerance = datum_take(in, pool, SHF_FIELD_RECORD);
    share->inputs = datum_take(in, pool, SHF_FIELD_LIST);
    share->backend = datum_take(in, pool, SHF_FIELD_RECORD);
    return result_take(in, version, &share->found, error);
}

bool part_encode(buffer *out, const part *piece, shf_error *error) {
    buffer_add_string(out, THIS_VERSION);
    for (size_t facet = 0; facet < FACET_COUNT; facet++) {
        wire_put_text(out, text_of(piece->identity.facets[facet].hex));
    }
    wire_put_integer(out, piece->index);
    wire_put_integer(out, piece->count);
    put_share(out, piece->share);
    digest sum;
    if (!digest_of(buffer_text(out), &sum, error)) {
        return false;
    }
    buffer_add_string(out, sum.hex);
    return buffer_check(out, error);
}

static bool fail_damaged(position at, shf_error *error) {
    return fail_input(error, at, "the part is damaged or cut short; make it again");
}

static bool find_fields(text bytes, position at, text *fields, shf_error *error) {
    if (!text_starts_with(bytes, ANY_VERSION)) {
        return fail_input(error, at, "not a part file; `check --part I/N --out FILE` writes those");
    }
    if (bytes.length < strlen(THIS_VERSION) + DIGEST_LENGTH) {
        return fail_damaged(at, error);
    }
    if (!text_starts_with(bytes, THIS_VERSION) && !text_starts_with(bytes, FIRST_VERSION)) {
        return fail_input(error, at, "unknown part format version; this release reads 1 and 2");
    }
    text summed = {bytes.bytes, bytes.length - DIGEST_LENGTH};
    digest sum;
    if (!digest_of(summed, &sum, error)) {
        return false;
    }
    *fields = text_after(summed, strlen(THIS_VERSION));
    return text_is(text_after(bytes, summed.length), sum.hex) || fail_damaged(at, error);
}

bool part_decode(text bytes, const char *shown, part *piece, shf_error *error) {
    position at = {.file = shown};
    wire_reader in = {0};
    *piece = (part){0};
    if (!find_fields(bytes, at, &in.rest, error)) {
        return false;
    }
    for (size_t facet = 0; facet < FACET_COUNT; facet++) {
        text hex = wire_get_text(&in);
        in.damaged |= hex.length != DIGEST_LENGTH;
        memcpy(piece->identity.facets[facet].hex, hex.bytes, in.damaged ? 0 : DIGEST_LENGTH);
    }
    piece->index = wire_get_integer(&in);
    piece->count = wire_get_integer(&in);
    piece->share = report_create(&CHECK_COMMAND, 0, 0, error);
    unsigned version = text_starts_with(bytes, FIRST_VERSION) ? 1 : 2;
    if (piece->share == NULL || !take_share(&in, version, piece->share, error)) {
        return false;
    }
    bool whole = !in.damaged && in.rest.length == 0 && piece->index < piece->count;
    return whole || fail_damaged(at, error);
}

bool part_read(const char *path, part *piece, shf_error *error) {
    input_file file;
    *piece = (part){0};
    bool ok =
        input_file_open(&file, path, path, error) && part_decode(file.contents, path, piece, error);
    input_file_close(&file);
    return ok;
}

bool part_write(const char *path, const part *piece, shf_error *error) {
    buffer bytes = {0};
    bool ok =
        part_encode(&bytes, piece, error) && write_whole_file(path, buffer_text(&bytes), error);
    buffer_clear(&bytes);
    return ok;
}

static bool used_device(const report *share) {
    return datum_integer(datum_get(share->backend, "hip_executed")) != 0;
}

bool part_merge(report **whole, part *piece, shf_error *error) {
    report *share = piece->share;
    piece->share = NULL;
    bool is_first = *whole == NULL;
    if (is_first) {
        *whole = share;
    }
    /* "backend" describes one part: the first that ran on a device, else the first. */
    arena *pool = &(*whole)->found.pool;
    if (is_first || (used_device(share) && !used_device(*whole))) {
        datum *backend = datum_add_copy(pool, NULL, NULL, share->backend);
        datum_add_count(pool, backend, "parts", piece->count);
        datum_add_count(pool, backend, "described_part", piece->index + 1);
        (*whole)->backend = backend;
    }
    bool ok = arena_check(pool, error);
    if (!is_first) {
        ok = ok && result_merge(&(*whole)->found, &share->found, error);
        report_destroy(share);
    }
    return ok;
}
