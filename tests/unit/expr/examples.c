#include "tests/unit/expr/examples.h"

number number_of(const char *spelling) {
    number value = {0};
    shf_error error;
    ck_assert_msg(number_parse(&value, text_of(spelling), &error), "%s", error.message);
    return value;
}

ring ring_of(const char *name) {
    ring numbers;
    shf_error error;
    ck_assert_msg(ring_parse(&numbers, text_of(name), &error), "%s", error.message);
    return numbers;
}

void assert_number(const number *value, const char *expected) {
    buffer written = {0};
    number_write(&written, value);
    assert_text(buffer_text(&written), expected);
    buffer_clear(&written);
}

int64_t random_integer(uint64_t *seed, bool wild) {
    static const int edges[] = {15, 31, 32, 62, 63};
    uint64_t near = random_below(seed, 7) - 3;
    switch (wild ? random_below(seed, 4) : 0) {
    case 1:
        near += (uint64_t)1 << edges[random_below(seed, COUNT(edges))];
        return (int64_t)(random_below(seed, 2) ? near : 0 - near);
    case 2:
        return (int64_t)random_next(seed) >> random_below(seed, 63);
    default:
        return (int64_t)random_below(seed, 25) - 12;
    }
}

number random_number(uint64_t *seed, const ring *numbers, bool wild) {
    int32_t scale = 0;
    if (numbers->kind == RING_RATIONALS) {
        scale = (int32_t)random_below(seed, wild && random_below(seed, 200) == 0 ? 19 : 3);
    }
    number value = number_decimal(random_integer(seed, wild), scale);
    if (numbers->modulus.is_big) {
        value.digits &= INT64_MAX;
    }
    ring_reduce(numbers, &value);
    return value;
}

/* In a pattern, N is a number, C a condition, T a text and V any of them. */
typedef struct patterns {
    const char *const *leaves;
    size_t leaf_count;
    const char *const *branches;
    size_t branch_count;
} patterns;

typedef struct grammar {
    patterns numbers;
    patterns conditions;
    patterns texts;
} grammar;

static const char *const COORDINATES[] = {"x0", "x1", "x2", "x3", "x0", "x1",
                                          "0",  "1",  "2",  "7",  "10", "4294967297"};
/* Those that Z/n allows come first. */
static const char *const ARITHMETIC[] = {
    "(N + N)",           "(N - N)",      "(N * N)", "(N * N)",   "(-N)",         "(N / N)",
    "(N / 5)",           "(N ^ 2)",      "(N ^ 5)", "(N ^ -1)",  "if(C, N, N)",  "coalesce(N, N)",
    "(N ^ if(C, 0, 3))", "(N % N)",      "abs(N)",  "min(N, N)", "max(N, N, N)", "floor(N)",
    "round(N, 1)",       "round(N, -1)", "(+N)"};
static const size_t MODULAR_ARITHMETIC = 13;
static const char *const PLAIN_CONDITIONS[] = {"(x0 = x1)", "(x2 != 0)", "(1 = 1)"};
static const char *const CONDITIONS[] = {
    "(N = N)", "(N != N)", "(not C)", "(C and C)", "(C or C)", "(N in (N, N))", "if(C, C, C)",
    "(C = C)", "(N < N)", "(N <= N)", "(N > N)", "(N >= N)",
    /* Only for cells. */
    "is_blank(V)", "(T = T)", "(T != 'void')", "(T = '')", "(T < T)", "(a = b)", "(c >= d)",
    "(T = N)", "(T in ('ok', '7'))", "(not d)"};
static const size_t MODULAR_CONDITIONS = 8;
static const size_t NUMERIC_CONDITIONS = 12;

static const char *const CELL_NUMBERS[] = {"a", "b", "a", "b", "c", "0", "2", "0.25", "year(d)"};
static const char *const CELL_CONDITIONS[] = {"(a > 0)", "is_blank(b)", "(c = 'ok')"};
static const char *const CELL_TEXTS[] = {"a", "c", "c", "d", "''", "'ok'", "'7'"};
static const char *const TEXT_FUNCTIONS[] = {
    "lower(T)",     "upper(T)",           "trim(V)",        "substr(V, 2, 3)",
    "concat(T, V)", "replace(T, 'o', T)", "if(C, T, T)",    "coalesce(T, T)",
    "date(d)",      "month(d)",           "substr(T, N, 2)"};

static void expand(buffer *out, uint64_t *seed, const grammar *rules, char symbol, int depth) {
    if (symbol == 'V') {
        symbol = "NCT"[random_below(seed, 3)];
    }
    const patterns *choices = symbol == 'N' ? &rules->numbers : &rules->conditions;
    choices = symbol == 'T' ? &rules->texts : choices;
    const char *pattern = depth <= 0 || random_below(seed, 6) == 0
                              ? choices->leaves[random_below(seed, choices->leaf_count)]
                              : choices->branches[random_below(seed, choices->branch_count)];
    for (; *pattern != '\0'; pattern++) {
        if (strchr("NCTV", *pattern) != NULL) {
            expand(out, seed, rules, *pattern, depth - 1);
        } else {
            buffer_add_char(out, *pattern);
        }
    }
}

void random_arithmetic(buffer *out, uint64_t *seed, const ring *numbers, int depth) {
    bool modular = numbers->kind == RING_RESIDUES;
    const grammar rules = {
        .numbers = {COORDINATES, COUNT(COORDINATES), ARITHMETIC,
                    modular ? MODULAR_ARITHMETIC : COUNT(ARITHMETIC)},
        .conditions = {PLAIN_CONDITIONS, COUNT(PLAIN_CONDITIONS), CONDITIONS,
                       modular ? MODULAR_CONDITIONS : NUMERIC_CONDITIONS},
    };
    expand(out, seed, &rules, 'N', depth);
}

static const grammar CELL_GRAMMAR = {
    {CELL_NUMBERS, COUNT(CELL_NUMBERS), ARITHMETIC, COUNT(ARITHMETIC)},
    {CELL_CONDITIONS, COUNT(CELL_CONDITIONS), CONDITIONS, COUNT(CONDITIONS)},
    {CELL_TEXTS, COUNT(CELL_TEXTS), TEXT_FUNCTIONS, COUNT(TEXT_FUNCTIONS)},
};

void random_cell_value(buffer *out, uint64_t *seed, int depth) {
    expand(out, seed, &CELL_GRAMMAR, 'V', depth);
}

void random_cell_condition(buffer *out, uint64_t *seed, int depth) {
    expand(out, seed, &CELL_GRAMMAR, 'C', depth);
}

static program *compiled(const expr_scope *scope, const text *sources, size_t count) {
    program *code = NULL;
    shf_error error;
    ck_assert_msg(program_compile(&code, sources, count, scope, NULL, &error), "%s", error.message);
    return code;
}

program *map_of(const ring *numbers, const text *sources, size_t count) {
    const expr_scope scope = {.numbers = numbers, .resolve = resolve_coordinate};
    return compiled(&scope, sources, count);
}

program *cell_program_of(program_use use, text source) {
    static const char *const columns[] = {"a", "b", "c", "d", NULL};
    const expr_scope scope = {.use = use, .resolve = resolve_listed, .state = columns};
    return compiled(&scope, &source, 1);
}
