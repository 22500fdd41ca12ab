/* The kernels count the steps of every small float type as the exact numbers do. */
#include "core/compare/cpu/kernels.h"
#include "core/value/dtype_exact.h"
#include "tests/unit/support/support.h"

#include <math.h>

static const shf_dtype COARSE[] = {SHF_FLOAT16, SHF_BFLOAT16, SHF_FLOAT8_E4M3FN, SHF_FLOAT8_E5M2};

/* Pairs of values, in both widths. */
typedef struct step_group {
    float narrow[2][GROUP_PLACES];
    double wide[2][GROUP_PLACES];
    uint64_t within[2]; /* 0 steps, and 1 */
    uint64_t most;
    size_t count;
} step_group;

static void check_group(step_group *group, shf_dtype coarse) {
    const kernels *sets[] = {kernels_portable(), kernels_for(machine_best_instruction_set())};
    const step_request requests[] = {
        {SHF_FLOAT32, coarse, 1, (unsigned char *)group->narrow[0],
         (unsigned char *)group->narrow[1]},
        {SHF_FLOAT64, coarse, 1, (unsigned char *)group->wide[0], (unsigned char *)group->wide[1]}};
    for (size_t way = 0; way < 8; way++) {
        const step_request *request = &requests[way / 2 % 2];
        uint64_t within = 0;
        sets[way / 4]->steps_within(request, way % 2, &within);
        if (within != group->within[way % 2] || sets[way / 4]->most_steps(request) != group->most) {
            ck_abort_msg("%s from %a on, way %zu", DTYPE_NAMES[coarse], group->wide[0][0], way);
        }
    }
    *group = (step_group){0};
}

static void add_pair(step_group *group, shf_dtype coarse, float value, float other) {
    number exact[2] = {0};
    uint64_t steps = 0;
    for (size_t side = 0; side < 2; side++) {
        group->narrow[side][group->count] = side == 0 ? value : other;
        group->wide[side][group->count] = side == 0 ? value : other;
        number_set_double(&exact[side], group->wide[side][group->count]);
    }
    const bool fits = element_steps(coarse, &exact[0], &exact[1], &steps);
    group->within[0] |= (uint64_t)(fits && steps == 0) << group->count;
    group->within[1] |= (uint64_t)(fits && steps <= 1) << group->count;
    group->most = steps > group->most ? steps : group->most;
    number_clear(&exact[0]);
    number_clear(&exact[1]);
    if (++group->count == GROUP_PLACES) {
        check_group(group, coarse);
    }
}

/* Each value meets the tie with its next, the floats on either side of that, and its opposite. */
START_TEST(every_value_is_rounded_as_by_the_judge) {
    const shf_dtype coarse = COARSE[_i];
    step_group group = {0};
    for (uint64_t bits = 0; bits < 2 * dtype_sign_bit(coarse); bits++) {
        const uint64_t size = bits & (dtype_sign_bit(coarse) - 1);
        const uint64_t last = DTYPE_LAYOUTS[coarse].max_finite;
        if (size > last) {
            continue;
        }
        const double value = element_to_double(coarse, bits);
        const double step = size < last ? element_to_double(coarse, bits + 1) - value
                                        : value - element_to_double(coarse, bits - 1);
        const float tie = (float)(value + step / 2);
        add_pair(&group, coarse, (float)value, tie);
        add_pair(&group, coarse, (float)value, nextafterf(tie, 0));
        add_pair(&group, coarse, (float)value, nextafterf(tie, copysignf(INFINITY, tie)));
        add_pair(&group, coarse, (float)value, size < 4 ? (float)-value : (float)value);
    }
    while (group.count > 0) {
        add_pair(&group, coarse, 0, 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_value_is_rounded_as_by_the_judge, 0, COUNT(COARSE));
}
