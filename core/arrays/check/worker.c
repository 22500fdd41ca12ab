#include "core/arrays/check/worker.h"

#include "core/arrays/check/device_batch.h"
#include "core/arrays/check/form_filter.h"
#include "core/arrays/summary.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

bool worker_init(array_worker *worker, const array_plan *plan, const run *options,
                 size_t most_members, const result *whole, shf_error *error) {
    worker->odd_counts = allocate(most_members, sizeof *worker->odd_counts, error);
    return worker->odd_counts != NULL && result_fork(&worker->found, whole, error) &&
           reader_init(&worker->reader, plan, options, most_members, error);
}

void worker_clear(array_worker *worker) {
    reader_clear(&worker->reader);
    result_clear(&worker->found);
    number_clear(&worker->judged_gap);
    mismatch_map_clear(&worker->map);
    gap_figures_clear(&worker->gaps);
    pair_counter_clear(&worker->pairs);
    free(worker->odd_counts);
    free(worker->answer.suspects);
    free(worker->answer.elements);
    number_clear(&worker->gap);
    buffer_clear(&worker->order);
    buffer_clear(&worker->notes);
}

static void raise_judged_gap(array_worker *worker) {
    number_keep_greater(&worker->judged_gap, &worker->gap);
}

static bool add_count(array_worker *worker, array_topic topic, uint64_t detail, uint64_t count,
                      shf_error *error) {
    return count == 0 || tally_add(&worker->found.tallies,
                                   (tally_key){topic, worker->array, detail}, count, error);
}

static bool flush_counts(array_worker *worker, shf_error *error) {
    const array_plan *plan = worker->reader.plan;
    const bool by_bits = plan->model->floats == FLOATS_BY_BITS;
    return add_count(worker, TOPIC_NAN, 0, by_bits ? 0 : worker->nan_places, error) &&
           add_count(worker, TOPIC_NON_FINITE, 0, worker->non_finite - worker->nodata_mismatches,
                     error) &&
           add_count(worker, TOPIC_NODATA, 0, worker->nodata_mismatches, error) &&
           count_waived_array(&worker->found, ALLOW_ONE_SIDED_NODATA, worker->waived_nodata,
                              plan->arrays[worker->array].name, error);
}

bool worker_flush(array_worker *worker, shf_error *error) {
    result *found = &worker->found;
    if (!worker->has_array) {
        return true;
    }
    if (worker->filtered_gap.rounded != 0) {
        split_gap_to_number(&worker->gap, worker->filtered_gap);
        raise_judged_gap(worker);
    }

    tally *figure = tally_at(&found->tallies, (tally_key){TOPIC_OVERLAPS, worker->array, 0}, error);
    if (figure == NULL) {
        return false;
    }
    figure->count += worker->overlaps;
    tally_raise_gap(figure, &worker->judged_gap);
    found->checked_overlaps += worker->overlaps;
    result_raise_gap(found, &worker->judged_gap);
    worker->has_array = false;
    return buffer_check(&worker->order, error) && flush_counts(worker, error) &&
           (!worker->has_mismatch ||
            (gap_figures_flush(&worker->gaps, error) &&
             mismatch_map_flush(&worker->map, worker->array, &found->tallies, error)));
}

static bool turn_to_array(array_worker *worker, uint32_t array, shf_error *error) {
    if (worker->has_array && worker->array == array) {
        return true;
    }
    if (!worker_flush(worker, error)) {
        return false;
    }
    worker->has_array = true;
    worker->array = array;
    worker->overlaps = 0;
    worker->nan_places = 0;
    worker->non_finite = 0;
    worker->nodata_mismatches = 0;
    worker->waived_nodata = 0;
    worker->widest_floor = 0;
    worker->filtered_gap = (split_gap){0, 0};
    number_clear(&worker->judged_gap);
    worker->has_mismatch = false;
    return true;
}

static void add_claims(array_worker *worker, uint32_t view, uint64_t claims, uint64_t compared) {
    view_coverage *own = &worker->found.coverage[view];
    own->claims += claims;
    own->compared += compared;
    own->met |= compared > 0;
    worker->found.restriction_witnesses += compared;
}

/* Links a column, at each of its overlaps, to the first column that claims there. */
static void link_at_overlaps(array_worker *worker, size_t column, place_set *unlinked) {
    const cpu_filter *filter = &worker->reader.filter;
    uint64_t remaining = 1;
    for (size_t other = 0; other < column && remaining != 0; other++) {
        uint64_t shared = 0;
        remaining = 0;
        for (size_t group = 0; group < filter->groups; group++) {
            shared |= unlinked->words[group] & filter->columns[other].held.words[group];
            unlinked->words[group] &= ~filter->columns[other].held.words[group];
            remaining |= unlinked->words[group];
        }
        if (shared != 0) {
            result_link_views(&worker->found, reader_view(&worker->reader, column),
                              reader_view(&worker->reader, other));
        }
    }
}

