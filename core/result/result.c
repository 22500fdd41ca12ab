#include "core/result/result.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/result/warnings.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES_OF_A_KIND = 20
};

bool result_init(result *found, size_t max_findings, size_t max_witnesses, shf_error *error) {
    *found = (result){.findings.limit = max_findings, .witnesses.limit = max_witnesses};
    found->overridden.limit = max_findings;
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        found->samples[kind].limit = smaller(max_findings, SAMPLES_OF_A_KIND);
    }
    found->reference = NO_REFERENCE;
    found->facts = datum_new_record(&found->pool);
    found->sections = datum_new_record(&found->pool);
    found->evidence = datum_new_list(&found->pool);
    found->non_claims = datum_new_list(&found->pool);
    found->figure = datum_new_record(&found->pool);
    return arena_check(&found->pool, error);
}

static bool start_coverage(result *found, size_t count, shf_error *error) {
    found->coverage = allocate(count, sizeof *found->coverage, error);
    if (found->coverage == NULL) {
        return false;
    }
    found->view_count = count;
    for (size_t view = 0; view < count; view++) {
        found->coverage[view].group = (uint32_t)view;
    }
    return true;
}

bool result_fork(result *share, const result *whole, shf_error *error) {
    *share = (result){
        .findings.limit = whole->findings.limit,
        .witnesses.limit = whole->witnesses.limit,
        .overridden.limit = whole->overridden.limit,
        .view_names = whole->view_names,
        .reference = whole->reference,
        .csv = csv_writer_for(whole->csv.sink),
    };
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        share->samples[kind].limit = whole->samples[kind].limit;
    }
    return start_coverage(share, whole->view_count, error);
}

void result_clear(result *found) {
    number_clear(&found->max_gap);
    number_clear(&found->radius);
    free(found->coverage);
    listing_clear(&found->findings);
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        listing_clear(&found->samples[kind]);
    }
    csv_writer_clear(&found->csv);
    worst_set_clear(&found->worst);
    tally_set_clear(&found->pairs);
    listing_clear(&found->witnesses);
    listing_clear(&found->overridden);
    name_table_clear(&found->warnings);
    tally_set_clear(&found->tallies);
    arena_clear(&found->pool);
    shared_arena_release(found->kept_facts);
    buffer_clear(&found->scratch);
    *found = (result){0};
}

bool result_choose_reference(result *found, text name, shf_error *error) {
    found->reference = NO_REFERENCE;
    name_table known = {0};
    bool ok = true;
    for (size_t view = 0; ok && view < found->view_count; view++) {
        char digits[sizeof "18446744073709551615"];
        snprintf(digits, sizeof digits, "%zu", view + 1);
        bool is_first_match = text_is(name, digits) && found->reference == NO_REFERENCE;
        if (is_first_match || text_equal(name, found->view_names[view])) {
            found->reference = view;
        }
        uint32_t id = 0;
        ok = name_table_add(&known, found->view_names[view], &id, error);
    }
    uint32_t unused = 0;
    ok = ok && (found->reference != NO_REFERENCE ||
                name_table_require(&known, name, "reference view", NOWHERE, &unused, error));
    name_table_clear(&known);
    return ok;
}

bool result_set_views(result *found, const text *names, size_t count, shf_error *error) {
    found->view_names = arena_allocate(&found->pool, count, sizeof *names);
    if (found->view_names == NULL) {
        return fail_memory(error);
    }
    for (size_t view = 0; view < count; view++) {
        found->view_names[view] = arena_copy(&found->pool, names[view]);
    }
    return arena_check(&found->pool, error) && start_coverage(found, count, error) &&
           (found->csv.sink == NULL || csv_sink_set_views(found->csv.sink, names, count, error)) &&
           (found->reference_name == NULL ||
            result_choose_reference(found, text_of(found->reference_name), error));
}

void result_raise_gap(result *found, const number *gap) {
    number_keep_greater(&found->max_gap, gap);
}

void result_raise_radius(result *found, const number *difference) {
    found->has_radius = true;
    number_keep_greater(&found->radius, difference);
}

size_t result_group_of(result *found, size_t view) {
    view_coverage *views = found->coverage;
    while (views[view].group != view) {
        views[view].group = views[views[view].group].group;
        view = views[view].group;
    }
    return view;
}

void result_link_views(result *found, size_t view, size_t other) {
    size_t first = result_group_of(found, view);
    size_t second = result_group_of(found, other);
    if (first < second) {
        found->coverage[second].group = (uint32_t)first;
    } else {
        found->coverage[first].group = (uint32_t)second;
    }
}

bool result_count_pair(result *found, size_t view, size_t other, uint64_t count, shf_error *error) {
    tally_key key = {.subject = smaller(view, other), .detail = larger(view, other)};
    return count == 0 || tally_add(&found->pairs, key, count, error);
}

bool result_warn(result *found, shf_error *error, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool ok = warnings_add_list(&found->warnings, kind, format, arguments, error);
    va_end(arguments);
    return ok;
}

uint64_t result_obstructions(const result *found) {
    uint64_t total = 0;
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        total += found->by_kind[kind];
    }
    return total;
}

static void merge_figures(result *whole, const result *share) {
    whole->checked_overlaps += share->checked_overlaps;
    whole->restriction_witnesses += share->restriction_witnesses;
    whole->overridden_count += share->overridden_count;
    whole->from_version_1 |= share->from_version_1;
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        whole->by_kind[kind] += share->by_kind[kind];
    }
    result_raise_gap(whole, &share->max_gap);
    if (share->has_radius) {
        result_raise_radius(whole, &share->radius);
    }
    for (size_t view = 0; view < share->view_count; view++) {
        whole->coverage[view].claims += share->coverage[view].claims;
        whole->coverage[view].compared += share->coverage[view].compared;
        whole->coverage[view].met |= share->coverage[view].met;
        result_link_views(whole, view, share->coverage[view].group);
    }
}

bool result_merge(result *whole, result *share, shf_error *error) {
    if (share->view_count > whole->view_count) {
        return fail_run(error, "results over different views cannot be merged");
    }
    merge_figures(whole, share);
    for (size_t i = 0; i < share->warnings.count; i++) {
        uint32_t id = 0;
        if (!name_table_add(&whole->warnings, share->warnings.names[i], &id, error)) {
            return false;
        }
    }
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (!listing_merge(&whole->samples[kind], &share->samples[kind], error)) {
            return false;
        }
    }
    return buffer_check(&share->scratch, error) && run_writer_flush(&share->csv.run, error) &&
           worst_set_merge(&whole->worst, &share->worst, error) &&
           tally_set_merge(&whole->pairs, &share->pairs, error) &&
           listing_merge(&whole->findings, &share->findings, error) &&
           listing_merge(&whole->witnesses, &share->witnesses, error) &&
           listing_merge(&whole->overridden, &share->overridden, error) &&
           tally_set_merge(&whole->tallies, &share->tallies, error);
}
