/*
 * Prints what the filter says of the seeded edge batches: with NEON on an ARM machine, and else
 * with the portable kernels, which the unit tests compare with the judge.
 */
#include "tests/unit/compare/edge_batch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The library's own needs utf8proc, which the cross compiler lacks. Only memory can fail here. */
void error_set_failure(shf_error *error, const char *format, ...) {
    error->status = SHF_FAILED;
    fprintf(stderr, "%s\n", format);
}

static void print_set(const cpu_filter *filter, const char *name, const place_set *set) {
    printf(" %s", name);
    for (size_t group = 0; group < filter->groups; group++) {
        printf(" %" PRIx64, set->words[group]);
    }
}

static void print_answers(const cpu_filter *filter) {
    print_set(filter, "overlap", &filter->overlap);
    print_set(filter, "nan", &filter->all_nan);
    if (!filter->all_agree) {
        print_set(filter, "differ", &filter->differ);
        print_set(filter, "unsure", &filter->unsure);
        for (size_t column = 0; column < filter->column_count; column++) {
            print_set(filter, "odd", &filter->columns[column].odd);
        }
    }
    /* Adding 0 takes the sign off a zero. */
    printf(" widest %a %a\n", filter->widest.rounded, filter->widest.rest + 0.0);
}

int main(int count, char **arguments) {
    const bool wants_neon = count > 1 && strcmp(arguments[1], "neon") == 0;
    if (wants_neon && kernels_neon() == kernels_portable()) {
        fputs("this build has no NEON kernels\n", stderr);
        return EXIT_FAILURE;
    }
    cpu_filter filter = {0};
    shf_error error;
    bool ok = true;
    for (uint64_t seed = 0; ok && seed < EDGE_SEEDS; seed++) {
        edge_batch made;
        edge_batch_make(&made, seed);
        ok = edge_batch_filter(&made, wants_neon ? ISA_NEON : ISA_PORTABLE, &filter, &error);
        if (ok) {
            printf("%" PRIu64, seed);
            print_answers(&filter);
        }
    }
    cpu_filter_clear(&filter);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
