/* The CPU filter as a back end: whatever does not certainly agree is a suspect. */
#include "core/base/memory.h"
#include "core/compare/cpu/filter_gaps.h"
#include "core/compare/gather.h"

#include <fenv.h>
#include <float.h>
#include <stdlib.h>

static bool cpu_takes(void *state, const batch *work) {
    (void)state;
    for (size_t i = 0; i < work->operand_count; i++) {
        if (work->operands[i].on_device) {
            return false;
        }
    }
    return work->program == NULL;
}

static bool collect_suspects(const cpu_filter *filter, uint64_t first, filter_answer *answer,
                             shf_error *error) {
    for (size_t group = 0; group < filter->groups; group++) {
        uint64_t cleared = filter->complete.words[group];
        if (!filter->all_agree) {
            cleared &= ~(filter->differ.words[group] | filter->unsure.words[group]);
        }
        uint64_t nans = cleared & filter->all_nan.words[group];
        answer->nan_places += nans == 0 ? 0 : filter->kernel->count_bits(&nans, 1);
        for (uint64_t rest = ~cleared; rest != 0; rest &= rest - 1) {
            size_t place = group * GROUP_PLACES + (size_t)__builtin_ctzll(rest);
            if (place >= filter->count) {
                break;
            }
            if (!reserve(&answer->suspects, &answer->suspect_capacity, answer->suspect_count + 1,
                         sizeof *answer->suspects, error)) {
                return false;
            }
            answer->suspects[answer->suspect_count++] = first + place;
        }
    }
    return true;
}

/* The places that `ulp` clears count toward the widest gap, so they are measured with no bound. */
static void allow_steps(cpu_filter *filter, uint64_t first) {
    place_set near = filter->differ;
    cpu_filter_allow_steps(filter);
    place_set_subtract(&near, &filter->differ);
    place_set_subtract(&near, &filter->unsure);
    if (place_set_is_empty(&near)) {
        return;
    }
    const cpu_filter_rule rule = filter->rule;
    const place_set unsure = filter->unsure;
    const filter_rule unbounded = {.absolute = DBL_MAX};
    filter->rule = cpu_filter_rule_between(unbounded, unbounded);
    filter->rule.widest_must_agree = true;
    filter->unsure = near;
    cpu_filter_measure_gaps(filter, first, false);
    place_set_unite(&filter->unsure, &unsure);
    filter->rule = rule;
}

static bool cpu_filter_batch(cpu_filter *filter, route *ways, const batch *work,
                             filter_answer *answer, shf_error *error) {
    for (size_t i = 0; i < work->operand_count; i++) {
        cpu_filter_set_column(filter, i, &work->operands[i]);
        route_plan(&ways[i], work, &work->operands[i]);
    }
    uint64_t places = batch_places(work);
    for (uint64_t first = 0; first < places; first += filter->block_places) {
        size_t count =
            places - first < filter->block_places ? places - first : filter->block_places;
        for (size_t i = 0; i < work->operand_count; i++) {
            cpu_filter_load(filter, i, &ways[i], work->operands[i].data, first, count);
        }
        cpu_filter_block(filter, first, count);
        if (work->rule.has_ulp && !filter->all_agree) {
            allow_steps(filter, first);
        }
        if (!collect_suspects(filter, first, answer, error)) {
            return false;
        }
    }
    answer->has_widest = filter->widest.rounded > 0;
    answer->widest = answer->has_widest ? filter->widest_place : 0;
    return true;
}

static bool filter_batch(void *state, const batch *work, filter_answer *answer, shf_error *error) {
    filter_answer_reset(answer);
    if (work->operand_count == 0) {
        return true;
    }
    /* A caller built with -ffast-math would otherwise have subnormal numbers read as zero. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    /* A filter makes no use of certain differences, so one bound serves for both sides. */
    cpu_filter_rule rule = cpu_filter_rule_between(work->rule, work->rule);
    rule.widest_must_agree = true;
    rule.ulp = work->rule.ulp;
    cpu_filter filter = {0};
    route *ways = allocate(work->operand_count, sizeof *ways, error);
    bool ok = ways != NULL && cpu_filter_begin(&filter, state, rule, work->operand_count, error) &&
              cpu_filter_batch(&filter, ways, work, answer, error);
    free(ways);
    cpu_filter_clear(&filter);
    fesetenv(&callers);
    return ok;
}

backend cpu_backend(instruction_set isa) {
    return (backend){.takes = cpu_takes, .filter = filter_batch, .state = (void *)kernels_for(isa)};
}
