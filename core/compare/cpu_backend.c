/* The screen as a filter: whatever does not certainly agree is a suspect. */
#include "core/base/memory.h"
#include "core/compare/gather.h"
#include "core/compare/screen.h"

#include <fenv.h>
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

static bool collect_suspects(const screen *sieve, uint64_t first, filter_answer *answer,
                             shf_error *error) {
    for (size_t group = 0; group < sieve->groups; group++) {
        uint64_t cleared = sieve->complete.words[group];
        if (!sieve->all_agree) {
            cleared &= ~(sieve->differ.words[group] | sieve->unsure.words[group]);
        }
        uint64_t nans = cleared & sieve->all_nan.words[group];
        answer->nan_places += nans == 0 ? 0 : sieve->kernel->count_bits(&nans, 1);
        for (uint64_t rest = ~cleared; rest != 0; rest &= rest - 1) {
            size_t place = group * GROUP_PLACES + (size_t)__builtin_ctzll(rest);
            if (place >= sieve->count) {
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

static bool screen_batch(screen *sieve, route *ways, const batch *work, filter_answer *answer,
                         shf_error *error) {
    for (size_t i = 0; i < work->operand_count; i++) {
        screen_set_column(sieve, i, &work->operands[i]);
        route_plan(&ways[i], work, &work->operands[i]);
    }
    uint64_t places = batch_places(work);
    for (uint64_t first = 0; first < places; first += sieve->block_places) {
        size_t count = places - first < sieve->block_places ? places - first : sieve->block_places;
        for (size_t i = 0; i < work->operand_count; i++) {
            screen_load(sieve, i, &ways[i], work->operands[i].data, first, count);
        }
        screen_block(sieve, first, count);
        if (!collect_suspects(sieve, first, answer, error)) {
            return false;
        }
    }
    answer->has_widest = sieve->widest.rounded > 0;
    answer->widest = answer->has_widest ? sieve->widest_place : 0;
    return true;
}

static bool cpu_filter(void *state, const batch *work, filter_answer *answer, shf_error *error) {
    *answer =
        (filter_answer){.suspects = answer->suspects, .suspect_capacity = answer->suspect_capacity};
    if (work->operand_count == 0) {
        return true;
    }
    /* A caller built with -ffast-math would otherwise have subnormal numbers read as zero. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    /* A filter makes no use of certain differences, so one bound serves for both sides. */
    screen_rule rule = screen_rule_between(work->rule, work->rule);
    rule.widest_must_agree = true;
    screen sieve = {0};
    route *ways = allocate(work->operand_count, sizeof *ways, error);
    bool ok = ways != NULL && screen_begin(&sieve, state, rule, work->operand_count, error) &&
              screen_batch(&sieve, ways, work, answer, error);
    free(ways);
    screen_clear(&sieve);
    fesetenv(&callers);
    return ok;
}

backend cpu_backend(instruction_set isa) {
    return (backend){.takes = cpu_takes, .filter = cpu_filter, .state = (void *)kernels_for(isa)};
}
