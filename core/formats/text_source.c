#include "core/formats/text_source.h"

#include "core/base/buffer.h"
#include "core/base/order.h"
#include "core/formats/spool.h"

#include <errno.h>
#include <iconv.h>
#include <sys/mman.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    RELEASE_STRIDE = 2 << 20,
    RELEASE_OVERLAP = 16 * RELEASE_STRIDE,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS
};

static const char GZIP_MAGIC[] = "\x1f\x8b";

void text_source_release(const input_file *file) {
    if (file->mapped) {
        madvise((char *)file->contents.bytes, file->contents.length, MADV_DONTNEED);
    }
}

/* One fault can map many pages, also behind it, so each stretch is released more than once. */
void text_source_release_behind(const input_file *file, size_t from, size_t to) {
    size_t start = from - from % RELEASE_STRIDE;
    size_t end = to - to % RELEASE_STRIDE;
    if (file->mapped && start < end) {
        start -= smaller(start, RELEASE_OVERLAP);
        madvise((char *)file->contents.bytes + start, end - start, MADV_DONTNEED);
    }
}

static position end_of(const input_file *file, const text_decoding *how) {
    return position_of(how->shown, file->contents, file->contents.length);
}

/* Tapes and some object stores fill a file's last block with zeros. */
static bool is_padding(text rest) {
    size_t zeros = 0;
    while (zeros < rest.length && rest.bytes[zeros] == '\0') {
        zeros++;
    }
    return zeros == rest.length;
}

/* Sets `status` to Z_STREAM_END if the file is whole. It may hold several members. */
static bool inflate_all(z_stream *stream, const input_file *file, spool *out, int *status,
                        shf_error *error) {
    size_t offset = 0;
    for (*status = Z_OK; *status == Z_OK;) {
        text rest = text_after(file->contents, offset);
        stream->next_in = (const Bytef *)rest.bytes;
        stream->avail_in = rest.length < SPOOL_STEP ? (uInt)rest.length : SPOOL_STEP;
        stream->next_out = (Bytef *)spool_room(out, error);
        stream->avail_out = SPOOL_STEP;
        if (stream->next_out == NULL) {
            return false;
        }
        *status = inflate(stream, Z_NO_FLUSH);
        out->pending.length -= stream->avail_out;
        size_t used = (size_t)((const char *)stream->next_in - rest.bytes);
        text_source_release_behind(file, offset, offset + used);
        offset += used;
        if (*status == Z_STREAM_END && !is_padding(text_after(file->contents, offset))) {
            *status = inflateReset(stream);
        }
    }
    return *status != Z_MEM_ERROR || fail_memory(error);
}

static bool unpack(input_file *file, const text_decoding *how, shf_error *error) {
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK) {
        return fail_memory(error);
    }
    spool out = {.memory = how->memory};
    int status = Z_OK;
    bool ok = inflate_all(&stream, file, &out, &status, error) && spool_finish(&out, file, error);
    if (ok && status != Z_STREAM_END) {
        ok = fail_input(error, end_of(file, how), "the gzip data is %s; copy or export it again",
                        status == Z_BUF_ERROR ? "cut short" : "damaged");
    }
    inflateEnd(&stream);
    spool_clear(&out);
    return ok;
}

/* Sets `whole` to whether every byte could be converted. */
static bool convert_all(iconv_t converter, const input_file *file, spool *out, bool *whole,
                        shf_error *error) {
    char *next = (char *)file->contents.bytes;
    size_t left = file->contents.length;
    for (bool ended = false; !ended && *whole;) {
        size_t offset = file->contents.length - left;
        size_t unused = SPOOL_STEP;
        char *room = spool_room(out, error);
        if (room == NULL) {
            return false;
        }
        /* The last call, without input, gives a character that the converter still holds. */
        ended = left == 0;
        *whole = iconv(converter, ended ? NULL : &next, &left, &room, &unused) != (size_t)-1 ||
                 errno == E2BIG;
        out->pending.length -= unused;
        text_source_release_behind(file, offset, file->contents.length - left);
    }
    return true;
}

static bool convert(input_file *file, const text_decoding *how, shf_error *error) {
    iconv_t converter = iconv_open("UTF-8", how->encoding);
    if ((intptr_t)converter == -1) {
        if (errno != EINVAL) {
            return fail_memory(error);
        }
        return fail_input(error, (position){.file = how->shown},
                          "unknown encoding \"%s\"; use a name that `iconv -l` lists",
                          how->encoding);
    }
    spool out = {.memory = how->memory};
    bool whole = true;
    bool ok = convert_all(converter, file, &out, &whole, error) && spool_finish(&out, file, error);
    if (ok && !whole) {
        ok = fail_input(error, end_of(file, how), "this is not %s; check the view's \"encoding\"",
                        how->encoding);
    }
    iconv_close(converter);
    spool_clear(&out);
    return ok;
}

static bool refuse_binary(text bytes, const char *shown, shf_error *error) {
    static const char UTF_16[] =
        "this file is UTF-16; save it as UTF-8, or set \"encoding\": \"utf-16\" on the view "
        "(\"utf-16le\" or \"utf-16be\" if it has no byte-order mark)";
    static const struct {
        const char *magic;
        const char *cause;
    } KNOWN[] = {
        {"\xff\xfe", UTF_16},
        {"\xfe\xff", UTF_16},
        {"PK\x03\x04", "this is a zip archive, or an Excel workbook; unpack the one, or for the "
                       "other set \"format\": \"xlsx\" on the view"},
        {"SQLite format 3", "this is an SQLite database; set \"format\": \"sqlite\" on the view"},
        {"\xff\xff\xff\xff", "this is an Arrow stream; set \"format\": \"arrow\" on the view"},
        {"\xd0\xcf\x11\xe0", "this is an Excel workbook of the old .xls kind; save it as .xlsx"},
    };
    position at = {shown, 1, 0};
    for (size_t i = 0; i < sizeof KNOWN / sizeof *KNOWN; i++) {
        if (text_starts_with(bytes, KNOWN[i].magic)) {
            return fail_input(error, at, "%s", KNOWN[i].cause);
        }
    }
    /* A column, too, could be called PAR1. */
    if (text_starts_with(bytes, "PAR1") &&
        (text_has_extension(bytes, "PAR1") || text_starts_with(bytes, "PAR1\x15"))) {
        return fail_input(error, at,
                          "this is a Parquet file; set \"format\": \"parquet\" on the view");
    }
    return bytes.length < 2 || (bytes.bytes[0] != 0 && bytes.bytes[1] != 0) ||
           fail_input(error, at, "%s", UTF_16);
}

bool text_source_decode(input_file *file, const text_decoding *how, shf_error *error) {
    if (text_starts_with(file->contents, GZIP_MAGIC)) {
        if (!unpack(file, how, error)) {
            return false;
        }
    } else if (text_has_extension(text_of(how->shown), ".gz")) {
        return fail_input(error, ((position){how->shown, 1, 0}),
                          "this is not gzip data; if it is plain text, drop \".gz\" from its name");
    }
    if (how->encoding != NULL && !convert(file, how, error)) {
        return false;
    }
    return refuse_binary(file->contents, how->shown, error);
}
