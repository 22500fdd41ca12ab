#include "api/finish.h"

#include "api/handles.h"
#include "api/kinds.h"
#include "core/base/cancel.h"
#include "core/files/kind.h"
#include "core/problem/load.h"
#include "core/result/conclude.h"
#include "core/result/theorems.h"
#include "core/result/warnings.h"

#include <inttypes.h>
#include <unistd.h>

bool finish_prepare(shf_result **out, shf_error *error) {
    if (out != NULL) {
        *out = NULL;
    }
    return api_expect(out, "result", error);
}

static void list_timings(const timings *clock, report *done) {
    const uint64_t million = 1000000;
    arena *pool = &done->found.pool;
    done->timings = datum_new_list(pool);
    for (size_t step = 0; step < STAGE_COUNT; step++) {
        uint64_t microseconds = clock->nanoseconds[step] / 1000;
        datum *record = datum_add_record(pool, done->timings, NULL);
        datum_add_string(pool, record, "stage", STAGE_NAMES[step]);
        datum_add_literal(pool, record, "seconds",
                          arena_format(pool, "%" PRIu64 ".%06" PRIu64, microseconds / million,
                                       microseconds % million));
        datum_add_count(pool, record, "items", clock->items[step]);
    }
}

/* Parts and checkpoints always hold digests; the report shows them only if they were asked for. */
static void drop_digests(report *done) {
    for (datum *input = datum_first(done->inputs); input != NULL; input = input->next) {
        datum *sum = datum_get(input, "sha256");
        if (sum != NULL) {
            /* Any other digest follows it. */
            *sum = (datum){.type = SHF_FIELD_NULL, .name = sum->name};
            input->last = sum;
        }
    }
}

static bool conclude(const shf_context *context, timings *clock, report *done, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    result *found = &done->found;
    const problem_kind *kind = &FILES_KIND; /* the one that no problem file can name */
    bool is_check = done->command->is_check;
    if ((strcmp(done->kind, kind->name) != 0 &&
         !problem_choose_kind(KINDS, text_of(done->kind), NOWHERE, &kind, error)) ||
        (is_check && kind->derive != NULL && !kind->derive(found, error)) ||
        !waivers_conclude(found, error) ||
        (is_check && !result_conclude_coverage(found, done->allow_disjoint, error)) ||
        !warnings_add_all(&found->warnings, &context->warnings, error)) {
        return false;
    }
    done->traits = kind->traits;
    done->summarise = kind->summarise;
    listing_sort(&found->findings);
    if ((kind->finish != NULL && !kind->finish(found, error)) ||
        (is_check && context->known != NULL && !baseline_apply(context->known, done, error)) ||
        (is_check && !mismatch_budget_apply(&context->budget, done, error))) {
        return false;
    }
    if (found->csv.sink != NULL && !csv_sink_finish(&found->csv, result_obstructions(found),
                                                    &found->findings, done->accepted, error)) {
        return false;
    }
    if (!context->digests) {
        drop_digests(done);
    }
    done->lists_in_full = context->max_findings_chosen || done->max_findings != DEFAULT_LISTED;
    theorems_cite(done);
    timings_record(clock, STAGE_REPORT, started, found->findings.count);
    if (context->timings) {
        list_timings(clock, done);
    }
    return report_assemble(done, error);
}

bool finish_result(bool ok, const shf_context *context, timings *clock, report *done,
                   shf_result **out, shf_error *error) {
    /* Work that can do without an allocation may have gone on after a cancellation. */
    if (!ok || !conclude(context, clock, done, error) || !cancel_check(error)) {
        report_destroy(done);
        return false;
    }
    *out = done;
    return true;
}

bool refuse_overwriting_input(const report *done, const char *path, shf_error *error) {
    const bool exists = access(path, F_OK) == 0;
    for (size_t i = 0; exists && i < done->input_count; i++) {
        if (is_same_file(done->input_paths[i], path)) {
            return fail_input(error, (position){.file = path},
                              "this run reads that file; write to another");
        }
    }
    return true;
}

bool refuse_overwriting_inputs(report *const *results, size_t count, const char *path,
                               shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = results[i] == NULL || refuse_overwriting_input(results[i], path, error);
    }
    return ok;
}
