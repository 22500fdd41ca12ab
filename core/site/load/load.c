#include "core/site/load/load.h"

#include "core/problem/first_error.h"
#include "core/site/check/check.h"

typedef bool field_loader(site_loader *loader, const json_node *node, shf_error *error);

static bool is_named(const finite_site *site, size_t open, text name) {
    return open < site->open_count && site->opens[open].vertex_count == 0 &&
           text_equal(site->names.names[site->opens[open].index], name);
}

/*
 * Files mostly name opens in the order of "opens". Trying the open in `recent` and the next one
 * first spares a cache miss in the table of names.
 */
static bool read_open_after(const site_loader *loader, const json_node *node, uint32_t *recent,
                            uint32_t *open, shf_error *error) {
    if (!json_expect(loader->source, node, JSON_STRING, "the name of an open", error)) {
        return false;
    }
    text name = json_text(node);
    if (is_named(loader->site, *recent + 1, name)) {
        ++*recent;
    } else if (!is_named(loader->site, *recent, name) &&
               !site_require_open(loader->site, name, recent, error)) {
        return json_locate_error(loader->source, node, error);
    }
    *open = *recent;
    return true;
}

static bool read_open(site_loader *loader, const json_node *node, uint32_t *open,
                      shf_error *error) {
    return read_open_after(loader, node, &loader->recent_open, open, error);
}

static bool load_each(site_loader *loader, const json_node *container, json_type type,
                      field_loader *load_item, shf_error *error) {
    if (json_type_of(container) != type) {
        loader->scratch.length = 0;
        buffer_add(&loader->scratch, json_text(json_name(container)));
        const char *what = buffer_string(&loader->scratch);
        return buffer_check(&loader->scratch, error) &&
               json_expect(loader->source, container, type, what, error);
    }
    for (const json_node *item = json_first(container); item != NULL; item = json_next(item)) {
        if (!load_item(loader, item, error)) {
            return false;
        }
    }
    return true;
}

static bool load_ring(site_loader *loader, const json_node *node, shf_error *error) {
    return json_expect(loader->source, node, JSON_STRING, "ring", error) &&
           located(loader, node, site_set_ring(loader->site, json_text(node), error), error);
}

static bool load_open(site_loader *loader, const json_node *node, shf_error *error) {
    return json_expect(loader->source, node, JSON_STRING, "the name of an open", error) &&
           located(loader, node, site_add_open(loader->site, json_text(node), error), error);
}

static bool load_opens(site_loader *loader, const json_node *list, shf_error *error) {
    return load_each(loader, list, JSON_LIST, load_open, error);
}

static bool load_dimension(site_loader *loader, const json_node *node, shf_error *error) {
    uint32_t open = 0;
    int64_t dimension = 0;
    size_t origin = json_offset(loader->source, node);
    return read_open(loader, json_name(node), &open, error) &&
           json_read_integer(loader->source, node, "a dimension", 0, INT64_MAX, &dimension,
                             error) &&
           located(loader, node,
                   site_state_dimension(loader->site, open, (size_t)dimension, origin, error),
                   error);
}

static bool load_restriction(site_loader *loader, const json_node *node, shf_error *error) {
    static const char *const FIELDS[] = {"from", "to", "map", NULL};
    const json_document *source = loader->source;
    if (json_type_of(node) != JSON_OBJECT) {
        return json_expect(source, node, JSON_OBJECT, "a restriction", error);
    }
    site_restriction listed = {NO_OPEN, NO_OPEN, IDENTITY_MAP, json_offset(source, node)};
    for (const json_node *value = json_first(node); value != NULL; value = json_next(value)) {
        text name = json_text(json_name(value));
        bool ok = false;
        if (text_is(name, "from")) {
            ok = read_open(loader, value, &listed.from, error);
        } else if (text_is(name, "to")) {
            ok = read_open_after(loader, value, &loader->recent_inner_open, &listed.to, error);
        } else if (text_is(name, "map")) {
            ok = load_restriction_map(loader, value, &listed.map, error);
        } else {
            ok = json_expect_fields(source, node, FIELDS, "a restriction", error);
        }
        if (!ok) {
            return false;
        }
    }
    if (listed.from == NO_OPEN || listed.to == NO_OPEN) {
        return fail_input(error, json_position(source, node),
                          "a restriction needs both \"from\" and \"to\"");
    }
    return site_add_restriction(loader->site, listed, error);
}

