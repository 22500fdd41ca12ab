/* Describing the places where a view's own value fails: path_dependent and undefined_value. */
#include "core/site/check/round.h"

static const char *const UNDEFINED_CAUSES[] = {
    [RING_RATIONALS] = "zero",
    [RING_INTEGERS] = "zero or by a number that leaves a remainder",
    [RING_RESIDUES] = "a number that has no inverse",
};

/* Adds the view's provenance, with the path that reaches `open` from the claim `source`. */
static void add_route(propagation *block, entry *item, uint32_t source, uint32_t open) {
    const site_job *job = block->job;
    uint32_t view = block->claims[source].view;
    position at = site_position(job->site, job->site->sections[view].origin);
    datum *provenance = finding_add_provenance(job->found, item, view, at);
    size_t length = propagation_trace(block, source);
    block->path[length] = open;
    entry_add_path(job, item, provenance, block->path, length + 1);
}

static void describe_paths(propagation *block, const propagation_fault *fault, entry *item) {
    const site_job *job = block->job;
    const site_claim *failed = &block->claims[fault->claim];
    const number *values[2] = {failed->value, fault->value};
    for (size_t i = 0; i < 2; i++) {
        datum *group = finding_add_value(item);
        entry_add_value(job, item, group, failed->open, values[i]);
        finding_add_view(job->found, item, group, failed->view);
    }
    add_route(block, item, failed->parent, failed->open);
    add_route(block, item, fault->source, failed->open);
    text open = entry_open_name(job, item, failed->open);
    text first = entry_open_name(job, item, block->claims[failed->parent].open);
    text second = entry_open_name(job, item, block->claims[fault->source].open);
    datum_add_format(&item->pool, item->record, "message",
                     "The section of \"%.*s\" reaches \"%.*s\" with one value from \"%.*s\" and "
                     "another from \"%.*s\".",
                     TEXT_ARG(job->found->view_names[failed->view]), TEXT_ARG(open),
                     TEXT_ARG(first), TEXT_ARG(second));
}

static void describe_undefined(propagation *block, const propagation_fault *fault, entry *item) {
    const site_job *job = block->job;
    const site_claim *failed = &block->claims[fault->claim];
    add_route(block, item, fault->source, failed->open);
    text from = entry_open_name(job, item, block->claims[fault->source].open);
    text to = entry_open_name(job, item, failed->open);
    datum_add_format(
        &item->pool, item->record, "message",
        "For the section of \"%.*s\", the map from \"%.*s\" to \"%.*s\" divides by %s.",
        TEXT_ARG(job->found->view_names[failed->view]), TEXT_ARG(from), TEXT_ARG(to),
        UNDEFINED_CAUSES[job->site->numbers.kind]);
}

bool round_report_faults(site_round *round, propagation *block, shf_error *error) {
    site_job *job = round->job;
    for (size_t i = 0; i < block->fault_count; i++) {
        const propagation_fault *fault = &block->faults[i];
        const site_claim *failed = &block->claims[fault->claim];
        if (failed->state != fault->state) {
            continue;
        }
        bool is_undefined = fault->state == CLAIM_UNDEFINED;
        obstruction_kind kind =
            is_undefined ? OBSTRUCTION_UNDEFINED_VALUE : OBSTRUCTION_PATH_DEPENDENT;
        finding_rank rank = {round->places[failed->place].cover, failed->open, failed->view};
        entry item;
        site_job_count(job, kind, failed->open);
        if (!site_job_begin(job, kind, rank, failed->open, &item)) {
            continue;
        }
        finding_add_view(job->found, &item, item.record, failed->view);
        if (is_undefined) {
            describe_undefined(block, fault, &item);
        } else {
            describe_paths(block, fault, &item);
        }
        if (!finding_keep(job->found, &item, error)) {
            return false;
        }
    }
    return true;
}
