/*
 * levelling_solver NORM LEGS: the floating-point solver alone, on the program that repair gives it.
 * LEGS holds the numbers of heights and legs, and then "from to difference" for each leg.
 */
#include "core/algebra/fit/gradients.h"
#include "core/algebra/fit/proposer.h"
#include "core/base/module.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST = 1 << 17
};

static int heights;
static int legs;
static int ends[MOST][2];
static double differences[MOST];

static bool read_legs(const char *path) {
    static char contents[MOST * 32];
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return false;
    }
    contents[fread(contents, 1, sizeof contents - 1, file)] = '\0';
    fclose(file);
    char *next = contents;
    heights = (int)strtol(next, &next, 10);
    legs = (int)strtol(next, &next, 10);
    for (int leg = 0; leg < legs && leg < MOST; leg++) {
        ends[leg][0] = (int)strtol(next, &next, 10);
        ends[leg][1] = (int)strtol(next, &next, 10);
        differences[leg] = strtod(next, &next);
    }
    return heights < MOST / 4 && legs < MOST / 4;
}

static bool solve_squares(shf_error *error) {
    static double weights[MOST];
    static double right[MOST];
    static double step[MOST];
    static bool is_held[MOST] = {true};
    const ring rationals = {0};
    const algebra setting = {&rationals, UINT64_MAX};
    matrix design = {.column_count = (size_t)heights};
    bool ok = true;
    for (int leg = 0; ok && leg < legs; leg++) {
        weights[leg] = 1;
        for (int end = 0; ok && end < 2; end++) {
            const number sign = number_decimal(2 * end - 1, 0);
            right[ends[leg][end]] += (2 * end - 1) * differences[leg];
            ok = matrix_add(&design, (size_t)ends[leg][end], &sign, error);
        }
        ok = ok && matrix_end_row(&design, &setting, error);
    }
    ok = ok && solve_normal_equations(step, &design, weights, right, is_held, UINT64_MAX, error);
    matrix_clear(&design);
    return ok;
}

static void add_entry(float_program *program, int equation, double value) {
    int index = program->starts[program->variable_count + 1]++;
    program->equations[index] = equation;
    program->entries[index] = value;
}

static void end_variable(float_program *program, double cost, double low, double high) {
    int index = program->variable_count++;
    program->costs[index] = cost;
    program->lows[index] = low;
    program->highs[index] = high;
    program->starts[index + 2] = program->starts[index + 1];
}

static bool solve_linear(bool is_max, shf_error *error) {
    static int indices[2][2 * MOST];
    static double values[5][2 * MOST];
    static basis_state states[MOST];
    const double size = 1e4;
    float_program program = {0,         heights + is_max, indices[0], indices[1], values[0],
                             values[1], values[2],        values[3],  values[4]};
    double largest = 0;
    for (int leg = 0; leg < legs; leg++) {
        largest = fmax(largest, fabs(differences[leg]));
    }
    add_entry(&program, 0, 1);
    end_variable(&program, 0, -DBL_MAX, DBL_MAX);
    for (int leg = 0; leg < legs; leg++) {
        double cost = differences[leg] * (size / largest);
        for (int sign = 1; sign >= (is_max ? -1 : 1); sign -= 2) {
            add_entry(&program, ends[leg][0], -1);
            add_entry(&program, ends[leg][1], 1);
            if (is_max) {
                add_entry(&program, heights, sign);
                end_variable(&program, cost, sign > 0 ? 0 : -DBL_MAX, sign > 0 ? DBL_MAX : 0);
            } else {
                end_variable(&program, cost, -size, size);
            }
        }
    }
    if (is_max) {
        add_entry(&program, heights, -1);
        end_variable(&program, 0, -DBL_MAX, size);
    }
    const basis_proposer *proposer = module_load(MODULE_CLP, NOWHERE, error);
    if (proposer != NULL) {
        proposer->propose(&program, false, states);
    }
    return proposer != NULL;
}

int main(int count, char **words) {
    shf_error error = {.message = "usage: levelling_solver squares|max|sum LEGS"};
    bool ok =
        count == 3 && read_legs(words[2]) &&
        (strcmp(words[1], "squares") == 0 ? solve_squares(&error)
                                          : solve_linear(strcmp(words[1], "max") == 0, &error));
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