static bool load_intersection(site_loader *loader, const json_node *node, shf_error *error) {
    static const char *const FIELDS[] = {"of", "is", NULL};
    const json_document *source = loader->source;
    const json_node *pair = NULL;
    const json_node *inner = NULL;
    if (!json_expect_fields(source, node, FIELDS, "an intersection", error) ||
        !json_require(source, node, "of", &pair, error) ||
        !json_require(source, node, "is", &inner, error)) {
        return false;
    }
    if (json_type_of(pair) != JSON_LIST || json_count(pair) != 2) {
        return fail_input(error, json_position(source, pair), "\"of\" must list two opens");
    }
    site_intersection listed = {.is = NO_OPEN, .origin = json_offset(source, node)};
    return read_open(loader, json_first(pair), &listed.of[0], error) &&
           read_open(loader, json_next(json_first(pair)), &listed.of[1], error) &&
           (json_type_of(inner) == JSON_NULL || read_open(loader, inner, &listed.is, error)) &&
           site_add_intersection(loader->site, listed, error);
}

static bool load_cover(site_loader *loader, const json_node *node, shf_error *error) {
    static const char *const FIELDS[] = {"target", "members", NULL};
    const json_document *source = loader->source;
    const json_node *target_name = NULL;
    const json_node *list = NULL;
    uint32_t target = 0;
    site_member *member = NULL;
    if (!json_expect_fields(source, node, FIELDS, "a cover", error) ||
        !json_require(source, node, "target", &target_name, error) ||
        !json_require(source, node, "members", &list, error) ||
        !read_open(loader, target_name, &target, error) ||
        !json_expect(source, list, JSON_LIST, "members", error) ||
        !site_add_cover(loader->site, target, json_count(list), json_offset(source, node), &member,
                        error)) {
        return false;
    }
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item), member++) {
        member->origin = json_offset(source, item);
        if (!read_open(loader, item, &member->open, error)) {
            return false;
        }
    }
    return true;
}

static bool load_section(site_loader *loader, const json_node *node, shf_error *error) {
    const json_document *source = loader->source;
    bool is_list = json_type_of(node) == JSON_LIST;
    size_t count = is_list ? json_count(node) : 1;
    uint32_t open = 0;
    number *values = NULL;
    if (!read_open(loader, json_name(node), &open, error)) {
        return false;
    }
    if (!site_set_section(loader->site, open, count, json_offset(source, node), &values, error)) {
        return json_locate_error(source, node, error);
    }
    const json_node *item = is_list ? json_first(node) : node;
    for (size_t i = 0; i < count; i++, item = json_next(item)) {
        if (json_type_of(item) == JSON_NULL) {
            values[i] = UNCLAIMED;
            loader->site->has_unclaimed = true;
        } else if (!json_read_number(source, item, "a value of a section", &values[i], error) ||
                   !located(loader, item, ring_admit(&loader->site->numbers, &values[i], error),
                            error)) {
            return false;
        }
    }
    return true;
}

static bool load_annotation(site_loader *loader, const json_node *node, uint32_t open,
                            annotation_kind kind, shf_error *error) {
    bool is_list = json_type_of(node) == JSON_LIST;
    const site_annotation given = {.open = open,
                                   .kind = kind,
                                   .is_list = is_list,
                                   .length = is_list ? json_count(node) : 1,
                                   .origin = json_offset(loader->source, node)};
    const char *what = kind == ANNOTATION_WEIGHT ? "a weight" : "a bound";
    number *values = NULL;
    bool ok =
        located(loader, node, site_add_annotation(loader->site, given, &values, error), error);
    const json_node *item = is_list ? json_first(node) : node;
    for (size_t i = 0; ok && i < given.length; i++, item = json_next(item)) {
        if (kind != ANNOTATION_WEIGHT && json_type_of(item) == JSON_NULL) {
            values[i] = UNCLAIMED;
        } else {
            ok = json_read_number(loader->source, item, what, &values[i], error);
        }
    }
    return ok;
}

static bool load_bounds(site_loader *loader, const json_node *node, shf_error *error) {
    static const char *const FIELDS[] = {"min", "max", NULL};
    uint32_t open = 0;
    bool ok = read_open(loader, json_name(node), &open, error) &&
              json_expect_fields(loader->source, node, FIELDS, "an open's bounds", error);
    for (const json_node *side = ok ? json_first(node) : NULL; ok && side != NULL;
         side = json_next(side)) {
        bool is_least = text_is(json_text(json_name(side)), "min");
        ok = load_annotation(loader, side, open, is_least ? ANNOTATION_MIN : ANNOTATION_MAX, error);
    }
    return ok;
}

static bool load_weights(site_loader *loader, const json_node *node, shf_error *error) {
    uint32_t open = 0;
    return read_open(loader, json_name(node), &open, error) &&
           load_annotation(loader, node, open, ANNOTATION_WEIGHT, error);
}

/* What can be saved of a faulty field, so that the fields before it can be searched for errors. */
static bool salvage_ring(site_loader *loader, const json_node *node, shf_error *error) {
    (void)node;
    return site_set_ring(loader->site, text_of("Q"), error);
}

