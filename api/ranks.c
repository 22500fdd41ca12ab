/* One check shared between ranks: each is a part, and the parts travel as messages. */
#include "api/agreement.h"
#include "api/csv_report.h"
#include "api/finish.h"
#include "api/handles.h"

static bool join(team *ranks, shf_team *transport, const shf_team *given, shf_error *error) {
    *ranks = (team){0};
    if (!api_expect(given, "team", error) ||
        !api_read_sized(transport, sizeof *transport, given, SIZE_THROUGH(shf_team, user),
                        "shf_team", error)) {
        return false;
    }
    if (transport->rank >= transport->rank_count || transport->exchange == NULL) {
        return fail_input(error, NOWHERE,
                          "a team needs an exchange function and a rank below its rank count");
    }
    return team_start(ranks, transport, error);
}

static bool gather_parts(team *ranks, const part *own, report **whole, shf_error *error) {
    buffer message = {0};
    shf_bytes *heard = NULL;
    bool ok = part_encode(&message, own, error) &&
              team_tell_all(ranks, buffer_text(&message), &heard, error);
    buffer_clear(&message);
    if (!ok) {
        return false;
    }
    for (size_t rank = 0; ok && rank < own->count; rank++) {
        part piece;
        ok = part_decode((text){heard[rank].data, heard[rank].length}, "a rank's result", &piece,
                         error) &&
             job_expect_same_rows(&own->identity, &piece.identity, error) &&
             part_merge(whole, &piece, error);
        report_destroy(piece.share);
    }
    team_forget(ranks, heard);
    return ok;
}

static bool gather_csv(team *ranks, csv_writer *own, report *whole, shf_error *error) {
    if (own->sink == NULL) {
        return true;
    }
    bool ok = csv_gather(ranks, own, error);
    if (whole != NULL && ranks->transport->rank == 0) {
        whole->found.csv = *own;
        *own = (csv_writer){0};
    }
    return ok;
}

static bool agree_and_check(job *work, const void *identity, report *done, shf_error *error) {
    team *ranks = work->options.team;
    return (ranks == NULL || ranks_hold_the_same(work, ranks, identity, error)) &&
           job_check_step(work, NULL, done, error);
}

static bool check_together(job *work, team *ranks, report **whole, shf_error *error) {
    if (work->context->checkpoint != NULL) {
        return fail_input(error, NOWHERE,
                          "ranks keep no checkpoints; split the run with --part instead");
    }
    part own = {.index = ranks->transport->rank, .count = ranks->transport->rank_count};
    work->options.team = own.count > 1 || work->problem->has_local_data ? ranks : NULL;
    work->options.part = own.index;
    work->options.part_count = own.count;
    bool ok = job_identity(work, false, &own.identity, error) &&
              job_run(work, &CHECK_COMMAND, agree_and_check, &own.identity, &own.share, error) &&
              job_identity(work, false, &own.identity, error) &&
              gather_parts(ranks, &own, whole, error) && job_note_inputs(work, *whole, error) &&
              gather_csv(ranks, &own.share->found.csv, *whole, error);
    report_destroy(own.share);
    return ok;
}

shf_status shf_check_together(const shf_context *context, shf_problem *problem,
                              const shf_team *given, shf_result **out, shf_error *error) {
    shf_error seen;
    shf_team transport;
    team ranks;
    const bool has_output = finish_prepare(out, &seen);
    if (!join(&ranks, &transport, given, &seen)) {
        return api_status(false, &seen, error);
    }
    if (!has_output) {
        team_agree(&ranks, false, &seen);
        team_clear(&ranks);
        return api_status(false, &seen, error);
    }
    job work;
    report *whole = NULL;
    bool ok = job_begin(&work, context, problem, context != NULL && context->digests, &seen) &&
              check_together(&work, &ranks, &whole, &seen);
    ok = team_agree(&ranks, finish_result(ok, context, &work.clock, whole, out, &seen), &seen);
    if (!ok) {
        report_destroy(*out);
        *out = NULL;
    }
    job_end(&work);
    team_clear(&ranks);
    return api_status(ok, &seen, error);
}

shf_status shf_team_agree(const shf_team *given, shf_status status, shf_error *error) {
    shf_team transport;
    team ranks;
    bool ok = join(&ranks, &transport, given, error) && team_agree(&ranks, status == SHF_OK, error);
    team_clear(&ranks);
    return api_status(ok, error, NULL);
}
