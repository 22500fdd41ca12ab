#include "core/algebra/algebra.h"

#include <inttypes.h>

/* A step is about the time in which one word of a sparse entry is updated. */
#define STEPS_FOR_A_BYTE 4

bool algebra_check_fill(const algebra *setting, uint64_t bytes, shf_error *error) {
    return bytes <= setting->budget ||
           fail_run(error,
                    "the matrices pass their budget of fill-in, %" PRIu64
                    " bytes; allow more with --memory, or work over Z/p with a small prime",
                    setting->budget);
}

bool algebra_check_steps(const algebra *setting, uint64_t steps, shf_error *error) {
    return steps / STEPS_FOR_A_BYTE <= setting->budget ||
           fail_run(error,
                    "the elimination passes its budget of work, %" PRIu64
                    " steps; allow more with --memory, or work over Z/p with a small prime",
                    setting->budget * STEPS_FOR_A_BYTE);
}

bool algebra_is_past_budget(const shf_error *error) {
    return error->status == SHF_FAILED && strstr(error->message, " budget of ") != NULL;
}

bool algebra_check_size(const number *value, shf_error *error) {
    return number_within_limit(value) ||
           fail_input(error, NOWHERE,
                      "a coefficient grows past the limit of 2^20 bits; over Z/p they stay small");
}

void algebra_add_product(const algebra *setting, number *sum, const number *a, const number *b) {
    bool are_words = number_alike(a, b) && number_alike(a, sum) && a->scale == 0;
    if (are_words || setting->numbers->kind != RING_RATIONALS) {
        integer_add_product(sum, a, b, &setting->numbers->modulus);
        return;
    }
    number product = {0};
    number_multiply(&product, a, b);
    number_add(sum, sum, &product);
    number_normalise(sum);
    number_clear(&product);
}
