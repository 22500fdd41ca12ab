#include "python/native/native.h"

#include "api/context.h"
#include "cli/cli.h"
#include "cli/destinations.h"
#include "cli/fatal.h"
#include "cli/verdicts.h"
#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/result/report.h"
#include "core/value/dtype.h"

#include <stdlib.h>

/* Spelling this many takes a fraction of a second; two large tensors can differ a billion times. */
enum {
    MOST_ARRAY_FINDINGS = 100000
};

struct python_call {
    arguments parsed;
    invocation run;
    shf_result **results; /* one for each problem */
    size_t count;
};

shf_status python_call_create(const char *command, python_call **call, shf_error *error) {
    size_t id = 0;
    while (shf_command_at(id) != NULL && strcmp(shf_command_at(id)->name, command) != 0) {
        id++;
    }
    python_call *made = *call = allocate(1, sizeof *made, error);
    if (made == NULL) {
        return error->status;
    }
    made->parsed =
        (arguments){.command = shf_command_at(id), .id = (shf_command_id)id, .keeps_answer = true};
    made->run = (invocation){
        .parsed = &made->parsed, .context = shf_context_create(), .outputs = shf_outputs_create()};
    if (made->run.context == NULL || made->run.outputs == NULL) {
        out_of_memory(error);
        return error->status;
    }
    return shf_request_create(made->parsed.id, &made->parsed.request, error);
}

void python_call_release_views(python_call *call) {
    shf_outputs_destroy(call->run.outputs);
    shf_context_destroy(call->run.context);
    shf_request_destroy(call->parsed.request);
    call->run = (invocation){0};
    call->parsed.request = NULL;
}

void python_call_destroy(python_call *call) {
    if (call != NULL) {
        python_call_release_views(call);
        for (size_t i = 0; i < call->count; i++) {
            shf_result_destroy(call->results[i]);
        }
        free(call->results);
        free(call);
    }
}

shf_request *python_call_request(python_call *call) {
    return call->parsed.request;
}

shf_context *python_call_context(python_call *call) {
    return call->run.context;
}

static bool refuse_command_line_options(const arguments *parsed, shf_error *error) {
    static const char *const NAMES[] = {"part", "format", "help"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (option_given(parsed, NAMES[i])) {
            return usage_error(error, "--%s is only for the command line", NAMES[i]);
        }
    }
    return true;
}

/* Any report may be asked of a result later, so its run gathers what each of them needs. */
static void serve_purpose(const python_call *call, python_purpose purpose) {
    shf_context *context = call->run.context;
    if (purpose == PYTHON_ASSERTION) {
        return;
    }
    context->digests = !option_given(&call->parsed, "no-digest");
    context->csv_style.marks_guards = true;
    if (purpose == PYTHON_RESULT && !context->record_csv) {
        context->csv_style.most_records = MOST_ARRAY_FINDINGS;
    }
    context->record_csv |= context->checkpoint == NULL;
}

static bool run_each(python_call *call, python_purpose purpose, shf_error *error) {
    bool is_complete = true;
    for (size_t i = 0; i < call->count; i++) {
        shf_error cause;
        if (!action_for(&call->parsed)->answer(&call->run, i, &call->results[i], &cause)) {
            is_complete = false;
            *error = cause;
            const char *name = shf_request_problem_name(call->parsed.request, i);
            if (!keeps_going(&call->parsed) || !cancel_check(error) ||
                shf_result_create_unchecked(name, &cause, &call->results[i], error) != SHF_OK) {
                return false;
            }
        }
        call->results[i]->is_brief = purpose == PYTHON_ASSERTION;
    }
    return add_output_files(&call->run, call->results, call->count, is_complete, error) &&
           cancel_check(error) && shf_outputs_commit(call->run.outputs, error) == SHF_OK;
}

shf_status python_call_run(python_call *call, python_purpose purpose, shf_error *error) {
    invocation *steps = &call->run;
    if (!refuse_command_line_options(&call->parsed, error) ||
        !check_destinations(&call->parsed, error) ||
        shf_request_prepare(call->parsed.request, steps->context, &steps->problem_count, error) !=
            SHF_OK) {
        return error->status;
    }
    serve_purpose(call, purpose);
    call->results = allocate(steps->problem_count, sizeof(shf_result *), error);
    if (call->results == NULL) {
        return error->status;
    }
    call->count = steps->problem_count;
    return run_each(call, purpose, error) ? SHF_OK : error->status;
}

size_t python_call_result_count(const python_call *call) {
    return call->count;
}

shf_result *const *python_call_results(const python_call *call) {
    return call->results;
}

bool python_call_has_every_finding(const python_call *call) {
    for (size_t i = 0; i < call->count; i++) {
        const csv_sink *sink = call->results[i]->found.csv.sink;
        if (sink != NULL && csv_sink_has_given_up(sink)) {
            return false;
        }
    }
    return true;
}

const char *python_call_findings(const python_call *call, size_t index, size_t *length) {
    const csv_sink *sink = call->results[index]->found.csv.sink;
    *length = sink == NULL ? 0 : sink->written.contents.length;
    return sink == NULL ? NULL : sink->written.contents.bytes;
}

shf_status python_call_write(const python_call *call, const char *path, shf_error *error) {
    shf_format format = SHF_FORMAT_JSON;
    return report_format(path, &format, error)
               ? shf_write_report(call->results, call->count, format, path, error)
               : error->status;
}

const char *python_dtype_name(size_t dtype) {
    return dtype < STATED_DTYPE_COUNT ? DTYPE_NAMES[dtype] : NULL;
}

int python_main(int argc, char **argv, const shf_file_reader *reader) {
    prepare_descriptors();
    catch_fatal_events();
    cli_use_file_reader(reader);
    return cli_main(argc, argv, NULL);
}
