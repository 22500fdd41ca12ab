#include "core/formats/json_write.h"
#include "tests/fuzz/fuzz.h"

static const char TABLE[] = "k,x0,x1\n1,2.5,text\n2,,2020-02-29\n3,-9223372036854775807,0\n";

static void map_sections(const char *expression, const char *ring) {
    const int64_t section[] = {3, INT64_MIN};
    shf_problem *site = NULL;
    shf_problem_create("site", &site, NULL);
    shf_site_set_ring(site, ring, NULL);
    shf_site_add_expr_map(site, "map", &expression, 1, NULL);
    const char *const opens[] = {"shared", "one", "other"};
    for (size_t i = 0; i < 3; i++) {
        shf_site_add_open(site, opens[i], NULL);
        if (i > 0) {
            shf_site_add_restriction(site, opens[i], opens[0], "map", NULL);
            shf_site_set_section_int64(site, opens[i], section, 2, NULL);
        }
    }
    require(exercise_problem(site) == 0, "a map gives equal sections equal values");
}

static void define_column(text expression) {
    buffer options = {0};
    buffer_add_string(&options, "{\"define\": {\"v\": ");
    json_write_string(&options, expression);
    buffer_add_string(&options, "}}");
    shf_problem *tables = NULL;
    shf_problem_create("tables", &tables, NULL);
    shf_tables_add_key(tables, "k", NULL);
    shf_tables_add_buffer(tables, "one", TABLE, strlen(TABLE), buffer_string(&options), NULL);
    shf_tables_add_buffer(tables, "other", TABLE, strlen(TABLE), buffer_string(&options), NULL);
    require(exercise_problem(tables) == 0, "a column agrees with itself");
    buffer_clear(&options);
}

void fuzz_one(text input) {
    buffer expression = {0};
    buffer_add(&expression, input);
    map_sections(buffer_string(&expression), "Q");
    map_sections(buffer_string(&expression), "Z/12");
    define_column(input);
    buffer_clear(&expression);
}
