/* Bounds and weights: adding them, and matching them with the dimensions. */
#include "core/base/memory.h"
#include "core/site/model/build.h"
#include "core/site/model/dimensions.h"

#include <inttypes.h>

const char *const ANNOTATION_NAMES[ANNOTATION_KIND_COUNT] = {"min", "max", "weights"};

bool site_add_annotation(finite_site *site, site_annotation given, number **values,
                         shf_error *error) {
    if (given.kind != ANNOTATION_WEIGHT && site->numbers.kind != RING_RATIONALS) {
        return fail_input(error, NOWHERE, "bounds need the ring Q; remove them, or use that ring");
    }
    if (!check_dimension_limit(given.length, error) ||
        !reserve(&site->annotations, &site->annotation_capacity, site->annotation_count + 1,
                 sizeof given, error)) {
        return false;
    }
    given.values = *values = arena_allocate(&site->pool, given.length, sizeof *given.values);
    if (!arena_check(&site->pool, error)) {
        return false;
    }
    site->prepared = false;
    site->annotations[site->annotation_count++] = given;
    return true;
}

const number *site_annotation_at(const finite_site *site, annotation_kind kind, uint32_t open,
                                 size_t coordinate) {
    const uint32_t *latest = site->graph.annotation_of;
    uint32_t index = latest == NULL ? 0 : latest[(size_t)open * ANNOTATION_KIND_COUNT + kind];
    if (index == 0) {
        return NULL;
    }
    const site_annotation *given = &site->annotations[index - 1];
    const number *value = &given->values[given->is_list ? coordinate : 0];
    return is_unclaimed(value) ? NULL : value;
}

static size_t count_weights(const finite_site *site) {
    size_t count = 0;
    for (size_t i = 0; i < site->annotation_count; i++) {
        count += site->annotations[i].kind == ANNOTATION_WEIGHT;
    }
    return count;
}

bool site_has_bounds(const finite_site *site) {
    return count_weights(site) < site->annotation_count;
}

bool site_has_weights(const finite_site *site) {
    return count_weights(site) > 0;
}

static bool check_annotation(const finite_site *site, const site_annotation *given,
                             shf_error *error) {
    face_name room;
    text name = site_open_name(site, given->open, &room);
    uint32_t dimension = site->graph.dimension[given->open];
    if (given->kind == ANNOTATION_WEIGHT && site_section_of(site, given->open) == NULL) {
        return fail_input(error, NOWHERE,
                          "\"%.*s\" has a weight and is no view; give it a section, or no weight",
                          TEXT_ARG(name));
    }
    if (given->is_list && given->length != dimension) {
        return fail_input(error, NOWHERE,
                          "this list for \"%s\" has the length %zu, and \"%.*s\" has the dimension "
                          "%" PRIu32 "; give a number for each coordinate, or one bare number",
                          ANNOTATION_NAMES[given->kind], given->length, TEXT_ARG(name), dimension);
    }
    for (size_t i = 0; given->kind == ANNOTATION_WEIGHT && i < given->length; i++) {
        if (number_sign(&given->values[i]) <= 0) {
            return fail_input(error, NOWHERE,
                              "a weight of \"%.*s\" is not above 0; to leave a coordinate out, "
                              "write null in the section",
                              TEXT_ARG(name));
        }
    }
    return true;
}

static bool check_order(const finite_site *site, uint32_t open, shf_error *error) {
    for (size_t i = 0; i < site->graph.dimension[open]; i++) {
        const number *least = site_annotation_at(site, ANNOTATION_MIN, open, i);
        const number *most = site_annotation_at(site, ANNOTATION_MAX, open, i);
        if (least != NULL && most != NULL && number_compare(least, most) > 0) {
            face_name room;
            text name = site_open_name(site, open, &room);
            return fail_input(error, NOWHERE,
                              "\"min\" is above \"max\" in coordinate %zu of \"%.*s\"", i,
                              TEXT_ARG(name));
        }
    }
    return true;
}

bool site_settle_annotations(finite_site *site, shf_error *error) {
    if (site->annotation_count == 0) {
        return true;
    }
    uint32_t *latest = allocate(site->open_count * ANNOTATION_KIND_COUNT, sizeof *latest, error);
    site->graph.annotation_of = latest;
    for (size_t i = 0; latest != NULL && i < site->annotation_count; i++) {
        const site_annotation *given = &site->annotations[i];
        latest[(size_t)given->open * ANNOTATION_KIND_COUNT + given->kind] = (uint32_t)i + 1;
        if (!check_annotation(site, given, error) ||
            (given->kind != ANNOTATION_WEIGHT && !check_order(site, given->open, error))) {
            error_locate(error, site_position(site, given->origin));
            return false;
        }
    }
    return latest != NULL;
}
