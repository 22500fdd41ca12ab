#include "core/formats/csv.h"
#include "tests/unit/support/support.h"

#include <csv.h>

static const csv_syntax COMMAS = {.delimiter = ','};

/* Both readers describe a file as its fields in <>, with a line feed after each row. */
static void note_field(void *bytes, size_t length, void *out) {
    buffer_add_char(out, '<');
    buffer_add_bytes(out, bytes, length);
    buffer_add_char(out, '>');
}

static void note_row_end(int byte, void *out) {
    (void)byte;
    buffer_add_char(out, '\n');
}

static int never_space(unsigned char byte) {
    (void)byte;
    return 0;
}

static void read_with_libcsv(text file, buffer *out) {
    struct csv_parser parser;
    ck_assert_int_eq(csv_init(&parser, 0), 0);
    csv_set_space_func(&parser, never_space);
    ck_assert_uint_eq(csv_parse(&parser, file.bytes, file.length, note_field, note_row_end, out),
                      file.length);
    csv_fini(&parser, note_field, note_row_end, out);
    csv_free(&parser);
}

static void expect_same_when_split_again(const csv_kernels *kernels, const csv_index *index,
                                         size_t row) {
    char padded[4096];
    uint32_t ends[8 + 2 * CSV_BLOCK];
    text bytes = csv_row_text(index, row);
    memset(padded, '"', sizeof padded);
    memcpy(padded, bytes.bytes, bytes.length);
    size_t count = kernels->split_row((text){padded, bytes.length}, ',', ends, 8);
    bool same = count == csv_field_count(index, row);
    for (size_t i = 0; same && i < count; i++) {
        same = ends[i] + index->rows[row].start == index->ends[index->rows[row].first_field + i];
    }
    ck_assert(same);
}

static void read_in_steps(instruction_set isa, text file, size_t step, buffer *out) {
    const csv_kernels *kernels = csv_kernels_for(isa);
    csv_index index = {0};
    arena pool = {0};
    shf_error error;
    uint64_t line = 1;
    for (size_t offset = 0; offset < file.length; offset += index.rows[index.row_count].start) {
        ck_assert(csv_split(kernels, &index, &COMMAS, text_after(file, offset), step, &error));
        ck_assert_int_eq(index.fault, CSV_SOUND);
        ck_assert_uint_eq(line, position_of(NULL, file, offset).line);
        line += index.rows[index.row_count].line;
        for (size_t row = 0; row < index.row_count; row++) {
            if (csv_row_text(&index, row).length == 0) {
                continue;
            }
            for (size_t i = 0; i < csv_field_count(&index, row); i++) {
                text value = csv_value(csv_field(&index, row, i), &pool);
                note_field((void *)value.bytes, value.length, out);
            }
            note_row_end(0, out);
            expect_same_when_split_again(kernels, &index, row);
        }
    }
    arena_clear(&pool);
    csv_index_clear(&index);
}

static void add_random_field(buffer *file, uint64_t *seed) {
    static const char *const PIECES[] = {"a", "12", " ", "é", "€", "😀", "\"\"", ",", "\n", "\r\n"};
    bool quoted = random_below(seed, 3) == 0;
    size_t length = random_below(seed, random_below(seed, 8) == 0 ? 70 : 5);
    buffer_add_string(file, quoted ? "\"" : "");
    for (size_t i = 0; i < length; i++) {
        buffer_add_string(file, PIECES[random_below(seed, quoted ? 10 : 6)]);
        buffer_add_string(file, !quoted && random_below(seed, 6) == 0 ? "\"" : "");
    }
    buffer_add_string(file, quoted ? "\"" : "");
}

/* One field in `rarity` may hold anything; the rest are ASCII without quotes. */
static void add_random_rows(buffer *file, size_t rows, size_t rarity, uint64_t *seed) {
    static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};
    for (; rows > 0; rows--) {
        for (size_t fields = 1 + random_below(seed, 6); fields > 0; fields--) {
            if (random_below(seed, rarity) == 0) {
                add_random_field(file, seed);
            } else {
                buffer_add_bytes(file, "a 1.5", random_below(seed, 6));
            }
            buffer_add_string(file, fields > 1 ? "," : "");
        }
        bool ended = rows > 1 || random_below(seed, 2) == 0;
        buffer_add_string(file, ended ? LINE_ENDS[random_below(seed, 3)] : "");
    }
}

