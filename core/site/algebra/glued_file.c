#include "core/site/algebra/glued_file.h"

#include "core/base/memory.h"
#include "core/formats/json_write.h"
#include "core/problem/problem.h"

#include <inttypes.h>
#include <stdlib.h>

/* The text goes to the file whenever there is this much of it. */
#define FLUSH_BYTES (1U << 16)

typedef struct glued_writer {
    const site_system *system;
    const finite_site *site;
    const number *assignment;
    const composites *walk; /* from the target; NULL for the whole site */
    bool *has_coface;       /* for each open of the whole site */
    output_file *file;
    buffer out;
    const char *separator; /* before the next item of the field in hand */
    shf_error *error;
} glued_writer;

/* Writes one item of a list or object of the file, or nothing. */
typedef bool item_writer(glued_writer *writer, size_t index);

bool glued_file_check_name(const char *path, shf_error *error) {
    const char *slash = strrchr(path, '/');
    bool has_extension = strchr(slash == NULL ? path : slash, '.') != NULL;
    return !has_extension || text_has_extension(text_of(path), ".json") ||
           fail_input(error, (position){.file = path},
                      "a site is glued into a JSON file; give --out a name that ends in .json");
}

static bool flush(glued_writer *writer, size_t threshold) {
    if (!buffer_check(&writer->out, writer->error)) {
        return false;
    }
    if (writer->out.length < threshold) {
        return true;
    }
    bool ok = output_file_write(writer->file, buffer_text(&writer->out), writer->error);
    writer->out.length = 0;
    return ok;
}

/* As a string, which no JSON reader rounds. */
static bool write_number(glued_writer *writer, const char *before, const number *value) {
    buffer_format(&writer->out, "%s\"", before);
    number_write(&writer->out, value);
    buffer_add_char(&writer->out, '"');
    return algebra_check_size(value, writer->error) && flush(writer, FLUSH_BYTES);
}

static void begin_item(glued_writer *writer, const char *opening) {
    buffer_format(&writer->out, "%s\n  %s", writer->separator, opening);
    writer->separator = ",";
}

static void write_name(glued_writer *writer, uint32_t open) {
    face_name room;
    json_write_string(&writer->out, site_open_name(writer->site, open, &room));
}

static bool write_sparse_row(glued_writer *writer, matrix_row terms) {
    const char *separator = "";
    bool ok = true;
    for (size_t i = 0; ok && i < terms.count; i++) {
        if (terms.entries[i].column > 0) {
            buffer_format(&writer->out, "%s\"%" PRIu32 "\"", separator,
                          terms.entries[i].column - 1);
            ok = write_number(writer, ": ", &terms.entries[i].value);
            separator = ", ";
        }
    }
    return ok;
}

static bool write_map(glued_writer *writer, const matrix *map) {
    bool ok = true;
    buffer_add_string(&writer->out, "{\"matrix\": [");
    for (size_t row = 1; ok && row < map->row_count; row++) {
        buffer_add_string(&writer->out, row > 1 ? ", {" : "{");
        ok = write_sparse_row(writer, matrix_row_at(map, row));
        buffer_add_char(&writer->out, '}');
    }
    buffer_add_string(&writer->out, "], \"offset\": [");
    for (size_t row = 1; ok && row < map->row_count; row++) {
        matrix_row terms = matrix_row_at(map, row);
        bool has_offset = terms.count > 0 && terms.entries[0].column == 0;
        ok = write_number(writer, row > 1 ? ", " : "",
                          has_offset ? &terms.entries[0].value : &INTEGER_ZERO);
    }
    buffer_add_string(&writer->out, "]}");
    return ok;
}

/* NO_OPEN for a step of the walk that is neither the target nor a view. */
static uint32_t open_at(const glued_writer *writer, size_t index) {
    if (writer->walk == NULL) {
        return (uint32_t)index;
    }
    uint32_t open = writer->walk->steps[index].open;
    return index == 0 || site_section_of(writer->site, open) != NULL ? open : NO_OPEN;
}

static bool write_section(glued_writer *writer, size_t index) {
    uint32_t open = open_at(writer, index);
    if (open == NO_OPEN) {
        return true;
    }
    const number *values = writer->assignment + writer->system->starts[open];
    bool ok = true;
    begin_item(writer, "");
    write_name(writer, open);
    buffer_add_string(&writer->out, ": [");
    for (size_t i = 0; ok && i < writer->site->graph.dimension[open]; i++) {
        ok = write_number(writer, i > 0 ? ", " : "", &values[i]);
    }
    buffer_add_char(&writer->out, ']');
    return ok;
}

static bool write_open(glued_writer *writer, size_t index) {
    uint32_t open = open_at(writer, index);
    if (open != NO_OPEN && (writer->walk != NULL || writer->site->opens[open].vertex_count == 0)) {
        begin_item(writer, "");
        write_name(writer, open);
    }
    return true;
}

