/* Checksums would stop nearly every change to a whole workbook, so the input is its parts. */
#include "tests/fuzz/fuzz.h"

#include <zip.h>

static const char MAIN_LINK[] = "<r><Relationship Type='/officeDocument' Target='book.xml'/></r>";
static const char LINKS[] = "<r><Relationship Id='1' Type='/worksheet' Target='sheet.xml'/>"
                            "<Relationship Id='2' Type='/styles' Target='styles.xml'/>"
                            "<Relationship Id='3' Type='/sharedStrings' Target='strings.xml'/></r>";

static void add_part(zip_t *archive, const char *name, text contents) {
    zip_source_t *source = zip_source_buffer(archive, contents.bytes, contents.length, 0);
    zip_int64_t index = zip_file_add(archive, name, source, 0);
    require(index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0,
            "a part can be added");
}

static const char *workbook_with(text rest) {
    static const char *const NAMES[] = {"book.xml", "styles.xml", "strings.xml", "sheet.xml"};
    const char *path = file_with(text_of(""), ".xlsx");
    zip_t *archive = zip_open(path, ZIP_TRUNCATE, NULL);
    require(archive != NULL, "a workbook can be made");
    add_part(archive, "_rels/.rels", text_of(MAIN_LINK));
    add_part(archive, "_rels/book.xml.rels", text_of(LINKS));
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        text part = {rest.bytes, strnlen(rest.bytes, rest.length)};
        add_part(archive, NAMES[i], part);
        rest = text_after(rest, part.length + (part.length < rest.length));
    }
    require(zip_close(archive) == 0, "a workbook can be written");
    return path;
}

void fuzz_one(text input) {
    const char *path = workbook_with(input);
    shf_problem *problem = NULL;
    shf_problem_create("tables", &problem, NULL);
    shf_tables_add_key(problem, "#row", NULL);
    shf_tables_add_file(problem, "one", path, NULL, NULL);
    shf_tables_add_file(problem, "other", path, NULL, NULL);
    require(exercise_problem(problem) == 0, "a sheet agrees with itself");
}
