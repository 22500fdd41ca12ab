/*
 * NumPy's .npz: a zip archive of .npy files. Each member that is compared is read through once, for
 * its checksum. A stored one is then compared where it lies, and a compressed one in the spool.
 */
#include "core/base/memory.h"
#include "core/base/module.h"
#include "core/base/order.h"
#include "core/formats/npy.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <zip.h>

enum {
    USUAL_HEADER_BYTES = 256,
    MOST_HEADER_BYTES = 1 << 16,
    MOST_MAPPED = 16 << 20
};

/* libzip reads the caller's bytes through this, which also tells where a member lies. */
typedef struct npz_archive {
    array_source source;
    uint64_t position;
    uint64_t dropped; /* where pages were last unmapped */
    zip_error_t failure;
    zip_t *zip;
} npz_archive;

typedef struct npz_member {
    uint64_t index;
    uint64_t header_length;
    uint64_t size;
} npz_member;

static zip_int64_t give_bytes(npz_archive *archive, void *out, uint64_t wanted) {
    const text whole = archive->source.contents;
    const size_t length = smaller(wanted, whole.length - archive->position);
    memcpy(out, whole.bytes + archive->position, length);
    archive->position += length;
    if (archive->source.is_mapped && archive->position >= archive->dropped + MOST_MAPPED) {
        const uint64_t end = archive->position - archive->position % MOST_MAPPED;
        (void)madvise((void *)(whole.bytes + archive->dropped), end - archive->dropped,
                      MADV_DONTNEED);
    }
    archive->dropped = archive->position - archive->position % MOST_MAPPED;
    return (zip_int64_t)length;
}

static zip_int64_t serve(void *state, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    npz_archive *archive = state;
    zip_stat_t *facts = data;
    zip_int64_t offset = 0;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        return give_bytes(archive, data, length);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)archive->position;
    case ZIP_SOURCE_SEEK:
        offset = zip_source_seek_compute_offset(archive->position, archive->source.size, data,
                                                length, &archive->failure);
        archive->position = offset < 0 ? archive->position : (uint64_t)offset;
        return offset < 0 ? -1 : 0;
    case ZIP_SOURCE_STAT:
        zip_stat_init(facts);
        facts->size = archive->source.size;
        facts->valid = ZIP_STAT_SIZE;
        return sizeof *facts;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->failure, data, length);
    default:
        return 0;
    }
}

static bool fail_zip(const npz_archive *archive, text member, zip_error_t *cause,
                     shf_error *error) {
    const position at = {.file = archive->source.shown};
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY) {
        return fail_memory(error);
    }
    if (member.bytes == NULL) {
        return fail_input(error, at,
                          "it is cut short (truncated), damaged or no .npz file (%s); write or "
                          "copy it again",
                          zip_error_strerror(cause));
    }
    return fail_input(error, at, "\"%.*s\" is damaged (%s); write or copy the file again",
                      TEXT_ARG(member), zip_error_strerror(cause));
}

static void close_archive(void *handle) {
    npz_archive *archive = handle;
    zip_discard(archive->zip);
    zip_error_fini(&archive->failure);
    free(archive);
}

static bool open_archive(const array_source *source, chunk_cache *recent, void **handle,
                         shf_error *error) {
    (void)recent;
    npz_archive *archive = allocate(1, sizeof *archive, error);
    if (archive == NULL) {
        return false;
    }
    archive->source = *source;
    zip_source_t *bytes = zip_source_function_create(serve, archive, &archive->failure);
    archive->zip =
        bytes == NULL ? NULL : zip_open_from_source(bytes, ZIP_RDONLY, &archive->failure);
    if (archive->zip == NULL) {
        zip_source_free(bytes);
        fail_zip(archive, (text){0}, &archive->failure, error);
        close_archive(archive);
        return false;
    }
    *handle = archive;
    return true;
}

/* NULL, or why they cannot be read. `offset` is right only if the member is not compressed. */
static const char *read_start(npz_archive *archive, uint64_t index, buffer *start, uint64_t *offset,
                              arena *pool) {
    zip_file_t *file = zip_fopen_index(archive->zip, index, 0);
    zip_int64_t got = file == NULL ? -1 : 1;
    start->length = 0;
    while (got > 0 && start->length < MOST_HEADER_BYTES &&
           !NPY_FORMAT.holds_header(buffer_text(start))) {
        char bytes[USUAL_HEADER_BYTES];
        got = zip_fread(file, bytes, sizeof bytes);
        if (got > 0) {
            buffer_add_bytes(start, bytes, (size_t)got);
            *offset = archive->position - start->length;
        }
    }
    zip_error_t *cause = file == NULL ? zip_get_error(archive->zip) : zip_file_get_error(file);
    const char *complaint =
        got < 0 ? arena_copy(pool, text_of(zip_error_strerror(cause))).bytes : NULL;
    pool->failed |= start->failed || (got < 0 && zip_error_code_zip(cause) == ZIP_ER_MEMORY);
    if (file != NULL) {
        zip_fclose(file);
    }
    return complaint;
}