static void expect_split_as_by_libcsv(text file, size_t step) {
    buffer expected = {0};
    read_with_libcsv(file, &expected);
    for (instruction_set isa = ISA_PORTABLE; isa <= ISA_AVX512; isa++) {
        if (machine_supports(isa)) {
            buffer found = {0};
            read_in_steps(isa, file, step, &found);
            ck_assert(text_equal(buffer_text(&found), buffer_text(&expected)));
            buffer_clear(&found);
        }
    }
    buffer_clear(&expected);
}

START_TEST(random_files_split_as_libcsv_splits_them) {
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 40; round++) {
        buffer file = {0};
        add_random_rows(&file, 1 + random_below(&seed, 30), 1, &seed);
        expect_split_as_by_libcsv(buffer_text(&file), 1 + random_below(&seed, 400));
        buffer_clear(&file);
    }
}
END_TEST

START_TEST(long_plain_stretches_split_as_libcsv_splits_them) {
    uint64_t seed = (uint64_t)_i;
    buffer file = {0};
    add_random_rows(&file, 8000, (size_t)50 << _i, &seed);
    expect_split_as_by_libcsv(buffer_text(&file), 20000 + random_below(&seed, 20000));
    buffer_clear(&file);
}
END_TEST

START_TEST(a_plain_stretch_may_end_at_any_byte_of_a_row) {
    static const char *const ROWS[] = {"\"a,b\",\"\r\n\"\r\n\"c\"\r\"d\"\n", "a\"b,\"c,\",d\"\r\n"};
    for (size_t shift = 0; shift < CSV_BLOCK; shift++) {
        buffer file = {0};
        memset(buffer_extend(&file, CSV_BLOCK + shift), 'x', CSV_BLOCK + shift);
        buffer_add_string(&file, _i < 2 ? "," : "\r\n");
        buffer_add_string(&file, ROWS[_i % 2]);
        while (file.length < 8000) {
            buffer_add_string(&file, "a row that is plain,and fills the file\r\n");
        }
        expect_split_as_by_libcsv(buffer_text(&file), file.length);
        buffer_clear(&file);
    }
}
END_TEST

static const struct {
    const char *file;
    const char *message;
} FAULTS[] = {
    {"a,b\n1,\"x\n2,y\n", "t.csv:2:3: this quote is never closed"},
    {"a,b\n1,\"x\"y\n", "t.csv:2:6: text follows a closing quote"},
    {"a,b\n1,\"x\n2,\"y\"\n", "t.csv:2: a quote in this row runs on to line 3"},
    {"a,b\r\né,\xe9\r\n", "t.csv:2:3: this is not UTF-8"},
    {"a,b\n\xc0\x80", "t.csv:2:1: this is not UTF-8"},
    {"a,b\n\xed\xa0\x80\n", "t.csv:2:1: this is not UTF-8"},
    {"a,b\n\xf0\x9f\x98", "t.csv:2:1: this is not UTF-8"},
};

START_TEST(a_fault_is_placed_and_keeps_the_rows_before_it) {
    csv_index index = {0};
    shf_error error;
    ck_assert(csv_split(csv_kernels_for(machine_best_instruction_set()), &index, &COMMAS,
                        text_of(FAULTS[_i].file), SIZE_MAX, &error));
    ck_assert_uint_eq(index.row_count, 1);
    ck_assert(!csv_report_fault(&index, (position){"t.csv", 1, 0}, &error));
    assert_error(&error, SHF_BAD_INPUT, FAULTS[_i].message);
    csv_index_clear(&index);
}
END_TEST

