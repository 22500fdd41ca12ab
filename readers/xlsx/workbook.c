#include "readers/xlsx/workbook.h"

#include "core/base/memory.h"
#include "core/base/names.h"

#include <stdlib.h>

typedef struct workbook_loader {
    workbook *book;
    size_t sheet_capacity;
    size_t style_capacity;
    size_t string_capacity;

    /* The parts that relationships name. */
    text folder; /* what their targets are relative to */
    const char *main_part;
    const char *styles_part;
    const char *strings_part;
    name_table link_names;
    const char **link_parts; /* NULL unless it is a worksheet */
    size_t link_capacity;

    name_table format_numbers;
    number_display *formats;
    size_t format_capacity;
    bool in_formats;
    bool in_styles;
    size_t run_start; /* in the strings */
} workbook_loader;

static bool start_relationship(xml_part *part, const char *name, const char **attributes,
                               shf_error *error) {
    workbook_loader *self = part->state;
    if (!is_named(name, "Relationship")) {
        return true;
    }
    /* The strict and the transitional format differ only before the type's last step. */
    const text type = text_of(xml_attribute(attributes, "Type"));
    const char *target = xml_attribute(attributes, "Target");
    const char *path =
        arena_format(&self->book->pool, "%.*s%s", *target == '/' ? 0 : (int)self->folder.length,
                     self->folder.bytes, target + (*target == '/'))
            .bytes;
    if (text_has_extension(type, "/officeDocument")) {
        self->main_part = path;
    } else if (text_has_extension(type, "/styles")) {
        self->styles_part = path;
    } else if (text_has_extension(type, "/sharedStrings")) {
        self->strings_part = path;
    }
    uint32_t id = 0;
    if (!arena_check(&self->book->pool, error) ||
        !name_table_add(&self->link_names, text_of(xml_attribute(attributes, "Id")), &id, error) ||
        !reserve(&self->link_parts, &self->link_capacity, id + 1, sizeof(const char *), error)) {
        return false;
    }
    self->link_parts[id] = text_has_extension(type, "/worksheet") ? path : NULL;
    return true;
}

static bool start_in_workbook(xml_part *part, const char *name, const char **attributes,
                              shf_error *error) {
    workbook_loader *self = part->state;
    workbook *book = self->book;
    if (is_named(name, "workbookPr")) {
        const char *flag = xml_attribute(attributes, "date1904");
        book->counts_from_1904 |= is_named(flag, "1") || is_named(flag, "true");
    }
    if (!is_named(name, "sheet")) {
        return true;
    }
    const char *title = xml_attribute(attributes, "name");
    uint32_t link = name_table_find(&self->link_names, text_of(xml_attribute(attributes, "id")));
    if (link == NO_NAME) {
        return fail_damaged(error, "the sheet \"%s\" has no part", title);
    }
    if (!reserve(&book->sheets, &self->sheet_capacity, book->sheet_count + 1, sizeof *book->sheets,
                 error)) {
        return false;
    }
    book->sheets[book->sheet_count++] =
        (sheet_entry){arena_copy(&book->pool, text_of(title)), self->link_parts[link]};
    return arena_check(&book->pool, error);
}

static bool add_format(workbook_loader *self, const char **attributes, shf_error *error) {
    uint32_t id = 0;
    if (!name_table_add(&self->format_numbers, text_of(xml_attribute(attributes, "numFmtId")), &id,
                        error) ||
        !reserve(&self->formats, &self->format_capacity, id + 1, sizeof *self->formats, error)) {
        return false;
    }
    self->formats[id] = display_of_code(xml_attribute(attributes, "formatCode"));
    return true;
}

static bool add_style(workbook_loader *self, const char **attributes, shf_error *error) {
    workbook *book = self->book;
    const text format = text_of(xml_attribute(attributes, "numFmtId"));
    const uint32_t own = name_table_find(&self->format_numbers, format);
    size_t built_in = 0;
    (void)read_index(format, SIZE_MAX, &built_in);
    if (!reserve(&book->styles, &self->style_capacity, book->style_count + 1, sizeof *book->styles,
                 error)) {
        return false;
    }
    book->styles[book->style_count++] =
        own != NO_NAME ? self->formats[own] : display_of_built_in(built_in);
    return true;
}

