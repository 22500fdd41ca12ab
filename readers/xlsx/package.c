#include "readers/xlsx/package.h"

#include "core/value/scan.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    BLOCK_BYTES = 16 << 10,
    /* Real sheets shrink to a tenth or a fiftieth; deflate can reach a thousandth. */
    MOST_EXPANSION = 200,
    FREE_BYTES = 32 << 20,
    /* Expat parses an unfinished tag again with each block. */
    LONGEST_TOKEN = 1 << 20,
    DEEPEST = 100,
    ESCAPE_LENGTH = sizeof "_xHHHH_" - 1,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10
};

static bool fail_in_zip(zip_error_t *cause, const char *where, shf_error *error) {
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY) {
        return fail_memory(error);
    }
    return fail_damaged(error, "%s: %s", where, zip_error_strerror(cause));
}

bool package_open(package *file, text contents, shf_error *error) {
    if (text_starts_with(contents, "\xd0\xcf\x11\xe0")) {
        return fail_input(error, NOWHERE,
                          "this is an .xls workbook, or an encrypted one; save it as .xlsx with "
                          "no password");
    }
    if (!text_starts_with(contents, "PK")) {
        return fail_input(error, NOWHERE,
                          "this is no .xlsx workbook; if it holds text, set \"format\": \"csv\" on "
                          "the view");
    }
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(contents.bytes, contents.length, 0, &cause);
    file->archive = source == NULL ? NULL : zip_open_from_source(source, ZIP_RDONLY, &cause);
    file->most_inflated = FREE_BYTES + (uint64_t)MOST_EXPANSION * contents.length;
    bool ok = file->archive != NULL || fail_in_zip(&cause, "its index", error);
    if (!ok) {
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return ok;
}

void package_close(package *file) {
    if (file->archive != NULL) {
        zip_discard(file->archive);
    }
}

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon == NULL ? name : colon + 1;
}

static void stop(xml_part *part, const shf_error *cause) {
    part->failure = *cause;
    XML_SetElementHandler(part->parser, NULL, NULL);
    XML_StopParser(part->parser, XML_FALSE);
}

static void on_start(void *state, const char *name, const char **attributes) {
    xml_part *part = state;
    shf_error error;
    name = without_prefix(name);
    part->token_length = 0;
    part->is_phonetic |= is_named(name, "rPh");
    bool ok =
        ++part->depth <= DEEPEST || fail_damaged(&error, "%s is nested too deeply", part->name);
    if (!ok || !part->handler->start(part, name, attributes, &error)) {
        stop(part, &error);
    }
}

static void on_end(void *state, const char *name) {
    xml_part *part = state;
    shf_error error;
    name = without_prefix(name);
    part->depth--;
    part->capture = NULL;
    part->is_phonetic = part->is_phonetic && !is_named(name, "rPh");
    if (part->handler->end != NULL && !part->handler->end(part, name, &error)) {
        stop(part, &error);
    }
}

static void on_characters(void *state, const char *characters, int length) {
    xml_part *part = state;
    part->token_length = 0;
    if (part->capture != NULL) {
        buffer_add_bytes(part->capture, characters, (size_t)length);
    }
}

/* The format forbids one, and its entities could expand without end. */
static void on_doctype(void *state, const char *name, const char *system_id, const char *public_id,
                       int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    xml_part *part = state;
    shf_error error;
    (void)fail_damaged(&error, "%s has a DOCTYPE", part->name);
    stop(part, &error);
}

bool xml_part_open(xml_part *part, const package *file, const char *name,
                   const xml_handler *handler, void *state, shf_error *error) {
    *part =
        (xml_part){.state = state, .name = name, .handler = handler, .room = file->most_inflated};
    part->entry = zip_fopen(file->archive, name, ZIP_FL_NOCASE);
    if (part->entry == NULL) {
        return fail_in_zip(zip_get_error(file->archive), name, error);
    }
    part->parser = XML_ParserCreate(NULL);
    if (part->parser == NULL) {
        return fail_memory(error);
    }
    XML_SetUserData(part->parser, part);
    XML_SetElementHandler(part->parser, on_start, on_end);
    XML_SetCharacterDataHandler(part->parser, on_characters);
    XML_SetStartDoctypeDeclHandler(part->parser, on_doctype);
    return true;
}

