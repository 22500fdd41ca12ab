#include "core/formats/file_format.h"

/* The first row that fits is taken, and the last fits everything. */
static const file_format FORMATS[] = {
    {.name = "csv", .suffix = ".csv", .content = FILE_TABLE},
    {.name = "csv", .suffix = ".tsv", .content = FILE_TABLE},
    {.name = "jsonl", .suffix = ".jsonl", .content = FILE_TABLE},
    {.name = "jsonl", .suffix = ".ndjson", .content = FILE_TABLE},
    {.name = "npy", .suffix = ".npy", .content = FILE_ARRAYS},
    {.name = "safetensors", .suffix = ".safetensors", .content = FILE_ARRAYS},
    {.name = "safetensors",
     .suffix = ".safetensors.index.json",
     .content = FILE_ARRAYS,
     .source_field = "files"},
    {.name = "json",
     .suffix = ".json",
     .content = FILE_DOCUMENT,
     .may_be_table = true,
     .part_field = "pointer"},
    {.name = "yaml", .suffix = ".yaml", .content = FILE_DOCUMENT, .part_field = "pointer"},
    {.name = "yaml", .suffix = ".yml", .content = FILE_DOCUMENT, .part_field = "pointer"},
    {.content = FILE_UNKNOWN},
};

static text unpacked(text path) {
    if (text_has_extension(path, ".gz")) {
        path.length -= strlen(".gz");
    }
    return path;
}

static bool fits(const file_format *format, text source) {
    return (format->prefix == NULL || text_starts_with(source, format->prefix)) &&
           (format->suffix == NULL || text_has_extension(source, format->suffix));
}

const file_format *file_format_of(text source) {
    const file_format *format = FORMATS;
    while (!fits(format, unpacked(source))) {
        format++;
    }
    return format;
}

text file_stem(text path) {
    const char *suffix = file_format_of(path)->suffix;
    if (suffix != NULL) {
        return (text){path.bytes, unpacked(path).length - strlen(suffix)};
    }
    size_t dot = path.length;
    while (dot > 0 && path.bytes[dot - 1] != '.' && path.bytes[dot - 1] != '/') {
        dot--;
    }
    bool has_extension = dot > 1 && path.bytes[dot - 1] == '.' && path.bytes[dot - 2] != '/';
    return has_extension ? (text){path.bytes, dot - 1} : path;
}
