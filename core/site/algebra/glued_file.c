#include "core/site/algebra/glued_file.h"

#include "core/base/memory.h"
#include "core/formats/json_write.h"
#include "core/problem/problem.h"

#include <inttypes.h>

/* The text goes to the file whenever there is this much of it. */
#define FLUSH_BYTES (1U << 16)

typedef struct glued_writer {
    const composites *walk;
    const number *point; /* 1, and then the target's section */
    output_file *file;
    buffer out;
    shf_error *error;
} glued_writer;

/* Writes what one list or object of the file says about one open. */
typedef bool open_writer(glued_writer *writer, const composites_step *step);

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

static bool write_name(glued_writer *writer, const composites_step *step) {
    face_name room;
    json_write_string(&writer->out, site_open_name(writer->walk->values->site, step->open, &room));
    return true;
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
    buffer_add_string(&writer->out, ", \"map\": {\"matrix\": [");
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

static bool write_restriction(glued_writer *writer, const composites_step *step) {
    buffer_add_string(&writer->out, "{\"from\": ");
    write_name(writer, &writer->walk->steps[0]);
    buffer_add_string(&writer->out, ", \"to\": ");
    write_name(writer, step);
    bool ok = step->composite == NULL || write_map(writer, step->composite);
    buffer_add_char(&writer->out, '}');
    return ok;
}

static bool write_section(glued_writer *writer, const composites_step *step) {
    const sheaf *values = writer->walk->values;
    number value = {0};
    bool ok = write_name(writer, step);
    buffer_add_string(&writer->out, ": [");
    for (size_t row = 1; ok && row <= sheaf_dimension(values, step->open); row++) {
        number_set(&value, step->composite == NULL ? &writer->point[row] : &INTEGER_ZERO);
        if (step->composite != NULL) {
            matrix_add_dot(&value, matrix_row_at(step->composite, row), writer->point,
                           &values->setting);
        }
        ring_reduce(values->setting.numbers, &value);
        ok = write_number(writer, row > 1 ? ", " : "", &value);
    }
    buffer_add_char(&writer->out, ']');
    number_clear(&value);
    return ok;
}

/* Writes a field with an item for each view, and before them for the target if `first` is 0. */
static bool write_field(glued_writer *writer, const char *name, const char *brackets, size_t first,
                        open_writer *write_item) {
    const composites *walk = writer->walk;
    const char *separator = "";
    bool ok = true;
    buffer_format(&writer->out, ",\n \"%s\": %c", name, brackets[0]);
    for (size_t i = first; ok && i < walk->step_count; i++) {
        if (i == 0 || site_section_of(walk->values->site, walk->steps[i].open) != NULL) {
            buffer_format(&writer->out, "%s\n  ", separator);
            ok = write_item(writer, &walk->steps[i]) && flush(writer, FLUSH_BYTES);
            separator = ",";
        }
    }
    buffer_add_char(&writer->out, brackets[1]);
    return ok;
}

static bool write_problem(glued_writer *writer) {
    buffer_format(&writer->out, "{\"sheafcheck\": %d, \"kind\": \"site\", \"ring\": \"",
                  PROBLEM_FORMAT_VERSION);
    ring_write(&writer->out, writer->walk->values->setting.numbers);
    /* The target may be the only view. */
    buffer_add_string(&writer->out, "\", \"allow_disjoint\": true");
    bool ok = write_field(writer, "sections", "{}", 0, write_section) &&
              write_field(writer, "opens", "[]", 0, write_name) &&
              write_field(writer, "restrictions", "[]", 1, write_restriction);
    buffer_add_string(&writer->out, "}\n");
    return ok && flush(writer, 0);
}

bool glued_file_write(output_file *file, const composites *walk, const number *section,
                      shf_error *error) {
    size_t dimension = sheaf_dimension(walk->values, walk->steps[0].open);
    number *point = allocate(dimension + 1, sizeof *point, error);
    if (point == NULL) {
        return false;
    }
    point[0] = INTEGER_ONE;
    for (size_t i = 0; i < dimension; i++) {
        number_set(&point[i + 1], &section[i]);
    }
    glued_writer writer = {.walk = walk, .point = point, .file = file, .error = error};
    bool ok = write_problem(&writer);
    buffer_clear(&writer.out);
    numbers_free(point, dimension + 1);
    return ok;
}