static void count_claims(array_worker *worker) {
    const cpu_filter *filter = &worker->reader.filter;
    if (!filter->has_voids) {
        worker->full_places += filter->count;
        return;
    }
    worker->overlaps += cpu_filter_count(filter, &filter->overlap);
    if (!filter->rule.nodata_differs) {
        worker->waived_nodata += cpu_filter_count(filter, &filter->one_sided);
    }
    for (size_t column = 0; column < filter->column_count; column++) {
        const place_set *held = &filter->columns[column].held;
        place_set compared;
        for (size_t group = 0; group < filter->groups; group++) {
            compared.words[group] = held->words[group] & filter->overlap.words[group];
        }
        add_claims(worker, reader_view(&worker->reader, column), cpu_filter_count(filter, held),
                   cpu_filter_count(filter, &compared));
        if (!worker->is_linked) {
            link_at_overlaps(worker, column, &compared);
        }
    }
    worker->is_linked |= cpu_filter_count(filter, &filter->complete) > 0;
}

static bool judge_place(array_worker *worker, size_t at, shf_error *error) {
    slab_reader *reader = &worker->reader;
    cpu_filter *filter = &reader->filter;
    if (!reader_claims(reader, at, error)) {
        return false;
    }
    if (reader->claim_count < 2) {
        return true;
    }
    if (!claims_agree(reader, &worker->gap)) {
        const array_claim *odd = claims_outlier(reader);
        place_set_add(&filter->differ, at);
        if (odd != NULL) {
            place_set_add(&filter->columns[odd->column].odd, at);
        }
    } else if (reader->claims[0].sort == ELEMENT_NAN && !reader->has_symbols) {
        place_set_add(&filter->all_nan, at);
    }
    raise_judged_gap(worker);
    worker->judged_places++;
    return true;
}

static bool judge_unsure(array_worker *worker, shf_error *error) {
    const cpu_filter *filter = &worker->reader.filter;
    for (size_t at = place_set_next(&filter->unsure, 0, filter->count); at < filter->count;
         at = place_set_next(&filter->unsure, at + 1, filter->count)) {
        if (!judge_place(worker, at, error)) {
            return false;
        }
    }
    return true;
}

static bool judge_block(array_worker *worker, shf_error *error) {
    if (place_set_is_empty(&worker->reader.filter.unsure)) {
        return true;
    }
    const uint64_t started = clock_nanoseconds();
    bool ok = judge_unsure(worker, error);
    worker->judge_nanoseconds += clock_nanoseconds() - started;
    return ok;
}

static bool check_block(array_worker *worker, shf_error *error) {
    slab_reader *reader = &worker->reader;
    cpu_filter *filter = &reader->filter;
    filter->widest = (split_gap){0, 0};
    filter->known_gap = worker->filtered_gap.rounded;
    if (!reader->has_only_numbers) {
        form_filter_block(reader);
    } else if (reader->has_expression && isa_has_avx2(reader->options->isa)) {
        expr_filter_block_avx2(reader, &worker->widest_floor, &worker->estimates);
    } else if (reader->has_expression) {
        expr_filter_block(reader, &worker->widest_floor, &worker->estimates);
    } else {
        cpu_filter_block(filter, reader->first, reader->count);
    }
    if (split_gap_exceeds(filter->widest, worker->filtered_gap)) {
        worker->filtered_gap = filter->widest;
    }
    count_claims(worker);
    if (!filter->all_agree &&
        !(judge_block(worker, error) && worker_record_mismatches(worker, error))) {
        return false;
    }
    /* NaN is the usual _FillValue, and no sign of a run that failed. */
    if (!reader->array->is_attribute) {
        worker->nan_places += cpu_filter_count(filter, &filter->all_nan);
    }
    return true;
}

/* Replicas mostly agree, so what follows a block that did is first tried with no bookkeeping. */
static uint64_t skip_identical(array_worker *worker, uint64_t first) {
    slab_reader *reader = &worker->reader;
    const uint64_t places = reader->part.places;
    if (!reader->is_in_place || reader->is_complex || !reader->filter.all_agree ||
        first == places || worker_wants_witnesses(worker, first, places - 1)) {
        return 0;
    }
    const uint64_t skipped = cpu_filter_skip_identical(&reader->filter, places - first);
    worker->full_places += skipped;
    return skipped;
}

static bool check_on_host(array_worker *worker, shf_error *error) {
    slab_reader *reader = &worker->reader;
    for (uint64_t first = 0; first < reader->part.places;) {
        if (!reader_load(reader, first, error) || !check_block(worker, error) ||
            (worker_wants_witnesses(worker, first, first + reader->count - 1) &&
             !worker_list_witnesses(worker, error))) {
            return false;
        }
        first += reader->count;
        first += skip_identical(worker, first);
    }
    if (!worker_list_worst(worker, error)) {
        return false;
    }
    reader_drop_pages(reader);
    return true;
}