/* A face's name spells its vertices. */
static bool write_simplex(glued_writer *writer, size_t open) {
    if (writer->site->opens[open].vertex_count == 0 || writer->has_coface[open]) {
        return true;
    }
    face_name room;
    text name = site_open_name(writer->site, (uint32_t)open, &room);
    begin_item(writer, "[");
    for (size_t i = 0; i < name.length; i++) {
        buffer_add(&writer->out, name.bytes[i] == '-' ? text_of(", ") : (text){name.bytes + i, 1});
    }
    buffer_add_char(&writer->out, ']');
    return true;
}

static bool has_name(const glued_writer *writer, size_t map) {
    text name = writer->site->map_names.names[map];
    return name.length == 0 || name.bytes[0] != WRITTEN_IN_PLACE;
}

static bool write_named_map(glued_writer *writer, size_t index) {
    const matrix *map = sheaf_map(writer->system->values, (uint32_t)index);
    if (!has_name(writer, index) || map->row_count == 0) {
        return true;
    }
    begin_item(writer, "");
    json_write_string(&writer->out, writer->site->map_names.names[index]);
    buffer_add_string(&writer->out, ": ");
    return write_map(writer, map);
}

static void begin_restriction(glued_writer *writer, uint32_t from, uint32_t to, bool has_map) {
    begin_item(writer, "{\"from\": ");
    write_name(writer, from);
    buffer_add_string(&writer->out, ", \"to\": ");
    write_name(writer, to);
    buffer_add_string(&writer->out, has_map ? ", \"map\": " : "");
}

static bool write_composite(glued_writer *writer, size_t index) {
    const composites_step *step = &writer->walk->steps[index];
    if (index == 0 || open_at(writer, index) == NO_OPEN) {
        return true;
    }
    begin_restriction(writer, writer->walk->steps[0].open, step->open, step->composite != NULL);
    bool ok = step->composite == NULL || write_map(writer, step->composite);
    buffer_add_char(&writer->out, '}');
    return ok;
}

static bool write_restriction(glued_writer *writer, size_t index) {
    const site_restriction *listed = &writer->site->restrictions[index];
    const matrix *map = sheaf_map(writer->system->values, listed->map);
    bool ok = true;
    begin_restriction(writer, listed->from, listed->to, map != NULL);
    if (map != NULL && has_name(writer, listed->map)) {
        json_write_string(&writer->out, writer->site->map_names.names[listed->map]);
    } else if (map != NULL) {
        ok = write_map(writer, map);
    }
    buffer_add_char(&writer->out, '}');
    return ok;
}

static bool write_field(glued_writer *writer, const char *name, const char *brackets, size_t count,
                        item_writer *write_item) {
    bool ok = true;
    writer->separator = "";
    buffer_format(&writer->out, ",\n \"%s\": %c", name, brackets[0]);
    for (size_t i = 0; ok && i < count; i++) {
        ok = write_item(writer, i) && flush(writer, FLUSH_BYTES);
    }
    buffer_add_char(&writer->out, brackets[1]);
    return ok;
}

static bool write_target(glued_writer *writer, uint32_t target) {
    composites walk;
    writer->walk = &walk;
    bool ok = composites_init(&walk, writer->system->values, writer->error) &&
              composites_walk(&walk, target, writer->error) &&
              write_field(writer, "sections", "{}", walk.step_count, write_section) &&
              write_field(writer, "opens", "[]", walk.step_count, write_open) &&
              write_field(writer, "restrictions", "[]", walk.step_count, write_composite);
    writer->walk = NULL;
    composites_clear(&walk);
    return ok;
}

static bool write_whole_site(glued_writer *writer) {
    const finite_site *site = writer->site;
    size_t opens = site->open_count;
    writer->has_coface = allocate(opens, sizeof *writer->has_coface, writer->error);
    for (size_t i = 0; writer->has_coface != NULL && i < site->facet_count; i++) {
        writer->has_coface[site->facets[i]] = true;
    }
    bool ok =
        writer->has_coface != NULL && write_field(writer, "sections", "{}", opens, write_section) &&
        (site->face_count == 0 || write_field(writer, "complex", "[]", opens, write_simplex)) &&
        write_field(writer, "opens", "[]", opens, write_open) &&
        write_field(writer, "maps", "{}", site->map_count, write_named_map) &&
        write_field(writer, "restrictions", "[]", site->restriction_count, write_restriction);
    free(writer->has_coface);
    return ok;
}

bool glued_file_write(output_file *file, const site_system *system, const number *assignment,
                      uint32_t target, shf_error *error) {
    glued_writer writer = {.system = system,
                           .site = system->values->site,
                           .assignment = assignment,
                           .file = file,
                           .error = error};
    buffer_format(&writer.out, "{\"sheafcheck\": %d, \"kind\": \"site\", \"ring\": \"",
                  PROBLEM_FORMAT_VERSION);
    ring_write(&writer.out, system->values->setting.numbers);
    /* There may be only one view. */
    buffer_add_string(&writer.out, "\", \"allow_disjoint\": true");
    bool ok = target == NO_OPEN ? write_whole_site(&writer) : write_target(&writer, target);
    buffer_add_string(&writer.out, "}\n");
    ok = ok && flush(&writer, 0);
    buffer_clear(&writer.out);
    return ok;
}