/* Whether libzip was last seen at the very bytes that it gave, and all the member follows them. */
static bool lies_at(const npz_archive *archive, uint64_t offset, text start, uint64_t size) {
    const text whole = archive->source.contents;
    return size <= whole.length && start.length <= size && offset <= whole.length - size &&
           text_equal((text){whole.bytes + offset, start.length}, start);
}

static void list_member(npz_archive *archive, const zip_stat_t *facts, buffer *start, arena *pool,
                        array_listing *out) {
    text name = text_of(facts->name);
    uint64_t offset = 0;
    const char *complaint = read_start(archive, facts->index, start, &offset, pool);
    const array_source source = {.contents = buffer_text(start), .size = facts->size};
    npz_member *member = arena_allocate(pool, 1, sizeof *member);
    stored_array array = {0};
    array_listing own;
    shf_error cause;
    if (member == NULL) {
        return;
    }
    if (complaint == NULL && !NPY_FORMAT.recognises(source.contents)) {
        complaint = "it is not a .npy file";
    } else if (complaint == NULL && !NPY_FORMAT.list(&source, pool, &own, &cause)) {
        complaint = cause.message;
    } else if (complaint == NULL) {
        array = *own.arrays;
        *member = (npz_member){facts->index, array.offset, facts->size};
        array.is_archived = true;
        array.is_compressed = facts->comp_method != ZIP_CM_STORE ||
                              !lies_at(archive, offset, source.contents, facts->size);
        array.offset += array.is_compressed ? 0 : offset;
        array.locator = member;
        out->unread += own.unread;
    }
    if (complaint != NULL) {
        array.unreadable = arena_format(pool, "cannot be read (%s)", complaint).bytes;
    }
    name.length -= text_has_extension(name, ".npy") ? strlen(".npy") : 0;
    array.name = arena_copy(pool, name);
    array_listing_add(out, pool, &array);
}

static bool list_members(const array_source *source, arena *pool, array_listing *out,
                         shf_error *error) {
    void *handle = NULL;
    if (!open_archive(source, NULL, &handle, error)) {
        return false;
    }
    npz_archive *archive = handle;
    const uint64_t count = (uint64_t)zip_get_num_entries(archive->zip, 0);
    buffer start = {0};
    bool ok = true;
    *out = (array_listing){0};
    for (uint64_t index = 0; ok && index < count; index++) {
        zip_stat_t facts;
        ok = zip_stat_index(archive->zip, index, 0, &facts) == 0 ||
             fail_zip(archive, (text){0}, zip_get_error(archive->zip), error);
        if (ok && !(facts.size == 0 && text_has_extension(text_of(facts.name), "/"))) {
            list_member(archive, &facts, &start, pool, out);
        }
        ok = ok && arena_check(pool, error);
    }
    buffer_clear(&start);
    close_archive(archive);
    return ok;
}

/* libzip holds the bytes against their checksum when it reaches their end. */
static bool read_through(const npz_archive *archive, const stored_array *array, zip_file_t *file,
                         spool *out, shf_error *error) {
    const npz_member *member = array->locator;
    uint64_t total = 0;
    for (zip_int64_t got = 1; got > 0 && total <= member->size;) {
        char *room = spool_room(out, error);
        if (room == NULL) {
            return false;
        }
        const bool is_header = total < member->header_length;
        got = zip_fread(file, room, is_header ? member->header_length - total : SPOOL_STEP);
        if (got < 0) {
            return fail_zip(archive, array->name, zip_file_get_error(file), error);
        }
        out->pending.length -= SPOOL_STEP - (array->is_compressed && !is_header ? (size_t)got : 0);
        total += (uint64_t)got;
    }
    return total == member->size ||
           fail_input(error, (position){.file = archive->source.shown},
                      "\"%.*s\" is damaged (it has not the length that the archive states); write "
                      "or copy the file again",
                      TEXT_ARG(array->name));
}

static bool extract_member(void *handle, const stored_array *array, spool *out, shf_error *error) {
    npz_archive *archive = handle;
    const npz_member *member = array->locator;
    zip_file_t *file = zip_fopen_index(archive->zip, member->index, 0);
    if (file == NULL) {
        return fail_zip(archive, array->name, zip_get_error(archive->zip), error);
    }
    const bool ok = read_through(archive, array, file, out, error);
    zip_fclose(file);
    return ok;
}

static const array_format NPZ_FORMAT = {
    .list = list_members, .open = open_archive, .extract = extract_member, .close = close_archive};

const module_export sheafcheck_module = {SHF_VERSION, &NPZ_FORMAT};
