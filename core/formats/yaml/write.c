/* Writes a document through libyaml's emitter, which fails only if memory runs out. */
#include "core/formats/yaml/yaml.h"

#include "core/formats/yaml/tree.h"
#include "core/value/scan.h"

#include <limits.h>
#include <strings.h>
#include <yaml.h>

typedef struct yaml_writer {
    yaml_emitter_t emitter;
    yaml_event_t event;
    buffer tag;
} yaml_writer;

static int append(void *out, unsigned char *bytes, size_t length) {
    buffer_add_bytes(out, bytes, length);
    return !((buffer *)out)->failed;
}

/* `is_made` is what the call that filled the event gave. */
static bool emit(yaml_writer *writer, int is_made) {
    return is_made && yaml_emitter_emit(&writer->emitter, &writer->event);
}

/* Text that might be a number, a date or a word of either version, if it stood without quotes. */
static bool needs_quotes(text value) {
    static const char *const WORDS[] = {"null", "true", "false", "yes", "no", "on",
                                        "off",  "y",    "n",     "~",   "<<", "="};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if (value.length == strlen(WORDS[i]) &&
            strncasecmp(value.bytes, WORDS[i], value.length) == 0) {
            return true;
        }
    }
    take_sign(&value);
    return value.length == 0 || is_digit(value.bytes[0]) || value.bytes[0] == '.';
}

/* The emitter would write these as they are, and then take them for line ends. */
static bool has_unicode_line_end(text value) {
    return memmem(value.bytes, value.length, "\xe2\x80\xa8", 3) != NULL ||
           memmem(value.bytes, value.length, "\xe2\x80\xa9", 3) != NULL;
}

/* The node's tag in full, or NULL. */
static yaml_char_t *full_tag(yaml_writer *writer, const json_node *node) {
    text tag = text_of(json_tag(node));
    writer->tag.length = 0;
    if (text_starts_with(tag, "!!")) {
        buffer_format(&writer->tag, YAML_TAG_PREFIX "%s", tag.bytes + 2);
    } else if (text_starts_with(tag, "!<")) {
        buffer_add_bytes(&writer->tag, tag.bytes + 2, tag.length - 3);
    } else {
        buffer_add(&writer->tag, tag);
    }
    return tag.length == 0 ? NULL : (yaml_char_t *)buffer_string(&writer->tag);
}

static bool write_scalar(yaml_writer *writer, const json_node *node) {
    text value = json_text(node);
    yaml_char_t *tag = full_tag(writer, node);
    yaml_scalar_style_t style = YAML_PLAIN_SCALAR_STYLE;
    if (json_type_of(node) == JSON_STRING) {
        bool has_lines = memchr(value.bytes, '\n', value.length) != NULL;
        bool is_quoted = has_unicode_line_end(value) || (!has_lines && needs_quotes(value));
        style = has_lines ? YAML_LITERAL_SCALAR_STYLE : style;
        style = is_quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : style;
    }
    return value.length <= INT_MAX &&
           emit(writer,
                yaml_scalar_event_initialize(&writer->event, NULL, tag, (yaml_char_t *)value.bytes,
                                             (int)value.length, tag == NULL, tag == NULL, style));
}

static bool write_value(yaml_writer *writer, const json_node *node) {
    if (!json_is_container(node)) {
        return write_scalar(writer, node);
    }
    yaml_event_t *event = &writer->event;
    yaml_char_t *tag = full_tag(writer, node);
    bool is_object = json_type_of(node) == JSON_OBJECT;
    bool ok =
        emit(writer, is_object ? yaml_mapping_start_event_initialize(event, NULL, tag, tag == NULL,
                                                                     YAML_BLOCK_MAPPING_STYLE)
                               : yaml_sequence_start_event_initialize(event, NULL, tag, tag == NULL,
                                                                      YAML_BLOCK_SEQUENCE_STYLE));
    for (const json_node *item = json_first(node); ok && item != NULL; item = json_next(item)) {
        ok = (!is_object || write_scalar(writer, json_name(item))) && write_value(writer, item);
    }
    return ok && emit(writer, is_object ? yaml_mapping_end_event_initialize(event)
                                        : yaml_sequence_end_event_initialize(event));
}

bool yaml_write(buffer *out, const json_node *root, shf_error *error) {
    yaml_writer writer = {0};
    yaml_event_t *event = &writer.event;
    if (!yaml_emitter_initialize(&writer.emitter)) {
        return fail_memory(error);
    }
    yaml_emitter_set_output(&writer.emitter, append, out);
    yaml_emitter_set_unicode(&writer.emitter, true);
    yaml_emitter_set_width(&writer.emitter, -1);
    bool ok = emit(&writer, yaml_stream_start_event_initialize(event, YAML_UTF8_ENCODING)) &&
              emit(&writer, yaml_document_start_event_initialize(event, NULL, NULL, NULL, true)) &&
              write_value(&writer, root) &&
              emit(&writer, yaml_document_end_event_initialize(event, true)) &&
              emit(&writer, yaml_stream_end_event_initialize(event)) && !writer.tag.failed;
    yaml_emitter_delete(&writer.emitter);
    buffer_clear(&writer.tag);
    return ok || fail_memory(error);
}
