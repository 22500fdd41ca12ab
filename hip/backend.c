/* A run's use of a device: which batches go there, and what is done with each. */
#include "hip/backend.h"

#include "core/base/memory.h"
#include "hip/compile/generate.h"
#include "hip/oracle/evidence.h"
#include "hip/run/host_copy.h"
#include "hip/store/modules.h"

#include <stdlib.h>

/* Estimates, in CPU operations, of what `auto` has to repay. */
#define OPERATIONS_FOR_START (UINT64_C(1) << 31) /* opening a driver, and compiling */
#define OPERATIONS_FOR_UPLOAD 8                  /* of one 64-bit operand */
#define LARGE_BATCH_PLACES (UINT64_C(1) << 16)

/* Why a batch stayed on the CPU. Of several, the report gives the last in this order. */
typedef enum refusal {
    NOTHING_TO_TAKE,
    TOO_LITTLE_WORK,
    HOST_DATA,
    FULL_ORACLE,
    UNUSABLE,
    NO_REFUSAL
} refusal;

static const char *const REFUSALS[UNUSABLE] = {
    "nothing that the device takes",
    "too little work to repay starting a device",
    "too little work for each byte: the CPU reads host data faster than it can be uploaded",
    "the full oracle would repeat all of the device's work; use --oracle sample",
};

struct device_session {
    shf_backend choice;
    backend table;
    oracle checker;
    uint64_t earlier_overhead;

    pthread_mutex_t lock; /* of the rest */
    refusal reason;
    shf_error unusable;
    evidence seen;
};

static refusal weigh_host_batch(const device_session *session, const batch *work) {
    uint64_t places = batch_places(work);
    if (work->program == NULL) {
        return places < LARGE_BATCH_PLACES ? TOO_LITTLE_WORK : HOST_DATA;
    }
    uint64_t cost = program_cost(work->program);
    if ((uint128)cost * places < OPERATIONS_FOR_START) {
        return TOO_LITTLE_WORK;
    }
    if (cost < work->operand_count * OPERATIONS_FOR_UPLOAD) {
        return HOST_DATA;
    }
    return session->checker.extent == SHF_ORACLE_FULL ? FULL_ORACLE : NO_REFUSAL;
}

/* With `auto`, a device or compiler that fails here costs only time, and is not tried again. */
static refusal try_device(device_session *session, const batch *work) {
    const oracle *checker = &session->checker;
    turn now;
    kernel filter;
    if (session->reason == UNUSABLE ||
        !turn_begin(&now, checker->devices, work, checker->options->clock, &session->unusable)) {
        return UNUSABLE;
    }
    bool loaded = load_filter_kernel(&now, work, &filter, &session->unusable);
    turn_end(&now, loaded);
    return loaded ? NO_REFUSAL : UNUSABLE;
}

static bool session_takes(void *state, const batch *work) {
    device_session *session = state;
    if (work->program != NULL && !generate_takes(work->program)) {
        return false;
    }
    if (session->choice == SHF_BACKEND_HIP || has_device_operand(work)) {
        return true;
    }
    pthread_mutex_lock(&session->lock);
    refusal reason = weigh_host_batch(session, work);
    if (reason == NO_REFUSAL) {
        reason = try_device(session, work);
    }
    if (reason != NO_REFUSAL && reason > session->reason) {
        session->reason = reason;
    }
    pthread_mutex_unlock(&session->lock);
    return reason == NO_REFUSAL;
}

static bool filter_and_confirm(device_session *session, const box *shape, filter_answer *answer,
                               shf_error *error) {
    const oracle *checker = &session->checker;
    turn now;
    launch_record ran;
    uint64_t covered = 0;
    if (!turn_begin(&now, checker->devices, shape->work, checker->options->clock, error)) {
        return false;
    }
    bool ok = launch_filter(&now, shape, answer, &ran, error);
    turn_end(&now, ok);
    if (!ok || !oracle_confirm(checker, shape, answer, &covered, error)) {
        return false;
    }
    pthread_mutex_lock(&session->lock);
    ok = evidence_add(&session->seen, shape->work, &ran, covered, error);
    pthread_mutex_unlock(&session->lock);
    return ok;
}

