/* COIN-OR's CLP, asked for a basis. Nothing that it says is believed until it is checked. */
#include "core/algebra/fit/proposer.h"
#include "core/base/module.h"

#include <Clp_C_Interface.h>
#include <float.h>

/* The values of ClpSimplex::Status. */
enum {
    CLP_FREE,
    CLP_BASIC,
    CLP_AT_UPPER,
    CLP_AT_LOWER,
    CLP_SUPERBASIC,
    CLP_FIXED
};

enum {
    MAXIMISE = -1,
    USE_PRIMAL = 1,
    NO_PERTURBATION = 100,
    INTERRUPT_OPTION = 2,
    ITERATIONS_FOR_A_LINE = 50
};

#define TIGHT_TOLERANCE 1e-10

static basis_state state_of(int status) {
    switch (status) {
    case CLP_BASIC:
        return STATE_BASIC;
    case CLP_AT_UPPER:
        return STATE_AT_HIGH;
    case CLP_AT_LOWER:
        return STATE_AT_LOW;
    default:
        return STATE_AT_ZERO;
    }
}

static bool is_mostly_boxed(const float_program *program) {
    int boxed = 0;
    for (int i = 0; i < program->variable_count; i++) {
        boxed += program->lows[i] > -DBL_MAX && program->highs[i] < DBL_MAX;
    }
    return boxed > program->variable_count / 2;
}

static void solve_afresh(Clp_Simplex *model, const float_program *program) {
    Clp_Solve *options = ClpSolve_new();
    /* The dual method gains by flipping variables between two ends. Without them it is slower. */
    if (!is_mostly_boxed(program)) {
        ClpSolve_setSolveType(options, USE_PRIMAL, -1);
    }
    /* It would otherwise take over SIGINT. */
    ClpSolve_setSpecialOption(options, INTERRUPT_OPTION, 1, -1);
    Clp_initialSolveWithOptions(model, options);
    ClpSolve_delete(options);
}

static void solve_carefully(Clp_Simplex *model, const float_program *program,
                            const basis_state *states) {
    static const int STATUSES[] = {[STATE_AT_ZERO] = CLP_FREE,
                                   [STATE_AT_LOW] = CLP_AT_LOWER,
                                   [STATE_AT_HIGH] = CLP_AT_UPPER,
                                   [STATE_BASIC] = CLP_BASIC};
    for (int i = 0; i < program->variable_count; i++) {
        Clp_setColumnStatus(model, i, STATUSES[states[i]]);
    }
    for (int i = 0; i < program->equation_count; i++) {
        bool is_basic = states[program->variable_count + i] == STATE_BASIC;
        Clp_setRowStatus(model, i, is_basic ? CLP_BASIC : CLP_AT_LOWER);
    }
    Clp_scaling(model, 0);
    Clp_setPerturbation(model, NO_PERTURBATION);
    Clp_setPrimalTolerance(model, TIGHT_TOLERANCE);
    Clp_setDualTolerance(model, TIGHT_TOLERANCE);
    Clp_dual(model, 0);
}

static void propose(const float_program *program, bool careful, basis_state *states) {
    Clp_Simplex *model = Clp_newModel();
    Clp_setLogLevel(model, 0);
    Clp_loadProblem(model, program->variable_count, program->equation_count, program->starts,
                    program->equations, program->entries, program->lows, program->highs,
                    program->costs, program->rights, program->rights);
    Clp_setOptimizationDirection(model, MAXIMISE);
    int lines = program->variable_count + program->equation_count;
    if (lines < INT32_MAX / ITERATIONS_FOR_A_LINE) {
        Clp_setMaximumIterations(model, ITERATIONS_FOR_A_LINE * lines);
    }
    if (careful) {
        solve_carefully(model, program, states);
    } else {
        solve_afresh(model, program);
    }
    for (int i = 0; i < program->variable_count; i++) {
        states[i] = state_of(Clp_getColumnStatus(model, i));
    }
    for (int i = 0; i < program->equation_count; i++) {
        states[program->variable_count + i] = state_of(Clp_getRowStatus(model, i));
    }
    Clp_deleteModel(model);
}

static const basis_proposer PROPOSER = {.propose = propose};

const module_export sheafcheck_module = {SHF_VERSION, &PROPOSER};
