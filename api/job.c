#include "api/job.h"

#include "api/handles.h"
#include "core/base/wire.h"
#include "core/result/warnings.h"

enum {
    MOST_THREADS = 1024
};

static void choose_options(job *work) {
    const shf_context *context = work->context;
    run *options = &work->options;
    options->threads = context->threads > 0 ? context->threads : machine_processors(context->group);
    if (options->threads > MOST_THREADS) {
        options->threads = MOST_THREADS;
    }
    options->memory = context->memory > 0 ? context->memory : machine_memory(context->group);
    work->csv_memory = context->record_csv ? options->memory / 4 : 0;
    options->memory -= work->csv_memory;
    options->wants_filtration = context->filtration;
    options->isa = context->isa;
    options->file_reader = context->file_reader.open != NULL ? &context->file_reader : NULL;
    options->cpu = cpu_backend(context->isa);
    options->part_count = 1;
    options->clock = &work->clock;
    options->output = &work->output;
    tolerance_set(&options->allowed, &work->problem->allowed);
    if (context->replaces_absolute) {
        number_set(&options->allowed.absolute, &context->allowed.absolute);
    }
    if (context->replaces_relative) {
        number_set(&options->allowed.relative, &context->allowed.relative);
    }
    if (context->report_progress != NULL) {
        work->meter.report = context->report_progress;
        work->meter.user = context->progress_user;
        options->progress = &work->meter;
    }
}

static bool take_fingerprints(job *work, bool hashed, shf_error *error) {
    const digest_kind chosen = work->context->digest;
    uint64_t started = clock_nanoseconds();
    if (!fingerprints_take(&work->inputs, work->problem, &work->options, error)) {
        return false;
    }
    work->options.inputs = &work->inputs;
    work->options.prints = work->inputs.prints;
    uint64_t bytes = 0;
    if (hashed) {
        fingerprints_hash(&work->inputs, chosen == DIGEST_NONE ? work->problem->digest : chosen);
        for (size_t i = 0; i < work->inputs.count; i++) {
            bytes += work->inputs.prints[i].size;
        }
    }
    timings_record(&work->clock, STAGE_READ, started, bytes);
    return true;
}

static bool wait_for_digests(job *work, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    bool ok = fingerprints_wait(&work->inputs, error);
    timings_record(&work->clock, STAGE_READ, started, 0);
    return ok;
}

bool job_begin(job *work, const shf_context *context, shf_problem *problem, bool hashed,
               shf_error *error) {
    *work = (job){.context = context, .problem = problem};
    if (!api_expect(context, "context", error) || !api_expect(problem, "problem", error) ||
        !api_expect_kind(problem, problem->kind, error)) {
        return false;
    }
    cancel_enter(&work->cancellation, context->wants_cancel, context->cancel_user);
    choose_options(work);
    /* Loading is charged to the first run only. */
    work->clock = problem->clock;
    problem->clock = (timings){0};
    return take_fingerprints(work, hashed, error);
}

void job_end(job *work) {
    fingerprints_clear(&work->inputs);
    tolerance_clear(&work->options.allowed);
    output_file_close(&work->output);
    cancel_leave(&work->cancellation);
}

bool refuse_csv_of_parts(const shf_context *context, shf_error *error) {
    return !context->record_csv ||
           fail_input(error, NOWHERE,
                      "parts and checkpoints keep only the listed findings, too few for a CSV "
                      "report; check in one run, with --memory or on MPI ranks if it is large");
}

bool job_expect_source(const job *work, shf_error *error) {
    if (work->problem->source.file == NULL) {
        return fail_input(error, NOWHERE,
                          "parts and checkpoints need a problem that was loaded from JSON");
    }
    return refuse_csv_of_parts(work->context, error);
}

bool job_note_inputs(const job *work, report *done, shf_error *error) {
    arena *pool = &done->found.pool;
    const char **paths = arena_allocate(pool, work->inputs.count + 1, sizeof *paths);
    if (paths == NULL) {
        return fail_memory(error);
    }
    size_t count = 0;
    for (; count < work->inputs.count; count++) {
        paths[count] = arena_copy(pool, text_of(work->problem->inputs[count].path)).bytes;
    }
    if (done->problem_file != NULL) {
        paths[count++] = done->problem_file;
    }
    done->input_paths = paths;
    done->input_count = count;
    return arena_check(pool, error);
}

static void list_input(report *done, const problem_input *read, digest_kind kind,
                       const digest *sum) {
    arena *pool = &done->found.pool;
    datum *input = datum_add_record(pool, done->inputs, NULL);
    datum_add_string(pool, input, "file", read->shown);
    if (read->is_database) {
        datum_add_string(pool, input, "digest_of", "rows");
    }
    datum_add_string(pool, input, "sha256", kind == DIGEST_SHA256 ? sum->hex : NULL);
    if (kind == DIGEST_XXH128) {
        datum_add_string(pool, input, "xxh128", sum->hex);
    }
}

static bool list_inputs(job *work, report *done, shf_error *error) {
    const shf_problem *problem = work->problem;
    const digest_kind kind = work->inputs.kind;
    if (done->problem_file != NULL) {
        digest sum = {0};
        if (kind != DIGEST_NONE && !digest_with(kind, problem->source.source, &sum, error)) {
            return false;
        }
        list_input(done, &(problem_input){.shown = done->problem_file}, kind, &sum);
    }
    if (!wait_for_digests(work, error)) {
        return false;
    }
    for (size_t i = 0; i < work->inputs.count; i++) {
        list_input(done, &problem->inputs[i], kind, &work->inputs.prints[i].sum);
    }
    return fingerprints_hold(&work->inputs, error);
}

