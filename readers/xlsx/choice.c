#include "readers/xlsx/choice.h"

#include "core/base/suggest.h"
#include "readers/xlsx/sheet.h"

#include <assert.h>
#include <strings.h>

/* No two sheets' names differ only in letter case. */
static const sheet_entry *find_by_name(const workbook *book, const char *name) {
    for (size_t i = 0; i < book->sheet_count; i++) {
        if (strcasecmp(book->sheets[i].name.bytes, name) == 0) {
            return &book->sheets[i];
        }
    }
    return NULL;
}

static const sheet_entry *find_stated(const workbook *book, const table_request *request,
                                      shf_error *error) {
    assert(book->sheets != NULL || book->sheet_count == 0);
    const sheet_entry *found = find_by_name(book, request->sheet);
    size_t ordinal = 0;
    if ((found == NULL || request->sheet_is_number) &&
        read_index(text_of(request->sheet), book->sheet_count + 1, &ordinal) && ordinal > 0) {
        found = &book->sheets[ordinal - 1];
    }
    if (found == NULL) {
        suggestion search = suggestion_for(text_of(request->sheet));
        for (size_t i = 0; i < book->sheet_count; i++) {
            suggestion_offer(&search, book->sheets[i].name);
        }
        fail_unknown(error, NOWHERE, "sheet", &search);
    } else if (found->part == NULL) {
        error_set_input(error, NOWHERE,
                        "the sheet \"%s\" is a chart, with no cells; choose another",
                        found->name.bytes);
        found = NULL;
    }
    return found;
}

static bool note_row(void *state, const sheet_row *row, shf_error *error) {
    (void)row, (void)error;
    *(bool *)state = true;
    return true;
}

static bool find_cells(const workbook *book, const sheet_entry *entry, bool *found,
                       shf_error *error) {
    sheet_reader sheet;
    bool ok = sheet_open(&sheet, book, entry, note_row, found, error);
    while (ok && !*found && !sheet.part.has_ended) {
        ok = xml_part_advance(&sheet.part, error);
    }
    sheet_close(&sheet);
    return ok;
}

static const sheet_entry *find_only_filled(const workbook *book, shf_error *error) {
    const sheet_entry *found = NULL;
    buffer names = {0};
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < book->sheet_count && count < MOST_LISTED_NAMES; i++) {
        bool is_filled = false;
        ok = book->sheets[i].part == NULL || find_cells(book, &book->sheets[i], &is_filled, error);
        if (is_filled) {
            found = &book->sheets[i];
            buffer_format(&names, "%s\"%.*s\"", count++ == 0 ? "" : ", ", TEXT_ARG(found->name));
        }
    }
    ok =
        ok && buffer_check(&names, error) &&
        (count > 0 || fail_input(error, NOWHERE, "no sheet holds cells; a table needs a header")) &&
        (count == 1 || fail_input(error, NOWHERE,
                                  "several sheets hold cells; choose one with \"sheet\", or as "
                                  "FILE#SHEET: %s",
                                  buffer_string(&names)));
    buffer_clear(&names);
    return ok ? found : NULL;
}

const sheet_entry *choose_sheet(const workbook *book, const table_request *request,
                                shf_error *error) {
    return request->sheet != NULL ? find_stated(book, request, error)
                                  : find_only_filled(book, error);
}
