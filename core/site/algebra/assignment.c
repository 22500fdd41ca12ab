#include "core/site/algebra/assignment.h"

#include "core/base/memory.h"

static void restrict_value(number *out, const site_system *system, const number *values,
                           uint32_t edge, size_t coordinate) {
    const algebra *setting = &system->values->setting;
    const number *inputs = values + system->starts[system->values->site->graph.up.edges[edge].open];
    matrix_entry room;
    map_output output = system_map_output(system, edge, coordinate, &room);
    number_set(out, output.offset);
    for (size_t i = 0; i < output.terms.count; i++) {
        const matrix_entry *term = &output.terms.entries[i];
        algebra_add_product(setting, out, &term->value, &inputs[term->column - 1]);
    }
    ring_reduce(setting->numbers, out);
}

static bool coordinate_holds(const site_system *system, const number *values, uint32_t open,
                             size_t coordinate) {
    const site_edges *up = &system->values->site->graph.up;
    const number *value = &values[system->starts[open] + coordinate];
    const number *least = system_right_side(system, SOURCE_MIN, open, coordinate);
    const number *most = system_right_side(system, SOURCE_MAX, open, coordinate);
    const number *claimed = system_right_side(system, SOURCE_VIEW, open, coordinate);
    bool holds = (least == NULL || number_compare(value, least) >= 0) &&
                 (most == NULL || number_compare(value, most) <= 0) &&
                 (claimed == NULL || system_weight(system, open, coordinate) != NULL ||
                  number_equal(value, claimed));
    number image = {0};
    for (uint32_t edge = up->start[open] + 1; holds && edge < up->start[open + 1]; edge++) {
        if (system->values->kept[up->edges[edge].open]) {
            restrict_value(&image, system, values, edge, coordinate);
            holds = number_equal(&image, value);
        }
    }
    number_clear(&image);
    return holds;
}

bool assignment_make(number **values, const site_system *system, const number *unknowns,
                     shf_error *error) {
    const finite_site *site = system->values->site;
    *values = allocate(system->coordinate_count, sizeof **values, error);
    bool ok = *values != NULL;
    for (size_t i = 0; ok && i < site->open_count; i++) {
        uint32_t open = site->graph.order[i];
        uint32_t edge = system_defining_edge(system, open);
        for (size_t j = 0; ok && system->values->kept[open] && j < site->graph.dimension[open];
             j++) {
            number *value = &(*values)[system->starts[open] + j];
            if (edge == NO_EDGE) {
                number_set(value, unknowns++);
            } else {
                restrict_value(value, system, *values, edge, j);
            }
            ok = algebra_check_size(value, error) &&
                 (coordinate_holds(system, *values, open, j) ||
                  fail_run(error, "the section that was found fails its check; this is a bug"));
        }
    }
    return ok;
}

void assignment_report(const site_system *system, const number *values, arena *pool,
                       datum *record) {
    const finite_site *site = system->values->site;
    datum *assignment = datum_add_record(pool, record, "assignment");
    for (uint32_t open = 0; open < site->open_count; open++) {
        face_name room;
        datum *list = datum_add_list(pool, assignment, site_open_name(site, open, &room).bytes);
        for (size_t i = 0; i < site->graph.dimension[open]; i++) {
            datum_add_exact(pool, list, NULL, &values[system->starts[open] + i]);
        }
    }
}
