/*
 * Times the compiler, and the batches beside the same arithmetic written in C with overflow
 * checks. Each line of output is a JSON object; workloads/expressions.py shows them.
 */
#include "core/base/timings.h"
#include "core/expr/evaluate.h"

#include <stdio.h>
#include <stdlib.h>

#define ROWS 4096
#define INPUTS 4
#define PASSES 100
#define RUNS 21
#define PRIME 1000000007

typedef bool formula(const int64_t x[INPUTS], int64_t *out);

typedef struct workload {
    const char *name;
    const char *ring;
    const char *source;
    int64_t limits[INPUTS]; /* inputs' digits are below these */
    int32_t scales[INPUTS];
    int32_t result_scale;
    bool (*by_hand)(const struct workload *task);
} workload;

static number input_rows[ROWS][INPUTS];
static number output_rows[ROWS];
static const number *inputs[ROWS];
static number *outputs[ROWS];

static void require(bool ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "%s\n", what);
        exit(3);
    }
}

static inline bool charge(const int64_t x[INPUTS], int64_t *out) {
    int64_t kept = 0;
    int64_t taxed = 0;
    return !(__builtin_mul_overflow(x[0], x[1], out) || __builtin_sub_overflow(100, x[2], &kept) ||
             __builtin_mul_overflow(*out, kept, out) || __builtin_add_overflow(100, x[3], &taxed) ||
             __builtin_mul_overflow(*out, taxed, out));
}

static inline bool polynomial(const int64_t x[INPUTS], int64_t *out) {
    int64_t a = 0;
    int64_t b = 0;
    return !(__builtin_mul_overflow(3, x[1], &a) || __builtin_add_overflow(x[0], a, &a) ||
             __builtin_sub_overflow(x[2], x[3], &b) || __builtin_mul_overflow(a, b, &a) ||
             __builtin_mul_overflow(x[0], x[1], &b) || __builtin_mul_overflow(b, 7, &b) ||
             __builtin_add_overflow(a, b, &a) || __builtin_sub_overflow(a, 11, out));
}

/* Residues this small cannot overflow, and the compiler knows the modulus. */
static inline bool residues(const int64_t x[INPUTS], int64_t *out) {
    uint64_t inner = (uint64_t)(x[0] * x[1] + x[2]) % PRIME;
    *out = (int64_t)((inner * (uint64_t)x[3] + 5 * (uint64_t)x[0]) % PRIME);
    return true;
}

/* Reads and writes the same rows as the batches do. */
__attribute__((always_inline)) static inline bool each_row(const workload *task, formula *compute) {
    const workload known = *task;
    for (size_t row = 0; row < ROWS; row++) {
        const number *from = inputs[row];
        const int64_t x[INPUTS] = {from[0].digits, from[1].digits, from[2].digits, from[3].digits};
        int64_t result = 0;
        if (from[0].is_big || from[1].is_big || from[2].is_big || from[3].is_big ||
            from[0].scale != known.scales[0] || from[1].scale != known.scales[1] ||
            from[2].scale != known.scales[2] || from[3].scale != known.scales[3] ||
            !compute(x, &result)) {
            return false;
        }
        number_set_decimal(outputs[row], result, known.result_scale);
    }
    return true;
}

static bool charge_by_hand(const workload *task) {
    return each_row(task, charge);
}

static bool polynomial_by_hand(const workload *task) {
    return each_row(task, polynomial);
}

static bool residues_by_hand(const workload *task) {
    return each_row(task, residues);
}

static const workload WORKLOADS[] = {
    {"decimals",
     "Q",
     "x0 * x1 * (1 - x2) * (1 + x3)",
     {10000000, 50, 10, 8},
     {2, 0, 2, 2},
     6,
     charge_by_hand},
    {"integers",
     "Z",
     "(x0 + 3 * x1) * (x2 - x3) + x0 * x1 * 7 - 11",
     {1000000, 1000000, 1000000, 1000000},
     {0},
     0,
     polynomial_by_hand},
    {"residues",
     "Z/1000000007",
     "(x0 * x1 + x2) * x3 + 5 * x0",
     {PRIME, PRIME, PRIME, PRIME},
     {0},
     0,
     residues_by_hand},
};

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[RUNS]) {
    qsort(times, RUNS, sizeof *times, compare_times);
    const size_t middle = RUNS / 2;
    return times[middle];
}

