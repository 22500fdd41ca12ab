#include "core/tables/plan/column_globs.h"

#include "core/value/fold.h"

/* Folding leaves no capital letter, so this matches no loose name. */
static const char NEVER_LOOSE[] = "A";

bool column_globs_add(column_globs *globs, text glob, shf_error *error) {
    buffer *loose = &globs->scratch;
    loose->length = 0;
    /* One column's exact name does not also stand for its twin in another case. */
    if (name_table_find(&globs->columns->exact, glob) != NO_NAME) {
        buffer_add_string(loose, NEVER_LOOSE);
    } else {
        fold_text(loose, trim_white_space(glob), FOLD_CASE | FOLD_FORM);
    }
    return buffer_check(loose, error) && glob_set_add(&globs->written, glob, error) &&
           glob_set_add(&globs->loose, buffer_text(loose), error);
}

static text loose_name(const column_set *columns, uint32_t column) {
    return columns->loose.names[columns->entries[column].family];
}

uint32_t column_globs_find(const column_globs *globs, uint32_t column) {
    text name = globs->columns->exact.names[column];
    uint32_t written = glob_set_find(&globs->written, name);
    if (written != NO_GLOB && text_equal(glob_set_text(&globs->written, written), name)) {
        return written;
    }
    uint32_t loose = glob_set_find(&globs->loose, loose_name(globs->columns, column));
    return written < loose ? written : loose;
}

void column_globs_count_uses(const column_globs *globs, uint32_t column, uint64_t *uses) {
    glob_set_count_uses(&globs->written, globs->columns->exact.names[column], uses);
    glob_set_count_uses(&globs->loose, loose_name(globs->columns, column), uses);
}

void column_globs_clear(column_globs *globs) {
    glob_set_clear(&globs->written);
    glob_set_clear(&globs->loose);
    buffer_clear(&globs->scratch);
}
