/* Names a source's fields, and adds those that its place gives it. */
#include "core/tables/read/reader.h"

#include "core/value/scan.h"

static const char HIVE_NULL[] = "__HIVE_DEFAULT_PARTITION__";

text numbered_field(size_t field, arena *pool) {
    return arena_format(pool, "#%zu", field + 1);
}

bool name_fields(const source_request *request, const text *written, size_t count,
                 const text **names, arena *pool, shf_error *error) {
    text *given = arena_allocate(pool, count, sizeof *given);
    name_table seen = {0};
    bool ok = arena_check(pool, error);
    for (size_t i = 0; ok && i < count; i++) {
        size_t known = seen.count;
        uint32_t id = 0;
        ok = name_table_add(&seen, written[i], &id, error);
        bool is_named = request->keeps_empty_name || text_trim(written[i]).length > 0;
        given[i] = is_named && seen.count > known ? written[i] : numbered_field(i, pool);
    }
    name_table_clear(&seen);
    *names = given;
    return ok && arena_check(pool, error);
}

static int hexadecimal_digit(char byte) {
    char letter = (char)(byte | ('a' - 'A'));
    if (is_digit(byte)) {
        return byte - '0';
    }
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* Hive and Spark write %2F for a character that a folder's name cannot hold. */
static text decode_percents(text written, arena *pool) {
    char *plain = arena_allocate(pool, written.length, 1);
    size_t length = 0;
    for (size_t i = 0; plain != NULL && i < written.length; i++) {
        plain[length++] = written.bytes[i];
        if (written.bytes[i] == '%' && i + 2 < written.length) {
            int high = hexadecimal_digit(written.bytes[i + 1]);
            int low = hexadecimal_digit(written.bytes[i + 2]);
            if (high >= 0 && low >= 0) {
                plain[length - 1] = (char)(high * 16 + low);
                i += 2;
            }
        }
    }
    return (text){plain == NULL ? "" : plain, length};
}

static bool add_folder(table_source *source, text folder, arena *pool, shf_error *error) {
    const char *equals = memchr(folder.bytes, '=', folder.length);
    if (equals == NULL || equals == folder.bytes) {
        return true;
    }
    text name = {folder.bytes, (size_t)(equals - folder.bytes)};
    text value = decode_percents(text_after(folder, name.length + 1), pool);
    name = decode_percents(name, pool);
    source->added[source->added_count++] =
        (added_field){.name = name,
                      .value = text_is(value, HIVE_NULL)
                                   ? BLANK_CELL
                                   : (cell){value.bytes, (uint32_t)value.length, CELL_WRITTEN}};
    return (text_utf8_prefix(name) == name.length && text_utf8_prefix(value) == value.length) ||
           fail_input(error, (position){.file = source->shown},
                      "the name of a folder on the way to this file is not UTF-8; rename it");
}

bool add_fields_of_place(table_source *source, const source_request *request, shf_error *error) {
    const text shown = text_of(source->shown);
    const size_t folder_length = request->view->folder_length;
    text path = text_after(
        shown, folder_length == 0 || folder_length > shown.length ? shown.length : folder_length);
    size_t most = 1;
    for (size_t i = 0; i < path.length; i++) {
        most += path.bytes[i] == '=';
    }
    source->added = arena_allocate(request->pool, most, sizeof *source->added);
    bool ok = arena_check(request->pool, error);
    for (const char *end = strchr(path.bytes, '/'); ok && end != NULL;
         end = strchr(path.bytes, '/')) {
        text folder = {path.bytes, (size_t)(end - path.bytes)};
        ok = add_folder(source, folder, request->pool, error);
        path = text_after(path, folder.length + 1);
    }
    if (ok && request->numbers_rows) {
        source->added[source->added_count++] =
            (added_field){.name = text_of(ROW_NUMBER_NAME), .is_row_number = true};
    }
    return ok && arena_check(request->pool, error);
}
