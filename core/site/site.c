#include "core/site/site.h"

#include "core/site/shape.h"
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

static uint64_t last_vertex(const site *space, uint32_t face) {
    while (space->opens[face].vertex_count > 1) {
        face = site_facets(space, face)[0];
    }
    return space->vertices[space->opens[face].index];
}

text site_open_name(const site *space, uint32_t open, face_name *room) {
    if (space->opens[open].vertex_count == 0) {
        return space->names.names[space->opens[open].index];
    }
    char *end = &room->bytes[sizeof room->bytes - 1];
    *end = '\0';
    char *start = write_backwards(end, last_vertex(space, open));
    for (uint32_t left = space->opens[open].vertex_count - 1; left > 0; left--) {
        open = site_facets(space, open)[left];
        *--start = '-';
        start = write_backwards(start, last_vertex(space, open));
    }
    return (text){start, (size_t)(end - start)};
}

static uint32_t take_vertex(const site *space, text *rest) {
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
    return pair_table_find(&space->vertex_opens, vertex);
}

uint32_t site_find_face(const site *space, text name) {
    uint32_t face = space->face_count == 0 ? NO_OPEN : take_vertex(space, &name);
    while (face != NO_OPEN && take_char(&name, '-')) {
        face = pair_table_find(&space->face_opens, pair_key(face, take_vertex(space, &name)));
    }
    return name.length == 0 ? face : NO_OPEN;
}

uint32_t site_find_open(const site *space, text name) {
    uint32_t named = name_table_find(&space->names, name);
    return named == NO_NAME ? site_find_face(space, name) : space->named_opens[named];
}

position site_position(const site *space, size_t origin) {
    if (space->source == NULL || space->source->file == NULL) {
        return NOWHERE;
    }
    if (origin == 0) {
        return (position){.file = space->source->file};
    }
    return json_position_at(space->source, origin);
}

size_t site_restriction_origin(const site *space, uint32_t from, uint32_t to, uint32_t map) {
    for (size_t i = 0; i < space->restriction_count; i++) {
        const site_restriction *listed = &space->restrictions[i];
        if (listed->from == from && listed->to == to && listed->map == map) {
            return listed->origin;
        }
    }
    return 0;
}

void site_clear(site *space) {
    for (size_t i = 0; i < space->map_count; i++) {
        site_map_clear(&space->maps[i]);
    }
    for (size_t i = 0; i < space->section_count; i++) {
        clear_numbers(space->sections[i].values, space->sections[i].length);
    }
    ring_clear(&space->numbers);
    free(space->opens);
    name_table_clear(&space->names);
    free(space->named_opens);
    free(space->vertices);
    free(space->facets);
    pair_table_clear(&space->vertex_opens);
    pair_table_clear(&space->face_opens);
    free(space->maps);
    name_table_clear(&space->map_names);
    free(space->restrictions);
    free(space->sections);
    free(space->dims);
    free(space->covers);
    free(space->intersections);
    site_shape_clear(&space->shape);
    arena_clear(&space->pool);
    *space = (site){0};
}
