#include "core/problem/run.h"

bool fail_without_device(shf_error *error) {
    return fail_run(error, "views in device memory need a usable device, and a back end other "
                           "than cpu; `sheafcheck devices` says what was found");
}

bool run_filter(const run *options, const batch *work, filter_answer *answer, shf_error *error) {
    const backend *device = options->device;
    if (device != NULL && device->takes(device->state, work)) {
        return device->filter(device->state, work, answer, error);
    }
    if (!options->cpu.takes(options->cpu.state, work)) {
        return fail_without_device(error);
    }
    return options->cpu.filter(options->cpu.state, work, answer, error);
}

void run_expect(const run *options, uint64_t amount) {
    if (options->progress != NULL) {
        atomic_fetch_add(&options->progress->total, amount);
    }
}

void run_advance(const run *options, uint64_t amount) {
    progress *meter = options->progress;
    if (meter == NULL) {
        return;
    }
    atomic_fetch_add(&meter->done, amount);
    if (!atomic_exchange(&meter->reporting, true)) {
        meter->report(meter->user, atomic_load(&meter->done), atomic_load(&meter->total));
        atomic_store(&meter->reporting, false);
    }
}
