/*
 * Two right filters may be unsure of different places. So a place that only one of them cleared
 * goes to the exact judge, who must agree, and its gap or NaN is credited to the other. After that
 * both have accounted for the same places, and their totals must be equal.
 */
#include "hip/oracle/oracle.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "hip/compile/generate.h"
#include "hip/oracle/judge_place.h"
#include "hip/run/host_copy.h"

#include <stdlib.h>

enum {
    SAMPLE_SHARE = 256,
    LEAST_SAMPLE = 256,
    MOST_SAMPLE = 1024
};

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
    host_copy copy;
    filter_answer cpu;
    filter_answer device;
    ruling latest;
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

static bool credit(audit *books, const box *part, uint64_t place, totals *side, shf_error *error) {
    ruling *word = &books->latest;
    rule_on_place(part, place, word);
    side->nan_places += word->all_nan;
    if (number_compare(&word->gap, &side->widest) > 0) {
        number_set(&side->widest, &word->gap);
    }
    return word->may_clear || fail_disagreement("a place that does not agree", error);
}

/* Credits `side` with its widest place, and with those of its suspects that `other` cleared. */
static bool settle(audit *books, const box *part, const filter_answer *own,
                   const filter_answer *other, totals *side, shf_error *error) {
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
        if (!credit(books, part, place, side, error)) {
            return false;
        }
    }
    return !own->has_widest || credit(books, part, own->widest, side, error);
}

/* `part` lies in host memory, and `device` numbers places as it does. */
static bool audit_part(audit *books, const box *part, const filter_answer *device,
                       shf_error *error) {
    const backend *cpu = &books->checker->options->cpu;
    if (part->work->program != NULL) {
        /* The reference is exact, and the device may be unsure of any row. */
        return program_filter(part->work, &books->cpu, error) &&
               settle(books, part, &books->cpu, device, &books->cpu_totals, error);
    }
    if (!cpu->filter(cpu->state, part->work, &books->cpu, error)) {
        return false;
    }
    books->cpu_totals.nan_places += books->cpu.nan_places;
    return settle(books, part, &books->cpu, device, &books->cpu_totals, error) &&
           settle(books, part, device, &books->cpu, &books->device_totals, error);
}

/* The device's answer for the chosen places, numbered from 0. */
static bool restrict_answer(audit *books, selection chosen, shf_error *error) {
    const filter_answer *whole = books->whole;
    filter_answer *part = &books->device;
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

static bool audit_copies(audit *books, const box *shape, selection chosen, shf_error *error) {
    const oracle *checker = books->checker;
    size_t step = host_copy_limit(shape->work);
    bool ok = true;
    for (size_t at = 0; ok && at < chosen.count; at += step) {
        selection some = selection_part(chosen, at, step);
        box part = {0};
        ok = host_copy_fill(&books->copy, checker->devices, shape, some, checker->options->clock,
                            error) &&
             restrict_answer(books, some, error) && box_init(&part, &books->copy.work, error) &&
             audit_part(books, &part, &books->device, error);
        box_clear(&part);
    }
    return ok;
}

static size_t sample_size(const oracle *checker, uint64_t places) {
    if (checker->extent == SHF_ORACLE_FULL || places <= LEAST_SAMPLE) {
        return places;
    }
    uint64_t share = places / SAMPLE_SHARE;
    return share < LEAST_SAMPLE ? LEAST_SAMPLE : share > MOST_SAMPLE ? MOST_SAMPLE : share;
}

/* One seeded place from each of `count` equal stretches; the widest gap stands for its own. */
static void draw_sample(const audit *books, uint64_t places, uint64_t *sample, size_t count) {
    const filter_answer *whole = books->whole;
    for (size_t i = 0; i < count; i++) {
        uint64_t low = (uint64_t)((uint128)places * i / count);
        uint64_t length = (uint64_t)((uint128)places * (i + 1) / count) - low;
        const uint64_t key[] = {books->checker->seed, places, i};
        bool holds_widest = whole->has_widest && whole->widest - low < length;
        sample[i] = holds_widest ? whole->widest
                                 : low + hash_text((text){(const char *)key, sizeof key}) % length;
    }
}

static bool audit_places(audit *books, const box *shape, size_t count, shf_error *error) {
    if (count < shape->places) {
        uint64_t sample[MOST_SAMPLE];
        draw_sample(books, shape->places, sample, count);
        return audit_copies(books, shape, (selection){.places = sample, .count = count}, error);
    }
    /* The CPU reads host arrays where they lie, which also checks the copies that were uploaded. */
    if (has_device_operand(shape->work) ||
        (shape->work->program != NULL && shape->work->rank != 1)) {
        return audit_copies(books, shape, (selection){.count = count}, error);
    }
    return audit_part(books, shape, books->whole, error);
}

static bool compare_totals(const audit *books, bool complete, shf_error *error) {
    const totals *cpu = &books->cpu_totals;
    const totals *device = &books->device_totals;
    if (device->nan_places < cpu->nan_places ||
        (complete && device->nan_places > cpu->nan_places)) {
        return fail_disagreement("the number of NaNs", error);
    }
    return number_equal(&cpu->widest, &device->widest) ||
           fail_disagreement("the widest gap", error);
}

bool oracle_confirm(const oracle *checker, const box *shape, const filter_answer *answer,
                    uint64_t *covered, shf_error *error) {
    if (answer->has_widest &&
        (shape->work->program != NULL || is_suspect(answer, answer->widest))) {
        return fail_disagreement("the widest gap", error);
    }
    audit books = {.checker = checker, .whole = answer};
    books.device_totals.nan_places = answer->nan_places;
    *covered = sample_size(checker, shape->places);
    bool ok = audit_places(&books, shape, *covered, error) &&
              compare_totals(&books, *covered == shape->places, error);
    number_clear(&books.cpu_totals.widest);
    number_clear(&books.device_totals.widest);
    number_clear(&books.latest.gap);
    host_copy_clear(&books.copy);
    free(books.cpu.suspects);
    free(books.device.suspects);
    return ok;
}
