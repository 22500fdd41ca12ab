#include "tests/fuzz/fuzz.h"

static const char *const DIALECTS[] = {
    "{}",
    "{\"comment\": \"#\", \"thousands\": \",\", \"blanks\": [\"NA\"]}",
    "{\"rollup\": \"mean\"}",
    "{\"format\": \"jsonl\"}",
    "{\"column_names\": [\"k\", \"v\", \"w\"], \"encoding\": \"latin1\"}",
};
static const char *const COLUMNS[] = {
    "{}",
    "{\"type\": \"money\"}",
    "{\"type\": \"timestamp\"}",
    "{\"fold\": [\"space\", \"case\", \"accents\"]}",
};

/* The first byte chooses the options; the rest is the table. */
void fuzz_one(text input) {
    if (input.length == 0) {
        return;
    }
    size_t choice = (unsigned char)input.bytes[0];
    const char *dialect = DIALECTS[choice % (sizeof DIALECTS / sizeof *DIALECTS)];
    const char *column = COLUMNS[choice % (sizeof COLUMNS / sizeof *COLUMNS)];
    text table = text_after(input, 1);
    shf_problem *problem = NULL;
    shf_problem_create("tables", &problem, NULL);
    shf_tables_add_key(problem, "k", NULL);
    shf_tables_set_column(problem, "v", column, NULL);
    shf_tables_add_buffer(problem, "one", table.bytes, table.length, dialect, NULL);
    shf_tables_add_buffer(problem, "other", table.bytes, table.length, dialect, NULL);
    require(exercise_problem(problem) == 0, "a table agrees with itself");
}