static bool describe_problem(const job *work, report *done, shf_error *error) {
    const shf_problem *problem = work->problem;
    arena *pool = &done->found.pool;
    done->kind = problem->kind->name;
    done->allow_disjoint = problem->allow_disjoint;
    done->name =
        arena_copy(pool, text_of(problem->name != NULL ? problem->name : done->kind)).bytes;
    if (problem->description.length > 0) {
        done->description = arena_copy(pool, problem->description).bytes;
    }
    done->folder = arena_copy(pool, text_of(problem->folder)).bytes;
    done->found.reference_name = work->context->reference;
    datum_add_exact(pool, done->tolerance, "abs", &work->options.allowed.absolute);
    datum_add_exact(pool, done->tolerance, "rel", &work->options.allowed.relative);
    if (work->options.allowed.has_ulp) {
        datum_add_count(pool, done->tolerance, "ulp", work->options.allowed.ulp);
    }

    if (problem->source.file != NULL) {
        done->problem_file = arena_copy(pool, text_of(problem->source.file)).bytes;
    }
    return warnings_add_all(&done->found.warnings, &problem->warnings, error) &&
           job_note_inputs(work, done, error);
}

bool job_run(job *work, const command_traits *command, job_step step, const void *detail,
             report **done, shf_error *error) {
    const shf_context *context = work->context;
    *done = report_create(command, context->max_findings, context->max_witnesses, error);
    if (*done == NULL) {
        return false;
    }
    result *found = &(*done)->found;
    if (context_keeps_all(context)) {
        found->findings.limit = SHF_ALL;
    }
    if (context->record_csv) {
        csv_style style = context->csv_style;
        style.most_records = work->problem->kind->has_floats ? style.most_records : 0;
        found->csv = csv_writer_for(csv_sink_create(
            &work->problem->kind->traits, style, work->csv_memory, work->options.threads, error));
        if (found->csv.sink == NULL) {
            return false;
        }
    }
    device_session *session = NULL;
    work->options.fallback_reason = NULL;
    bool ok = describe_problem(work, *done, error) &&
              device_session_begin(context->devices, context->backend, context->oracle,
                                   &work->options, &session, error) &&
              step(work, detail, *done, error) && list_inputs(work, *done, error);
    if (ok) {
        device_session_describe(session, &work->options, found, &found->pool, (*done)->backend);
    }
    device_session_end(session);
    return ok && arena_check(&found->pool, error);
}

bool job_check_step(job *work, const void *detail, report *done, shf_error *error) {
    (void)detail;
    const problem_kind *kind = work->problem->kind;
    if (!kind->divides && work->options.part > 0) {
        return true;
    }
    return kind->check(work->problem, &work->options, &done->found, error);
}

bool job_check_share(job *work, size_t index, size_t count, report **share, shf_error *error) {
    work->options.part = index;
    work->options.part_count = count;
    return job_run(work, &CHECK_COMMAND, job_check_step, NULL, share, error);
}

static void put_inputs(const job *work, bool with_digests, buffer *out) {
    for (size_t i = 0; i < work->inputs.count; i++) {
        wire_put_text(out, text_of(work->problem->inputs[i].shown));
        wire_put_integer(out, work->inputs.prints[i].size);
        const bool has_digest = with_digests || work->problem->inputs[i].is_database;
        wire_put_text(out, text_of(has_digest ? work->inputs.prints[i].sum.hex : ""));
    }
}

static void put_options(const job *work, buffer *out) {
    wire_put_integer(out, work->context->max_findings);
    wire_put_integer(out, work->context->max_witnesses);
    wire_put_integer(out, context_keeps_all(work->context));
    wire_put_integer(out, work->problem->allow_disjoint);
    buffer_add_string(out, work->context->record_csv ? "csv" : "");
    buffer_add_string(out, work->context->filtration ? "filtration" : "");
    number_write(out, &work->options.allowed.absolute);
    buffer_add_char(out, ' ');
    number_write(out, &work->options.allowed.relative);
    /* Only then, so that the first release's checkpoints are still resumed. */
    if (work->problem->waived != VERSION_1_WAIVERS) {
        wire_put_integer(out, work->problem->waived);
    }
    if (work->options.allowed.has_ulp) {
        buffer_format(out, " ulp %zu ", (size_t)work->options.allowed.ulp);
    }
    if (work->context->reference != NULL) {
        buffer_format(out, " reference %s ", work->context->reference);
    }
    const variables *settings = &work->problem->settings;
    for (size_t i = 0; i < settings->names.count; i++) {
        wire_put_text(out, settings->names.names[i]);
        wire_put_text(out, settings->values[i]);
    }
}

bool job_identity(job *work, bool with_digests, run_identity *identity, shf_error *error) {
    if (with_digests && !wait_for_digests(work, error)) {
        return false;
    }
    buffer inputs = {0};
    buffer options = {0};
    put_inputs(work, with_digests, &inputs);
    put_options(work, &options);
    digest *facets = identity->facets;
    bool ok = buffer_check(&inputs, error) && buffer_check(&options, error) &&
              digest_of(text_of(SHF_VERSION), &facets[FACET_ENGINE], error) &&
              digest_of(work->problem->source.source, &facets[FACET_PROBLEM], error) &&
              digest_of(buffer_text(&inputs), &facets[FACET_INPUTS], error) &&
              digest_of(buffer_text(&options), &facets[FACET_OPTIONS], error);
    buffer_clear(&inputs);
    buffer_clear(&options);
    return ok;
}

bool job_expect_same_rows(const run_identity *one, const run_identity *other, shf_error *error) {
    return identity_difference(one, other) == NULL ||
           fail_run(error, "a database gave other rows to one part of the run than to another; "
                           "check it while nothing writes to it, and give a query an ORDER BY");
}
