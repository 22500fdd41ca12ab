#include "core/result/warnings.h"

bool warnings_add_list(name_table *warnings, const char *kind, const char *format,
                       va_list arguments, shf_error *error) {
    arena pool = {0};
    text message = arena_format_list(&pool, format, arguments);
    text warning = arena_format(&pool, "%s%c%s", kind, '\0', message.bytes);
    uint32_t id = 0;
    bool ok = arena_check(&pool, error) && name_table_add(warnings, warning, &id, error);
    arena_clear(&pool);
    return ok;
}

bool warnings_add(name_table *warnings, shf_error *error, const char *kind, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    bool ok = warnings_add_list(warnings, kind, format, arguments, error);
    va_end(arguments);
    return ok;
}

bool warnings_add_all(name_table *warnings, const name_table *more, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < more->count; i++) {
        uint32_t id = 0;
        ok = name_table_add(warnings, more->names[i], &id, error);
    }
    return ok;
}