static program *compile(const char *ring_name, text source) {
    ring numbers;
    program *code = NULL;
    shf_error error;
    const expr_scope scope = {.numbers = &numbers, .resolve = resolve_coordinate};
    require(ring_parse(&numbers, text_of(ring_name), &error) &&
                program_compile(&code, &source, 1, &scope, NULL, &error),
            error.message);
    return code;
}

typedef enum way {
    BY_HAND,
    BY_STENCILS,
    BY_REFERENCE,
    WAY_COUNT
} way;

static void run_pass(const workload *task, evaluator *runner, way how) {
    const map_rows rows = {ROWS, inputs, outputs, NULL};
    size_t failed = 0;
    shf_error error;
    if (how == BY_HAND) {
        require(task->by_hand(task), "a row overflowed");
    } else if (how == BY_STENCILS) {
        require(evaluate_map_rows(runner, &rows, &failed, &error), error.message);
    }
    for (size_t row = 0; how == BY_REFERENCE && row < ROWS; row++) {
        require(evaluate_map(runner, inputs[row], outputs[row], NULL, &error), error.message);
    }
}

/* In nanoseconds a row. It adds the results to `total`, and clears them. */
static double time_way(const workload *task, evaluator *runner, way how, number *total) {
    int passes = how == BY_REFERENCE ? 1 : PASSES;
    uint64_t started = clock_nanoseconds();
    for (int pass = 0; pass < passes; pass++) {
        run_pass(task, runner, how);
    }
    double elapsed = (double)(clock_nanoseconds() - started);
    for (size_t row = 0; row < ROWS; row++) {
        number_add(total, total, &output_rows[row]);
        number_clear(&output_rows[row]);
    }
    return elapsed / passes / ROWS;
}

static void time_workload(const workload *task) {
    unsigned short seed[3] = {1, 2, 3};
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < INPUTS; i++) {
            input_rows[row][i] = number_decimal(nrand48(seed) % task->limits[i], task->scales[i]);
        }
        inputs[row] = input_rows[row];
        outputs[row] = &output_rows[row];
    }
    program *code = compile(task->ring, text_of(task->source));
    evaluator *runner = NULL;
    shf_error error;
    require(evaluator_create(&runner, code, machine_best_instruction_set(), &error), error.message);
    number totals[WAY_COUNT] = {0};
    double times[WAY_COUNT][RUNS];
    /* The ways take turns, so that a busy moment on the machine slows them alike. */
    for (size_t run = 0; run < RUNS; run++) {
        for (way how = BY_HAND; how < WAY_COUNT; how++) {
            times[how][run] = time_way(task, runner, how, &totals[how]);
            require(number_equal(&totals[how], &totals[BY_HAND]), "the results differ");
        }
    }
    printf("{\"name\": \"%s\", \"by_hand\": %f, \"batches\": %f, \"reference\": %f}\n", task->name,
           median(times[BY_HAND]), median(times[BY_STENCILS]), median(times[BY_REFERENCE]));
    for (way how = BY_HAND; how < WAY_COUNT; how++) {
        number_clear(&totals[how]);
    }
    evaluator_destroy(runner);
    program_destroy(code);
}

/* Each term adds four nodes, and shares two with other terms. */
static void time_compiler(size_t terms) {
    buffer source = {0};
    buffer_add_char(&source, '0');
    for (size_t i = 0; i < terms; i++) {
        buffer_format(&source, "+(x%zu-x%zu)*x%zu", i, i % 97, i % 89);
    }
    double times[RUNS];
    size_t nodes = 0;
    for (size_t run = 0; run < RUNS; run++) {
        uint64_t started = clock_nanoseconds();
        program *code = compile("Q", buffer_text(&source));
        times[run] = (double)(clock_nanoseconds() - started);
        nodes = program_node_count(code);
        program_destroy(code);
    }
    printf("{\"nodes\": %zu, \"nanoseconds\": %f}\n", nodes, median(times));
    buffer_clear(&source);
}

int main(void) {
    time_compiler(2500);
    time_compiler(25000);
    for (size_t i = 0; i < sizeof WORKLOADS / sizeof *WORKLOADS; i++) {
        time_workload(&WORKLOADS[i]);
    }
    return 0;
}
