#include "core/site/model/site.h"

#include "core/value/scan.h"

#include <stdlib.h>

/* Writes the digits so that they end at `end`, and gives their start. */
static char *write_backwards(char *end, uint64_t value) {
    do {
        *--end = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    return end;
}

static uint64_t last_vertex(const finite_site *site, uint32_t face) {
    while (site->opens[face].vertex_count > 1) {
        face = site_facets(site, face)[0];
    }
    return site->vertices[site->opens[face].index];
}

text site_open_name(const finite_site *site, uint32_t open, face_name *room) {
    if (site->opens[open].vertex_count == 0) {
        return site->names.names[site->opens[open].index];
    }
    char *end = &room->bytes[sizeof room->bytes - 1];
    *end = '\0';
    char *start = write_backwards(end, last_vertex(site, open));
    for (uint32_t left = site->opens[open].vertex_count - 1; left > 0; left--) {
        open = site_facets(site, open)[left];
        *--start = '-';
        start = write_backwards(start, last_vertex(site, open));
    }
    return (text){start, (size_t)(end - start)};
}

static uint32_t take_vertex(const finite_site *site, text *rest) {
    text digits = take_digits(rest);
    if (digits.length == 0 || (digits.length > 1 && digits.bytes[0] == '0')) {
        return NO_OPEN;
    }
    uint64_t vertex = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (__builtin_mul_overflow(vertex, 10U, &vertex) ||
            __builtin_add_overflow(vertex, digits.bytes[i] - '0', &vertex)) {
            return NO_OPEN;
        }
    }
    return pair_table_find(&site->vertex_opens, vertex);
}

uint32_t site_find_face(const finite_site *site, text name) {
    uint32_t face = site->face_count == 0 ? NO_OPEN : take_vertex(site, &name);
    while (face != NO_OPEN && take_char(&name, '-')) {
        face = pair_table_find(&site->face_opens, pair_key(face, take_vertex(site, &name)));
    }
    return name.length == 0 ? face : NO_OPEN;
}

uint32_t site_find_open(const finite_site *site, text name) {
    uint32_t named = name_table_find(&site->names, name);
    return named == NO_NAME ? site_find_face(site, name) : site->named_opens[named];
}

position site_position(const finite_site *site, size_t origin) {
    if (site->source == NULL || site->source->file == NULL) {
        return NOWHERE;
    }
    if (origin == 0) {
        return (position){.file = site->source->file};
    }
    return json_position_at(site->source, origin);
}

size_t site_restriction_origin(const finite_site *site, uint32_t from, uint32_t to, uint32_t map) {
    for (size_t i = 0; i < site->restriction_count; i++) {
        const site_restriction *listed = &site->restrictions[i];
        if (listed->from == from && listed->to == to && listed->map == map) {
            return listed->origin;
        }
    }
    return 0;
}

bool site_require_view(const finite_site *site, const char *option, const char *name,
                       uint32_t *section, shf_error *error) {
    uint32_t open = site_find_open(site, text_of(name));
    *section = open == NO_OPEN ? NO_SECTION : site->opens[open].section;
    return *section != NO_SECTION ||
           fail_input(error, site_position(site, 0),
                      "%s names \"%.*s\", which is no view; name an open that has a section",
                      option, TEXT_ARG(text_of(name)));
}

bool site_check_field_names(const finite_site *site, const bool *kept, shf_error *error) {
    for (size_t i = 0; i < site->names.count; i++) {
        text name = site->names.names[i];
        uint32_t open = site->named_opens[i];
        if ((kept == NULL || kept[open]) && strlen(name.bytes) < name.length) {
            const site_section *given = site_section_of(site, open);
            return fail_input(error, site_position(site, given != NULL ? given->origin : 0),
                              "the report cannot name an open whose name holds \\u0000; rename it");
        }
    }
    return true;
}

void site_graph_clear(site_graph *graph) {
    free(graph->down.start);
    free(graph->down.edges);
    free(graph->up.start);
    free(graph->up.edges);
    free(graph->order);
    free(graph->level);
    free(graph->dimension);
    free(graph->is_least);
    free(graph->shortcuts);
    free(graph->annotation_of);
    *graph = (site_graph){0};
}

void site_clear(finite_site *site) {
    for (size_t i = 0; i < site->map_count; i++) {
        site_map_clear(&site->maps[i]);
    }
    for (size_t i = 0; i < site->section_count; i++) {
        clear_numbers(site->sections[i].values, site->sections[i].length);
    }
    for (size_t i = 0; i < site->annotation_count; i++) {
        clear_numbers(site->annotations[i].values, site->annotations[i].length);
    }
    free(site->annotations);
    ring_clear(&site->numbers);
    free(site->opens);
    name_table_clear(&site->names);
    free(site->named_opens);
    free(site->vertices);
    free(site->facets);
    pair_table_clear(&site->vertex_opens);
    pair_table_clear(&site->face_opens);
    free(site->maps);
    name_table_clear(&site->map_names);
    free(site->restrictions);
    free(site->sections);
    free(site->dims);
    free(site->covers);
    free(site->intersections);
    site_graph_clear(&site->graph);
    arena_clear(&site->pool);
    *site = (finite_site){0};
}
