#include "core/site/algebra/system.h"

#include "core/base/memory.h"

#include <stdlib.h>

uint32_t system_defining_edge(const site_system *system, uint32_t open) {
    const site_edges *up = &system->values->site->graph.up;
    for (uint32_t edge = up->start[open]; edge < up->start[open + 1]; edge++) {
        if (system->values->kept[up->edges[edge].open]) {
            return edge;
        }
    }
    return NO_EDGE;
}

static const number *claimed_value(const site_system *system, uint32_t open, size_t coordinate) {
    const finite_site *site = system->values->site;
    const site_section *given = site_section_of(site, open);
    if (given == NULL || is_unclaimed(&given->values[coordinate]) ||
        (system->choice != NULL &&
         preference_gives_up(system->choice, site->opens[open].section, coordinate))) {
        return NULL;
    }
    return &given->values[coordinate];
}

const number *system_right_side(const site_system *system, source_kind kind, uint32_t open,
                                size_t coordinate) {
    if (kind == SOURCE_VIEW) {
        return claimed_value(system, open, coordinate);
    }
    const number *stated =
        site_annotation_at(system->values->site, (annotation_kind)kind, open, coordinate);
    if (!system->only_loses) {
        return stated;
    }
    if (kind == SOURCE_MIN) {
        return stated != NULL && number_sign(stated) > 0 ? stated : &INTEGER_ZERO;
    }
    const number *own = claimed_value(system, open, coordinate);
    return own == NULL || (stated != NULL && number_compare(stated, own) < 0) ? stated : own;
}

const number *system_weight(const site_system *system, uint32_t open, size_t coordinate) {
    const finite_site *site = system->values->site;
    uint32_t section = site->opens[open].section;
    if (section == NO_SECTION || system->may_move == NULL || !system->may_move[section]) {
        return NULL;
    }
    const number *stated = site_annotation_at(site, ANNOTATION_WEIGHT, open, coordinate);
    return stated != NULL ? stated : &INTEGER_ONE;
}

map_output system_map_output(const site_system *system, uint32_t edge, size_t coordinate,
                             matrix_entry *room) {
    const matrix *map = sheaf_map(system->values, system->values->site->graph.up.edges[edge].map);
    if (map == NULL) {
        *room = (matrix_entry){INTEGER_ONE, (uint32_t)coordinate + 1};
        return (map_output){{room, 1}, &INTEGER_ZERO};
    }
    matrix_row terms = matrix_row_at(map, coordinate + 1);
    if (terms.count == 0 || terms.entries[0].column > 0) {
        return (map_output){terms, &INTEGER_ZERO};
    }
    return (map_output){{terms.entries + 1, terms.count - 1}, &terms.entries[0].value};
}

/* Adds one output of a restriction to the unfinished form. */
static bool add_image(site_system *system, uint32_t edge, size_t coordinate, shf_error *error) {
    matrix_entry room;
    map_output output = system_map_output(system, edge, coordinate, &room);
    size_t start = system->starts[system->values->site->graph.up.edges[edge].open];
    bool ok = number_sign(output.offset) == 0 ||
              matrix_add(&system->forms, system->left.column_count, output.offset, error);
    for (size_t i = 0; ok && i < output.terms.count; i++) {
        const matrix_entry *term = &output.terms.entries[i];
        ok = matrix_add_row(&system->forms, &term->value, &system->forms, start + term->column - 1,
                            0, &system->values->setting, error);
    }
    return ok;
}

/* Lays out the coordinates, and gives how many rows there can be. */
static size_t count_coordinates(site_system *system) {
    const finite_site *site = system->values->site;
    const site_graph *graph = &site->graph;
    bool has_bounds = system->only_loses || site_has_bounds(site);
    size_t rows = 0;
    for (size_t i = 0; i < site->open_count; i++) {
        uint32_t open = graph->order[i];
        size_t dimension = system->values->kept[open] ? graph->dimension[open] : 0;
        size_t edges = graph->up.start[open + 1] - graph->up.start[open];
        system->starts[open] = system->coordinate_count;
        system->coordinate_count += dimension;
        system->left.column_count += system_defining_edge(system, open) == NO_EDGE ? dimension : 0;
        rows += dimension * ((site_section_of(site, open) != NULL) + (has_bounds ? 2U : 0) +
                             (edges > 0 && !system->commutes ? edges - 1 : 0));
    }
    return rows;
}

static bool make_forms(site_system *system, shf_error *error) {
    const finite_site *site = system->values->site;
    size_t unknown = 0;
    bool ok = true;
    system->forms.column_count = system->left.column_count + 1;
    for (size_t i = 0; ok && i < site->open_count; i++) {
        uint32_t open = site->graph.order[i];
        uint32_t edge = system_defining_edge(system, open);
        for (size_t j = 0; ok && system->values->kept[open] && j < site->graph.dimension[open];
             j++) {
            ok = (edge == NO_EDGE ? matrix_add(&system->forms, unknown++, &INTEGER_ONE, error)
                                  : add_image(system, edge, j, error)) &&
                 matrix_end_row(&system->forms, &system->values->setting, error);
        }
    }
    return ok;
}

