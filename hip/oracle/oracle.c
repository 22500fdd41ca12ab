/*
 * Two right filters may be unsure of different places. So a place that only one of them cleared
 * goes to the exact judge, who must agree, and its gap or NaN is credited to the other. After that
 * both have accounted for the same places, and their totals must be equal.
 */
#include "hip/oracle/oracle.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/value/dtype_exact.h"
#include "hip/compile/generate.h"

#include <stdlib.h>

enum {
    SAMPLE_SHARE = 256,
    LEAST_SAMPLE = 256,
    MOST_SAMPLE = 1024, /* of one box, and about as many of all that are filtered together */
    LEAST_SHARED_SAMPLE = 4,
    COPY_BYTES = 4 << 20
};

/* Knuth's, for a linear congruential generator of 64 bits. Only its high bits are used. */
#define RANDOM_MULTIPLIER UINT64_C(6364136223846793005)

typedef struct totals {
    uint64_t nan_places;
    number widest;
} totals;

typedef struct audit {
    const oracle *checker;
    const filter_answer *whole; /* the device's answer for the whole box */
    totals cpu_totals;
    totals device_totals;
    /* These serve one part of the box after another. */
    arena pool;
    filter_answer cpu;
    filter_answer device;
} audit;

static bool fail_disagreement(const char *what, shf_error *error) {
    return fail_run(error,
                    "the CPU oracle disagrees with the device about %s, so there is no verdict; "
                    "run again with --backend cpu",
                    what);
}

/* The index of the first suspect that is not below `place`. */
static size_t find_suspect(const filter_answer *answer, uint64_t place) {
    size_t low = 0;
    size_t high = answer->suspect_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (answer->suspects[middle] < place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_suspect(const filter_answer *answer, uint64_t place) {
    size_t index = find_suspect(answer, place);
    return index < answer->suspect_count && answer->suspects[index] == place;
}

/* Whether the operands are all of one class, with no nodata, and identical if they must be. */
static bool are_alike(const box *shape, uint64_t place, element_class *common) {
    const batch *work = shape->work;
    uint64_t first = box_element(shape, 0, place);
    *common = element_classify(work->operands[0].dtype, first);
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        uint64_t bits = box_element(shape, k, place);
        bool nodata = source->has_nodata &&
                      pattern_matches(pattern_of_value(source->dtype, source->nodata_bits), bits);
        if (nodata || element_classify(source->dtype, bits) != *common ||
            (work->rule.by_bits && bits != first)) {
            return false;
        }
    }
    return true;
}

static bool are_few_steps_apart(const box *shape, uint64_t place) {
    const batch *work = shape->work;
    number values[2] = {0};
    bool near = work->rule.has_ulp;
    for (size_t second = 1; near && second < work->operand_count; second++) {
        for (size_t first = 0; near && first < second; first++) {
            const shf_dtype a = work->operands[first].dtype;
            const shf_dtype b = work->operands[second].dtype;
            uint64_t steps = 0;
            element_to_number(&values[0], a, box_element(shape, first, place));
            element_to_number(&values[1], b, box_element(shape, second, place));
            near = dtype_is_float(a) && dtype_is_float(b) &&
                   element_steps(dtype_coarser(a, b), &values[0], &values[1], &steps) &&
                   steps <= work->rule.ulp;
        }
    }
    number_clear(&values[0]);
    number_clear(&values[1]);
    return near;
}

static bool judge_finite(const box *shape, uint64_t place, number *gap) {
    const batch *work = shape->work;
    number value = {0};
    number least = {0};
    number greatest = {0};
    tolerance allowed = {0};
    for (size_t k = 0; k < work->operand_count; k++) {
        element_to_number(&value, work->operands[k].dtype, box_element(shape, k, place));
        if (k == 0 || number_compare(&value, &least) < 0) {
            number_set(&least, &value);
        }
        if (k == 0 || number_compare(&value, &greatest) > 0) {
            number_set(&greatest, &value);
        }
    }
    number_set_double(&allowed.absolute, work->rule.absolute);
    number_set_double(&allowed.relative, work->rule.relative);
    bool agree = judge_spread(&(spread){&least, &greatest, work->operand_count}, &allowed, gap);
    tolerance_clear(&allowed);
    number_clear(&value);
    number_clear(&least);
    number_clear(&greatest);
    return agree || are_few_steps_apart(shape, place);
}

static bool credit(const box *part, uint64_t place, totals *side, shf_error *error) {
    element_class common = ELEMENT_FINITE;
    number gap = {0};
    bool agree = are_alike(part, place, &common) &&
                 (common != ELEMENT_FINITE || judge_finite(part, place, &gap));
    side->nan_places += agree && common == ELEMENT_NAN;
    if (number_compare(&gap, &side->widest) > 0) {
        number_set(&side->widest, &gap);
    }
    number_clear(&gap);
    return agree || fail_disagreement("a place that does not agree", error);
}

/* Credits `side` with its widest place, and with those of its suspects that `other` cleared. */
static bool settle(const box *part, const filter_answer *own, const filter_answer *other,
                   totals *side, shf_error *error) {
    size_t next = 0;
    for (size_t i = 0; i < own->suspect_count; i++) {
        uint64_t place = own->suspects[i];
        while (next < other->suspect_count && other->suspects[next] < place) {
            next++;
        }
        if (next < other->suspect_count && other->suspects[next] == place) {
            continue;
        }
        if (part->work->program != NULL) {
            return fail_disagreement("a map's value", error);
        }
        if (!credit(part, place, side, error)) {
            return false;
        }
    }
    return !own->has_widest || credit(part, own->widest, side, error);
}

/* `part` lies in host memory, and `device` numbers places as it does. */
static bool audit_part(audit *state, const box *part, const filter_answer *device,
                       shf_error *error) {
    const backend *cpu = &state->checker->options->cpu;
    if (part->work->program != NULL) {
        /* The reference is exact, and the device may be unsure of any row. */
        return program_filter(part->work, &state->cpu, error) &&
               settle(part, &state->cpu, device, &state->cpu_totals, error);
    }
    if (!cpu->filter(cpu->state, part->work, &state->cpu, error)) {
        return false;
    }
    state->cpu_totals.nan_places += state->cpu.nan_places;
    return settle(part, &state->cpu, device, &state->cpu_totals, error) &&
           settle(part, device, &state->cpu, &state->device_totals, error);
}

/* The device's answer for the chosen places, numbered from 0. */
static bool restrict_answer(audit *state, selection chosen, shf_error *error) {
    const filter_answer *whole = state->whole;
    filter_answer *part = &state->device;
    if (!reserve(&part->suspects, &part->suspect_capacity, chosen.count, sizeof *part->suspects,
                 error)) {
        return false;
    }
    part->suspect_count = 0;
    part->has_widest = false;
    size_t next = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        uint64_t place = chosen.places != NULL ? chosen.places[i] : chosen.first + i;
        if (next < whole->suspect_count && whole->suspects[next] < place) {
            next = find_suspect(whole, place);
        }
        if (next < whole->suspect_count && whole->suspects[next] == place) {
            part->suspects[part->suspect_count++] = i;
            next++;
        }
        if (whole->has_widest && whole->widest == place) {
            part->has_widest = true;
            part->widest = i;
        }
    }
    return true;
}