static bool fetch_witnesses(array_worker *worker, uint64_t start, shf_error *error) {
    slab_reader *reader = &worker->reader;
    const uint64_t step = reader->filter.block_places;
    for (uint64_t first = start; worker->lists_witnesses && first < reader->part.places;
         first += step) {
        uint64_t end = reader->part.places - first < step ? reader->part.places : first + step;
        if (!worker_wants_witnesses(worker, first, end - 1)) {
            continue;
        }
        if (!reader_load(reader, first, error)) {
            return false;
        }
        cpu_filter_claims(&reader->filter, reader->count);
        if (!worker_list_witnesses(worker, error)) {
            return false;
        }
    }
    return true;
}

static bool measure_widest(array_worker *worker, const filter_answer *answer, shf_error *error) {
    slab_reader *reader = &worker->reader;
    reader_take(reader, answer, answer->suspect_count, 1, &answer->widest);
    cpu_filter_claims(&reader->filter, 1);
    if (!reader_claims(reader, 0, error)) {
        return false;
    }
    claims_agree(reader, &worker->gap);
    raise_judged_gap(worker);
    return true;
}

/* Only the suspects, the widest cleared place and the witnesses come back from the device. */
static bool take_answer(array_worker *worker, const batch *work, filter_answer *answer,
                        shf_error *error) {
    slab_reader *reader = &worker->reader;
    /* It clears places that are NaN in every view. */
    if (answer->gave_up || (reader->rule.nan_differs && answer->nan_places > 0)) {
        return check_on_host(worker, error);
    }
    device_batch_unswap(work, reader, answer);
    worker->full_places += reader->part.places - answer->suspect_count;
    worker->nan_places += reader->work.operand_count > 1 ? answer->nan_places : 0;
    for (size_t done = 0; done < answer->suspect_count; done += reader->count) {
        const size_t count = smaller(answer->suspect_count - done, reader->filter.block_places);
        reader_take(reader, answer, done, count, answer->suspects + done);
        if (!check_block(worker, error) || !worker_list_worst(worker, error)) {
            return false;
        }
    }
    if (answer->has_widest && !measure_widest(worker, answer, error)) {
        return false;
    }
    if (work->leading_places > 0) {
        reader_take(reader, answer, answer->suspect_count + answer->has_widest,
                    work->leading_places, NULL);
        cpu_filter_claims(&reader->filter, reader->count);
        if (!worker_list_witnesses(worker, error)) {
            return false;
        }
    }
    return fetch_witnesses(worker, work->leading_places, error);
}

static bool check_anywhere(array_worker *worker, shf_error *error) {
    const backend *device = worker->reader.options->device;
    device_batch offer;
    if (!device_batch_offer(&offer, &worker->reader)) {
        return check_on_host(worker, error);
    }
    return device->filter(device->state, &offer.work, &worker->answer, error) &&
           take_answer(worker, &offer.work, &worker->answer, error);
}

/* Counts places of a box at which every member makes a claim. */
static void count_full_places(array_worker *worker, const array_box *box, uint64_t places) {
    const fragment *fragments = worker->reader.plan->fragments;
    const uint32_t first = fragments[box->members[0]].piece->view;
    const uint64_t overlaps = box->member_count > 1 ? places : 0;
    worker->overlaps += overlaps;
    for (size_t i = 0; i < box->member_count; i++) {
        const uint32_t view = fragments[box->members[i]].piece->view;
        add_claims(worker, view, places, overlaps);
        if (overlaps > 0) {
            result_link_views(&worker->found, first, view);
        }
    }
}

static bool flush_odd_counts(array_worker *worker, shf_error *error) {
    for (size_t column = 0; column < worker->reader.work.operand_count; column++) {
        const uint64_t odd = worker->odd_counts[column];
        worker->odd_counts[column] = 0;
        if (!add_count(worker, TOPIC_ODD_VIEW, reader_view(&worker->reader, column), odd, error)) {
            return false;
        }
    }
    return true;
}

/* Whether the device found equal numbers at every place, and the report needs none of them. */
static bool leaves_only_counting(array_worker *worker, const filter_answer *answer) {
    return !answer->gave_up && answer->suspect_count == 0 && answer->nan_places == 0 &&
           !answer->has_widest && !worker_array_may_witness(worker);
}

bool worker_check_slice(array_worker *worker, const box_slice *slice, const batch *work,
                        filter_answer *answer, shf_error *error) {
    slab_reader *reader = &worker->reader;
    const array_box *box = &reader->plan->boxes[slice->box];
    if (!turn_to_array(worker, box->array, error)) {
        return false;
    }
    if (answer != NULL && leaves_only_counting(worker, answer)) {
        worker->filtered_places += batch_places(work);
        count_full_places(worker, box, batch_places(work));
        return true;
    }
    slab_of_slice(&reader->part, reader->plan, box, slice->slice);
    reader->received = slice->received;
    worker->filtered_places += reader->part.places;
    worker->full_places = 0;
    worker->is_linked = false;
    worker->lists_witnesses = box->member_count > 1;
    worker->lists_mismatches = true;
    worker->lists_overridden = true;
    if (!reader_open(reader, box, error) ||
        !(answer != NULL ? take_answer(worker, work, answer, error)
                         : check_anywhere(worker, error))) {
        return false;
    }
    count_full_places(worker, box, worker->full_places);
    return flush_odd_counts(worker, error);
}