/* Appends the row that compares a form with a value. */
static bool add_row(site_system *system, size_t form, const number *value, row_source source,
                    row_role role, shf_error *error) {
    size_t row = system->row_count++;
    number *right = &system->rows[row].right;
    matrix_row terms = matrix_row_at(&system->forms, form);
    system->sources[row] = source;
    system->roles[row] = role;
    number_set(right, value);
    bool ok = true;
    for (size_t i = 0; ok && i < terms.count; i++) {
        const matrix_entry *term = &terms.entries[i];
        if (term->column == system->left.column_count) {
            number_subtract(right, right, &term->value);
        } else {
            ok = matrix_add(&system->left, term->column, &term->value, error);
        }
    }
    number_normalise(right);
    return ok && matrix_end_row(&system->left, &system->values->setting, error);
}

static bool add_rows_of(site_system *system, source_kind kind, uint32_t open, shf_error *error) {
    const finite_site *site = system->values->site;
    bool ok = true;
    for (uint32_t i = 0; ok && system->values->kept[open] && i < site->graph.dimension[open]; i++) {
        const number *value = system_right_side(system, kind, open, i);
        if (value == NULL) {
            continue;
        }
        row_role role = kind == SOURCE_MIN ? ROW_AT_LEAST : ROW_AT_MOST;
        if (kind == SOURCE_VIEW) {
            fit_row *row = &system->rows[system->row_count];
            row->weight = system_weight(system, open, i);
            row->group = site->opens[open].section;
            role = row->weight != NULL ? ROW_OBSERVED : ROW_EQUAL;
        }
        ok = add_row(system, system->starts[open] + i, value, (row_source){kind, open, i}, role,
                     error);
    }
    return ok;
}

/* The row is the image less the open's own value, so a certificate negates its multiplier. */
static bool add_loops_at(site_system *system, uint32_t open, shf_error *error) {
    const site_graph *graph = &system->values->site->graph;
    const algebra *setting = &system->values->setting;
    const number minus_one = number_decimal(-1, 0);
    matrix *forms = &system->forms;
    bool ok = true;
    for (uint32_t edge = graph->up.start[open] + 1; edge < graph->up.start[open + 1]; edge++) {
        for (uint32_t i = 0; ok && i < graph->dimension[open]; i++) {
            ok = add_image(system, edge, i, error) &&
                 matrix_add_row(forms, &minus_one, forms, system->starts[open] + i, 0, setting,
                                error) &&
                 matrix_end_row(forms, setting, error) &&
                 (matrix_row_at(forms, forms->row_count - 1).count == 0 ||
                  add_row(system, forms->row_count - 1, &INTEGER_ZERO,
                          (row_source){SOURCE_RESTRICTION, edge, i}, ROW_EQUAL, error));
        }
    }
    return ok;
}

bool site_system_make(site_system *system, shf_error *error) {
    const finite_site *site = system->values->site;
    system->starts = allocate(site->open_count, sizeof *system->starts, error);
    if (system->starts == NULL) {
        return false;
    }
    size_t most = count_coordinates(system);
    uint64_t bytes = (most + system->coordinate_count) * (sizeof(fit_row) + sizeof(row_source));
    if (!algebra_check_fill(&system->values->setting, bytes, error)) {
        return false;
    }
    system->rows = allocate(most, sizeof *system->rows, error);
    system->roles = allocate(most, sizeof *system->roles, error);
    system->sources = allocate(most, sizeof *system->sources, error);
    bool ok = system->rows != NULL && system->roles != NULL && system->sources != NULL &&
              make_forms(system, error);
    for (size_t view = 0; ok && view < site->section_count; view++) {
        ok = add_rows_of(system, SOURCE_VIEW, site->sections[view].open, error);
    }
    for (uint32_t open = 0; ok && open < site->open_count; open++) {
        ok = (system->commutes || add_loops_at(system, open, error)) &&
             add_rows_of(system, SOURCE_MIN, open, error) &&
             add_rows_of(system, SOURCE_MAX, open, error);
    }
    matrix_clear(&system->forms);
    return ok;
}

fit_problem site_system_problem(const site_system *system) {
    return (fit_problem){.left = &system->left,
                         .rows = system->rows,
                         .roles = system->roles,
                         .group_count = system->values->site->section_count,
                         .setting = system->values->setting};
}

void site_system_clear(site_system *system) {
    for (size_t row = 0; row < system->row_count; row++) {
        number_clear(&system->rows[row].right);
    }
    free(system->starts);
    free(system->rows);
    free(system->roles);
    free(system->sources);
    matrix_clear(&system->forms);
    matrix_clear(&system->left);
}