bool xml_part_advance(xml_part *part, shf_error *error) {
    void *block = XML_GetBuffer(part->parser, BLOCK_BYTES);
    if (block == NULL) {
        return fail_memory(error);
    }
    const zip_int64_t length = zip_fread(part->entry, block, BLOCK_BYTES);
    if (length < 0) {
        return fail_in_zip(zip_file_get_error(part->entry), part->name, error);
    }
    if ((uint64_t)length > part->room) {
        return fail_input(error, NOWHERE,
                          "%s expands to more than %d times the workbook's size, which is the "
                          "limit; export the sheet as CSV",
                          part->name, MOST_EXPANSION);
    }
    part->room -= (uint64_t)length;
    part->token_length += (size_t)length;
    if (part->token_length > LONGEST_TOKEN) {
        return fail_damaged(error, "%s has a tag of over a megabyte", part->name);
    }
    if (XML_ParseBuffer(part->parser, (int)length, length == 0) == XML_STATUS_OK) {
        part->has_ended = length == 0;
        return true;
    }
    if (part->failure.status != SHF_OK) {
        *error = part->failure;
        return false;
    }
    const enum XML_Error cause = XML_GetErrorCode(part->parser);
    return cause == XML_ERROR_NO_MEMORY
               ? fail_memory(error)
               : fail_damaged(error, "%s: %s", part->name, XML_ErrorString(cause));
}

void xml_part_close(xml_part *part) {
    if (part->entry != NULL) {
        zip_fclose(part->entry);
    }
    XML_ParserFree(part->parser);
    *part = (xml_part){0};
}

bool xml_part_read(const package *file, const char *name, const xml_handler *handler, void *state,
                   shf_error *error) {
    xml_part part;
    bool ok = xml_part_open(&part, file, name, handler, state, error);
    while (ok && !part.has_ended) {
        ok = xml_part_advance(&part, error);
    }
    xml_part_close(&part);
    return ok;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes != NULL; attributes += 2) {
        if (is_named(without_prefix(attributes[0]), name) &&
            !text_starts_with(text_of(attributes[0]), "xmlns")) {
            return attributes[1];
        }
    }
    return "";
}

bool read_index(text digits, size_t limit, size_t *out) {
    const text taken = take_digits(&digits);
    if (taken.length == 0 || taken.length > strlen("999999999") || digits.length > 0) {
        return false;
    }
    *out = (size_t)value_of_digits(taken);
    return *out < limit;
}

/* The UTF-16 unit of the escape that `rest` starts with, or -1. */
static int32_t escaped_unit(text rest) {
    if (rest.length < ESCAPE_LENGTH || rest.bytes[0] != '_' || rest.bytes[1] != 'x' ||
        rest.bytes[ESCAPE_LENGTH - 1] != '_') {
        return -1;
    }
    for (size_t i = strlen("_x"); i < ESCAPE_LENGTH - 1; i++) {
        if (!isxdigit((unsigned char)rest.bytes[i])) {
            return -1;
        }
    }
    return (int32_t)strtol(rest.bytes + strlen("_x"), NULL, 16);
}

void decode_escapes(buffer *string, size_t start) {
    if (string->failed || start == string->length) {
        return;
    }
    text rest = text_after(buffer_text(string), start);
    string->length = start;
    while (rest.length > 0) {
        int32_t code = escaped_unit(rest);
        size_t length = ESCAPE_LENGTH;
        if (code >> SURROGATE_BITS == HIGH_SURROGATE >> SURROGATE_BITS) {
            const int32_t low = escaped_unit(text_after(rest, length));
            if (low >> SURROGATE_BITS == LOW_SURROGATE >> SURROGATE_BITS) {
                code = 0x10000 + ((code - HIGH_SURROGATE) << SURROGATE_BITS) + low - LOW_SURROGATE;
                length += ESCAPE_LENGTH;
            }
        }
        char *end = string->bytes + string->length;
        if (code >= 0 && utf8proc_codepoint_valid(code)) {
            string->length += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)end);
        } else {
            *end = rest.bytes[0];
            string->length++;
            length = 1;
        }
        rest = text_after(rest, length);
    }
}