static bool audit_copy(audit *state, const host_copy *copy, shf_error *error) {
    batch work = *copy->shape->work;
    operand *operands = arena_allocate(&state->pool, work.operand_count, sizeof *operands);
    int64_t *widths = arena_allocate(&state->pool, work.operand_count, sizeof *widths);
    if (!arena_check(&state->pool, error)) {
        return false;
    }
    for (size_t k = 0; k < work.operand_count; k++) {
        widths[k] = (int64_t)dtype_size(work.operands[k].dtype);
        operands[k] = work.operands[k];
        operands[k].data = copy->out + k * copy->column_bytes;
        operands[k].strides = &widths[k];
        operands[k].swapped = false;
        operands[k].on_device = false;
    }
    const int64_t extent = (int64_t)copy->chosen.count;
    work.rank = 1;
    work.extents = &extent;
    work.operands = operands;
    box part;
    bool ok = restrict_answer(state, copy->chosen, error) &&
              box_init(&part, &work, &state->pool, error) &&
              audit_part(state, &part, &state->device, error);
    arena_reset(&state->pool);
    return ok;
}

static bool audit_everything(audit *state, const box *shape, shf_error *error) {
    const batch *work = shape->work;
    /* The CPU reads host arrays where they lie, which also checks the copies that were uploaded. */
    if (shape->device_operands == 0 && (work->program == NULL || work->rank == 1)) {
        return audit_part(state, shape, state->whole, error);
    }
    const oracle *checker = state->checker;
    const selection whole = {.count = shape->places};
    const size_t step =
        smaller(COPY_BYTES / sizeof(uint64_t) / work->operand_count + 1, whole.count);
    host_copy copy = {.shape = shape, .column_bytes = host_copy_column_bytes(shape, step)};
    copy.out = allocate(work->operand_count, copy.column_bytes, error);
    bool ok = copy.out != NULL;
    for (size_t at = 0; ok && at < whole.count; at += step) {
        copy.chosen = selection_part(whole, at, step);
        ok = host_copy_fetch(checker->devices, &copy, checker->options->clock, error) &&
             audit_copy(state, &copy, error);
    }
    free(copy.out);
    return ok;
}