START_TEST(a_comment_hides_its_quotes_and_a_quote_hides_comments) {
    const csv_syntax syntax = {.delimiter = ';', .comment = text_of("//")};
    csv_index index = {0};
    shf_error error;
    ck_assert(csv_split(csv_kernels_for(ISA_PORTABLE), &index, &syntax,
                        text_of("//;\"\n1;\"\n//\"\n//;\"a\"b\n/;2\n//"), SIZE_MAX, &error));
    ck_assert_int_eq(index.fault, CSV_SOUND);
    ck_assert_uint_eq(index.row_count, 2);
    ck_assert_uint_eq(index.comment_lines, 3);
    assert_text(csv_field(&index, 0, 1), "\"\n//\"");
    assert_text(csv_row_text(&index, 1), "/;2");
    ck_assert_uint_eq(index.rows[1].line, 4);
    csv_index_clear(&index);
}
END_TEST

START_TEST(a_cell_may_reach_the_limit_but_not_pass_it) {
    buffer file = {0};
    csv_index index = {0};
    shf_error error;
    const csv_kernels *kernels = csv_kernels_for(machine_best_instruction_set());
    memset(buffer_extend(&file, CSV_MAX_CELL + 1), 'x', CSV_MAX_CELL + 1);
    ck_assert(csv_split(kernels, &index, &COMMAS, text_after(buffer_text(&file), 1), 1, &error));
    ck_assert_int_eq(index.fault, CSV_SOUND);
    ck_assert(csv_split(kernels, &index, &COMMAS, buffer_text(&file), 1, &error));
    ck_assert_int_eq(index.fault, CSV_LONG_CELL);
    buffer_clear(&file);
    csv_index_clear(&index);
}
END_TEST

START_TEST(the_guess_skips_line_breaks_within_quotes) {
    text file = text_of("1,\"one\ntwo\nthree\",x\n2,\"four\"\n");
    ck_assert_uint_eq(csv_guess_row_start(file, 5, ','), 20);
    ck_assert_uint_eq(csv_guess_row_start(file, 20, ','), 20);
    ck_assert_uint_eq(csv_guess_row_start(file, 21, ','), file.length);
}
END_TEST

START_TEST(every_splitter_finds_the_first_byte_that_is_not_utf8) {
    static const char BYTES[] = "a\x80\xa9\xbf\xc0\xc1\xc2\xc3\xdf\xe0\xe2";
    uint64_t seed = 3;
    csv_index index = {0};
    shf_error error;
    char row[3 * CSV_BLOCK];
    for (int round = 0; round < 20000; round++) {
        memset(row, 'a', sizeof row);
        char *start = row + CSV_BLOCK - 4 + random_below(&seed, 6);
        for (uint64_t left = 2 + random_below(&seed, 3); left > 0; left--) {
            *start++ = BYTES[random_below(&seed, sizeof BYTES - 1)];
        }
        const text whole = {row, sizeof row};
        for (instruction_set isa = ISA_PORTABLE; isa <= ISA_AVX512; isa++) {
            if (machine_supports(isa)) {
                ck_assert(csv_split(csv_kernels_for(isa), &index, &COMMAS, whole, 1, &error));
                ck_assert_uint_eq(index.fault == CSV_NOT_UTF8 ? index.fault_offset : sizeof row,
                                  text_utf8_prefix(whole));
            }
        }
    }
    csv_index_clear(&index);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_splitter_finds_the_first_byte_that_is_not_utf8);
    tcase_add_loop_test(tests, random_files_split_as_libcsv_splits_them, 1, 9);
    tcase_add_loop_test(tests, long_plain_stretches_split_as_libcsv_splits_them, 1, 7);
    tcase_add_loop_test(tests, a_plain_stretch_may_end_at_any_byte_of_a_row, 0, 4);
    tcase_add_loop_test(tests, a_fault_is_placed_and_keeps_the_rows_before_it, 0,
                        sizeof FAULTS / sizeof *FAULTS);
    tcase_add_test(tests, a_comment_hides_its_quotes_and_a_quote_hides_comments);
    tcase_add_test(tests, a_cell_may_reach_the_limit_but_not_pass_it);
    tcase_add_test(tests, the_guess_skips_line_breaks_within_quotes);
}