static bool session_filter(void *state, const batch *work, filter_answer *answer,
                           shf_error *error) {
    *answer =
        (filter_answer){.suspects = answer->suspects, .suspect_capacity = answer->suspect_capacity};
    if (work->operand_count == 0 || batch_places(work) == 0) {
        return true;
    }
    box shape;
    bool ok = box_init(&shape, work, error) && filter_and_confirm(state, &shape, answer, error);
    box_clear(&shape);
    return ok;
}

static bool session_fetch(void *state, const batch *work, const uint64_t *places, size_t count,
                          uint64_t *bits, shf_error *error) {
    const oracle *checker = &((device_session *)state)->checker;
    return work->operand_count == 0 ||
           fetch_elements(checker->devices, work, (selection){.places = places, .count = count},
                          bits, checker->options->clock, error);
}

static uint64_t overhead_nanoseconds(const timings *clock) {
    return clock->nanoseconds[STAGE_KERNEL_BUILD] + clock->nanoseconds[STAGE_UPLOAD];
}

/* A kind times all of its filtering as one stage, with these two inside it. */
static void separate_overhead(const device_session *session) {
    timings *clock = session->checker.options->clock;
    uint64_t overhead = overhead_nanoseconds(clock) - session->earlier_overhead;
    uint64_t filtering = clock->nanoseconds[STAGE_FILTER];
    clock->nanoseconds[STAGE_FILTER] = filtering > overhead ? filtering - overhead : 0;
}

static bool insist_on_device(device_pool *devices, shf_error *error) {
    shf_error cause;
    if (device_pool_prepare(devices, &cause)) {
        return true;
    }
    error_set_failure(error, "the hip back end is not usable: %s; use --backend auto or cpu",
                      cause.message);
    error->status = cause.status;
    return false;
}

bool device_session_begin(device_pool *devices, shf_backend choice, shf_oracle extent, run *options,
                          device_session **session, shf_error *error) {
    *session = NULL;
    if (choice == SHF_BACKEND_HIP && !insist_on_device(devices, error)) {
        return false;
    }
    device_session *fresh = allocate(1, sizeof *fresh, error);
    if (fresh == NULL) {
        return false;
    }
    fresh->choice = choice;
    fresh->table = (backend){
        .takes = session_takes, .filter = session_filter, .fetch = session_fetch, .state = fresh};
    /* Each check of a simulation's time steps samples other places. */
    fresh->checker = (oracle){.extent = extent,
                              .seed = atomic_fetch_add(&devices->sessions, 1),
                              .devices = devices,
                              .options = options};
    fresh->earlier_overhead = overhead_nanoseconds(options->clock);
    pthread_mutex_init(&fresh->lock, NULL);
    options->device = choice == SHF_BACKEND_CPU ? NULL : &fresh->table;
    options->device_forced = choice == SHF_BACKEND_HIP;
    *session = fresh;
    return true;
}

static const char *fallback_reason(const device_session *session, const run *options) {
    if (session->choice == SHF_BACKEND_CPU) {
        return NULL;
    }
    if (session->reason == UNUSABLE) {
        return session->unusable.message;
    }
    return options->fallback_reason != NULL ? options->fallback_reason : REFUSALS[session->reason];
}

void device_session_describe(const device_session *session, const run *options, const result *found,
                             arena *pool, datum *record) {
    if (session->seen.kernel_count == 0) {
        evidence_describe_cpu(fallback_reason(session, options), pool, record);
    } else {
        evidence_describe(&session->seen, &session->checker, found->checked_overlaps, pool, record);
    }
}

void device_session_end(device_session *session) {
    if (session != NULL) {
        separate_overhead(session);
        evidence_clear(&session->seen);
        pthread_mutex_destroy(&session->lock);
        free(session);
    }
}