static size_t sample_size(uint64_t places, uint64_t all_places) {
    const uint64_t alone = larger(LEAST_SAMPLE, smaller(places / SAMPLE_SHARE, MOST_SAMPLE));
    const uint64_t share = (uint64_t)((double)places / (double)all_places * MOST_SAMPLE);
    return smaller(places, smaller(alone, larger(share, LEAST_SHARED_SAMPLE)));
}

/* One seeded place from each of `count` stretches; the widest gap stands for its own. */
static void draw_sample(uint64_t seed, const filter_answer *answer, uint64_t places,
                        uint64_t *sample, size_t count) {
    const uint64_t least_length = places / count;
    const uint64_t longer = places % count;
    uint64_t state = (seed + places) * RANDOM_MULTIPLIER;
    uint64_t low = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t length = least_length + (i < longer);
        state = state * RANDOM_MULTIPLIER + 1;
        const uint64_t drawn = (uint64_t)((uint128)state * length >> 64);
        sample[i] =
            answer->has_widest && answer->widest - low < length ? answer->widest : low + drawn;
        low += length;
    }
}

bool oracle_choose(const oracle *checker, const box *shape, const filter_answer *answer,
                   uint64_t all_places, arena *pool, host_copy *sample, shf_error *error) {
    *sample = (host_copy){.shape = shape};
    if (checker->extent == SHF_ORACLE_FULL) {
        return true;
    }
    const size_t count = sample_size(shape->places, all_places);
    uint64_t *places = arena_allocate(pool, count, sizeof *places);
    sample->chosen = (selection){.places = places, .count = count};
    sample->column_bytes = host_copy_column_bytes(shape, count);
    sample->out = arena_allocate(pool, shape->work->operand_count, sample->column_bytes);
    if (!arena_check(pool, error)) {
        return false;
    }
    draw_sample(checker->seed, answer, shape->places, places, count);
    return true;
}

/* Whether a sample holds the same finite elements in every operand, which any rule clears. */
static bool is_plainly_equal(const host_copy *sample) {
    const batch *work = sample->shape->work;
    const shf_dtype dtype = work->operands[0].dtype;
    const size_t width = dtype_size(dtype);
    bool equal = work->program == NULL;
    for (size_t k = 0; equal && k < work->operand_count; k++) {
        equal = work->operands[k].dtype == dtype && !work->operands[k].has_nodata &&
                memcmp(sample->out, sample->out + k * sample->column_bytes,
                       sample->chosen.count * width) == 0;
    }
    for (size_t i = 0; equal && i < sample->chosen.count; i++) {
        equal =
            element_classify(dtype, element_load(sample->out + i * width, width)) == ELEMENT_FINITE;
    }
    return equal;
}

static bool compare_totals(const audit *state, bool complete, shf_error *error) {
    const totals *cpu = &state->cpu_totals;
    const totals *device = &state->device_totals;
    if (device->nan_places < cpu->nan_places ||
        (complete && device->nan_places > cpu->nan_places)) {
        return fail_disagreement("the number of NaNs", error);
    }
    return number_equal(&cpu->widest, &device->widest) ||
           fail_disagreement("the widest gap", error);
}

bool oracle_confirm(const oracle *checker, const host_copy *sample, const filter_answer *answer,
                    uint64_t *covered, shf_error *error) {
    const box *shape = sample->shape;
    const bool is_full = checker->extent == SHF_ORACLE_FULL;
    *covered = is_full ? shape->places : sample->chosen.count;
    if (answer->has_widest &&
        (shape->work->program != NULL || is_suspect(answer, answer->widest))) {
        return fail_disagreement("the widest gap", error);
    }
    if (!is_full && answer->nan_places == 0 && is_plainly_equal(sample)) {
        return true;
    }
    audit state = {.checker = checker, .whole = answer};
    state.device_totals.nan_places = answer->nan_places;
    bool ok =
        (is_full ? audit_everything(&state, shape, error) : audit_copy(&state, sample, error)) &&
        compare_totals(&state, *covered == shape->places, error);
    number_clear(&state.cpu_totals.widest);
    number_clear(&state.device_totals.widest);
    arena_clear(&state.pool);
    free(state.cpu.suspects);
    free(state.device.suspects);
    return ok;
}