static bool salvage_opens(site_loader *loader, const json_node *list, shf_error *error) {
    bool ok = json_type_of(list) == JSON_LIST;
    for (const json_node *item = json_first(list); ok && item != NULL; item = json_next(item)) {
        ok = site_find_open(loader->site, json_text(item)) != NO_OPEN ||
             site_add_open(loader->site, json_text(item), error);
    }
    return ok;
}

static void note_error(site_loader *loader, const shf_error *error) {
    keep_first_error(&loader->first_error, error, loader->source->file);
}

/*
 * The fields that give names to the others. A face keeps its name if "opens" also lists it. False
 * if the other fields cannot be read.
 */
static bool load_declarations(site_loader *loader, const json_node *root) {
    static const struct {
        const char *name;
        field_loader *load;
        field_loader *salvage;
    } DECLARATIONS[] = {
        {"ring", load_ring, salvage_ring},
        {"complex", load_complex, NULL},
        {"opens", load_opens, salvage_opens},
        {"maps", load_map_names, NULL},
    };
    bool usable = true;
    for (size_t i = 0; i < sizeof DECLARATIONS / sizeof DECLARATIONS[0]; i++) {
        const json_node *node = json_get(root, DECLARATIONS[i].name);
        shf_error error;
        if (node != NULL && !DECLARATIONS[i].load(loader, node, &error)) {
            note_error(loader, &error);
            usable = usable && error.status == SHF_BAD_INPUT && DECLARATIONS[i].salvage != NULL &&
                     DECLARATIONS[i].salvage(loader, node, &error);
            note_error(loader, &error);
        }
    }
    return usable;
}

static bool load_field(site_loader *loader, const json_node *node, shf_error *error) {
    text name = json_text(json_name(node));
    if (text_is(name, "tolerance")) {
        return located(loader, node, site_admit_tolerance(loader->site, loader->allowed, error),
                       error);
    }
    if (text_is(name, "maps")) {
        return load_maps(loader, node, error);
    }
    if (text_is(name, "dims")) {
        return load_each(loader, node, JSON_OBJECT, load_dimension, error);
    }
    if (text_is(name, "restrictions")) {
        return load_each(loader, node, JSON_LIST, load_restriction, error);
    }
    if (text_is(name, "intersections")) {
        loader->site->has_intersections = true;
        return load_each(loader, node, JSON_LIST, load_intersection, error);
    }
    if (text_is(name, "covers")) {
        return load_each(loader, node, JSON_LIST, load_cover, error);
    }
    if (text_is(name, "sections")) {
        return load_each(loader, node, JSON_OBJECT, load_section, error);
    }
    if (text_is(name, "bounds")) {
        return load_each(loader, node, JSON_OBJECT, load_bounds, error);
    }
    if (text_is(name, "weights")) {
        return load_each(loader, node, JSON_OBJECT, load_weights, error);
    }
    return true;
}

/* Whether a cycle or a conflict of dimensions in what was read is one in the whole site, too. */
static bool load_fields(site_loader *loader, const json_node *root) {
    shf_error error;
    const json_node *node = json_first(root);
    while (node != NULL && load_field(loader, node, &error)) {
        node = json_next(node);
    }
    if (node == NULL) {
        return true;
    }
    note_error(loader, &error);
    /* What is unread may be the very sections and dimensions that these fit. */
    while (loader->site->annotation_count > 0) {
        site_annotation *last = &loader->site->annotations[--loader->site->annotation_count];
        clear_numbers(last->values, last->length);
    }
    for (; node != NULL; node = json_next(node)) {
        /* An unread map has no dimensions, and an unread restriction may replace an identity. */
        text name = json_text(json_name(node));
        if (text_is(name, "maps") ||
            (text_is(name, "restrictions") && loader->site->face_count > 0)) {
            return false;
        }
    }
    return error.status == SHF_BAD_INPUT;
}

bool site_load(shf_problem *problem, const json_node *root, shf_error *error) {
    finite_site *site = problem->body;
    site_loader loader = {.site = site,
                          .source = &problem->source,
                          .allowed = &problem->allowed,
                          .clock = &problem->clock};
    bool has_graph = load_declarations(&loader, root) && load_fields(&loader, root);
    buffer_clear(&loader.scratch);
    /* The site has copied all that it needs, and its memory can take the nodes' place. */
    json_drop_nodes(&problem->source);

    uint64_t started = clock_nanoseconds();
    shf_error graph_error;
    if (has_graph && !site_is_bare_complex(site) && !site_prepare(site, &graph_error)) {
        note_error(&loader, &graph_error);
    }
    timings_record(loader.clock, STAGE_PLAN, started, 0);
    if (loader.first_error.status != SHF_OK) {
        *error = loader.first_error;
        return false;
    }
    return true;
}