/* Named styles and conditional formats use the same elements elsewhere. */
static bool start_in_styles(xml_part *part, const char *name, const char **attributes,
                            shf_error *error) {
    workbook_loader *self = part->state;
    if (part->depth == 2) {
        self->in_formats = is_named(name, "numFmts");
        self->in_styles = is_named(name, "cellXfs");
    }
    if (self->in_formats && is_named(name, "numFmt")) {
        return add_format(self, attributes, error);
    }
    return !self->in_styles || !is_named(name, "xf") || add_style(self, attributes, error);
}

static bool start_in_strings(xml_part *part, const char *name, const char **attributes,
                             shf_error *error) {
    (void)attributes, (void)error;
    workbook_loader *self = part->state;
    if (is_named(name, "t")) {
        self->run_start = self->book->strings.length;
        part->capture = part->is_phonetic ? NULL : &self->book->strings;
    }
    return true;
}

static bool end_in_strings(xml_part *part, const char *name, shf_error *error) {
    workbook_loader *self = part->state;
    workbook *book = self->book;
    if (is_named(name, "t") && !part->is_phonetic) {
        decode_escapes(&book->strings, self->run_start);
    } else if (is_named(name, "si")) {
        if (!reserve(&book->string_ends, &self->string_capacity, book->string_count + 1,
                     sizeof *book->string_ends, error)) {
            return false;
        }
        book->string_ends[book->string_count++] = self->run_start = book->strings.length;
    }
    return buffer_check(&book->strings, error);
}

static bool load(workbook_loader *self, shf_error *error) {
    static const xml_handler RELATIONSHIPS = {start_relationship, NULL};
    static const xml_handler WORKBOOK = {start_in_workbook, NULL};
    static const xml_handler STYLES = {start_in_styles, NULL};
    static const xml_handler STRINGS = {start_in_strings, end_in_strings};
    const package *file = &self->book->file;
    if (zip_name_locate(file->archive, "_rels/.rels", ZIP_FL_NOCASE) >= 0 &&
        !xml_part_read(file, "_rels/.rels", &RELATIONSHIPS, self, error)) {
        return false;
    }
    const char *main_part = self->main_part;
    if (main_part == NULL || !text_has_extension(text_of(main_part), ".xml")) {
        return fail_input(error, NOWHERE,
                          "this is no .xlsx workbook, but perhaps .ods or .xlsb; save it as .xlsx");
    }
    const char *slash = strrchr(main_part, '/');
    self->folder = (text){main_part, slash == NULL ? 0 : (size_t)(slash + 1 - main_part)};
    name_table_clear(&self->link_names);
    text links = arena_format(&self->book->pool, "%.*s_rels/%s.rels", (int)self->folder.length,
                              main_part, main_part + self->folder.length);
    return arena_check(&self->book->pool, error) &&
           xml_part_read(file, links.bytes, &RELATIONSHIPS, self, error) &&
           xml_part_read(file, main_part, &WORKBOOK, self, error) &&
           (self->styles_part == NULL ||
            xml_part_read(file, self->styles_part, &STYLES, self, error)) &&
           (self->strings_part == NULL ||
            xml_part_read(file, self->strings_part, &STRINGS, self, error));
}

bool workbook_open(workbook *book, text contents, shf_error *error) {
    workbook_loader loader = {.book = book, .folder = text_of("")};
    bool ok = package_open(&book->file, contents, error) && load(&loader, error);
    name_table_clear(&loader.link_names);
    name_table_clear(&loader.format_numbers);
    free(loader.link_parts);
    free(loader.formats);
    return ok;
}

void workbook_close(workbook *book) {
    package_close(&book->file);
    free(book->sheets);
    free(book->styles);
    free(book->string_ends);
    buffer_clear(&book->strings);
    arena_clear(&book->pool);
}
