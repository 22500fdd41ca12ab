#include "core/formats/file_format.h"

#include <ctype.h>

static bool has_one_of(text start, size_t index, const char *characters) {
    return index < start.length && start.bytes[index] != '\0' &&
           strchr(characters, start.bytes[index]) != NULL;
}

/* Not a header such as [id],[name]. */
static bool starts_json(text start) {
    while (has_one_of(start, 0, " \t\r\n")) {
        start = text_after(start, 1);
    }
    return has_one_of(start, 0, "{[") && has_one_of(start, 1, "\"{}[] \t\r\n");
}

static bool starts_json_lines(text start) {
    const char *end = starts_json(start) ? memchr(start.bytes, '\n', start.length) : NULL;
    return end != NULL && start.bytes[0] == '{' &&
           has_one_of(start, (size_t)(end - start.bytes) + 1, "{");
}

/* After any comments, a marker, an item or a plain name with its colon. */
static bool starts_yaml(text start) {
    while (has_one_of(start, 0, "#\r\n")) {
        const char *end = memchr(start.bytes, '\n', start.length);
        start = text_after(start, end == NULL ? start.length : (size_t)(end - start.bytes) + 1);
    }
    size_t name = 0;
    while (has_one_of(start, name, "_-./") ||
           (name < start.length && isalnum((unsigned char)start.bytes[name]))) {
        name++;
    }
    bool is_marker =
        text_is((text){start.bytes, name}, "---") || text_is((text){start.bytes, name}, "-");
    size_t end = !is_marker && name > 0 && has_one_of(start, name, ":") ? name + 1 : name;
    return text_starts_with(start, "%YAML") ||
           ((is_marker || end > name) && has_one_of(start, end, " \r\n"));
}

static bool starts_npy(text start) {
    return text_starts_with(start, "\x93NUMPY");
}

/* A column, too, could be called PAR1. */
static bool starts_parquet(text start) {
    return text_starts_with(start, "PAR1\x15");
}

/* A file, or else a stream. */
static bool starts_arrow(text start) {
    return (start.length >= 8 && memcmp(start.bytes, "ARROW1\0\0", 8) == 0) ||
           text_starts_with(start, "\xff\xff\xff\xff");
}

static bool starts_sqlite(text start) {
    static const char MAGIC[] = "SQLite format 3";
    return start.length >= sizeof MAGIC && memcmp(start.bytes, MAGIC, sizeof MAGIC) == 0;
}

#define DATABASE_FIELDS .content = FILE_TABLE, .source_field = "database", .part_field = "table"

static bool starts_hdf5(text start) {
    return text_starts_with(start, "\x89HDF\r\n");
}

static bool starts_netcdf(text start) {
    return text_starts_with(start, "CDF") && has_one_of(start, strlen("CDF"), "\1\2\5");
}

/* The first row that fits is taken, and the last fits everything. */
static const file_format FORMATS[] = {
    {.name = "postgresql", .prefix = "postgresql://", DATABASE_FIELDS},
    {.name = "postgresql", .prefix = "postgres://", DATABASE_FIELDS},
    {.name = "sqlite", .suffix = ".sqlite", .starts = starts_sqlite, DATABASE_FIELDS},
    {.name = "sqlite", .suffix = ".sqlite3", DATABASE_FIELDS},
    {.name = "sqlite", .suffix = ".db", DATABASE_FIELDS},
    {.name = "xlsx", .suffix = ".xlsx", .content = FILE_TABLE, .part_field = "sheet"},
    {.name = "xlsx", .suffix = ".xlsm", .content = FILE_TABLE, .part_field = "sheet"},
    {.name = "csv", .suffix = ".csv", .content = FILE_TABLE},
    {.name = "csv", .suffix = ".tsv", .content = FILE_TABLE},
    {.name = "jsonl", .suffix = ".jsonl", .starts = starts_json_lines, .content = FILE_TABLE},
    {.name = "jsonl", .suffix = ".ndjson", .content = FILE_TABLE},
    {.name = "parquet", .suffix = ".parquet", .starts = starts_parquet, .content = FILE_TABLE},
    {.name = "parquet", .suffix = ".pq", .content = FILE_TABLE},
    {.name = "arrow", .suffix = ".arrow", .starts = starts_arrow, .content = FILE_TABLE},
    {.name = "arrow", .suffix = ".arrows", .content = FILE_TABLE},
    {.name = "arrow", .suffix = ".feather", .content = FILE_TABLE},
    {.name = "arrow", .suffix = ".ipc", .content = FILE_TABLE},
    {.name = "npy", .suffix = ".npy", .starts = starts_npy, .content = FILE_ARRAYS},
    {.name = "npz", .suffix = ".npz", .content = FILE_ARRAYS},
    {.name = "hdf5", .suffix = ".h5", .starts = starts_hdf5, .content = FILE_ARRAYS},
    {.name = "hdf5", .suffix = ".hdf5", .content = FILE_ARRAYS},
    {.name = "hdf5", .suffix = ".he5", .content = FILE_ARRAYS},
    {.name = "netcdf", .suffix = ".nc", .starts = starts_netcdf, .content = FILE_ARRAYS},
    {.name = "netcdf", .suffix = ".nc4", .content = FILE_ARRAYS},
    {.name = "netcdf", .suffix = ".cdf", .content = FILE_ARRAYS},
    {.name = "safetensors", .suffix = ".safetensors", .content = FILE_ARRAYS},
    {.name = "safetensors",
     .suffix = ".safetensors.index.json",
     .content = FILE_ARRAYS,
     .source_field = "files"},
    {.name = "json",
     .suffix = ".json",
     .starts = starts_json,
     .content = FILE_DOCUMENT,
     .may_be_table = true,
     .part_field = "pointer"},
    {.name = "yaml",
     .suffix = ".yaml",
     .starts = starts_yaml,
     .content = FILE_DOCUMENT,
     .part_field = "pointer"},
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

const file_format *file_format_of_start(text start) {
    start =
        text_after(start, text_starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    const file_format *format = FORMATS;
    while (format->content != FILE_UNKNOWN && (format->starts == NULL || !format->starts(start))) {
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
